package notes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/layout"
)

// Book reads and writes the notes of one worktree.
type Book struct {
	Changes changes.Table
	Layout  *layout.Layout
}

// The limits of one note.
const (
	MaxText  = 2000
	maxFiles = 20
)

// New checks a note and gives it an ID. Its text is folded into one line; paths are from the project's root.
func New(kind Kind, words string, paths []string) (Note, error) {
	note := Note{ID: text.RandomID(idLength), Kind: kind, Files: []string{}}
	note.Text = text.Printable(text.OneLine(strings.ToValidUTF8(words, "\uFFFD")))
	if !slices.Contains([]Kind{Decision, DeadEnd, Rule, Review}, kind) {
		return Note{}, fault.New("INVALID_ARGUMENT", "there is no kind of note %q", text.Clip(string(kind), 40)).
			Hint("Use decision, dead-end, rule or review.")
	}
	if note.Text == "" || len(note.Text) > MaxText || len(paths) > maxFiles {
		return Note{}, fault.New("INVALID_ARGUMENT", "a note has 1 to %d bytes, and at most %d files", MaxText, maxFiles).
			Hint("Say it in a sentence, and name a folder instead of many files.")
	}
	for _, path := range paths {
		if len(path) > 500 || strings.ContainsAny(path, "`\n\t") || text.Printable(path) != path {
			return Note{}, fault.New("INVALID_PATH", "a note cannot name %q", text.Clip(path, 80)).
				Hint("Name its folder: a path has at most 500 bytes, and no backtick or control character.")
		}
		if path != "." && !slices.Contains(note.Files, path) {
			note.Files = append(note.Files, path)
		}
	}
	return note, nil
}

// Kept is a note and where it is.
type Kept struct {
	Note
	// Path is its notes.md, and NodeIDs are its nodes if it is on the map instead.
	Path    text.Opt `json:"path"`
	NodeIDs []string `json:"nodeIds"`
	// Duplicate means that it was so already.
	Duplicate bool `json:"duplicate,omitempty"`
}

// Add keeps a note in a change's notes.md.
func (b *Book) Add(ctx context.Context, c *changes.Change, note Note) (kept *Kept, err error) {
	err = b.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) (err error) {
		kept, err = b.AddTx(tx, r, note)
		return err
	})
	if err != nil {
		return nil, err
	}
	return kept, b.Refresh(ctx)
}

// AddTx is Add within a transaction. A note that stands already is not repeated.
func (b *Book) AddTx(tx *store.Tx, r *changes.Row, note Note) (*Kept, error) {
	kept, err := b.AddAll(tx, r, []Note{note})
	if err != nil {
		return nil, err
	}
	return &kept[0], nil
}

// AddAll is AddTx for several notes, since a transaction can edit a file only once.
func (b *Book) AddAll(tx *store.Tx, r *changes.Row, added []Note) (all []Kept, err error) {
	path := r.File(FileName)
	raw, err := b.Layout.Root.Read(path, files.MaxDocument)
	if err != nil {
		return nil, err
	}
	content, standing := decode(raw), Standing(Parse(raw))
	for _, note := range added {
		note.At = text.Opt(tx.Timestamp())
		kept := Kept{Note: note, Path: text.Opt(path), NodeIDs: []string{}}
		if i := slices.IndexFunc(standing, note.saysTheSameAs); i >= 0 {
			kept.Note, kept.Duplicate = standing[i], true
		} else {
			content, standing = withNote(content, note), append(standing, note)
			if err := b.Changes.Log(tx, r, "note.add", note.summary()); err != nil {
				return nil, err
			}
		}
		kept.Change = text.Opt(r.Name)
		all = append(all, kept)
	}
	if content == decode(raw) {
		return all, nil
	}
	return all, b.edit(tx, path, raw, content)
}

func (b *Book) edit(tx *store.Tx, path string, raw []byte, content string) error {
	file := files.File{Raw: raw}
	return tx.EditFile(b.Layout.Root, path, raw, file.Edited([]byte(content)))
}

func (n Note) summary() string { return string(n.Kind) + " " + n.ID + ": " + text.Clip(n.Text, 200) }

// Retire ends a note, wherever it is kept. In a notes.md its line stays, marked as retired.
func (b *Book) Retire(ctx context.Context, id string) (*Kept, error) {
	if err := b.Refresh(ctx); err != nil {
		return nil, err
	}
	kept, err := store.Update(ctx, b.Changes.DB, func(tx *store.Tx) (*Kept, error) {
		rows, err := store.All[row](tx, "SELECT * FROM notes WHERE id = ?", id)
		if err != nil {
			return nil, err
		}
		if here := b.ownRows(rows); len(here) > 0 {
			return b.retireInFiles(tx, here)
		}
		for _, r := range rows {
			if b.Layout.Project.Worktree(r.Worktree) != nil {
				return nil, fault.New("WRONG_WORKTREE", "the note %s is kept in another worktree", id).
					Hint("Run `%s`.", text.Command("comet", "note", "--retire", id, "--root", r.Worktree))
			}
		}
		return b.retireOnMap(tx, id)
	})
	if err != nil {
		return nil, err
	}
	return kept, b.Refresh(ctx)
}

// retireInFiles takes the rows of one ID: a line may have been copied to another change.
func (b *Book) retireInFiles(tx *store.Tx, rows []row) (*Kept, error) {
	kept := &Kept{Note: rows[0].note(), Path: text.Opt(rows[0].Path), NodeIDs: []string{}, Duplicate: true}
	kept.Retired = true
	for _, r := range rows {
		raw, err := b.Layout.Root.Read(r.Path, files.MaxDocument)
		if err != nil {
			return nil, err
		}
		if r.Retired || raw == nil {
			continue
		}
		kept.Duplicate = false
		if err := b.edit(tx, r.Path, raw, withRetired(decode(raw), r.ID)); err != nil {
			return nil, err
		}
	}
	if kept.Duplicate {
		return kept, nil
	}
	return kept, tx.Log(store.Entry{Actor: b.Changes.Actor, Kind: "note.retire", Summary: kept.summary()})
}

// Rules returns the standing rules, oldest first: those of this worktree's changes, archived or not, those of
// changes that are under way in other worktrees, and those on the map.
func (b *Book) Rules(tx *store.Tx) ([]Note, error) {
	const query = `SELECT * FROM notes WHERE archived IN (0, 1) AND kind = 'rule' AND (worktree = ?
		OR NOT archived AND (change, worktree) IN (SELECT name, worktree FROM v_changes WHERE status = 'active'))
		ORDER BY path, position`
	rows, err := store.All[row](tx, query, b.Layout.Project.Dir())
	if err != nil {
		return nil, err
	}
	rules, err := b.rulesOnMap(tx)
	if err != nil {
		return nil, err
	}
	rules = append(rules, standingOnce(rows)...)
	slices.SortStableFunc(rules, func(a, b Note) int { return cmp.Compare(a.At, b.At) })
	return rules, nil
}

// Active returns the standing notes of this worktree's changes that are not archived, each change's in order.
func (b *Book) Active(tx *store.Tx) ([]Note, error) {
	const query = `SELECT * FROM notes INDEXED BY notes_kind WHERE archived = 0 AND worktree = ? AND NOT retired
		ORDER BY path, position`
	rows, err := store.All[row](tx, query, b.Layout.Project.Dir())
	var active []Note
	for _, r := range rows {
		active = append(active, r.note())
	}
	return active, err
}

// standingOnce returns one note for each ID, unless some copy of it is retired.
func standingOnce(rows []row) (standing []Note) {
	passed := map[string]bool{}
	for _, r := range rows {
		passed[r.ID] = passed[r.ID] || r.Retired
	}
	for _, r := range rows {
		if !passed[r.ID] {
			passed[r.ID] = true
			standing = append(standing, r.note())
		}
	}
	return standing
}
