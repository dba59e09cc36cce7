package store

import (
	"context"
	"database/sql/driver"

	"github.com/jmoiron/sqlx"
)

// transact does without sql.Tx, which starts a goroutine for itself and for each
// query: waking threads for them costs a short process more than its queries do.
func (db *DB) transact(ctx context.Context, readOnly bool, fn func(*Tx) error) error {
	conn, err := db.pool.Connx(ctx)
	if err != nil {
		return explain(db.project.DBPath, err)
	}
	tx, committed := &Tx{ctx: ctx, conn: conn, prepared: map[string]*sqlx.Stmt{}, db: db}, false
	defer func() { tx.release(committed) }()
	begin := "BEGIN IMMEDIATE"
	if readOnly {
		begin = "BEGIN"
	}
	if err = tx.Exec(begin); err == nil {
		tx.Now = db.Now()
		err = fn(tx)
	}
	if err == nil {
		err = tx.commit()
	}
	committed = err == nil
	return explain(db.project.DBPath, err)
}

// commit cannot be interrupted once it has begun, so an error means that nothing was committed.
func (tx *Tx) commit() error {
	if err := tx.ctx.Err(); err != nil {
		return err
	}
	_, err := tx.conn.ExecContext(context.WithoutCancel(tx.ctx), "COMMIT")
	return err
}

// release gives the connection back outside any transaction, or else closes it.
func (tx *Tx) release(committed bool) {
	tx.forgetStatements()
	if !committed {
		if _, err := tx.conn.ExecContext(context.WithoutCancel(tx.ctx), "ROLLBACK"); err != nil {
			_ = tx.conn.Raw(func(any) error { return driver.ErrBadConn })
		}
	}
	_ = tx.conn.Close()
}

// maxPrepared bounds the statements that one transaction keeps.
const maxPrepared = 100

// statement compiles a query once for each transaction. The caller finishes with it before it asks for another.
func (tx *Tx) statement(query string) (*sqlx.Stmt, error) {
	if stmt := tx.prepared[query]; stmt != nil {
		return stmt, nil
	}
	if len(tx.prepared) == maxPrepared {
		tx.forgetStatements()
	}
	stmt, err := tx.conn.PreparexContext(tx.ctx, query)
	if err == nil {
		tx.prepared[query] = stmt
	}
	return stmt, err
}

func (tx *Tx) forgetStatements() {
	for _, stmt := range tx.prepared {
		_ = stmt.Close()
	}
	clear(tx.prepared)
}
