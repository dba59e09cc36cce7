// Package store is the project's database: transactions, the journal, and the
// one mechanism that keeps files and rows in step.
package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"

	"comet/engine/files"
	"comet/engine/project"
	"comet/schema"
)

// DB is a project's open database.
type DB struct {
	// Now is read once for each transaction.
	Now func() time.Time

	pool    *sqlx.DB
	spare   spare
	project *project.Project
	inUse   *flock.Flock
	// file is the database file as it was found.
	file os.FileInfo
}

// Open opens the project's database, creating or upgrading it if needed.
func Open(ctx context.Context, p *project.Project) (*DB, error) {
	isNew := !exists(p.DBPath)
	if isNew {
		if err := carryOver(ctx, p); err != nil {
			return nil, err
		}
	}
	pool, err := schema.Open(ctx, p.DBPath)
	if err != nil {
		return nil, explain(p.DBPath, err)
	}
	db := &DB{Now: time.Now, pool: sqlx.NewDb(pool, "sqlite"), project: p, inUse: inUseLock(p.DBPath)}
	db.file, _ = os.Stat(p.DBPath)
	// Best effort, as a sandbox may forbid it: the lock only tells Restore that the file is open.
	_, _ = db.inUse.TryRLock()
	if !isNew || db.Dir() != files.Dir(p.Root.Abs(".comet")) {
		return db, nil
	}
	if err := db.Write(ctx, hideFromGit); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// hideFromGit keeps a database that lies among the project's files out of a later repository.
func hideFromGit(tx *Tx) error {
	return tx.CreateFile(tx.db.project.Root, ".comet/.gitignore", []byte("*\n!config.yaml\n!check-policy.json\n"))
}

func inUseLock(path string) *flock.Flock { return flock.New(path + ".lock") }

// Replaced reports whether the file has been deleted or exchanged since it was opened.
func (db *DB) Replaced() bool {
	now, err := os.Stat(db.project.DBPath)
	return err != nil || !os.SameFile(db.file, now)
}

// Close closes the database.
func (db *DB) Close() error {
	db.spare.close()
	return errors.Join(db.pool.Close(), db.inUse.Close())
}

// Dir returns the folder of the database, which also holds logs and backups.
func (db *DB) Dir() files.Dir { return files.Dir(filepath.Dir(db.project.DBPath)) }

// Tx is one transaction. Its methods take no context: they end with the transaction's.
type Tx struct {
	Now time.Time

	ctx    context.Context
	conn   *connection
	db     *DB
	staged []*intent
	tail   *Record // the journal's verified last record, once this transaction has appended
	// ended refuses every statement, once the transaction is over or has failed for good.
	ended error
}

// Read runs fn on one snapshot. It takes the write lock only to finish file
// work that a killed process left.
func (db *DB) Read(ctx context.Context, fn func(*Tx) error) error {
	pending := false
	err := db.transact(ctx, beginRead, func(tx *Tx) (err error) {
		if pending, err = tx.Exists("SELECT 1 FROM intents"); pending || err != nil {
			return err
		}
		return fn(tx)
	})
	if !pending {
		return err
	}
	// A reader that cannot finish the work still gets its answer. Writers and doctor report the cause.
	_, _ = db.settle(ctx)
	return db.transact(ctx, beginRead, fn)
}

// Write runs fn under the write lock and commits, then does the file work that
// fn staged. fn must not start a process or use the network.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	for {
		pending, staged := false, false
		err := db.transact(ctx, beginWrite, func(tx *Tx) (err error) {
			if pending, err = tx.Exists("SELECT 1 FROM intents"); pending || err != nil {
				return err
			}
			if err := fn(tx); err != nil {
				return err
			}
			staged = len(tx.staged) > 0
			return tx.recordIntents()
		})
		if err != nil || !pending && !staged {
			return err
		}
		conflicts, err := db.settle(ctx)
		if err != nil {
			return err
		}
		if staged {
			return conflictError(conflicts)
		}
	}
}

// View is Read for a function that returns a value.
func View[T any](ctx context.Context, db *DB, fn func(*Tx) (T, error)) (result T, err error) {
	err = db.Read(ctx, func(tx *Tx) (err error) { result, err = fn(tx); return err })
	return result, err
}

// Update is Write for a function that returns a value.
func Update[T any](ctx context.Context, db *DB, fn func(*Tx) (T, error)) (result T, err error) {
	err = db.Write(ctx, func(tx *Tx) (err error) { result, err = fn(tx); return err })
	if err != nil {
		var zero T
		return zero, err
	}
	return result, nil
}

// Timestamp returns the transaction's time as it is stored.
func (tx *Tx) Timestamp() string { return Timestamp(tx.Now) }

// Timestamp writes t in UTC with a fixed width, so that text order is time order.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
