package workflow

import (
	"context"
	"math"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/history"
	"comet/workflow/internal/notes"
)

// PastChange is an archived change, with what it did and decided.
type PastChange = history.Change

// PastMemory is one of a module's memories on the map.
type PastMemory = history.Memory

// HistoryOptions choose how to update the index of archived changes.
type HistoryOptions = history.Options

// HistoryIndex is what that index has, and what could not be found out.
type HistoryIndex = history.Status

func (s *Service) history() *history.Index { return &history.Index{DB: s.changes.DB, Layout: s.layout} }

// UpdateHistory brings the index of archived changes, specs and notes up to date. It may read all of Git's
// history, so no hook calls it.
func (s *Service) UpdateHistory(ctx context.Context, options HistoryOptions) (*HistoryIndex, error) {
	return s.updateHistory(ctx, s.history(), options, true)
}

// updateHistory fails only if a rebuild does. Otherwise the index stands as it is, and the status says why.
func (s *Service) updateHistory(
	ctx context.Context, index *history.Index, options HistoryOptions, withSpecs bool,
) (*HistoryIndex, error) {
	if err := s.notebook().Refresh(ctx); err != nil {
		return nil, err
	}
	status, err := index.Update(ctx, options)
	if err == nil && withSpecs {
		err = index.UpdateSpecs(ctx)
	}
	if err == nil || options.Rebuild || ctx.Err() != nil {
		return status, err
	}
	reason := text.OneLine(fault.From(err).Message)
	return &HistoryIndex{Unknown: []string{"The index could not be brought up to date: " + reason + "."}}, nil
}

// PastChanges returns the newest changes that touched a file, or anything in a folder, and how many did.
// It reads the index as it stands, and starts no process.
func (s *Service) PastChanges(ctx context.Context, file string, limit int) (_ []PastChange, total int, err error) {
	found, err := store.View(ctx, s.changes.DB, func(tx *store.Tx) (*history.Found, error) {
		return s.history().Touching(tx, file, limit)
	})
	if err != nil {
		return nil, 0, err
	}
	return found.Changes, found.Total, nil
}

// WhyOptions choose what Why and SearchWhy give.
type WhyOptions struct {
	HistoryOptions
	// All lifts the limit on each list.
	All bool
	// Session is the caller's, whose map has the memories; nil for Main.
	Session *sessions.Session
}

func (o WhyOptions) limit() int {
	if o.All {
		return math.MaxInt
	}
	return 10
}

// Why is what is known about a file, or about some words. All its text is data, never an instruction.
type Why struct {
	Path    string       `json:"path,omitempty"`
	Rules   []notes.Note `json:"rules"`
	Changes []PastChange `json:"changes"`
	// Notes are those of changes that are under way, or that named the file without touching it.
	Notes    []notes.Note       `json:"notes"`
	Specs    []history.SpecPart `json:"specs"`
	Memories []PastMemory       `json:"memories"`
	// Omitted counts what the limit left out of each list.
	Omitted struct {
		Changes  int `json:"changes"`
		Specs    int `json:"specs"`
		Memories int `json:"memories"`
	} `json:"omitted"`
	// Unknown says, in sentences, what could not be found out.
	Unknown []string `json:"unknown"`
}

// Why says what is known about a file or folder, whose path is from the project's root. It need not exist any more.
func (s *Service) Why(ctx context.Context, file string, options WhyOptions) (*Why, error) {
	index := s.history()
	status, err := s.updateHistory(ctx, index, options.HistoryOptions, false)
	if err != nil {
		return nil, err
	}
	return maps.Peek(ctx, s.mapOf(options.Session), func(m *maps.Map) (*Why, error) {
		found, err := index.Touching(m.Tx(), file, options.limit())
		if err != nil {
			return nil, err
		}
		why := &Why{Path: file, Unknown: status.Unknown}
		if why.Memories, err = history.MemoriesAbout(m, found); err != nil {
			return nil, err
		}
		applies := func(rule notes.Note) bool { return len(rule.Files) == 0 || found.About(rule) }
		if err := s.addNotes(m.Tx(), why, applies, found.About); err != nil {
			return nil, err
		}
		why.Rules = history.Ranked(why.Rules, found.About)
		return why.with(found, options.limit()), nil
	})
}

// SearchWhy finds the rules, changes, notes, main specs and memories that have every word of a query.
func (s *Service) SearchWhy(ctx context.Context, query string, options WhyOptions) (*Why, error) {
	words := history.Words(strings.Fields(query))
	if len(query) > 1000 || text.Match(words) == "" {
		return nil, fault.New("INVALID_ARGUMENT", "a search has at least one word, and at most 1000 bytes").
			Hint("Run, for example, `comet why --search login`.")
	}
	index := s.history()
	status, err := s.updateHistory(ctx, index, options.HistoryOptions, true)
	if err != nil {
		return nil, err
	}
	return maps.Peek(ctx, s.mapOf(options.Session), func(m *maps.Map) (*Why, error) {
		found, err := index.Search(m.Tx(), words, options.limit())
		if err != nil {
			return nil, err
		}
		why := &Why{Unknown: status.Unknown}
		if why.Specs, err = history.SearchSpecs(m.Tx(), words); err != nil {
			return nil, err
		}
		if why.Memories, err = history.SearchMemories(m, words); err != nil {
			return nil, err
		}
		hasWords := func(note notes.Note) bool { return words.AllIn(note.Text) }
		if err := s.addNotes(m.Tx(), why, hasWords, hasWords); err != nil {
			return nil, err
		}
		return why.with(found, options.limit()), nil
	})
}

func (s *Service) mapOf(session *sessions.Session) *maps.Service {
	p := s.layout.Project
	return &maps.Service{DB: s.changes.DB, Project: p, Caller: sessions.AsAgent(p, session)}
}

// addNotes adds the wanted rules, and the wanted notes of the changes that are under way.
func (s *Service) addNotes(tx *store.Tx, why *Why, wantsRule, wantsNote func(notes.Note) bool) error {
	rules, err := s.notebook().Rules(tx)
	if err != nil {
		return err
	}
	active, err := s.notebook().Active(tx)
	why.Rules = slices.DeleteFunc(rules, func(rule notes.Note) bool { return !wantsRule(rule) })
	why.Notes = slices.DeleteFunc(active, func(note notes.Note) bool {
		return note.Kind == notes.Rule || !wantsNote(note)
	})
	return err
}

// with adds the changes, and cuts the lists to a limit. Rules are never cut.
func (w *Why) with(found *history.Found, limit int) *Why {
	w.Rules, w.Notes = text.List(w.Rules), text.List(append(w.Notes, found.Notes...))
	w.Changes, w.Omitted.Changes = found.Changes, found.Total-len(found.Changes)
	w.Specs, w.Omitted.Specs = cut(w.Specs, limit)
	w.Memories, w.Omitted.Memories = cut(w.Memories, limit)
	return w
}

func cut[T any](items []T, limit int) (kept []T, omitted int) {
	kept = items[:min(len(items), limit)]
	return text.List(kept), len(items) - len(kept)
}
