// Package schema opens comet's SQLite database and keeps its tables current.
package schema

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
)

// BusyTimeout is how long a command waits for another's lock.
const BusyTimeout = 10 * time.Second

// NewerError reports a database written by a later release.
type NewerError struct{ Found int }

func (e *NewerError) Error() string {
	return fmt.Sprintf("the database has schema version %d, and this comet knows only %d", e.Found, Version)
}

// Open returns the database at path, creating or upgrading it first if needed.
// Any number of processes may call it at once.
func Open(ctx context.Context, path string) (*sql.DB, error) {
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		if err := migrate(ctx, path); err != nil {
			return nil, err
		}
	}
	if CutShort(path) {
		return nil, ErrCutShort
	}
	db := Connect(path)
	found, err := version(ctx, db)
	if err == nil && found < Version {
		err = migrate(ctx, path)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// ErrCutShort reports a file that CutShort is true of.
var ErrCutShort = errors.New("the file ends in the middle of a page")

// pageSize is SQLite's default, which a database in WAL mode cannot leave.
const pageSize = 4096

// CutShort reports a file that has lost part of its last page, which SQLite would read as zeros.
func CutShort(path string) bool {
	size := func(path string) int64 {
		if info, err := os.Stat(path); err == nil {
			return info.Size()
		}
		return 0
	}
	// A checkpoint that is under way, or met a full disk, still has the page in the log. It may end between two looks.
	return size(path)%pageSize != 0 && size(path+"-wal") == 0 && size(path)%pageSize != 0
}

// Connect returns a pool for an existing file, whatever its schema.
func Connect(path string) *sql.DB { return sql.OpenDB(connector{path}) }

// URI returns the SQLite URI of a file, which must exist.
func URI(path, mode string) string {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=" + mode}
	return uri.String()
}

type connector struct{ path string }

func (connector) Driver() driver.Driver { return &sqlite.Driver{} }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	// Write transactions are immediate: a deferred one that reads first fails
	// at once when another process has written, whatever the timeout.
	// On macOS only fullfsync empties the drive's cache. Other systems ignore it.
	const options = "&_txlock=immediate&_pragma=busy_timeout(%d)&_pragma=foreign_keys(1)" +
		"&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=journal_size_limit(0)"
	conn, err := c.Driver().Open(URI(c.path, "rw") + fmt.Sprintf(options, BusyTimeout.Milliseconds()))
	if err != nil {
		return nil, err
	}
	// Keeping the -wal and -shm files lets a sandboxed process read from a
	// folder that it cannot write. journal_size_limit keeps the log empty.
	if _, err := conn.(sqlite.FileControl).FileControlPersistWAL("main", 1); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func version(ctx context.Context, db *sql.DB) (found int, err error) {
	if err = db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&found); err == nil && found > Version {
		err = &NewerError{found}
	}
	return found, err
}
