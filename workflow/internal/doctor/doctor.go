// Package doctor examines the database, the journal, unfinished file work and the changes.
package doctor

import (
	"context"
	"io/fs"
	"os"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/lookup"
)

// Examination is one of doctor's checks.
type Examination struct {
	Name   string        `json:"name"`
	Detail string        `json:"detail,omitempty"`
	Issues []fault.Issue `json:"issues"`
	Fixed  []string      `json:"fixed,omitempty"`
}

// Add records a finding, unless err is nil.
func (e *Examination) Add(err error) {
	if err != nil {
		e.Issues = append(e.Issues, fault.AsIssue(err))
	}
}

// Storage examines what does not depend on the configuration.
func Storage(ctx context.Context, db *store.DB, path string) []Examination {
	examined := []Examination{database(ctx, db, path), journal(ctx, db), fileWork(ctx, db)}
	if err := git.Require(ctx); fault.Is(err, "GIT_TOO_OLD") { // a project outside Git needs none at all
		examined = append(examined, Examination{Name: "git", Issues: []fault.Issue{fault.AsIssue(err)}})
	}
	return examined
}

func database(ctx context.Context, db *store.DB, path string) Examination {
	e := Examination{Name: "database", Detail: path}
	problems, err := db.Check(ctx)
	e.Add(err)
	for _, problem := range problems {
		e.Add(fault.New("DATABASE_DAMAGED", "%s", text.OneLine(problem)).
			Hint("Run `comet restore FILE` with a backup."))
	}
	return e
}

func journal(ctx context.Context, db *store.DB) Examination {
	records, damage, err := db.VerifyJournal(ctx)
	e := Examination{Name: "journal", Detail: text.Count(records, "record")}
	e.Add(err)
	if damage != "" {
		e.Add(fault.New("RECOVERY_REQUIRED", "%s", damage).Hint("Run `comet restore FILE` with a backup, " +
			"or have a human accept the gap under Settings in `comet workbench`."))
	}
	return e
}

func fileWork(ctx context.Context, db *store.DB) Examination {
	e := Examination{Name: "file work"}
	e.Add(db.Settle(ctx))
	report := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		e.Add(fault.New("FILE_CONFLICT", "comet could not write this, because someone had edited the project's file").
			At(db.Dir().Abs(name), 0).Hint("Bring what is missing into the project's file, then delete this copy."))
		return nil
	}
	_ = fs.WalkDir(os.DirFS(string(db.Dir())), store.UnappliedDir, report) // the folder exists only after a conflict
	return e
}

// AtHome returns a change as its own worktree sees it, with that worktree's Finder.
type AtHome func(context.Context, *changes.Change) (*lookup.Finder, *changes.Change, error)

// Changes examines every unfinished change. With fix it mends only what is certain.
func Changes(ctx context.Context, finder *lookup.Finder, atHome AtHome, fix bool) Examination {
	found, err := finder.Overview(ctx, false)
	e := Examination{Name: "changes", Detail: text.Count(len(found), "unfinished change")}
	e.Add(err)
	for _, entry := range found {
		switch c := entry.Change; {
		case lookup.IsUntracked(entry.Err) || fault.Is(entry.Err, "CHANGE_NAME_INVALID"): // it may be OpenSpec's alone
			e.Issues = append(e.Issues, fault.AsWarning(entry.Err))
		case c == nil:
			e.Add(entry.Err)
		case c.Rewound():
			e.Add(c.Drift)
		case c.Active():
			e.Add(e.change(ctx, atHome, c, fix))
		}
	}
	return e
}

func (e *Examination) change(ctx context.Context, atHome AtHome, c *changes.Change, fix bool) error {
	finder, c, err := atHome(ctx, c)
	if err != nil {
		return err
	}
	if err := finder.BranchMissing(ctx, c); err != nil {
		return err
	}
	if c.Away != nil {
		e.Issues = append(e.Issues, fault.AsWarning(c.Away))
		return nil //nolint:nilerr // it is reported as a warning
	}
	if fix && fault.Is(c.Drift, "STATE_MISSING") && finder.Layout.HasArtifacts(c.Dir) { // nobody's edit can be lost
		if _, err := finder.Restore(ctx, c); err != nil {
			return err
		}
		e.Fixed, c.Drift = append(e.Fixed, "rewrote "+c.StatePath()), nil
	}
	for _, dangling := range finder.DanglingPaths(&c.Row) {
		dangling.Warning = true
		e.Issues = append(e.Issues, dangling)
	}
	e.Add(c.Drift)
	return finder.Tasks.Refresh(ctx, c)
}
