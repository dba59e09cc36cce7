// Package adoption takes over what a project has from OpenSpec, Comet or Context Guard: its checks, its
// changes and its map. It deletes nothing and records no evidence.
package adoption

import (
	"context"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/setup"
	"comet/workflow/internal/tasklist"
)

// Adopter takes over one worktree.
type Adopter struct {
	Changes   changes.Table
	Layout    *layout.Layout
	Installer setup.Installer
	Finder    *lookup.Finder
	Tasks     *tasklist.Lists
	Facts     *facts.Loader
}

// Options choose what to take over.
type Options struct {
	// Parts are checks, changes, map, or names of changes. None means all.
	Parts []string
	// Confirm attests the user's yes. Without it, the result is only shown.
	Confirm bool
	// Progress hears of each change, and may be nil.
	Progress func(done, total int)
}

// Status is how far one thing has been taken over.
type Status string

// The statuses.
const (
	// Pending is what a confirmation would take over, and Adopted what this run has.
	Pending Status = "pending"
	Adopted Status = "adopted"
	// Kept needs nothing: comet has it already, or has something that it must not replace.
	Kept       Status = "kept"
	Unreadable Status = "unreadable"
)

// Result is what was taken over, or would be. A part that was not asked for, or does not exist, is empty.
type Result struct {
	Confirmed bool     `json:"confirmed"`
	Checks    *Checks  `json:"checks"`
	Changes   []Change `json:"changes"`
	Map       *Map     `json:"map"`
	// Issues are warnings about the project's settings and main specs.
	Issues []fault.Issue `json:"issues"`
}

// Has reports whether any part has a status.
func (r *Result) Has(status Status) bool {
	inChanges := slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Status == status })
	return inChanges || r.Checks != nil && r.Checks.Status == status || r.Map != nil && r.Map.Status == status
}

// The parts that can be named. A change with such a name is written changes/NAME.
const (
	partChecks  = "checks"
	partChanges = "changes"
	partMap     = "map"
)

// Adopt looks at the project, and with Confirm takes it over. Each change is one transaction, so a run
// that was killed is finished by the next.
func (a *Adopter) Adopt(ctx context.Context, options Options) (_ *Result, err error) {
	wants := func(part string) bool { return len(options.Parts) == 0 || slices.Contains(options.Parts, part) }
	names, err := a.chosenChanges(options.Parts, wants(partChanges))
	if err != nil {
		return nil, err
	}
	result := &Result{Confirmed: options.Confirm, Changes: []Change{}}
	config := a.Layout.Config
	if wants(partChecks) {
		if result.Checks, config, err = a.adoptChecks(ctx, options.Confirm); err != nil {
			return nil, err
		}
	}
	run, err := a.newRun(ctx, config)
	if err != nil {
		return nil, err
	}
	if result.Changes, err = run.adoptAll(ctx, names, options); err != nil {
		return nil, err
	}
	if wants(partChanges) {
		result.Issues = append(run.openSpec.Issues, a.specProblems()...)
	}
	result.Issues = text.List(result.Issues)
	if wants(partMap) {
		if result.Map, err = a.adoptMap(ctx, options.Confirm); err != nil {
			return nil, err
		}
	}
	return result, refuseNamed(result, options)
}

// chosenChanges lists the folders to look at, and refuses a name that has none.
func (a *Adopter) chosenChanges(parts []string, all bool) ([]string, error) {
	folders, err := a.Layout.ChangeFolders()
	if err != nil {
		return nil, err
	}
	named := namedChanges(parts)
	for _, name := range named {
		if _, found := slices.BinarySearch(folders, name); !found {
			return nil, fault.New("CHANGE_NOT_FOUND", "%q is no part and no change", text.Clip(name, 120)).
				Hint("Name checks, changes, map, or one of the changes that `comet adopt` lists.")
		}
	}
	if !all {
		return named, nil
	}
	return slices.DeleteFunc(folders, func(name string) bool { return strings.HasPrefix(name, ".") }), nil
}

func namedChanges(parts []string) (names []string) {
	for _, part := range parts {
		if part != partChecks && part != partChanges && part != partMap {
			names = append(names, strings.TrimPrefix(part, partChanges+"/"))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// refuseNamed fails a run that could not take over what it was asked for by name.
func refuseNamed(result *Result, options Options) error {
	if !options.Confirm {
		return nil
	}
	var issues []fault.Issue
	named := namedChanges(options.Parts)
	for _, c := range result.Changes {
		if _, isNamed := slices.BinarySearch(named, c.Name); isNamed && c.Status == Unreadable {
			issues = append(issues, c.Issues...)
		}
	}
	if m := result.Map; m != nil && m.Status == Unreadable && slices.Contains(options.Parts, partMap) {
		issues = append(issues, m.Issues...)
	}
	if len(issues) == 0 {
		return nil
	}
	return fault.New(issues[0].Code, "not all that was named could be taken over").
		Hint("Mend what cannot be read, then run the command again.")
}

// Waiting reports, cheaply, whether there is a change or a map that comet has not taken over.
func (a *Adopter) Waiting(ctx context.Context) (bool, error) {
	folders, err := a.Layout.ChangeFolders()
	if err != nil {
		return false, err
	}
	for _, name := range folders {
		known, err := a.Changes.Named(ctx, name)
		if err != nil || known == nil && a.Layout.HasArtifacts(a.Layout.ChangeDir(name)) {
			return err == nil, err
		}
	}
	m, err := a.adoptMap(ctx, false)
	return m != nil && m.Status == Pending, err
}
