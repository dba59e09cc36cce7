package workflow

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/archives"
	"comet/engine/briefing"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
)

// This file is where a change meets the map. All of it does nothing for a caller without a registered Session.

// mapService returns the caller's map, or nil.
func (s *Service) mapService(tx *store.Tx) (*maps.Service, error) {
	if s.actor.SessionID == "" {
		return nil, nil
	}
	session, err := sessions.Load(tx, s.actor.SessionID)
	if session == nil {
		return nil, err
	}
	return &maps.Service{DB: s.db, Project: s.project, Caller: sessions.AsAgent(s.project, session)}, nil
}

// claimPrompt takes the user's latest prompt for the change that is being opened.
func (s *Service) claimPrompt(tx *store.Tx) error {
	service, err := s.mapService(tx)
	if service == nil {
		return err
	}
	return signals.ResolveNewest(tx, service.Caller)
}

// recoveryBudget keeps a recovery, with its briefing, under 6 KB.
const recoveryBudget = 1500

func (s *Service) briefing(ctx context.Context) (*briefing.Briefing, error) {
	service, err := store.View(ctx, s.db, s.mapService)
	if service == nil {
		return nil, err
	}
	touched, err := store.View(ctx, s.db, func(tx *store.Tx) (bool, error) {
		return tx.Exists("SELECT 1 FROM touches WHERE session_id = ?", s.actor.SessionID)
	})
	var dirty []string
	if !touched && err == nil { // no hook has reported, so ask Git
		dirty, err = s.dirtySource(ctx)
	}
	if err != nil {
		return nil, err
	}
	return briefing.Gather(ctx, service, dirty, recoveryBudget)
}

// remembrance is what a change's archive leaves on the map.
type remembrance struct {
	service *maps.Service
	work    archives.Work
	content archives.Content
}

// prepareMemory reads, before the write lock is taken, what the change has done. It returns nil with no Session.
func (s *Service) prepareMemory(ctx context.Context, c *change, summary string) (*remembrance, error) {
	service, err := store.View(ctx, s.db, s.mapService)
	if service == nil {
		return nil, err
	}
	changed, err := s.ownFiles(ctx, c, service.Caller.Seat)
	if err != nil {
		return nil, err
	}
	blobs, err := archives.Under(ctx, s.project, changed)
	summary = cmp.Or(summary, docs.Read(s.project.Root, c.file(docs.Proposal), c.Name).Summary(), c.Name)
	work := archives.Work{Summary: summary, Files: changed, Reviews: archives.Reviews{Verification: "comet verified the change " + c.Name}}
	return &remembrance{service, work, archives.Pin(ctx, s.project, blobs, changed)}, err
}

// ownFiles returns what the change has altered. Where hooks watched it, a file that was
// last written before it began is someone else's, and publication must not wait for that.
func (s *Service) ownFiles(ctx context.Context, c *change, seat string) ([]string, error) {
	var began string // "" for an adopted change, whose work began elsewhere
	touched, err := store.View(ctx, s.db, func(tx *store.Tx) ([]string, error) {
		if _, err := tx.Get(&began, "SELECT iif(kind = 'change.adopt', '', at) FROM journal WHERE subject = ? ORDER BY seq LIMIT 1", c.RunID); err != nil {
			return nil, err
		}
		return store.All[string](tx, "SELECT DISTINCT path FROM touches JOIN sessions ON id = session_id WHERE seat = ? AND at >= ? ORDER BY path", seat, began)
	})
	if touched = slices.DeleteFunc(touched, s.isOwn); s.project.Repo == nil || err != nil {
		return touched, err
	}
	changed, err := s.changedFiles(ctx, &c.row)
	return slices.DeleteFunc(changed, func(file string) bool {
		info := s.project.Root.Stat(file)
		return len(touched) > 0 && !slices.Contains(touched, file) && info != nil && store.Timestamp(info.ModTime()) < began
	}), err
}

// Memory says where an archived change's summary went on the map.
type Memory struct {
	Summary      string   `json:"summary"`
	NodeIDs      []string `json:"nodeIds"`
	Unclassified []string `json:"unclassified"`
	Ungranted    []string `json:"ungranted,omitempty"`
}

// record adds the memory in the archive's transaction. Files that nobody owns do not block it.
func (r *remembrance) record(tx *store.Tx, runID string) (*Memory, error) {
	if r == nil {
		return nil, nil
	}
	m, err := r.service.Current(tx)
	if err != nil {
		return nil, err
	}
	root, err := m.Root()
	if root == nil || fault.Is(m.Editable(), "STALE_SESSION") {
		return nil, err
	}
	result, err := archives.Record(m, r.work, archives.Terms{PlanID: runID, Fallback: []string{root.ID}, Lenient: true}, r.content)
	if err != nil {
		return nil, err
	}
	found := result.Reconciliation
	return &Memory{text.Clip(r.work.Summary, 200), found.NodeIDs(), found.Unclassified[:min(len(found.Unclassified), 20)], found.Ungranted}, nil
}
