package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/schema"
)

// Backup writes a consistent copy of the database to a new file, while others write.
func (db *DB) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fault.New("FILE_EXISTS", "a backup never replaces a file").At(path, 0).
			Hint("Choose another name, or delete that file first.")
	}
	if err := schema.Copy(ctx, db.pool.DB, path); err != nil {
		return fault.New("BACKUP_FAILED", "cannot write the backup: %v", err).At(path, 0).
			Hint("Check that its folder exists and has room, and run `comet doctor`.")
	}
	return nil
}

// Check returns what SQLite finds wrong with the file's structure and references.
func (db *DB) Check(ctx context.Context) ([]string, error) {
	return View(ctx, db, func(tx *Tx) ([]string, error) {
		return All[string](tx, `SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
			UNION ALL SELECT DISTINCT 'rows of ' || "table" || ' refer to missing rows of ' || parent
			FROM pragma_foreign_key_check LIMIT 20`)
	})
}

// Restore replaces the database's content with a backup's, and returns where
// the previous content was saved. Open connections see it as one more commit.
func Restore(ctx context.Context, p *project.Project, actor Actor, backup string) (previous string, err error) {
	previous = fmt.Sprintf("%s.before-restore-%s", p.DBPath, time.Now().UTC().Format("20060102T150405.000"))
	db, openErr := Open(ctx, p)
	if openErr == nil {
		defer db.Close()
	} else if !fault.Is(openErr, "DATABASE_DAMAGED") {
		return "", openErr
	}
	source := previous + ".incoming"
	defer func() { _ = schema.Remove(source) }()
	if err := prepareBackup(ctx, backup, source); err != nil {
		return "", err
	}
	summary := "restored " + backup + "; the earlier content is in " + previous
	if err := logInto(ctx, p, source, Entry{Actor: actor, Kind: "project.restore", Summary: summary}); err != nil {
		return "", err
	}
	if openErr != nil {
		return previous, explain(p.DBPath, replaceDamaged(ctx, p.DBPath, previous, source))
	}
	return previous, explain(p.DBPath, db.replaceContent(ctx, previous, source))
}

// replaceContent saves the content as previous, and puts source's in its place.
func (db *DB) replaceContent(ctx context.Context, previous, source string) error {
	path := db.project.DBPath
	saveErr := explain(path, schema.Copy(ctx, db.pool.DB, previous))
	if saveErr == nil {
		return overwrite(ctx, db.pool.DB, source)
	}
	if err := db.Close(); err != nil || !fault.Is(saveErr, "DATABASE_DAMAGED") {
		return errors.Join(saveErr, err)
	}
	return replaceDamaged(ctx, path, previous, source)
}

// logInto records the restore in the incoming copy, so that no kill can part the two.
func logInto(ctx context.Context, p *project.Project, source string, entry Entry) error {
	incoming := &DB{Now: time.Now, pool: sqlx.NewDb(schema.Connect(source), "sqlite"), project: p}
	err := incoming.Write(ctx, func(tx *Tx) error { return tx.Log(entry) })
	incoming.spare.close()
	closeErr := incoming.pool.Close()
	if err != nil && !fault.Is(err, "RECOVERY_REQUIRED") { // a damaged journal in the backup is doctor's to report
		return err
	}
	return explain(source, closeErr)
}

// prepareBackup copies a sound backup to dest and upgrades it there, leaving the original as it is.
func prepareBackup(ctx context.Context, backup, dest string) error {
	const hint = "Give a file written by `comet backup`. Nothing was changed."
	if info, err := os.Stat(backup); err != nil || info.IsDir() {
		return fault.New("BACKUP_INVALID", "there is no such file").At(backup, 0).Hint(hint)
	}
	original, err := sql.Open("sqlite", schema.URI(backup, "ro"))
	if err != nil {
		return err
	}
	defer original.Close()
	version, err := versionIfSound(ctx, original, backup)
	if err != nil {
		return fault.New("BACKUP_INVALID", "not a sound comet database: %v", err).At(backup, 0).Hint(hint)
	}
	if version > schema.Version {
		return explain(backup, &schema.NewerError{Found: version})
	}
	if err := schema.Copy(ctx, original, dest); err != nil {
		return explain(dest, err)
	}
	upgraded := schema.Connect(dest)
	defer upgraded.Close()
	if err := schema.Upgrade(ctx, upgraded); err != nil {
		return explain(dest, err)
	}
	// The file work in a backup belongs to a moment long past.
	_, err = upgraded.ExecContext(ctx, "DELETE FROM intents")
	return explain(dest, err)
}

func versionIfSound(ctx context.Context, db *sql.DB, path string) (version int, err error) {
	const query = `SELECT user_version, integrity_check FROM pragma_user_version, pragma_integrity_check
		WHERE (SELECT count(*) FROM goose_db_version, meta) >= 0`
	var soundness string
	if err := db.QueryRowContext(ctx, query).Scan(&version, &soundness); err != nil {
		return 0, err
	}
	if soundness != "ok" {
		return 0, errors.New(soundness)
	}
	if schema.CutShort(path) {
		return 0, schema.ErrCutShort
	}
	return version, nil
}

// useWAL gives a copy the journal mode that copying does not keep.
func useWAL(ctx context.Context, path string) error {
	db := schema.Connect(path)
	_, err := db.ExecContext(ctx, "PRAGMA journal_mode=WAL")
	return errors.Join(err, db.Close())
}

// overwrite copies source into db with SQLite's backup API, under its ordinary write lock.
func overwrite(ctx context.Context, db *sql.DB, source string) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error {
		copying, err := raw.(interface {
			NewRestore(string) (*sqlite.Backup, error)
		}).NewRestore(schema.URI(source, "ro"))
		if err != nil {
			return err
		}
		_, err = copying.Step(-1)
		return errors.Join(err, copying.Finish())
	})
}

// replaceDamaged sets aside a file that SQLite cannot write into, once no comet process has it open.
func replaceDamaged(ctx context.Context, path, previous, source string) error {
	lock := inUseLock(path)
	defer lock.Close()
	wait, cancel := context.WithTimeout(ctx, schema.BusyTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(wait, 20*time.Millisecond); err != nil {
		return fault.New("DATABASE_BUSY", "the damaged database is open in another comet process").At(path, 0).
			Hint("Stop the workbench and any other comet that is running, then restore again.")
	}
	if err := useWAL(ctx, source); err != nil {
		return err
	}
	if err := os.Rename(path+"-wal", previous+"-wal"); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	// With a link the path is never vacant, where after a kill the next command would start an empty database.
	if os.Link(path, previous) != nil {
		if err := os.Rename(path, previous); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return files.Dir(filepath.Dir(path)).Move(filepath.Base(source), filepath.Base(path))
}
