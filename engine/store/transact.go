package store

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/jmoiron/sqlx"
	result "modernc.org/sqlite/lib"
)

// The statements that start a transaction.
const (
	beginRead  = "BEGIN"
	beginWrite = "BEGIN IMMEDIATE"
)

// transact does without sql.Tx, which starts a goroutine for itself and for each
// query: waking threads for them costs a short process more than its queries do.
func (db *DB) transact(ctx context.Context, begin string, fn func(*Tx) error) error {
	conn, err := db.connect(ctx)
	if err != nil {
		return explain(db.project.DBPath, err)
	}
	tx, committed := &Tx{ctx: ctx, conn: conn, db: db}, false
	defer func() {
		tx.ended = endedError{}
		if !committed {
			conn.rollBack(ctx)
		}
		db.release(conn, committed && ctx.Err() == nil)
	}()
	err = tx.perform(begin, fn)
	committed = err == nil
	return explain(db.project.DBPath, err)
}

func (tx *Tx) perform(begin string, fn func(*Tx) error) error {
	if err := tx.begin(begin); err != nil {
		return err
	}
	if begin == beginWrite {
		if err := tx.db.refuseIfCarriedOver(); err != nil {
			return err
		}
	}
	tx.Now = tx.db.Now()
	if err := fn(tx); err != nil {
		return err
	}
	return tx.commit()
}

// maxWaits bounds how often a writer queues again behind others that are getting on.
const maxWaits = 6

// begin gives up after one wait only if nobody has written meanwhile. SQLite's
// waiters poll and form no queue, so in a crowd one can lose every race.
func (tx *Tx) begin(statement string) error {
	stmt, err := tx.conn.statement(tx.ctx, statement)
	if err != nil {
		return err
	}
	for waits := 1; ; waits++ {
		started := time.Now()
		_, err := stmt.ExecContext(tx.ctx)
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
	if tx.ended != nil {
		return tx.ended
	}
	if err := tx.ctx.Err(); err != nil {
		return err
	}
	_, err := tx.conn.ExecContext(context.WithoutCancel(tx.ctx), "COMMIT")
	return err
}

// run hands a compiled query to use, unless the transaction has ended:
// SQLite would then commit the statement by itself.
func (tx *Tx) run(query string, use func(*sqlx.Stmt) error) error {
	if tx.ended != nil {
		return tx.ended
	}
	stmt, err := tx.conn.statement(tx.ctx, query)
	if err != nil {
		return tx.noteFailure(err)
	}
	return tx.noteFailure(use(stmt))
}

// noteFailure returns err, and ends the transaction if err is one that it cannot outlive.
func (tx *Tx) noteFailure(err error) error {
	switch sqliteCode(err) {
	case 0: // not SQLite's, such as a missing row. A context that has ended refuses by itself.
	case result.SQLITE_FULL, result.SQLITE_IOERR, result.SQLITE_NOMEM, result.SQLITE_INTERRUPT, result.SQLITE_CORRUPT:
		// SQLite undoes the statement or the whole transaction, as it can. The outcome must not depend on which.
		tx.ended = endedError{err}
	default:
		if !tx.conn.inTransaction() { // as after ON CONFLICT ROLLBACK
			tx.ended = endedError{err}
		}
	}
	return err
}

// endedError refuses the use of a transaction that is over.
type endedError struct{ cause error }

func (e endedError) Unwrap() error { return e.cause }

func (e endedError) Error() string {
	if e.cause == nil {
		return "a transaction was used after its end"
	}
	return fmt.Sprintf("the transaction has ended: %v", e.cause)
}
