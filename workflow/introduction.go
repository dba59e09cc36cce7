package workflow

import (
	"context"
	"slices"

	"comet/engine/store"
	"comet/workflow/internal/briefing"
	"comet/workflow/internal/notes"
)

// TopOfWhy is what an agent is told of a file before its first edit, apart from the map's memories.
type TopOfWhy struct {
	// Own are the rules and notes that name the file or its folder, then the last changes that touched it.
	Own []briefing.Remark
	// ProjectRules name no file.
	ProjectRules []briefing.Remark
	// More counts what is left out.
	More int
}

// TopOfWhy answers from the rows as they stand: it starts no process, reads no file and writes nothing.
func (s *Service) TopOfWhy(ctx context.Context, file string) (*TopOfWhy, error) {
	top := &TopOfWhy{}
	err := s.changes.DB.Read(ctx, func(tx *store.Tx) error {
		rules, err := s.notebook().Rules(tx)
		if err != nil {
			return err
		}
		for _, rule := range rules {
			if len(rule.Files) == 0 {
				top.ProjectRules = append(top.ProjectRules, briefing.OfNote(rule))
			} else if rule.About(file) {
				top.Own = append(top.Own, briefing.OfNote(rule))
			}
		}
		active, err := s.notebook().Active(tx)
		about := slices.DeleteFunc(active, func(n notes.Note) bool { return !n.About(file) })
		noted := briefing.OfWork(about)
		top.Own = append(top.Own, noted[:min(len(noted), briefItems)]...)
		top.More += max(len(noted)-briefItems, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	past, more, err := s.pastOf(ctx, file, briefItems)
	top.Own, top.More = append(top.Own, past...), top.More+more
	return top, err
}

// pastOf tells of the last few changes that touched a file, each with its first notes, and counts the rest.
func (s *Service) pastOf(ctx context.Context, file string, limit int) (past []briefing.Remark, more int, err error) {
	const mostNotes = 2
	found, total, err := s.PastChanges(ctx, file, limit)
	more = total - len(found)
	for _, change := range found {
		past = append(past, briefing.OfPast(change.Name, change.Date, change.Summary))
		bearing := bearingOn(change.Notes, []string{file})
		for _, note := range bearing[:min(len(bearing), mostNotes)] {
			past = append(past, briefing.OfNote(note))
		}
		more += max(len(bearing)-mostNotes, 0)
	}
	return past, more, err
}

// bearingOn keeps the notes that name one of the files, or none at all.
func bearingOn(all []notes.Note, files []string) []notes.Note {
	return slices.DeleteFunc(all, func(n notes.Note) bool {
		return len(n.Files) > 0 && !slices.ContainsFunc(files, n.About)
	})
}
