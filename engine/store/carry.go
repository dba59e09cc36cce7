package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/schema"
)

// companions are the folders beside a database that belong to it.
func companions() []string {
	return []string{"logs", "inputs", "context", "backups", "recovery", "sync.git", UnappliedDir}
}

// carryOver moves a database that was made outside Git to its place in the new repository.
//
// It is copied, then removed, and only then does the copy take its name. So no two are ever
// in use, and after a kill the next command starts again from the original, or has only to rename.
func carryOver(ctx context.Context, p *project.Project) error {
	before := p.DBBeforeGit()
	if before == "" || !p.HasDatabase() {
		return nil
	}
	dir := files.Dir(filepath.Dir(p.DBPath))
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return explain(p.DBPath, err)
	}
	lock := flock.New(p.DBPath + ".carry")
	defer lock.Close()
	wait, cancel := context.WithTimeout(ctx, 6*schema.BusyTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(wait, 5*time.Millisecond); err != nil {
		return explain(p.DBPath, err)
	}
	if exists(p.DBPath) { // another process has done it
		return nil
	}
	if exists(before) {
		if err := depart(ctx, p, before); err != nil {
			return explain(before, err)
		}
	}
	for _, suffix := range []string{"-wal", "-shm", ".lock", ".migrate"} {
		_ = os.Remove(before + suffix) // without their database, they do no harm
		_ = os.Remove(p.ArrivingDB() + suffix)
	}
	// A log left by a deleted database must not be replayed into this one.
	if err := schema.Remove(p.DBPath); err != nil {
		return explain(p.DBPath, err)
	}
	return dir.Move(filepath.Base(p.ArrivingDB()), filepath.Base(p.DBPath))
}

// depart replaces the old database by a complete copy. It holds the write lock, so that no commit is left behind.
func depart(ctx context.Context, p *project.Project, before string) error {
	if info, err := os.Stat(before); err == nil && info.Size() == 0 {
		return schema.ErrNotComet
	}
	if schema.CutShort(before) {
		return schema.ErrCutShort
	}
	old := schema.Connect(before)
	defer old.Close()
	writeLock, err := old.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = writeLock.Rollback() }()
	if err := schema.Remove(p.ArrivingDB()); err != nil {
		return err
	}
	if err := schema.Copy(ctx, old, p.ArrivingDB()); err != nil {
		return err
	}
	if err := useWAL(ctx, p.ArrivingDB()); err != nil {
		return err
	}
	from, to := files.Dir(filepath.Dir(before)), files.Dir(filepath.Dir(p.DBPath))
	for _, name := range companions() {
		if err := moveTree(from, to, name); err != nil {
			return err
		}
	}
	if err := to.Sync(); err != nil { // the copy must be durable before the original goes
		return err
	}
	note := "After `git init`, comet moved this project's database into Git's folder. `comet doctor` shows where.\n"
	if err := p.MainRoot().Replace(project.MovedNote, []byte(note)); err != nil {
		return err
	}
	if runtime.GOOS == "windows" { // which removes no open file, and so refuses while another process uses it
		_ = writeLock.Rollback()
		_ = old.Close()
	}
	return from.Remove(filepath.Base(before))
}

// moveTree moves a folder, or what a killed process left of it, also to another disk.
func moveTree(from, to files.Dir, name string) error {
	info, err := os.Lstat(from.Abs(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || !info.IsDir() || os.Rename(from.Abs(name), to.Abs(name)) == nil {
		return err
	}
	err = fs.WalkDir(os.DirFS(string(from)), name, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(from.Abs(file))
		if err != nil {
			return err
		}
		return to.Replace(file, content)
	})
	if err != nil {
		return err
	}
	return os.RemoveAll(from.Abs(name))
}

// refuseIfCarriedOver stops a process that opened the database before `git init` from writing to the removed file.
func (db *DB) refuseIfCarriedOver() error {
	if db.project.Repo != nil || db.file == nil || !db.Replaced() || !db.project.Root.Exists(project.MovedNote) {
		return nil
	}
	return fault.New("DATABASE_MOVED", "the database has moved into the new Git repository").
		Hint("Run the command again.")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
