package store

import (
	"context"
	"database/sql/driver"
	"reflect"
	"sync"

	"github.com/jmoiron/sqlx"
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// maxPrepared bounds the statements that one connection keeps.
const maxPrepared = 100

// connection is one of the pool's, with the statements compiled on it.
type connection struct {
	*sqlx.Conn
	prepared map[string]*sqlx.Stmt
}

// spare holds a connection between transactions, since the pool would drop its statements.
type spare struct {
	mu     sync.Mutex
	conn   *connection
	closed bool
}

// swap leaves conn, which may be nil, and returns what the caller is now to look after.
func (s *spare) swap(conn *connection) *connection {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.conn, conn = conn, s.conn
	}
	return conn
}

func (s *spare) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conn.close()
	s.conn, s.closed = nil, true
}

func (db *DB) connect(ctx context.Context) (*connection, error) {
	if conn := db.spare.swap(nil); conn != nil {
		return conn, nil
	}
	conn, err := db.pool.Connx(ctx)
	return &connection{conn, map[string]*sqlx.Stmt{}}, err
}

// release keeps a connection that is known to be sound, and leaves any other to the pool's own checks.
func (db *DB) release(conn *connection, sound bool) {
	if sound {
		conn = db.spare.swap(conn)
	}
	conn.close()
}

// statement compiles a query once. The caller finishes with it before it asks for another.
func (c *connection) statement(ctx context.Context, query string) (*sqlx.Stmt, error) {
	if stmt := c.prepared[query]; stmt != nil {
		return stmt, nil
	}
	if len(c.prepared) == maxPrepared {
		c.forgetStatements()
	}
	stmt, err := c.PreparexContext(ctx, query)
	if err != nil {
		return nil, err
	}
	c.prepared[query] = stmt
	return stmt, nil
}

func (c *connection) forgetStatements() {
	for _, stmt := range c.prepared {
		_ = stmt.Close()
	}
	clear(c.prepared)
}

// inTransaction asks SQLite, which may have rolled back by itself.
func (c *connection) inTransaction() (open bool) {
	_ = c.Raw(func(raw any) error { // a connection that is gone has none
		tls := libc.NewTLS()
		defer tls.Close()
		open = sqlite3.Xsqlite3_get_autocommit(tls, handleOf(raw)) == 0
		return nil
	})
	return open
}

// handleOf returns the sqlite3 pointer of a driver's connection, for the calls that the driver does not export.
func handleOf(raw any) uintptr { return uintptr(reflect.ValueOf(raw).Elem().FieldByName("db").Uint()) }

// rollBack ends the transaction, or else has the pool discard the connection.
func (c *connection) rollBack(ctx context.Context) {
	c.forgetStatements()
	if _, err := c.ExecContext(context.WithoutCancel(ctx), "ROLLBACK"); err != nil {
		_ = c.Raw(func(any) error { return driver.ErrBadConn })
	}
}

func (c *connection) close() {
	if c != nil {
		c.forgetStatements()
		_ = c.Close()
	}
}
