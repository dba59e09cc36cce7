package changes

import (
	"context"
	"time"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/sessions"
	"comet/engine/store"
)

// Table reads and writes changes, and journals what one actor does to them.
type Table struct {
	DB    *store.DB
	Actor store.Actor
}

// Named returns the active change of that name, else the newest retired one, or nil.
func Named(tx *store.Tx, name string) (*Row, error) {
	return store.One[Row](tx, `SELECT * FROM changes WHERE name = ?
		ORDER BY archived OR abandoned, abandoned, dir DESC, rowid DESC LIMIT 1`, name)
}

// ByID returns a change, or nil.
func ByID(tx *store.Tx, runID string) (*Row, error) {
	return store.One[Row](tx, "SELECT * FROM changes WHERE run_id = ?", runID)
}

// Named is the function Named, on a snapshot of its own.
func (t Table) Named(ctx context.Context, name string) (*Row, error) {
	return store.View(ctx, t.DB, func(tx *store.Tx) (*Row, error) { return Named(tx, name) })
}

// ByID is the function ByID, on a snapshot of its own.
func (t Table) ByID(ctx context.Context, runID string) (*Row, error) {
	return store.View(ctx, t.DB, func(tx *store.Tx) (*Row, error) { return ByID(tx, runID) })
}

// ActiveNames lists the active changes.
func ActiveNames(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, "SELECT name FROM changes WHERE NOT archived AND NOT abandoned")
}

// Retired lists the archived changes, then the abandoned ones.
func Retired(tx *store.Tx) ([]Row, error) {
	return store.All[Row](tx, "SELECT * FROM changes WHERE archived OR abandoned ORDER BY abandoned, dir")
}

// ArchivedAmong returns those of the given changes that are archived.
func ArchivedAmong(tx *store.Tx, runIDs store.List[string]) ([]Row, error) {
	return store.All[Row](tx, `SELECT * FROM changes
		WHERE archived AND run_id IN (SELECT value FROM json_each(?)) ORDER BY dir`, runIDs)
}

// LastArchived returns the n changes that were archived last, newest first.
func LastArchived(tx *store.Tx, n int) ([]Row, error) {
	return store.All[Row](tx, "SELECT * FROM changes WHERE archived ORDER BY updated_at DESC LIMIT ?", n)
}

// ArchivedDirs lists the folders of the archived changes, in order.
func ArchivedDirs(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, "SELECT dir FROM changes WHERE archived ORDER BY dir")
}

// Rehome gives a change another home, unless it has moved since r was read.
func Rehome(tx *store.Tx, r *Row, home string) error {
	return tx.Exec("UPDATE changes SET home = ? WHERE run_id = ? AND home = ?", home, r.RunID, r.Home)
}

// Put stores a row and leaves its file as it is. A retired change is selected no longer.
func Put(tx *store.Tx, r *Row) error {
	r.UpdatedAt = tx.Timestamp()
	if !r.Active() {
		if err := sessions.Deselect(tx, r.RunID); err != nil {
			return err
		}
	}
	return tx.Put("changes", "run_id", r)
}

// Save stores the next version of a row and projects it.
func Save(tx *store.Tx, r *Row) error {
	r.Version++
	if err := Put(tx, r); err != nil {
		return err
	}
	return tx.WriteFile(files.Dir(r.Home), r.StatePath(), r.Render())
}

// Update runs fn under the write lock on the current row, and saves the row if fn altered it.
func (t Table) Update(ctx context.Context, c *Change, fn func(*store.Tx, *Row) error) error {
	return t.DB.Write(ctx, func(tx *store.Tx) error {
		r, err := ByID(tx, c.RunID)
		if err != nil {
			return err
		}
		if r == nil || c.hasLeft(r) {
			return Moved(c.Name)
		}
		before := *r
		if err := fn(tx, r); err != nil {
			return err
		}
		if r.Dir != before.Dir || r.Home != before.Home || len(r.Differences(&before.State)) > 0 {
			if err := Save(tx, r); err != nil {
				return err
			}
		}
		c.Row = *r
		return nil
	})
}

// hasLeft reports whether the current row is no longer where c was found.
func (c *Change) hasLeft(current *Row) bool {
	rebound := current.Version != c.Version && c.BoundBranch != "" && current.BoundBranch != c.BoundBranch
	return current.Active() != c.Active() || current.Home != c.Home || rebound
}

// WriteWhileReading stores what a read has learned. Reads go on while the journal is damaged.
func (t Table) WriteWhileReading(ctx context.Context, fn func(*store.Tx) error) error {
	if err := t.DB.Write(ctx, fn); !fault.Is(err, "RECOVERY_REQUIRED") {
		return err
	}
	return nil
}

// Log journals something about a change.
func (t Table) Log(tx *store.Tx, r *Row, kind, summary string) error {
	return t.LogData(tx, r, kind, summary, nil)
}

// LogData is Log with data for programs.
func (t Table) LogData(tx *store.Tx, r *Row, kind, summary string, data any) error {
	return tx.Log(store.Entry{Actor: t.Actor, Kind: kind, Subject: r.RunID, Summary: summary, Data: data})
}

// Today is the transaction's date, as .comet.yaml writes it.
func Today(tx *store.Tx) string { return tx.Now.UTC().Format(time.DateOnly) }
