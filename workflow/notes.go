package workflow

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/notes"
)

func (s *Service) notebook() *notes.Book { return &notes.Book{Changes: s.changes, Layout: s.layout} }

// Note is a decision, a dead end, a rule or a review remark.
type Note = notes.Note

// KeptNote is a note and where it is kept.
type KeptNote = notes.Kept

// NoteRequest is what AddNote is to keep.
type NoteRequest struct {
	// Change is "" for the selected one. With none, the note goes on the map.
	Change string
	// Kind is decision (the default), dead-end, rule or review.
	Kind string
	Text string
	// Files are relative to the caller's folder.
	Files []string
}

// AddNote keeps a note. The same words are kept once.
func (s *Service) AddNote(ctx context.Context, request NoteRequest) (*KeptNote, error) {
	var paths []string
	for _, file := range request.Files {
		path, err := s.layout.Project.Rel(file)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	note, err := notes.New(cmp.Or(notes.Kind(request.Kind), notes.Decision), request.Text, paths)
	if err != nil {
		return nil, err
	}
	c, err := s.changeForNotes(ctx, request.Change)
	if err != nil {
		return nil, err
	}
	if c == nil {
		return s.notebook().AddToMap(ctx, note)
	}
	return s.notebook().Add(ctx, c, note)
}

// changeForNotes returns the named change, or else the selected one if it is at hand, or nil.
func (s *Service) changeForNotes(ctx context.Context, name string) (*changes.Change, error) {
	c, err := s.finder.Find(ctx, name)
	switch {
	case fault.Is(err, lookup.CodeRequired):
		return nil, nil
	case err != nil:
		return nil, err
	case c.Active() && c.Away == nil:
		return c, nil
	case name == "":
		return nil, nil
	}
	return nil, c.RequireWorkable()
}

// RetireNote ends a note, such as a rule that the user has lifted.
func (s *Service) RetireNote(ctx context.Context, id string) (*KeptNote, error) {
	return s.notebook().Retire(ctx, id)
}

// NoteList is the result of ListNotes.
type NoteList struct {
	Rules []Note `json:"rules"`
	// Notes are the other kinds: those of the change, then those on the map.
	Notes []Note `json:"notes"`
}

// ListNotes returns what stands for a change, which may be "" for the selected one.
func (s *Service) ListNotes(ctx context.Context, name string) (*NoteList, error) {
	c, err := s.changeForNotes(ctx, name)
	if err != nil {
		return nil, err
	}
	book := s.notebook()
	if err := book.Refresh(ctx); err != nil {
		return nil, err
	}
	return store.View(ctx, s.changes.DB, func(tx *store.Tx) (*NoteList, error) {
		rules, err := book.Rules(tx)
		if err != nil {
			return nil, err
		}
		others, err := book.Active(tx)
		if err != nil {
			return nil, err
		}
		if c != nil {
			others = slices.DeleteFunc(others, func(n Note) bool { return string(n.Change) != c.Name })
		}
		onMap, err := book.OnMap(tx)
		others = notes.Standing(append(others, onMap...), notes.Decision, notes.DeadEnd, notes.Review)
		return &NoteList{Rules: text.List(rules), Notes: text.List(others)}, err
	})
}
