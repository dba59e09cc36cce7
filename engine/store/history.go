package store

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/text"
)

// Event is a journal record as people read it.
type Event struct {
	Seq       int64    `db:"seq" json:"seq"`
	At        string   `db:"at" json:"at"`
	Kind      string   `db:"kind" json:"kind"`
	Actor     string   `db:"actor" json:"actor"`
	SessionID text.Opt `db:"session_id" json:"sessionId"`
	Change    text.Opt `db:"change" json:"change"`
	Summary   string   `db:"summary" json:"summary"`
}

// Filter narrows History. Zero fields match everything.
type Filter struct {
	Subject string
	Kind    string // a kind, or the part before its dot
	Actor   string
	Before  int64
	Limit   int
}

// History returns the newest matching records, oldest first.
func (db *DB) History(ctx context.Context, filter Filter) ([]Event, error) {
	filter.Limit = max(filter.Limit, 1)
	return View(ctx, db, func(tx *Tx) ([]Event, error) {
		kinds, err := tx.kindsUnder(filter.Kind)
		if err != nil {
			return nil, err
		}
		events := []Event{}
		for _, filter.Kind = range kinds {
			newest, err := tx.newest(filter)
			if err != nil {
				return nil, err
			}
			events = append(events, newest...)
		}
		slices.SortFunc(events, func(a, b Event) int { return cmp.Compare(a.Seq, b.Seq) })
		return events[max(len(events)-filter.Limit, 0):], nil
	})
}

// kindsUnder returns a kind and those below it, by hopping through their index from one to the next.
func (tx *Tx) kindsUnder(kind string) ([]string, error) {
	if kind == "" {
		return []string{""}, nil
	}
	return All[string](tx, `WITH RECURSIVE kinds (name) AS (SELECT ?1 UNION ALL
		SELECT (SELECT min(kind) FROM journal WHERE kind > max(name, ?1 || '.') AND kind < ?1 || '/')
		FROM kinds WHERE name NOT NULL)
		SELECT name FROM kinds WHERE name NOT NULL`, kind)
}

// newest takes the filter's kind exactly.
func (tx *Tx) newest(filter Filter) ([]Event, error) {
	query := `SELECT seq, at, kind, actor, coalesce(session_id, '') AS session_id, coalesce(change, '') AS change,
		summary FROM v_journal WHERE true`
	var args []any
	where := func(condition string, arg any) {
		query += " AND " + condition
		args = append(args, arg)
	}
	kindIs := "kind = ?"
	if filter.Subject != "" {
		where("subject = ?", filter.Subject)
		kindIs = "+kind = ?" // the plus leaves the search to the subject's index
	}
	if filter.Kind != "" {
		where(kindIs, filter.Kind)
	}
	if filter.Actor != "" {
		where("actor = ?", filter.Actor)
	}
	if filter.Before > 0 {
		where("seq < ?", filter.Before)
	}
	return All[Event](tx, query+" ORDER BY seq DESC LIMIT ?", append(args, filter.Limit)...)
}
