package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func scratchDB(t *testing.T) (*DB, files.Dir) {
	t.Helper()
	p, err := project.Find(t.TempDir(), func(string) string { return "" })
	succeed(t, err)
	db, err := Open(t.Context(), p)
	succeed(t, err)
	t.Cleanup(func() { db.Close() })
	return db, p.Root
}

func contentOf(root files.Dir, name string) string {
	raw, err := os.ReadFile(root.Abs(name))
	if err != nil {
		return "(none)"
	}
	return string(raw)
}

func logSomething(tx *Tx) error {
	return tx.Log(Entry{Actor: Actor{Kind: Agent}, Kind: "test.entry", Summary: "something"})
}

func TestDamagedJournalBlocksWritesUntilAHumanAcceptsIt(t *testing.T) {
	for damage, inTail := range map[string]bool{
		"UPDATE journal SET summary = 'other' WHERE seq = 5": true, "DELETE FROM journal WHERE seq = 5": true,
		"UPDATE journal SET actor = 'human' WHERE seq = 2": false, "DELETE FROM journal WHERE seq = 1": false,
	} {
		t.Run(damage, func(t *testing.T) {
			db, _ := scratchDB(t)
			ctx := t.Context()
			for range 5 {
				succeed(t, db.Write(ctx, logSomething))
			}
			if n, found, err := db.VerifyJournal(ctx); n != 5 || found != "" || err != nil {
				t.Fatalf("a sound journal: %d, %q, %v", n, found, err)
			}
			if _, err := db.pool.Exec(damage); err == nil {
				t.Fatal("the journal is not append-only")
			}
			_, err := db.pool.Exec("DROP TRIGGER journal_keep; DROP TRIGGER journal_fixed; " + damage)
			succeed(t, err)
			if err := db.Write(ctx, logSomething); fault.Is(err, "RECOVERY_REQUIRED") != inTail {
				t.Errorf("the next write: %v", err)
			}
			if _, found, err := db.VerifyJournal(ctx); found == "" || err != nil {
				t.Errorf("the damage went unseen: %v", err)
			}
			if err := db.Write(ctx, logSomething); !fault.Is(err, "RECOVERY_REQUIRED") {
				t.Errorf("a write after the damage was seen: %v", err)
			}
			err = db.Write(ctx, func(tx *Tx) error { return tx.AcceptGap(Actor{Kind: Agent}) })
			if !fault.Is(err, "FORBIDDEN") {
				t.Errorf("an agent accepted the gap: %v", err)
			}
			succeed(t, db.Write(ctx, func(tx *Tx) error {
				succeed(t, tx.AcceptGap(Actor{Kind: Human}))
				return logSomething(tx)
			}))
			if n, found, err := db.VerifyJournal(ctx); n != 2 || found != "" || err != nil {
				t.Errorf("the new chain: %d, %q, %v", n, found, err)
			}
		})
	}
}

// killedAfter commits a move, an edit inside it, a creation and a removal, but does only the first few.
func killedAfter(t *testing.T, done int) (*DB, files.Dir) {
	t.Helper()
	db, root := scratchDB(t)
	succeed(t, errors.Join(root.Replace("from/state", []byte("old")), root.Replace("spare", []byte("spare"))))
	var staged []*intent
	succeed(t, db.transact(t.Context(), beginWrite, func(tx *Tx) error {
		tx.MoveFile(root, "from", "to")
		err := errors.Join(tx.WriteFile(root, "to/state", []byte("new")), tx.CreateFile(root, "empty", []byte{}),
			tx.WriteFile(root, "spare", nil), tx.recordIntents())
		staged = tx.staged
		return err
	}))
	for _, work := range staged[:done] {
		_, err := work.apply()
		succeed(t, err)
	}
	return db, root
}

func TestReaderFinishesTheWorkOfAKilledWriter(t *testing.T) {
	for done := range 5 {
		db, root := killedAfter(t, done)
		pending, err := View(t.Context(), db, func(tx *Tx) (bool, error) { return tx.Exists("SELECT 1 FROM intents") })
		succeed(t, err)
		settled := map[string]string{"from/state": "(none)", "to/state": "new", "empty": "", "spare": "(none)"}
		for name, want := range settled {
			if got := contentOf(root, name); got != want || pending {
				t.Errorf("killed after %d: %s is %q, want %q; pending: %v", done, name, got, want, pending)
			}
		}
	}
}

func TestReplayNeverOverwritesAnEdit(t *testing.T) {
	db, root := killedAfter(t, 1)
	succeed(t, root.Replace("to/state", []byte("by hand")))
	succeed(t, db.Write(t.Context(), logSomething))
	saved, _ := filepath.Glob(db.Dir().Abs(UnappliedDir + "/*/to/state"))
	if got := contentOf(root, "to/state"); got != "by hand" || len(saved) != 1 || contentOf("", saved[0]) != "new" {
		t.Errorf("the file is %q, and comet's version is in %v", got, saved)
	}
	if events, err := db.History(t.Context(), Filter{Kind: "file.conflict"}); len(events) != 1 {
		t.Errorf("journal: %v, %v", events, err)
	}
}

func TestRefusedWriteLeavesNeitherRowsNorFiles(t *testing.T) {
	db, root := scratchDB(t)
	succeed(t, root.Replace("file", []byte("since edited")))
	err := db.Write(t.Context(), func(tx *Tx) error {
		return errors.Join(logSomething(tx), tx.WriteFile(root, "other", []byte("new")),
			tx.EditFile(root, "file", []byte("as read"), []byte("new")))
	})
	events, _ := db.History(t.Context(), Filter{})
	if !fault.Is(err, "CONFLICT") || len(events) > 0 || root.Exists("other") ||
		contentOf(root, "file") != "since edited" {
		t.Errorf("%v; journal %v", err, events)
	}
}
