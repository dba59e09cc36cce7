package store

import "context"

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
