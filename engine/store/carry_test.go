package store

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
)

// gitInitAfterUse returns a database from before Git, still open, and its project as it is found afterwards.
func gitInitAfterUse(t *testing.T) (*DB, *project.Project) {
	t.Helper()
	old, root := scratchDB(t)
	succeed(t, old.Write(t.Context(), logSomething))
	succeed(t, errors.Join(old.Dir().Replace("logs/a", []byte("a")), old.Dir().Replace("logs/b", []byte("b"))))
	command := exec.CommandContext(t.Context(), "git", "init", "--quiet", string(root))
	command.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	succeed(t, command.Run())
	p, err := project.Find(string(root), func(string) string { return "" })
	succeed(t, err)
	return old, p
}

func expectCarriedOver(t *testing.T, p *project.Project, records int) {
	t.Helper()
	if !p.HasDatabase() {
		t.Error("the project seems to have no database")
	}
	db, err := Open(t.Context(), p)
	succeed(t, err)
	defer db.Close()
	if n, damage, err := db.VerifyJournal(t.Context()); n != records || damage != "" || err != nil {
		t.Errorf("the journal has %d records, not %d: %s %v", n, records, damage, err)
	}
	var mode string
	succeed(t, db.pool.Get(&mode, "PRAGMA journal_mode"))
	logs := contentOf(db.Dir(), "logs/a") + contentOf(db.Dir(), "logs/b")
	left, _ := filepath.Glob(p.Root.Abs(".comet/[cl]*"))
	if mode != "wal" || logs != "ab" || len(left) != 1 || left[0] != p.Root.Abs(project.MovedNote) {
		t.Errorf("the mode is %s, the logs are %q, and %v is left", mode, logs, left)
	}
}

func TestCarryingOverSurvivesAKill(t *testing.T) {
	for name, leave := range map[string]func(p *project.Project, to files.Dir) error{
		"not begun": func(*project.Project, files.Dir) error { return nil },
		"a stale copy, and some logs": func(p *project.Project, to files.Dir) error {
			succeed(t, os.MkdirAll(string(to), 0o700))
			return errors.Join(to.Replace("logs/a", []byte("a")), os.WriteFile(p.ArrivingDB(), []byte("half"), 0o600))
		},
		"the original removed": func(p *project.Project, to files.Dir) error {
			return errors.Join(os.MkdirAll(string(to), 0o700), depart(t.Context(), p, p.DBBeforeGit()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			old, p := gitInitAfterUse(t)
			succeed(t, old.Close())
			succeed(t, leave(p, files.Dir(filepath.Dir(p.DBPath))))
			expectCarriedOver(t, p, 1)
		})
	}
}

func TestCarryingOverLosesNoCommitInARace(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not remove an open file")
	}
	old, p := gitInitAfterUse(t)
	const newcomers = 4
	committed := 1
	var group sync.WaitGroup
	group.Go(func() {
		for range 200 {
			if err := old.Write(t.Context(), logSomething); err != nil {
				return
			}
			committed++
		}
	})
	for range newcomers {
		group.Go(func() {
			db, err := Open(t.Context(), p)
			if err != nil {
				t.Error(err)
				return
			}
			if err := errors.Join(db.Write(t.Context(), logSomething), db.Close()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if err := old.Write(t.Context(), logSomething); !fault.Is(err, "DATABASE_MOVED") {
		t.Errorf("a write to the removed file gave %v", err)
	}
	expectCarriedOver(t, p, committed+newcomers)
}

func TestADamagedDatabaseIsNotCarriedOverOrHidden(t *testing.T) {
	old, p := gitInitAfterUse(t)
	succeed(t, old.Close())
	succeed(t, os.WriteFile(p.DBBeforeGit(), []byte("not a database"), 0o600))
	_, err := Open(t.Context(), p)
	if !fault.Is(err, "DATABASE_DAMAGED") || fault.From(err).Path != p.DBBeforeGit() || exists(p.DBPath) {
		t.Errorf("got %v", err)
	}
}
