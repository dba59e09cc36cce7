// Package memory is where a change meets the map. All of it does nothing for a caller without a registered Session.
package memory

import (
	"cmp"
	"context"

	"comet/engine/archives"
	"comet/engine/briefing"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/history"
	"comet/workflow/internal/layout"
)

// Keeper reads and writes the caller's map on behalf of a change.
type Keeper struct {
	DB        *store.DB
	Layout    *layout.Layout
	Bases     *baseline.Keeper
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

// News returns what the map has for the caller, with or without a Session, on the files in play.
func (k *Keeper) News(ctx context.Context, inPlay []string) (*briefing.Briefing, error) {
	service, err := store.View(ctx, k.DB, k.callerMap)
	if err != nil {
		return nil, err
	}
	if p := k.Layout.Project; service == nil {
		service = &maps.Service{DB: k.DB, Project: p, Caller: sessions.AsAgent(p, nil)}
	}
	return briefing.GatherAll(ctx, service, inPlay)
}

// Work is what a change has done, read before the write lock is taken.
type Work struct {
	service *maps.Service
	work    archives.Work
	content archives.Content
}

// Prepare reads nothing for a caller with no Session. summary may be "", for one made from the proposal.
func (k *Keeper) Prepare(ctx context.Context, c *changes.Change, summary string) (*Work, error) {
	service, err := store.View(ctx, k.DB, k.callerMap)
	if service == nil {
		return &Work{}, err
	}
	changed, err := k.AlteredFiles(ctx, c)
	if err != nil {
		return nil, err
	}
	blobs, err := archives.Under(ctx, k.Layout.Project, changed)
	if err != nil {
		return nil, err
	}
	proposal := docs.Read(k.Layout.Root, c.ProposalPath(), c.Name)
	work := archives.Work{
		Summary: cmp.Or(summary, history.Summary(proposal, c.Name, c.Workflow)),
		Files:   changed,
		Reviews: archives.Reviews{Verification: "comet verified the change " + c.Name},
	}
	return &Work{service, work, archives.Pin(ctx, k.Layout.Project, blobs, changed)}, nil
}

// Memory says where an archived change's summary went on the map.
type Memory struct {
	Summary      string   `json:"summary"`
	NodeIDs      []string `json:"nodeIds"`
	Unclassified []string `json:"unclassified"`
	Ungranted    []string `json:"ungranted,omitempty"`
	// NodeTitles are those of NodeIDs, for people.
	NodeTitles []string `json:"-"`
}

// Record adds the memory in the archive's transaction. Files that nobody owns do not block it.
// The prompts that arrived during the change end with it.
func (w *Work) Record(tx *store.Tx, runID string) (*Memory, error) {
	if w.service == nil {
		return nil, signals.ResolveUnder(tx, store.Actor{Kind: store.Agent}, runID)
	}
	if err := signals.ResolveUnder(tx, w.service.Caller.Actor, runID); err != nil {
		return nil, err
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
	memory := &Memory{
		Summary: text.Clip(w.work.Summary, 200), NodeIDs: found.NodeIDs(),
		Unclassified: found.Unclassified[:min(len(found.Unclassified), 20)], Ungranted: found.Ungranted,
	}
	for _, id := range memory.NodeIDs {
		node, err := m.Require(id)
		if err != nil {
			return nil, err
		}
		memory.NodeTitles = append(memory.NodeTitles, text.OneLine(node.Title()))
	}
	return memory, nil
}
