package plans

import (
	"cmp"
	"context"
	gomaps "maps"
	"slices"
	"strings"

	"comet/engine/archives"
	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/inbox"
	"comet/engine/maps"
	"comet/engine/mapsync"
	"comet/engine/project"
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
	// A reviewed assignment's plan names its task; comet finds that by itself.
	TaskID      string `json:"taskId,omitempty"`
	PlanRef     string `json:"planRef,omitempty"`
	PlanVersion any    `json:"planVersion,omitempty"`
}

func (r *Request) normalize() error {
	invalid := func(problem string) error { return fault.New("INVALID_PLAN", "%s", problem).Hint("Give %s.", Example) }
	switch {
	case !r.Approved:
		return fault.New("USER_APPROVAL_REQUIRED", "the plan is not approved").Hint(`Show it to the user. After a yes, pass "approved":true.`)
	case strings.TrimSpace(r.Summary) == "" || len(r.Summary) > 2000:
		return invalid("a plan needs a summary of at most 2000 bytes")
	case len(r.NodeIDs) > 200 || len(r.Paths) > 500 || !r.Extend && (len(r.NodeIDs) == 0 || r.Paths == nil):
		return invalid("a plan names 1 to 200 nodes, and up to 500 paths")
	}
	for i, given := range r.Paths {
		cleaned, err := files.Clean(given)
		if err != nil {
			return err
		}
		if cleaned == "." || slices.Contains(strings.Split(given, "/"), "..") || strings.ContainsAny(cleaned, "*?") {
			return fault.New("INVALID_PATH", "%q is the whole project, a pattern, or has `..`", given).Hint("Name the files and folders that the work is in.")
		}
		if r.Paths[i] = cleaned; strings.HasSuffix(given, "/") {
			r.Paths[i] += "/"
		}
	}
	return nil
}

// Start begins a plan, or extends the working one. Where Main is shared it syncs
// first: a conflict stops it, but work may begin offline.
func Start(ctx context.Context, s *maps.Service, request Request, syncer *mapsync.Syncer) (*Plan, error) {
	if err := request.normalize(); err != nil {
		return nil, err
	}
	before, err := store.View(ctx, s.DB, func(tx *store.Tx) (*Plan, error) { return Active(tx, s.Caller.Seat) })
	if err = cmp.Or(err, request.fits(before)); err != nil {
		return nil, err
	}
	offline := syncer.IfConfigured(ctx)
	if offline != nil && !fault.Is(offline, "MEMORY_UNAVAILABLE") {
		return nil, offline
	}
	baseline, dirty, err := takeBaseline(ctx, s.Project, before, request.Paths)
	if err != nil {
		return nil, err
	}
	return maps.Write(ctx, s, func(m *maps.Map) (*Plan, error) {
		plan, err := Active(m.Tx(), s.Caller.Seat)
		if err := cmp.Or(err, request.fits(plan), request.admit(m)); err != nil {
			return nil, err
		}
		verb := "extend"
		if plan == nil {
			verb, plan = "start", &Plan{ID: "PLAN-" + text.RandomID(12), Seat: m.Seat.ID, Summary: request.Summary, Status: working, StartedAt: m.Tx().Timestamp()}
		} else {
			plan.Amendments = append(plan.Amendments, Amendment{request.Summary, text.List(request.NodeIDs), text.List(request.Paths), m.Tx().Timestamp()})
			plan.Revision++
		}
		plan.NodeIDs, plan.Paths = union(plan.NodeIDs, request.NodeIDs), union(plan.Paths, request.Paths)
		if plan.MapVersion, plan.ArchiveKey = m.Name, ""; offline != nil {
			plan.Notice = "Main is not confirmed: " + offline.Error()
		}
		if len(dirty) > 0 {
			plan.Unreviewed = append(plan.Unreviewed, Concern{Scope, "edited before the plan covered it: " + text.Some(dirty, 5)})
		}
		if err := cmp.Or(plan.save(m.Tx()), plan.log(m.Tx(), s.Caller.Actor, verb)); err != nil {
			return nil, err
		}
		return plan.withLists(), plan.addBaseline(m.Tx(), baseline)
	})
}

func (p *Plan) withLists() *Plan {
	p.Paths, p.ActualPaths, p.Amendments, p.Unreviewed = text.List(p.Paths), text.List(p.ActualPaths), text.List(p.Amendments), text.List(p.Unreviewed)
	return p
}

func union(have, more []string) []string {
	for _, item := range more {
		if !slices.Contains(have, item) {
			have = append(have, item)
		}
	}
	return have
}

func (r *Request) fits(active *Plan) error {
	switch {
	case active != nil && !r.Extend:
		return fault.New("PLAN_ACTIVE", "the plan %q is still active", text.Clip(active.Summary, 100)).Hint(`Add "extend":true to widen it, or archive it and run ` + "`comet plan-finish`.")
	case active == nil && r.Extend:
		return noPlan()
	}
	return nil
}

func noPlan() error {
	return fault.New("PLAN_REQUIRED", "this Session has no active plan").Hint("After the user approves one, give `comet plan-start` %s.", Example)
}

func (r *Request) admit(m *maps.Map) error {
	if err := cmp.Or(m.Editable(), m.RequireNoDraft()); err != nil {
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
	if err := signals.RequireNonePending(m.Tx(), m.Seat.ID); err != nil {
		return err
	}
	news, err := inbox.Collect(m)
	if err == nil && news.Pending {
		return fault.New("INBOX_PENDING", "others have changed the map").Hint("Read `comet map inbox`, acknowledge its receipt with `comet map ack`, then run this again.")
	}
	return err
}

// takeBaseline identifies the files that are new to the plan. In an extension a
// dirty one counts from HEAD, so that widening a plan cannot hide an edit.
func takeBaseline(ctx context.Context, p *project.Project, active *Plan, paths []string) (baseline archives.Blobs, dirty []string, err error) {
	added := (&Plan{Paths: paths}).scope()
	if baseline, err = archives.Under(ctx, p, added); active == nil || len(added) == 0 || err != nil {
		return baseline, nil, err
	}
	gomaps.DeleteFunc(baseline, func(file, _ string) bool { return active.Covers(file) })
	if p.Repo == nil {
		return baseline, nil, nil
	}
	if dirty, err = git.Dirty(ctx, p.Repo, p.Dir(), added...); err != nil {
		return nil, nil, err
	}
	dirty = slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(dirty, active.Covers))))
	for _, file := range dirty {
		delete(baseline, file)
	}
	committed, _ := git.Fields(ctx, p.Dir(), append([]string{"ls-tree", "-r", "-z", "HEAD", "--"}, added...)...) // none before the first commit
	for _, entry := range committed {
		info, file, _ := strings.Cut(entry, "\t")
		if _, isDirty := slices.BinarySearch(dirty, file); isDirty {
			baseline[file] = info[strings.LastIndexByte(info, ' ')+1:]
		}
	}
	return baseline, dirty, nil
}

const shownBaseline = 50

func (p *Plan) addBaseline(tx *store.Tx, added archives.Blobs) error {
	if err := tx.Exec("INSERT OR IGNORE INTO plan_baselines SELECT ?, key, value FROM json_each(?)", p.ID, added); err != nil {
		return err
	}
	baseline, err := p.baseline(tx)
	if p.BaselineFiles = len(baseline); len(baseline) <= shownBaseline {
		p.Baseline = baseline
	}
	return err
}

func (p *Plan) baseline(tx *store.Tx) (baseline archives.Blobs, err error) {
	_, err = tx.Get(&baseline, "SELECT json_group_object(path, blob) FROM plan_baselines WHERE plan_id = ?", p.ID)
	return baseline, err
}
