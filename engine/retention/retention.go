// Package retention removes what is old and no longer needed: logs, receipts,
// prompts and closed Sessions. The journal and the map's versions always stay.
package retention

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"time"

	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/tree"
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
	removed, cutoff := &Removed{DryRun: dryRun}, db.Now().Add(-age)
	rollBack := errors.New("dry run")
	var needed []string
	err := db.Write(ctx, func(tx *store.Tx) (err error) {
		needed, err = store.All[string](tx, `SELECT value FROM evidence JOIN changes USING (run_id), json_each(json_array(log_ref, 'inputs/' || inputs_before))
			WHERE NOT archived AND NOT abandoned ORDER BY 1`)
		if err = cmp.Or(err, removed.rows(tx, store.Timestamp(cutoff))); err != nil || removed.Receipts+removed.Signals+removed.Sessions == 0 {
			return err
		}
		if dryRun {
			return rollBack
		}
		return tx.Log(store.Entry{Actor: actor, Kind: "project.gc", Summary: fmt.Sprintf("removed %d receipts, %d signals and %d Sessions", removed.Receipts, removed.Signals, removed.Sessions)})
	})
	if err != nil && !errors.Is(err, rollBack) {
		return nil, err
	}
	return removed, removed.files(db, needed, cutoff)
}

// files removes old logs and lists of inputs, unless an active change's evidence rests on them.
func (r *Removed) files(db *store.DB, needed []string, cutoff time.Time) error {
	// A check that began after the query above has files that it does not name.
	if recent := db.Now().Add(-time.Minute); cutoff.After(recent) {
		cutoff = recent
	}
	for _, folder := range []string{"logs", "inputs"} {
		entries, err := db.Dir().List(folder)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			info, err := entry.Info()
			if _, keep := slices.BinarySearch(needed, name); keep || err != nil || !info.ModTime().Before(cutoff) {
				continue
			}
			if !r.DryRun && os.Remove(db.Dir().Abs(name)) != nil {
				continue
			}
			if r.Bytes += info.Size(); folder == "logs" {
				r.Logs++
			}
		}
	}
	return nil
}

func (r *Removed) rows(tx *store.Tx, cutoff string) error {
	seats, err := closedSeats(tx, cutoff)
	if err != nil {
		return err
	}
	const inSeats = " IN (SELECT value FROM json_each(?1))"
	const closedSessions = "SELECT id FROM sessions s WHERE seat" + inSeats + " OR seen_at < ?2 AND id <> (SELECT holder FROM seats WHERE id = s.seat)"
	var uncounted int
	for _, step := range []struct {
		count *int
		sql   string
	}{
		{&r.Receipts, "receipts WHERE at < ?2"},
		{&r.Signals, "signals WHERE seat" + inSeats + " OR status = 'resolved' AND created_at < ?2"},
		{&uncounted, "touches WHERE at < ?2 OR session_id IN (" + closedSessions + ")"},
		{&uncounted, "marks WHERE session_id IN (" + closedSessions + ")"},
		{&uncounted, "selections WHERE session_id IN (" + closedSessions + ")"},
		{&uncounted, "tokens WHERE expires_at < ?2 OR session_id IN (" + closedSessions + ")"},
		{&r.Sessions, "sessions WHERE id IN (" + closedSessions + ")"},
		{&uncounted, "reviews WHERE task_id IN (SELECT id FROM dispatches WHERE seat" + inSeats + ")"},
		{&uncounted, "dispatches WHERE seat" + inSeats},
		{&uncounted, "plans WHERE seat" + inSeats},
		{&uncounted, "archives WHERE seat" + inSeats},
		{&uncounted, "inboxes WHERE seat" + inSeats},
		{&uncounted, "grants WHERE seat" + inSeats},
		{&uncounted, "nodes WHERE map" + inSeats},
		{&uncounted, "map_versions WHERE map" + inSeats},
		{&uncounted, "seats WHERE id" + inSeats},
	} {
		if *step.count, err = tx.Changed("DELETE FROM "+step.sql, seats, cutoff); err != nil {
			return err
		}
	}
	return nil
}

// closedSeats are those that nobody has used since the cutoff, and on which nothing is unfinished.
func closedSeats(tx *store.Tx, cutoff string) (ids store.List[string], err error) {
	idle, err := store.All[sessions.Lineage](tx, `SELECT * FROM seats WHERE id NOT IN (
		SELECT seat FROM sessions WHERE seen_at >= ?1
		UNION SELECT seat FROM plans WHERE status = 'working' UNION SELECT seat FROM archives WHERE NOT published
		UNION SELECT seat FROM dispatches WHERE stage NOT IN ('accepted', 'cancelled', 'closed') OR updated_at >= ?1)
		AND NOT EXISTS (SELECT 1 FROM journal WHERE seq = (SELECT max(seq) FROM journal WHERE subject = 'map:' || seats.id) AND at >= ?1)`, cutoff)
	if len(idle) == 0 {
		return nil, err
	}
	unpublished, err := maps.UnpublishedLineages(tx)
	if err != nil {
		return nil, err
	}
	assigned, err := openAssignees(tx)
	for _, seat := range idle {
		if !seat.Includes(assigned...) && !slices.Contains(unpublished, seat.ID) {
			ids = append(ids, seat.ID)
		}
	}
	return ids, err
}

func openAssignees(tx *store.Tx) (ids []string, err error) {
	main, err := maps.OpenMain(tx, store.Actor{})
	if err != nil {
		return nil, err
	}
	nodes, err := main.WithWork()
	for _, node := range nodes {
		for _, list := range tree.WorkLists() {
			for _, item := range node.OpenItems(list) {
				ids = append(ids, tree.Assignees(item)...)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), err
}
