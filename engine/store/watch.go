package store

import (
	"context"
	"time"
)

// pollInterval bounds how late a commit is noticed. One poll reads only the shared memory's header.
const pollInterval = 50 * time.Millisecond

// Watch calls fn now and after each commit by another connection, until fn
// returns true or an error, or ctx ends.
func (db *DB) Watch(ctx context.Context, fn func() (done bool, err error)) error {
	// data_version can only be compared on one connection.
	quiet := context.WithoutCancel(ctx)
	conn, err := db.pool.Conn(quiet)
	if err != nil {
		return explain(db.project.DBPath, err)
	}
	defer conn.Close()
	poll, err := conn.PrepareContext(quiet, "PRAGMA data_version")
	if err != nil {
		return explain(db.project.DBPath, err)
	}
	defer poll.Close()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for seen, current := int64(-1), int64(0); ; seen = current {
		if err := poll.QueryRowContext(quiet).Scan(&current); err != nil {
			return explain(db.project.DBPath, err)
		}
		if current != seen {
			if done, err := fn(); done || err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}
