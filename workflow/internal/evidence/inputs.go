package evidence

import (
	"context"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/text"
)

// Inputs is the content that a check's result depends on.
type Inputs struct {
	Manifest
	// Files are the files among them.
	Files []git.Blob
	// Warnings say what a pass on them does not vouch for.
	Warnings []fault.Issue
}

// Policy reads the check policy.
func (r *Reader) Policy() (_ *project.Policy, err error) {
	if r.policy == nil {
		r.policy, err = r.Layout.Project.Policy()
	}
	return r.policy, err
}

// Pins are the commands that the configuration names, in either scope.
func (r *Reader) Pins() project.Commands {
	return slices.Concat(r.Layout.Config.Checks.Build, r.Layout.Config.Checks.Verify)
}

// Same reports whether two commands run the same program in the same folder.
func Same(a, b project.Command) bool { return a.Cwd == b.Cwd && slices.Equal(a.Argv, b.Argv) }

// Among reports whether commands has one that is the Same as command.
func Among(commands project.Commands, command project.Command) bool {
	return slices.ContainsFunc(commands, func(other project.Command) bool { return Same(command, other) })
}

// AsPinned returns a command with what its pins say of it. Pinned twice, it has the wider inputs.
func (r *Reader) AsPinned(command project.Command) project.Command {
	pinned, narrowed := project.Command{Argv: command.Argv, Cwd: command.Cwd}, true
	for _, pin := range r.Pins() {
		if !Same(pin, command) {
			continue
		}
		narrowed = narrowed && len(pin.Files) > 0
		pinned.Files = append(pinned.Files, pin.Files...)
		pinned.Parallel = pinned.Parallel || pin.Parallel
		if pin.Report != "" {
			pinned.Report = pin.Report
		}
	}
	if !narrowed {
		pinned.Files = nil
	}
	return pinned
}

// Inputs returns what a command depends on now.
func (r *Reader) Inputs(ctx context.Context, command project.Command) (*Inputs, error) {
	policy, err := r.Policy()
	if err != nil {
		return nil, err
	}
	content, err := r.Content(ctx)
	if err != nil {
		return nil, err
	}
	rule := policy.RuleFor(r.AsPinned(command))
	in, err := content.narrow(command, rule.Files)
	if err != nil {
		return nil, err
	}
	settings := []git.Blob{
		{Path: project.PolicyPath, ID: policy.Digest()},
		{Path: "checks in " + project.ConfigPath, ID: text.Hash(text.Encode(r.Layout.Config.Checks))},
	}
	for _, name := range rule.Env {
		settings = append(settings, git.Blob{Path: "$" + name, ID: text.Hash(r.Layout.Project.Getenv(name))})
	}
	in.Manifest = NewManifest(in.Files, settings)
	return in, nil
}

// narrow chooses a command's files: those that the patterns match, or all, and any that its words name.
func (c *Content) narrow(command project.Command, patterns []project.Pattern) (*Inputs, error) {
	in := &Inputs{Files: c.Files}
	matches := func(name string) bool {
		return slices.ContainsFunc(patterns, func(p project.Pattern) bool { return p.Matches(name) })
	}
	named := namedBy(command)
	dead := slices.DeleteFunc(slices.Clone(patterns), c.has)
	covers := func(string) bool { return true }
	switch {
	case len(dead) > 0 && len(dead) == len(patterns):
		return nil, deadPattern(dead[0], command)
	case len(dead) > 0: // it may be misspelt, so nothing is left out on its word
		warning := fault.AsWarning(deadPattern(dead[0], command))
		warning.Message += ", so every file counts as an input"
		in.Warnings = append(in.Warnings, warning)
	case len(patterns) > 0:
		covers = func(name string) bool { return matches(name) || slices.Contains(named, name) }
		in.Files = slices.DeleteFunc(slices.Clone(c.Files), func(b git.Blob) bool { return !covers(b.Path) })
	}
	for _, blob := range c.Documents {
		if slices.Contains(named, blob.Path) || reachesInto(patterns, blob.Path) {
			in.Files = append(slices.Clip(in.Files), blob)
		}
	}
	in.Warnings = append(in.Warnings, c.blindSpots(covers)...)
	return in, nil
}

func (c *Content) has(pattern project.Pattern) bool {
	matches := func(blob git.Blob) bool { return pattern.Matches(blob.Path) }
	return slices.ContainsFunc(c.Files, matches) || slices.ContainsFunc(c.Documents, matches)
}

// namedBy returns the paths that a command's words would be if they were files.
func namedBy(command project.Command) (paths []string) {
	for _, word := range command.Argv {
		paths = append(paths, path.Join(command.Cwd, word))
	}
	return paths
}

// reachesInto reports whether a pattern asks for a document by spelling out its top folder.
func reachesInto(patterns []project.Pattern, name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return slices.ContainsFunc(patterns, func(p project.Pattern) bool {
		return strings.HasPrefix(p.Glob+"/", top+"/") && p.Matches(name)
	})
}

const codeDeadPattern = "CHECK_PATTERN_UNMATCHED"

func deadPattern(pattern project.Pattern, command project.Command) error {
	hint := "Ask the user to correct it. Patterns start at the project root"
	if command.Cwd != "." {
		hint += ", whatever the cwd: " + path.Join(command.Cwd, pattern.Glob) + " may be meant"
	}
	return fault.New(codeDeadPattern, "the pattern %s matches no file", pattern.Glob).
		At(pattern.Source, pattern.Line).Hint("%s.", hint)
}

// blindSpots warns where a commit would hold something other than what a check saw.
func (c *Content) blindSpots(covers func(string) bool) (warnings []fault.Issue) {
	warn := func(paths []string, message, remedy string) {
		paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !covers(name) })
		if len(paths) > 0 {
			warnings = append(warnings, fault.Issue{
				Code: "FILES_UNCHECKED", Warning: true, Remediation: remedy,
				Message: message + text.Clip(text.Some(paths, 3), 240),
			})
		}
	}
	warn(c.Unseen, "the checks could not see files that are not checked out: ",
		"If they matter, run `git sparse-checkout disable` or `git submodule update --init`, and check again.")
	warn(c.Overlooked, "the checks saw edits that Git was told to overlook, and that a commit leaves out: ",
		"If they are part of the work, run `git update-index` on them with --no-assume-unchanged or --no-skip-worktree.")
	return warnings
}
