package store

import (
	"context"
	"errors"
	"testing"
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
			if db.Write(ctx, func(tx *Tx) error { return errors.Join(tx.SetMeta("key", "value"), abort(cancel)) }) == nil {
				t.Errorf("%s: the write succeeded", name)
			}
		}()
		cancel()
		other, err := Open(t.Context(), db.project)
		succeed(t, err)
		for _, writer := range []*DB{other, db} {
			if value, err := Update(t.Context(), writer, func(tx *Tx) (string, error) { return tx.Meta("key") }); value != "" || err != nil {
				t.Errorf("%s: the next writer found %q, %v", name, value, err)
			}
		}
		succeed(t, other.Close())
	}
}
