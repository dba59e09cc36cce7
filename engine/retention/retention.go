// Package retention removes what is old and no longer needed: logs, receipts,
// prompts and closed Sessions. The journal and the map's versions always stay.
package retention

import (
	"context"
	"errors"
	"fmt"
	"time"

	"comet/engine/store"
)

// Removed counts what went, or in a dry run what would go.
type Removed struct {
	DryRun   bool  `json:"dryRun"`
	Logs     int   `json:"logs"`
	Bytes    int64 `json:"bytes"`
	Receipts int   `json:"receipts"`
	Signals  int   `json:"signals"`
	Sessions int   `json:"sessions"`
}

// Collect removes what has been of no use for longer than age.
func Collect(ctx context.Context, db *store.DB, actor store.Actor, age time.Duration, dryRun bool) (*Removed, error) {
	removed := &Removed{DryRun: dryRun}
	cutoff := db.Now().Add(-age)
	rollBack := errors.New("dry run")
	var needed []string
	err := db.Write(ctx, func(tx *store.Tx) (err error) {
		if needed, err = neededFiles(tx); err != nil {
			return err
		}
		if err := removed.rows(tx, store.Timestamp(cutoff)); err != nil {
			return err
		}
		if dryRun {
			return rollBack
		}
		return removed.log(tx, actor)
	})
	if err != nil && !errors.Is(err, rollBack) {
		return nil, err
	}
	return removed, removed.files(db, needed, cutoff)
}

func (r *Removed) log(tx *store.Tx, actor store.Actor) error {
	if r.Receipts+r.Signals+r.Sessions == 0 {
		return nil
	}
	summary := fmt.Sprintf("removed %d receipts, %d signals and %d Sessions", r.Receipts, r.Signals, r.Sessions)
	return tx.Log(store.Entry{Actor: actor, Kind: "project.gc", Summary: summary})
}
