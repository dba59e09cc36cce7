package workflow

import (
	"context"
	"io/fs"
	"os"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// Examination is one of doctor's checks.
type Examination struct {
	Name   string        `json:"name"`
	Detail string        `json:"detail,omitempty"`
	Issues []fault.Issue `json:"issues"`
	Fixed  []string      `json:"fixed,omitempty"`
}

func (e *Examination) add(err error) {
	if err != nil {
		e.Issues = append(e.Issues, fault.AsIssue(err))
	}
}

// Examine checks the database, the journal, unfinished file work, the
// configuration and every change. With fix it mends only what is certain.
func Examine(ctx context.Context, db *store.DB, p *project.Project, actor store.Actor, fix bool) []Examination {
	config := Examination{Name: "configuration"}
	s, err := New(db, p, actor)
	config.add(err)
	all := []Examination{examineDatabase(ctx, db, p), examineJournal(ctx, db), examineFileWork(ctx, db), config}
	if s != nil {
		all[3].add(s.inputs.CheckPolicy())
		all = append(all, s.examineChanges(ctx, fix))
	}
	for i := range all {
		all[i].Issues = text.List(all[i].Issues)
	}
	return all
}

func examineDatabase(ctx context.Context, db *store.DB, p *project.Project) Examination {
	e := Examination{Name: "database", Detail: p.DBPath}
	problems, err := db.Check(ctx)
	e.add(err)
	for _, problem := range problems {
		e.add(fault.New("DATABASE_DAMAGED", "%s", text.OneLine(problem)).Hint("Run `comet restore FILE` with a backup."))
	}
	return e
}

func examineJournal(ctx context.Context, db *store.DB) Examination {
	records, damage, err := db.VerifyJournal(ctx)
	e := Examination{Name: "journal", Detail: text.Count(records, "record")}
	if e.add(err); damage != "" {
		e.add(fault.New("RECOVERY_REQUIRED", "%s", damage).Hint("Run `comet restore FILE` with a backup, or have a human accept the gap under Settings in `comet workbench`."))
	}
	return e
}

func examineFileWork(ctx context.Context, db *store.DB) Examination {
	e := Examination{Name: "file work"}
	e.add(db.Settle(ctx))
	// The folder exists only after a conflict.
	_ = fs.WalkDir(os.DirFS(string(db.Dir())), store.UnappliedDir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			e.add(fault.New("FILE_CONFLICT", "comet could not write this, because someone had edited the project's file").At(db.Dir().Abs(name), 0).
				Hint("Bring what is missing into the project's file, then delete this copy."))
		}
		return err
	})
	return e
}

func (s *Service) examineChanges(ctx context.Context, fix bool) Examination {
	found, err := s.survey(ctx, false)
	e := Examination{Name: "changes", Detail: text.Count(len(found), "unfinished change")}
	e.add(err)
	for _, entry := range found {
		if entry.change == nil {
			issue := fault.AsIssue(entry.err)
			issue.Warning = issue.Code == "STATE_NOT_INITIALIZED" || issue.Code == "CHANGE_NAME_INVALID" // it may be OpenSpec's alone
			e.Issues = append(e.Issues, issue)
		} else if entry.change.Active() {
			e.add(s.examineChange(ctx, entry.change, fix, &e))
		}
	}
	return e
}

func (s *Service) examineChange(ctx context.Context, c *change, fix bool, e *Examination) error {
	s, c, err := s.atHome(ctx, c)
	switch {
	case err != nil:
		return err
	case c.away != nil && !git.Succeeds(ctx, s.project.Dir(), "show-ref", "--quiet", "--", string(c.BoundBranch)): // nor on a remote
		return fault.New("BRANCH_MISSING", "%s is bound to %s, which does not exist here", c.Name, c.BoundBranch).
			Hint("Move it here with `comet state rebind %[1]s`, or retire it with `comet state abandon %[1]s`.", c.Name)
	case c.away != nil:
		parked := fault.AsIssue(c.away)
		parked.Warning = true
		e.Issues = append(e.Issues, parked)
		return nil //nolint:nilerr // it is reported as a warning
	case fix && fault.Is(c.drift, "STATE_MISSING") && s.hasArtifacts(c.Dir): // nobody's edit can be lost
		if _, err := s.Restore(ctx, c.Name); err != nil {
			return err
		}
		e.Fixed, c.drift = append(e.Fixed, "rewrote "+c.statePath()), nil
	}
	for _, dangling := range s.danglingPaths(&c.row) {
		dangling.Warning = true
		e.Issues = append(e.Issues, dangling)
	}
	e.add(c.drift)
	return s.withTasks(ctx, c, func(*store.Tx, *taskList) error { return nil })
}
