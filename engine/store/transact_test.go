package store

import (
	"context"
	"errors"
	"testing"

	"comet/engine/fault"
)

func TestAbortedTransactionLeavesNoRowAndNoLock(t *testing.T) {
	for name, abort := range map[string]func(cancel func()) error{
		"an error":       func(func()) error { return errors.New("refused") },
		"a cancellation": func(cancel func()) error { cancel(); return nil },
		"a panic":        func(func()) error { panic("bug") },
	} {
		db, _ := scratchDB(t)
		ctx, cancel := context.WithCancel(t.Context())
		func() {
			defer func() { _ = recover() }()
			err := db.Write(ctx, func(tx *Tx) error { return errors.Join(tx.SetMeta("key", "value"), abort(cancel)) })
			if err == nil {
				t.Errorf("%s: the write succeeded", name)
			}
		}()
		cancel()
		other, err := Open(t.Context(), db.project)
		succeed(t, err)
		for _, writer := range []*DB{other, db} {
			value, err := Update(t.Context(), writer, func(tx *Tx) (string, error) { return tx.Meta("key") })
			if value != "" || err != nil {
				t.Errorf("%s: the next writer found %q, %v", name, value, err)
			}
		}
		succeed(t, other.Close())
	}
}

func TestATransactionThatFailedForGoodRefusesEverything(t *testing.T) {
	for name, c := range map[string]struct {
		statements []string
		code       string
	}{
		"a full disk": {[]string{"PRAGMA max_page_count = 1",
			"INSERT INTO meta VALUES ('big', hex(zeroblob(1 << 20)))"},
			"DISK_FULL"},
		"a full disk in a statement that SQLite can undo alone": {[]string{"PRAGMA max_page_count = 1",
			"INSERT INTO meta SELECT value, hex(zeroblob(1 << 20)) FROM json_each('[1, 2]')"}, "DISK_FULL"},
		"a conflict that rolls back": {[]string{"INSERT OR ROLLBACK INTO meta VALUES ('key', 'again')"},
			fault.Internal},
	} {
		db, root := scratchDB(t)
		err := db.Write(t.Context(), func(tx *Tx) error {
			succeed(t, tx.SetMeta("key", "value"))
			for _, statement := range c.statements {
				_ = tx.Exec(statement)
			}
			expectEnded(t, name, tx)
			return nil
		})
		if !fault.Is(err, c.code) {
			t.Errorf("%s: the swallowed failure gave %v", name, err)
		}
		rows, err := View(t.Context(), db, func(tx *Tx) (bool, error) {
			return tx.Exists("SELECT 1 FROM meta UNION SELECT 1 FROM journal WHERE kind = 'test.entry'")
		})
		if rows || err != nil || root.Exists("file") {
			t.Errorf("%s: something was written; %v", name, err)
		}
	}
}

func expectEnded(t *testing.T, name string, tx *Tx) {
	t.Helper()
	_, getErr := tx.Meta("key")
	_, allErr := All[string](tx, "SELECT key FROM meta")
	for use, err := range map[string]error{
		"Get": getErr, "All": allErr, "Exec": tx.SetMeta("later", "value"), "Log": logSomething(tx),
		"Each":      Each(tx, func(*Record) error { return nil }, "SELECT * FROM journal"),
		"WriteFile": tx.WriteFile(tx.db.project.Root, "file", []byte("content")),
	} {
		if _, refused := errors.AsType[endedError](err); !refused {
			t.Errorf("%s: %s gave %v", name, use, err)
		}
	}
}

func TestATransactionIsUselessAfterItsEnd(t *testing.T) {
	db, _ := scratchDB(t)
	for name, outcome := range map[string]error{"committed": nil, "rolled back": errors.New("refused")} {
		var kept *Tx
		_ = db.Write(t.Context(), func(tx *Tx) error { kept = tx; return outcome })
		expectEnded(t, name, kept)
	}
}

func TestATransactionOutlivesAnOrdinaryFailure(t *testing.T) {
	db, _ := scratchDB(t)
	succeed(t, db.Write(t.Context(), func(tx *Tx) error {
		succeed(t, tx.SetMeta("key", "value"))
		if tx.Exec("INSERT INTO meta VALUES ('key', 'again')") == nil || tx.Exec("SELECT nothing FROM meta") == nil {
			t.Error("a bad statement succeeded")
		}
		return logSomething(tx)
	}))
}
