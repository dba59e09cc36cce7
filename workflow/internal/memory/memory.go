// Package memory is where a change meets the map. All of it does nothing for a caller without a registered Session.
package memory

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
	"comet/engine/touches"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
)

// Keeper reads and writes the caller's map on behalf of a change.
type Keeper struct {
	DB        *store.DB
	Layout    *layout.Layout
	SessionID string
}

// callerMap returns nil for a caller without a Session.
func (k *Keeper) callerMap(tx *store.Tx) (*maps.Service, error) {
	if k.SessionID == "" {
		return nil, nil
	}
	session, err := sessions.Load(tx, k.SessionID)
	if session == nil {
		return nil, err
	}
	p := k.Layout.Project
	return &maps.Service{DB: k.DB, Project: p, Caller: sessions.AsAgent(p, session)}, nil
}

// ResolvePrompt takes the user's latest prompt for the change that is being opened.
func (k *Keeper) ResolvePrompt(tx *store.Tx) error {
	service, err := k.callerMap(tx)
	if service == nil {
		return err
	}
	return signals.ResolveNewest(tx, service.Caller)
}

// recoveryBudget keeps a recovery, with its briefing, under 6 KB.
const recoveryBudget = 1500

// Briefing returns what the map has for a recovering Session, or nil.
func (k *Keeper) Briefing(ctx context.Context) (*briefing.Briefing, error) {
	service, err := store.View(ctx, k.DB, k.callerMap)
	if service == nil {
		return nil, err
	}
	watched, err := store.View(ctx, k.DB, func(tx *store.Tx) (bool, error) { return touches.Any(tx, k.SessionID) })
	if err != nil {
		return nil, err
	}
	var dirty []string
	if !watched { // no hook has reported, so ask Git
		if dirty, err = k.Layout.DirtySource(ctx); err != nil {
			return nil, err
		}
	}
	return briefing.Gather(ctx, service, dirty, recoveryBudget)
}

// Work is what a change has done, read before the write lock is taken.
type Work struct {
	service *maps.Service
	work    archives.Work
	content archives.Content
}

// Prepare returns nil with no Session. summary may be "", for the proposal's first paragraph.
func (k *Keeper) Prepare(ctx context.Context, c *changes.Change, summary string) (*Work, error) {
	service, err := store.View(ctx, k.DB, k.callerMap)
	if service == nil {
		return nil, err
	}
	changed, err := k.alteredFiles(ctx, c, service.Caller.LineageID())
	if err != nil {
		return nil, err
	}
	blobs, err := archives.Under(ctx, k.Layout.Project, changed)
	if err != nil {
		return nil, err
	}
	proposal := docs.Read(k.Layout.Root, c.File(docs.Proposal), c.Name)
	work := archives.Work{
		Summary: cmp.Or(summary, proposal.Summary(), c.Name),
		Files:   changed,
		Reviews: archives.Reviews{Verification: "comet verified the change " + c.Name},
	}
	return &Work{service, work, archives.Pin(ctx, k.Layout.Project, blobs, changed)}, nil
}

// alteredFiles returns what the change has altered. Where hooks watched it, a file that was
// last written before it began is someone else's, and publication must not wait for that.
func (k *Keeper) alteredFiles(ctx context.Context, c *changes.Change, lineageID string) ([]string, error) {
	began := "" // stays so for an adopted change, whose work began elsewhere
	touched, err := store.View(ctx, k.DB, func(tx *store.Tx) ([]string, error) {
		first, err := tx.FirstRecord(c.RunID)
		if err != nil {
			return nil, err
		}
		if first != nil && first.Kind != lookup.KindAdopt {
			began = first.At
		}
		return touches.Since(tx, lineageID, began)
	})
	touched = slices.DeleteFunc(touched, k.Layout.IsOwn)
	if k.Layout.Project.Repo == nil || err != nil {
		return touched, err
	}
	changed, err := k.Layout.SourceSince(ctx, c.BaseRevision(k.Layout.Root))
	if len(touched) == 0 {
		return changed, err
	}
	return slices.DeleteFunc(changed, func(file string) bool {
		info := k.Layout.Root.Stat(file)
		return !slices.Contains(touched, file) && info != nil && store.Timestamp(info.ModTime()) < began
	}), err
}

// Memory says where an archived change's summary went on the map.
type Memory struct {
	Summary      string   `json:"summary"`
	NodeIDs      []string `json:"nodeIds"`
	Unclassified []string `json:"unclassified"`
	Ungranted    []string `json:"ungranted,omitempty"`
}

// Record adds the memory in the archive's transaction. Files that nobody owns do not block it. w may be nil.
func (w *Work) Record(tx *store.Tx, runID string) (*Memory, error) {
	if w == nil {
		return nil, nil
	}
	m, err := w.service.Current(tx)
	if err != nil {
		return nil, err
	}
	root, err := m.Root()
	if root == nil || fault.Is(m.Editable(), "STALE_SESSION") {
		return nil, err
	}
	terms := archives.Terms{PlanID: runID, Fallback: []string{root.ID}, Lenient: true}
	result, err := archives.Record(m, w.work, terms, w.content)
	if err != nil {
		return nil, err
	}
	found := result.Reconciliation
	return &Memory{
		Summary: text.Clip(w.work.Summary, 200), NodeIDs: found.NodeIDs(),
		Unclassified: found.Unclassified[:min(len(found.Unclassified), 20)], Ungranted: found.Ungranted,
	}, nil
}
