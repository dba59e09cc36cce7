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
		events := []Event{}
		for _, filter.Kind = range kinds {
			newest, err := tx.newest(filter)
			if err != nil {
				return nil, err
			}
			events = append(events, newest...)
		}
		slices.SortFunc(events, func(a, b Event) int { return cmp.Compare(a.Seq, b.Seq) })
		return events[max(len(events)-filter.Limit, 0):], err
	})
}

// kindsUnder returns a kind and those below it, by hopping through their index from one to the next.
func (tx *Tx) kindsUnder(kind string) ([]string, error) {
	if kind == "" {
		return []string{""}, nil
	}
	return All[string](tx, `WITH RECURSIVE kinds (name) AS (SELECT ?1 UNION ALL
		SELECT (SELECT min(kind) FROM journal WHERE kind > max(name, ?1 || '.') AND kind < ?1 || '/') FROM kinds WHERE name NOT NULL)
		SELECT name FROM kinds WHERE name NOT NULL`, kind)
}

// newest takes the filter's kind exactly.
func (tx *Tx) newest(filter Filter) ([]Event, error) {
	query, args := `SELECT seq, at, kind, actor, session_id, coalesce(name, '') AS change, summary
		FROM journal LEFT JOIN changes ON run_id = subject WHERE true`, []any{}
	for _, condition := range []struct {
		applies bool
		sql     string
		arg     any
	}{
		{filter.Subject != "", " AND subject = ?", filter.Subject},
		{filter.Kind != "" && filter.Subject == "", " AND kind = ?", filter.Kind},
		{filter.Kind != "" && filter.Subject != "", " AND +kind = ?", filter.Kind}, // the plus leaves it to the subject's index
		{filter.Actor != "", " AND actor = ?", filter.Actor},
		{filter.Before > 0, " AND seq < ?", filter.Before},
		{true, " ORDER BY seq DESC LIMIT ?", filter.Limit},
	} {
		if condition.applies {
			query, args = query+condition.sql, append(args, condition.arg)
		}
	}
	return All[Event](tx, query, args...)
}
