package store

import (
	"context"
	"os"
	"time"

	result "modernc.org/sqlite/lib"
)

// transact does without sql.Tx, which starts a goroutine for itself and for each
// query: waking threads for them costs a short process more than its queries do.
func (db *DB) transact(ctx context.Context, readOnly bool, fn func(*Tx) error) error {
	conn, err := db.connect(ctx)
	if err != nil {
		return explain(db.project.DBPath, err)
	}
	tx, committed := &Tx{ctx: ctx, conn: conn, db: db}, false
	defer func() {
		if !committed {
			conn.rollBack(ctx)
		}
		db.release(conn, committed && ctx.Err() == nil)
	}()
	begin := "BEGIN IMMEDIATE"
	if readOnly {
		begin = "BEGIN"
	}
	if err = tx.begin(begin); err == nil {
		tx.Now = db.Now()
		err = fn(tx)
	}
	if err == nil {
		err = tx.commit()
	}
	committed = err == nil
	return explain(db.project.DBPath, err)
}

// maxWaits bounds how often a writer queues again behind others that are getting on.
const maxWaits = 6

// begin gives up after one wait only if nobody has written meanwhile. SQLite's
// waiters poll and form no queue, so in a crowd one can lose every race.
func (tx *Tx) begin(statement string) error {
	for waits := 1; ; waits++ {
		started := time.Now()
		err := tx.Exec(statement)
		if sqliteCode(err) != result.SQLITE_BUSY || waits == maxWaits {
			return err
		}
		if log, _ := os.Stat(tx.db.project.DBPath + "-wal"); log == nil || !log.ModTime().After(started) {
			return err
		}
	}
}

// commit cannot be interrupted once it has begun, so an error means that nothing was committed.
func (tx *Tx) commit() error {
	if err := tx.ctx.Err(); err != nil {
		return err
	}
	_, err := tx.conn.ExecContext(context.WithoutCancel(tx.ctx), "COMMIT")
	return err
}
