// Package ci judges the commits of a pull request by the receipts among them. It uses none of the
// project's database and writes none of its files. Only Rerun starts a program other than Git.
package ci

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/host"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/gitrange"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/receipt"
)

// The statuses of a Change.
const (
	active   = "active"
	archived = "archived"
)

// Change is a change whose folder the range touches.
type Change struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
	// Status is active or archived.
	Status string `json:"status"`
	// Receipt is false for one that has none, or none that can be read.
	Receipt bool `json:"receipt"`
	// Proof is the receipt's proof in one line, if it has one.
	Proof string `json:"proof,omitempty"`
}

// Gate is one judgement of one range.
type Gate struct {
	Range   *gitrange.Range
	Changes []Change
	Issues  []fault.Issue

	layout *layout.Layout
	inputs *evidence.Reader
	// changed are the files that the range changes, and names their paths in order.
	changed map[string]gitrange.File
	names   []string
	// receipts are those that the range adds, the oldest first.
	receipts []*receipt.Receipt
	// documents are those that the changes have recorded, which may lie among the source.
	documents []string
}

// Judge finds what is wrong with the commits since a revision. With "", it finds the revision itself.
func Judge(ctx context.Context, p *project.Project, revision string) (*Gate, error) {
	l, err := layout.Of(p)
	if err != nil {
		return nil, err
	}
	g := &Gate{layout: l, inputs: &evidence.Reader{Layout: l}}
	uncommitted := g.startListingUncommitted(ctx)
	defer uncommitted() //nolint:errcheck // after a failure, this only waits
	if g.Range, err = gitrange.Find(ctx, p, revision); err != nil {
		return nil, err
	}
	if g.changed, err = g.Range.Changed(ctx); err != nil {
		return nil, err
	}
	g.names = slices.Sorted(maps.Keys(g.changed))
	g.judgeFolders()
	g.judgeMainSpecs()
	dirty, err := uncommitted()
	if err != nil {
		return nil, err
	}
	if err := g.judgeReceipts(ctx, dirty); err != nil {
		return nil, err
	}
	return g, g.judgeCoverage(ctx)
}

// startListingUncommitted lets Git look at the work tree while the commits are read.
func (g *Gate) startListingUncommitted(ctx context.Context) (wait func() ([]string, error)) {
	p := g.layout.Project
	wait = sync.OnceValues(func() ([]string, error) {
		if p.Repo == nil {
			return nil, nil
		}
		return git.Dirty(ctx, p.Repo, p.Dir())
	})
	go wait() //nolint:errcheck // the caller gets the same result
	return wait
}

// add keeps a finding on one line, since a CI service obeys some lines of a job's output.
func (g *Gate) add(issues ...fault.Issue) {
	oneLine := func(s string) string { return text.Printable(text.OneLine(s)) }
	for _, issue := range issues {
		issue.Message, issue.Remediation = oneLine(issue.Message), oneLine(issue.Remediation)
		if strings.ContainsFunc(issue.Path, unicode.IsControl) {
			issue.Path = oneLine(issue.Path)
		}
		g.Issues = append(g.Issues, issue)
	}
}

// Refusal returns why the range must not be merged, or nil.
func (g *Gate) Refusal() error {
	blocking := fault.Blocking(g.Issues)
	if len(blocking) == 0 {
		return nil
	}
	return fault.Refusal(blocking[0].Code, g.Issues, "%s against the commits since %s",
		text.Count(len(blocking), "finding"), g.Range.Against)
}

// judgeCoverage finds the source that changed under no change.
func (g *Gate) judgeCoverage(ctx context.Context) error {
	if slices.ContainsFunc(g.Changes, func(c Change) bool { return !c.Receipt }) {
		return nil // any file may be that change's, and its own finding says so
	}
	covered := g.vouchersByFile()
	required, err := g.requiresChange(ctx)
	for _, name := range g.names {
		if covered[name] == nil && g.needsChange(name) {
			g.add(uncovered(name, required))
		}
	}
	return err
}

func uncovered(name string, blocks bool) fault.Issue {
	issue := fault.Issue{
		Code: "UNCOVERED_EDIT", Warning: !blocks, Path: name, Message: "this file changed under no change",
		Remediation: "Open a change with `comet fix SUMMARY` before you edit, and archive it on this branch.",
	}
	if !utf8.ValidString(name) {
		issue.Message = "no receipt can list this file, because its name is not UTF-8"
		issue.Remediation = "Give the file a UTF-8 name, or review it by hand."
	}
	return issue
}

func (g *Gate) needsChange(name string) bool {
	return g.inputs.IsSource(name) && !slices.Contains(g.documents, name) && !host.IsInstalledFile(name)
}

// settings returns the configuration as it is now, and as it was at the base. A branch cannot relax its own gate.
func (g *Gate) settings(ctx context.Context) (now, before []byte, err error) {
	if now, err = g.layout.Root.Read(project.ConfigPath, files.MaxSettings); err != nil {
		return nil, nil, err
	}
	id := g.changed[project.ConfigPath].Before.ID
	if id == "" {
		return now, now, nil
	}
	contents, err := gitrange.Contents(ctx, g.layout.Project.Dir(), []string{id})
	return now, contents[id], err
}

func (g *Gate) requiresChange(ctx context.Context) (bool, error) {
	now, before, err := g.settings(ctx)
	if err != nil {
		return false, err
	}
	var present, earlier struct {
		CI struct {
			RequireChange bool `yaml:"require_change"`
		} `yaml:"ci"`
	}
	if err := text.YAML(project.ConfigPath, now, &present); err != nil {
		return false, err
	}
	_ = text.YAML(project.ConfigPath, before, &earlier) // this branch may be the one that mends it
	return present.CI.RequireChange || earlier.CI.RequireChange, nil
}
