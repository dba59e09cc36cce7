package workflow

import (
	"context"
	"path"
	"slices"
	"strings"

	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/history"
	"comet/workflow/internal/notes"
)

// WhyAll is Why for several files and folders together, such as those that a node owns. It leaves out the map's
// memories, and the rules that name no file. Omitted says only whether there are more changes, not how many.
func (s *Service) WhyAll(ctx context.Context, paths []string, limit int) (*Why, error) {
	index := s.history()
	status, err := s.updateHistory(ctx, index, HistoryOptions{}, false)
	if err != nil {
		return nil, err
	}
	return store.View(ctx, s.changes.DB, func(tx *store.Tx) (*Why, error) {
		all := &history.Found{}
		for _, name := range paths {
			found, err := index.Touching(tx, path.Clean(name), limit+1)
			if err != nil {
				return nil, err
			}
			addNew(all, found)
		}
		slices.SortStableFunc(all.Changes, func(a, b PastChange) int { return strings.Compare(b.Date, a.Date) })
		all.Total = len(all.Changes)
		all.Changes, _ = cut(all.Changes, limit)
		why := &Why{Unknown: text.List(status.Unknown)}
		if err := s.addNotes(tx, why, all.About, all.About); err != nil {
			return nil, err
		}
		return why.with(all, limit), nil
	})
}

// addNew adds what an earlier path has not brought already.
func addNew(all, found *history.Found) {
	all.Names = append(all.Names, found.Names...)
	for _, change := range found.Changes {
		if !slices.ContainsFunc(all.Changes, func(known PastChange) bool { return known.Dir == change.Dir }) {
			all.Changes = append(all.Changes, change)
		}
	}
	for _, note := range found.Notes {
		if !slices.ContainsFunc(all.Notes, func(known notes.Note) bool { return known.ID == note.ID }) {
			all.Notes = append(all.Notes, note)
		}
	}
}
