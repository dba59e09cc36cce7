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

// stampsKey, with a worktree, is where the digest of its mirrored files is kept.
const stampsKey = "notes.stamps:"

// Refresh brings the rows up to the worktree's notes.md files. It starts no process, and writes only if one changed.
func (b *Book) Refresh(ctx context.Context) error {
	present, digest := b.presentStamps()
	key := stampsKey + b.Layout.Project.Dir()
	var mirrored map[string]string // stays nil if the rows were made from just these files
	err := b.Changes.DB.Read(ctx, func(tx *store.Tx) error {
		earlier, err := tx.Meta(key)
		if err == nil && earlier != digest {
			mirrored, err = b.mirroredStamps(tx)
		}
		return err
	})
	if err != nil || mirrored == nil {
		return err
	}
	changed, complete := b.readChanged(present, mirrored)
	if !complete {
		digest = "incomplete"
	}
	err = b.Changes.WriteWhileReading(ctx, func(tx *store.Tx) error {
		if err := b.replaceRows(tx, changed); err != nil {
			return err
		}
		return tx.SetMeta(key, digest)
	})
	if fault.Is(err, "DATABASE_UNWRITABLE") { // a reader gets the rows as they stand
		return nil
	}
	return err
}

// readChanged returns the new rows of each file whose stamp differs. One that cannot be read keeps its earlier rows.
func (b *Book) readChanged(present, mirrored map[string]string) (changed map[string][]row, complete bool) {
	changed, complete = map[string][]row{}, true
	for name := range mirrored {
		if present[name] == "" {
			changed[name] = nil
		}
	}
	for name, stamp := range present {
		if stamp == mirrored[name] {
			continue
		}
		if raw, err := b.Layout.Root.Read(name, files.MaxDocument); err == nil {
			changed[name] = b.rowsOf(name, stamp, raw)
		} else {
			complete = false
		}
	}
	return changed, complete
}

func (b *Book) mirroredStamps(tx *store.Tx) (map[string]string, error) {
	stamps := map[string]string{}
	return stamps, store.Each(tx, func(r *row) error {
		stamps[r.Path] = r.Stamp
		return nil
	}, "SELECT path, stamp FROM notes WHERE worktree = ? AND position = 0", b.Layout.Project.Dir())
}

// presentStamps gives the size and time of each notes.md, and a digest of them all that is "" for none.
// They are taken before a file is read, so that an edit in between shows the next time.
func (b *Book) presentStamps() (stamps map[string]string, digest string) {
	stamps = map[string]string{}
	var all []byte
	for _, parent := range []string{b.Layout.ChangesRoot(), b.Layout.ArchiveRoot()} {
		folders, _ := os.ReadDir(b.Layout.Root.Abs(parent)) // a project need not have either
		for _, folder := range folders {
			name := parent + "/" + folder.Name() + "/" + FileName
			if info, err := os.Stat(b.Layout.Root.Abs(name)); err == nil {
				stamps[name] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
				all = append(all, name+" "+stamps[name]+"\n"...)
			}
		}
	}
	if all == nil {
		return stamps, ""
	}
	return stamps, text.Hash(all)
}

func (b *Book) rowsOf(name, stamp string, raw []byte) (rows []row) {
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
	return rows
}

func (b *Book) replaceRows(tx *store.Tx, changed map[string][]row) error {
	if err := b.forgetRemovedWorktrees(tx); err != nil {
		return err
	}
	for name, rows := range changed {
		const remove = "DELETE FROM notes WHERE worktree = ? AND path = ?"
		if err := tx.Exec(remove, b.Layout.Project.Dir(), name); err != nil {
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
	const query = "SELECT DISTINCT worktree FROM notes WHERE worktree <> ?"
	others, err := store.All[string](tx, query, b.Layout.Project.Dir())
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
		if err := tx.SetMeta(stampsKey+worktree, ""); err != nil {
			return err
		}
	}
	return nil
}
