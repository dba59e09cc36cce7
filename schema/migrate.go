package schema

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNotComet reports a file that is empty or holds some other database.
var ErrNotComet = errors.New("the file is not a comet database")

// migrate creates or upgrades the database under a file lock, since goose has
// none for SQLite.
func migrate(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".migrate")
	wait, cancel := context.WithTimeout(ctx, 6*BusyTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(wait, 5*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return create(ctx, path)
	}
	db := Connect(path)
	defer db.Close()
	found, err := version(ctx, db)
	switch {
	case err != nil || found == Version:
		return err
	case found == 0:
		return ErrNotComet
	}
	if err := Copy(ctx, db, fmt.Sprintf("%s.v%d.bak", path, found)); err != nil {
		return err
	}
	return Upgrade(ctx, db)
}

// create builds the database under another name, so that whoever finds the file
// finds it complete and in WAL mode, and an empty file is known to be damage.
func create(ctx context.Context, path string) error {
	temp := path + ".new"
	if err := Remove(temp); err != nil {
		return err
	}
	if err := os.WriteFile(temp, nil, 0o600); err != nil {
		return err
	}
	db := Connect(temp)
	_, err := db.ExecContext(ctx, "PRAGMA journal_mode=WAL")
	if err == nil {
		err = Upgrade(ctx, db)
	}
	// A log left by a deleted database must not be replayed into the new one.
	if err = errors.Join(err, db.Close(), Remove(path)); err != nil {
		return err
	}
	return errors.Join(os.Rename(temp, path), Remove(temp))
}

// Upgrade applies the missing migrations. The caller keeps other migrators away.
func Upgrade(ctx context.Context, db *sql.DB) error {
	dir, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, dir, goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

// Copy writes a consistent copy of db to path, whole or not at all, while others write.
func Copy(ctx context.Context, db *sql.DB, path string) error {
	dir, prefix := filepath.Dir(path), filepath.Base(path)+".comet-tmp"
	neighbours, _ := os.ReadDir(dir)
	for _, file := range neighbours {
		if strings.HasPrefix(file.Name(), prefix) { // left by a copy that was killed
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
	// VACUUM INTO accepts an empty file, which is how the copy gets mode 0600.
	temp, err := os.CreateTemp(dir, prefix)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if _, err = db.ExecContext(ctx, "VACUUM INTO ?", temp.Name()); err == nil {
		err = temp.Sync()
	}
	if err = errors.Join(err, temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// Remove deletes a database that nobody has open, with its log.
func Remove(path string) error {
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}
