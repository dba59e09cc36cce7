// Package changes stores changes. It owns their table, and projects each row into its .comet.yaml.
package changes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
)

// Row is a change as the database holds it.
type Row struct {
	state.State
	Name string `db:"name"`
	// Home is the root of the worktree whose files are mirrored and projected.
	Home string `db:"home"`
	Dir  string `db:"dir"`
	// FixTask is the one task that `comet done` may tick.
	FixTask   string `db:"fix_task"`
	UpdatedAt string `db:"updated_at"`
}

// File returns the path of a file in the change's folder.
func (r *Row) File(name string) string { return path.Join(r.Dir, name) }

// StatePath is the change's .comet.yaml.
func (r *Row) StatePath() string { return r.File(state.FileName) }

// RecordedDocuments are the Design Doc, the plan document and the report, as far as they are recorded.
func (r *Row) RecordedDocuments() []string {
	paths := []string{string(r.DesignDoc), string(r.Plan), string(r.VerificationReport)}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// BaseRevision is the commit that the change's work is measured from. Its plan document may name one.
func (r *Row) BaseRevision(root files.Dir) string {
	header, _ := docs.Read(root, string(r.Plan), r.Name).FrontMatter()
	return cmp.Or(header["base-ref"].Value, string(r.BaseRef))
}

// AfterMove returns where a file will be once the change's folder has moved to dir.
func (r *Row) AfterMove(name, dir string) string {
	if files.Within(name, r.Dir) {
		return dir + name[len(r.Dir):]
	}
	return name
}

// MoveTo gives the change another folder, and repoints the paths that led into the old one.
func (r *Row) MoveTo(dir string) {
	for _, ref := range []*text.Opt{&r.DesignDoc, &r.Plan, &r.VerificationReport, &r.HandoffContext} {
		*ref = text.Opt(r.AfterMove(string(*ref), dir))
	}
	r.Dir = dir
}

// InPhase refuses an operation, named for the message, outside its phases.
func (r *Row) InPhase(operation string, phases ...string) error {
	if slices.Contains(phases, r.Phase) {
		return nil
	}
	allowed := strings.Join(phases, " or ")
	return fault.New("PHASE_MISMATCH", "%s works in %s, and %s is in %s", operation, allowed, r.Name, r.Phase).
		Hint("Run `comet state next %s`.", r.Name)
}

// Change is a row, and how it stands in this worktree.
type Change struct {
	Row
	// Away is why this is not the change's home.
	Away error
	// WayHome is the command that leads there, where that needs no decision.
	WayHome []string
	// Drift is why its files, at home, do not agree with the row.
	Drift error
}

// Rewound reports whether the change was archived, and Git has taken that back.
func (c *Change) Rewound() bool { return c.Archived && c.Drift != nil }

// InOtherWorktree reports whether the change is at home in another worktree that still has it.
func (c *Change) InOtherWorktree() bool { return fault.Is(c.Away, "WRONG_WORKTREE") }

// OnOtherBranch reports whether this worktree is not on the change's branch, and no other is its home.
func (c *Change) OnOtherBranch() bool { return fault.Is(c.Away, "BRANCH_MISMATCH") }

// Workable reports whether the change can be altered from here.
func (c *Change) Workable() bool { return c.Active() && c.Away == nil && c.Drift == nil }

// RequireWorkable returns why the change cannot be altered from here, or nil.
func (c *Change) RequireWorkable() error {
	switch {
	case c.Rewound():
		return c.Drift
	case c.Archived:
		return fault.New("CHANGE_ARCHIVED", "%s is archived", c.Name).
			Hint("Start new work with `comet state init NAME WORKFLOW` or `comet fix SUMMARY`.")
	case c.Abandoned:
		return fault.New("CHANGE_ABANDONED", "%s was abandoned", c.Name).
			Hint("Start it afresh with `comet state init %s %s`.", c.Name, c.Workflow)
	case c.Away != nil:
		return c.Away
	}
	return c.Drift
}

// RequireSame refuses a decision that was made on an earlier version of the row.
func (c *Change) RequireSame(current *Row) error {
	if current.Version != c.Version {
		return Moved(c.Name)
	}
	return nil
}

// Moved is the refusal for a change that another process has altered meanwhile.
func Moved(name string) error {
	return fault.New("CONFLICT", "another process changed %s meanwhile", name).Hint("Run `comet state next %s`.", name)
}
