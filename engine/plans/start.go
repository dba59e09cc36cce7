package plans

import (
	"context"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/inbox"
	"comet/engine/maps"
	"comet/engine/mapsync"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
)

// Example is a request, for hints.
const Example = `{"approved":true,"summary":"WHAT","node_ids":["NODE"],"paths":["src/"]}`

// Request is the input of Start.
type Request struct {
	// Approved attests that the user agreed.
	Approved bool     `json:"approved"`
	Summary  string   `json:"summary"`
	NodeIDs  []string `json:"node_ids,omitempty"`
	Paths    []string `json:"paths"`
	Extend   bool     `json:"extend,omitempty"`
	// These name a reviewed assignment. They are accepted and ignored, since comet finds that by itself.
	TaskID      string `json:"taskId,omitempty"`
	PlanRef     string `json:"planRef,omitempty"`
	PlanVersion any    `json:"planVersion,omitempty"`
}

func (r *Request) normalize() (err error) {
	tooMany := len(r.NodeIDs) > 200 || len(r.Paths) > 500
	incomplete := !r.Extend && (len(r.NodeIDs) == 0 || r.Paths == nil)
	switch {
	case !r.Approved:
		return fault.New("USER_APPROVAL_REQUIRED", "the plan is not approved").
			Hint(`Show it to the user. After a yes, pass "approved":true.`)
	case blank(r.Summary) || len(r.Summary) > 2000:
		return fault.New("INVALID_PLAN", "a plan needs a summary of at most 2000 bytes").Hint("Give %s.", Example)
	case tooMany || incomplete:
		return fault.New("INVALID_PLAN", "a plan names 1 to 200 nodes, and up to 500 paths").Hint("Give %s.", Example)
	}
	for i, given := range r.Paths {
		if r.Paths[i], err = normalizePath(given); err != nil {
			return err
		}
	}
	return nil
}

// normalizePath keeps a final slash, by which the user said that it is a folder.
func normalizePath(given string) (string, error) {
	path, err := files.Clean(given)
	if err != nil {
		return "", err
	}
	if path == "." || slices.Contains(strings.Split(given, "/"), "..") || strings.ContainsAny(path, "*?") {
		return "", fault.New("INVALID_PATH", "%q is the whole project, a pattern, or has `..`", given).
			Hint("Name the files and folders that the work is in.")
	}
	if strings.HasSuffix(given, "/") {
		path += "/"
	}
	return path, nil
}

// Start begins a plan, or extends the working one. Where Main is shared it syncs
// first: a conflict stops it, but work may begin offline.
func Start(ctx context.Context, s *maps.Service, request Request, syncer *mapsync.Syncer) (*Plan, error) {
	if err := request.normalize(); err != nil {
		return nil, err
	}
	before, err := store.View(ctx, s.DB, func(tx *store.Tx) (*Plan, error) {
		return request.extended(tx, s.Caller.LineageID())
	})
	if err != nil {
		return nil, err
	}
	offline := syncer.IfConfigured(ctx)
	if offline != nil && !fault.Is(offline, "MEMORY_UNAVAILABLE") {
		return nil, offline
	}
	added, err := takeBaseline(ctx, s.Project, before, request.Paths)
	if err != nil {
		return nil, err
	}
	plan, err := maps.Write(ctx, s, func(m *maps.Map) (*Plan, error) { return request.apply(m, added) })
	if err != nil {
		return nil, err
	}
	if offline != nil {
		plan.Notice = "Main is not confirmed: " + offline.Error()
	}
	return plan, nil
}

func (r *Request) apply(m *maps.Map, added addition) (*Plan, error) {
	tx := m.Tx()
	plan, err := r.extended(tx, m.Caller.LineageID())
	if err != nil {
		return nil, err
	}
	if err := r.admit(m); err != nil {
		return nil, err
	}
	kind := "plan.start"
	if plan == nil {
		plan = r.newPlan(m)
	} else {
		kind = "plan.extend"
		plan.Amendments = append(plan.Amendments, r.amendment(tx))
		plan.Revision++
	}
	plan.NodeIDs, plan.Paths = union(plan.NodeIDs, r.NodeIDs), union(plan.Paths, r.Paths)
	plan.MapVersion, plan.ArchiveKey = m.Name, ""
	if len(added.dirty) > 0 {
		what := "edited before the plan covered it: " + text.Some(added.dirty, 5)
		plan.Unreviewed = append(plan.Unreviewed, Concern{Review: Scope, What: what})
	}
	if err := plan.saveAndLog(tx, m.Caller.Actor, kind); err != nil {
		return nil, err
	}
	return plan, plan.addBaseline(tx, added.baseline)
}

func (r *Request) newPlan(m *maps.Map) *Plan {
	plan := &Plan{
		ID:          "PLAN-" + text.RandomID(12),
		Summary:     r.Summary,
		Status:      working,
		Paths:       []string{},
		ActualPaths: []string{},
		Amendments:  []Amendment{},
		Unreviewed:  []Concern{},
		StartedAt:   m.Tx().Timestamp(),
	}
	plan.setLineageID(m.Lineage().ID)
	return plan
}

func (r *Request) amendment(tx *store.Tx) Amendment {
	return Amendment{Summary: r.Summary, NodeIDs: text.List(r.NodeIDs), Paths: text.List(r.Paths), At: tx.Timestamp()}
}

// extended returns the plan that the request extends, or nil if it may start one.
func (r *Request) extended(tx *store.Tx, lineageID string) (*Plan, error) {
	active, err := Active(tx, lineageID)
	switch {
	case err != nil:
		return nil, err
	case active != nil && !r.Extend:
		return nil, fault.New("PLAN_ACTIVE", "the plan %q is still active", text.Clip(active.Summary, 100)).
			Hint("Add \"extend\":true to widen it, or archive it and run `comet plan-finish`.")
	case active == nil && r.Extend:
		return nil, noPlan()
	}
	return active, nil
}

func union(have, more []string) []string {
	for _, item := range more {
		if !slices.Contains(have, item) {
			have = append(have, item)
		}
	}
	return have
}

func noPlan() error {
	return fault.New("PLAN_REQUIRED", "this Session has no active plan").
		Hint("After the user approves one, give `comet plan-start` %s.", Example)
}

// admit refuses a Session that may not write the nodes, or is not caught up. The newest prompt is what it plans for.
func (r *Request) admit(m *maps.Map) error {
	if err := m.EditableNow(); err != nil {
		return err
	}
	for _, id := range r.NodeIDs {
		if _, err := m.Writable(id); err != nil {
			return err
		}
	}
	if err := signals.ResolveNewest(m.Tx(), m.Caller); err != nil {
		return err
	}
	return caughtUp(m)
}

// caughtUp refuses while the Session has a prompt or another's change still to look at.
func caughtUp(m *maps.Map) error {
	if err := signals.RequireNonePending(m.Tx(), m.Lineage().ID); err != nil {
		return err
	}
	news, err := inbox.Collect(m)
	if err != nil || !news.Pending {
		return err
	}
	return fault.New("INBOX_PENDING", "others have changed the map").
		Hint("Read `comet map inbox`, acknowledge its receipt with `comet map ack`, then run this again.")
}
