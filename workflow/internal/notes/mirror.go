package notes

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/layout"
)

// row is a note of a notes.md, as the database mirrors it.
type row struct {
	Worktree string             `db:"worktree"`
	Path     string             `db:"path"`
	Position int                `db:"position"`
	Stamp    string             `db:"stamp"`
	Change   string             `db:"change"`
	Archived bool               `db:"archived"`
	ID       string             `db:"id"`
	Kind     string             `db:"kind"`
	Text     string             `db:"text"`
	Files    store.List[string] `db:"files"`
	At       string             `db:"at"`
	Retired  bool               `db:"retired"`
}

func (r row) note() Note {
	return Note{
		ID: r.ID, Kind: Kind(r.Kind), Text: r.Text, Files: r.Files,
		Change: text.Opt(r.Change), At: text.Opt(r.At), Retired: r.Retired,
	}
}

func (b *Book) ownRows(rows []row) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Worktree != b.Layout.Project.Dir() })
}

// IsFile reports whether a path is the notes.md of a change, archived or not.
func IsFile(l *layout.Layout, name string) bool {
	parent := path.Dir(path.Dir(name))
	return path.Base(name) == FileName && (parent == l.ChangesRoot() || parent == l.ArchiveRoot())
}

// Refresh brings the rows up to the worktree's notes.md files. It starts no process, and writes only if one changed.
func (b *Book) Refresh(ctx context.Context) error {
	mirrored, err := store.View(ctx, b.Changes.DB, b.mirroredStamps)
	if err != nil {
		return err
	}
	present := b.presentStamps()
	changed := map[string][]row{}
	for name := range mirrored {
		if present[name] == "" {
			changed[name] = nil
		}
	}
	for name, stamp := range present {
		if stamp == mirrored[name] {
			continue
		}
		rows, readable := b.readRows(name, stamp)
		if readable && (len(rows) > 0 || mirrored[name] != "") {
			changed[name] = rows
		}
	}
	if len(changed) == 0 {
		return nil
	}
	err = b.Changes.WriteWhileReading(ctx, func(tx *store.Tx) error { return b.replaceRows(tx, changed) })
	if fault.Is(err, "DATABASE_UNWRITABLE") { // a reader gets the rows as they stand
		return nil
	}
	return err
}

func (b *Book) mirroredStamps(tx *store.Tx) (map[string]string, error) {
	stamps := map[string]string{}
	return stamps, store.Each(tx, func(r *row) error {
		stamps[r.Path] = r.Stamp
		return nil
	}, "SELECT path, stamp FROM notes WHERE worktree = ? AND position = 0", b.Layout.Project.Dir())
}

// presentStamps gives the size and time of each notes.md. They are taken before a file is read, so that
// an edit in between shows the next time.
func (b *Book) presentStamps() map[string]string {
	stamps := map[string]string{}
	for _, parent := range []string{b.Layout.ChangesRoot(), b.Layout.ArchiveRoot()} {
		folders, _ := os.ReadDir(b.Layout.Root.Abs(parent)) // a project need not have either
		for _, folder := range folders {
			name := parent + "/" + folder.Name() + "/" + FileName
			if info, err := os.Stat(b.Layout.Root.Abs(name)); err == nil {
				stamps[name] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return stamps
}

// readRows reports a file that cannot be read, whose earlier rows are better than none.
func (b *Book) readRows(name, stamp string) (rows []row, readable bool) {
	raw, err := b.Layout.Root.Read(name, files.MaxDocument)
	if err != nil {
		return nil, false
	}
	change := path.Base(path.Dir(name))
	archived := files.Within(name, b.Layout.ArchiveRoot())
	if archived {
		change = cmp.Or(layout.ArchivedName(change), change)
	}
	for position, note := range Parse(raw) {
		rows = append(rows, row{
			Worktree: b.Layout.Project.Dir(), Path: name, Position: position, Stamp: stamp,
			Change: change, Archived: archived,
			ID: note.ID, Kind: string(note.Kind), Text: note.Text, Files: note.Files,
			At: string(note.At), Retired: note.Retired,
		})
	}
	return rows, true
}

func (b *Book) replaceRows(tx *store.Tx, changed map[string][]row) error {
	if err := b.forgetRemovedWorktrees(tx); err != nil {
		return err
	}
	for name, rows := range changed {
		if err := tx.Exec("DELETE FROM notes WHERE worktree = ? AND path = ?", b.Layout.Project.Dir(), name); err != nil {
			return err
		}
		for _, r := range rows {
			if err := tx.Put("notes", "worktree, path, position", r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Book) forgetRemovedWorktrees(tx *store.Tx) error {
	others, err := store.All[string](tx, "SELECT DISTINCT worktree FROM notes WHERE worktree <> ?", b.Layout.Project.Dir())
	if err != nil {
		return err
	}
	for _, worktree := range others {
		if files.Dir(worktree).Exists(".") {
			continue
		}
		if err := tx.Exec("DELETE FROM notes WHERE worktree = ?", worktree); err != nil {
			return err
		}
	}
	return nil
}
