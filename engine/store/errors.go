package store

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"modernc.org/sqlite"
	result "modernc.org/sqlite/lib"

	"comet/engine/fault"
	"comet/engine/host"
	"comet/engine/system"
	"comet/schema"
)

// explain gives a storage failure its code and remedy. Other errors pass through.
func explain(path string, err error) error {
	if _, coded := errors.AsType[*fault.Error](err); coded || err == nil {
		return err
	}
	if _, newer := errors.AsType[*schema.NewerError](err); newer {
		return fault.New("SCHEMA_NEWER", "%v", err).At(path, 0).
			Hint("Install the current release of comet. The database was not touched.")
	}
	_, isPathError := errors.AsType[*fs.PathError](err)
	code := sqliteCode(err)
	switch {
	case code == result.SQLITE_BUSY, errors.Is(err, context.DeadlineExceeded):
		return fault.New("DATABASE_BUSY", "another process held the database for more than %v", schema.BusyTimeout).
			At(path, 0).Hint("Close any sqlite3 shell that has a transaction open, then run the command again.")
	case code == result.SQLITE_FULL, system.Current.IsDiskFull(err):
		return fault.New("DISK_FULL", "the disk is full").At(path, 0).
			Hint("Free some space, then run the command again.")
	case code == result.SQLITE_CORRUPT, code == result.SQLITE_NOTADB,
		errors.Is(err, schema.ErrNotComet), errors.Is(err, schema.ErrCutShort):
		return fault.New("DATABASE_DAMAGED", "the database is damaged: %v", err).At(path, 0).
			Hint("Run `comet restore FILE` with a backup. " +
				"With none, move the file away: changes are adopted again from their .comet.yaml.")
	case code == result.SQLITE_IOERR:
		return fault.New("DATABASE_IO", "the disk refused a read or write: %v", err).At(path, 0).
			Hint("Check the free space, and that the folder is on a local disk; set COMET_DB to use another.")
	case code == result.SQLITE_READONLY, code == result.SQLITE_CANTOPEN, code == result.SQLITE_PERM, isPathError:
		return fault.New("DATABASE_UNWRITABLE", "cannot write the database: %v", err).At(path, 0).
			Hint("Allow writes to %s (%s), or set COMET_DB to a writable path.", filepath.Dir(path), host.SandboxHints())
	}
	return err
}

// sqliteCode returns the primary result code of a driver error, or 0.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}
