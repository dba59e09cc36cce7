package plans

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"comet/engine/archives"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/mapsync"
	"comet/engine/store"
	"comet/engine/text"
)

// observed is a seat's working plan, and the files in its scope that differ from the baseline.
type observed struct {
	plan    *Plan
	now     archives.Blobs
	changed []string
}

func observe(ctx context.Context, s *maps.Service) (*observed, error) {
	o := &observed{}
	var baseline archives.Blobs
	err := s.DB.Read(ctx, func(tx *store.Tx) (err error) {
		if _, err = s.Caller.OwnLineage(tx); err != nil {
			return err
		}
		if o.plan, err = Active(tx, s.Caller.Seat); o.plan != nil {
			baseline, err = o.plan.baseline(tx)
		}
		return err
	})
	if o.plan == nil || err != nil {
		return o, err
	}
	o.now, err = archives.Under(ctx, s.Project, o.plan.scope())
	o.changed = differing(baseline, o.now)
	return o, err
}

func differing(a, b archives.Blobs) (paths []string) {
	for _, side := range []archives.Blobs{a, b} {
		for path := range side {
			if a[path] != b[path] {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// current returns the plan under the write lock, unless it has moved since it was observed.
func (o *observed) current(m *maps.Map) (*Plan, error) {
	plan, err := Active(m.Tx(), m.Caller.Seat)
	if err == nil && (plan == nil != (o.plan == nil) || plan != nil && (plan.ID != o.plan.ID || len(plan.Amendments) != len(o.plan.Amendments))) {
		err = fault.New("CONFLICT", "the plan changed meanwhile").Hint("Run the command again.")
	}
	return plan, err
}

// Archive records finished work as memories. Under a plan it must account for
// exactly the files that changed, with every review that the plan has come to need.
func Archive(ctx context.Context, s *maps.Service, work archives.Work) (*archives.Reconciled, error) {
	if err := work.Normalize(); err != nil {
		return nil, err
	}
	o, err := observe(ctx, s)
	if err == nil && o.plan == nil {
		if o.now, err = archives.Under(ctx, s.Project, work.Files); err == nil {
			err = archives.RequireReal(ctx, s.Project, o.now, work.Files)
		}
	}
	if err != nil {
		return nil, err
	}
	content := archives.Pin(ctx, s.Project, o.now, work.Files)
	return maps.Write(ctx, s, func(m *maps.Map) (*archives.Reconciled, error) {
		plan, err := o.current(m)
		if err := cmp.Or(err, m.RequireNoDraft()); err != nil {
			return nil, err
		}
		if plan == nil {
			return archives.Record(m, work, archives.Terms{}, content)
		}
		if err := cmp.Or(o.accountsFor(work.Files), plan.reviewedBy(work)); err != nil {
			return nil, err
		}
		result, err := archives.Record(m, work, archives.Terms{PlanID: plan.ID, Fallback: plan.NodeIDs, Strict: true}, content)
		if err != nil {
			return nil, err
		}
		plan.ArchiveKey, plan.Unreviewed, plan.ActualPaths = result.Reconciliation.Key, nil, o.changed[:min(len(o.changed), maxActual)]
		return result, plan.save(m.Tx())
	})
}

func (o *observed) accountsFor(named []string) error {
	if slices.Equal(named, o.changed) {
		return nil
	}
	return fault.New("FILES_MISMATCH", "the files that changed under this plan are: %s", cmp.Or(text.Some(o.changed, 20), "none")).With(archives.Work{Files: o.changed}).
		Hint("Archive exactly those. For a file outside the plan's paths, extend the plan first.")
}

// reviewedBy lists every review that the archive lacks.
func (p *Plan) reviewedBy(work archives.Work) error {
	blank := func(s string) bool { return strings.TrimSpace(s) == "" }
	var issues []fault.Issue
	lacks := func(missing bool, field, message string) {
		if missing && (field == Subagent || !slices.ContainsFunc(issues, func(i fault.Issue) bool { return i.Field == field })) {
			issues = append(issues, fault.Issue{Code: "REVIEW_REQUIRED", Field: field, Message: field + ": " + message})
		}
	}
	a := cmp.Or(work.Assessment, &archives.Assessment{})
	lacks(blank(work.Verification), "verification", "say what you ran, and its result")
	lacks(!slices.Contains([]string{"reuse", "propose", "none"}, a.Decision) || blank(a.Reason), "assessment", `give {"decision":"reuse|propose|none","reason":"…"}`)
	lacks(a.Decision == "propose" != (work.Proposal != nil), "proposal", "the decision propose and a proposal go together")
	for _, concern := range p.Unreviewed {
		review := map[string]string{Scope: work.ScopeReview, Failure: work.FailureReview, Subagent: work.SubagentReview[concern.What]}[concern.Review]
		lacks(blank(review), concern.Review, map[string]string{Scope: "comet could not check what this wrote: ", Failure: "say how this failure was resolved and checked again: ",
			Subagent: "map this agent's ID to the evidence that you reviewed, or to why you discarded it: "}[concern.Review]+concern.What)
	}
	if issues == nil {
		return nil
	}
	return fault.New("REVIEW_REQUIRED", "the archive lacks %s", text.Count(len(issues), "review")).Listing(issues).Hint("Add them to the JSON of --input, truthfully, then archive again.")
}

// Finish completes the working plan, whose archive must still hold. Repeating it returns the same plan.
// Where Main is shared it syncs first, and any failure of that leaves the plan unfinished.
func Finish(ctx context.Context, s *maps.Service, syncer *mapsync.Syncer) (*Plan, error) {
	o, err := observe(ctx, s)
	if err == nil && o.plan != nil {
		err = syncer.IfConfigured(ctx)
	}
	if err != nil {
		return nil, err
	}
	return maps.Write(ctx, s, func(m *maps.Map) (*Plan, error) {
		plan, err := o.current(m)
		if err != nil {
			return nil, err
		}
		if plan == nil {
			if last, err := lastCompleted(m.Tx(), m.Seat.ID); last != nil || err != nil {
				return last, err
			}
			return nil, noPlan()
		}
		if err := cmp.Or(o.stillArchived(m.Tx(), plan), caughtUp(m)); err != nil {
			return nil, err
		}
		return plan, plan.end(m, "completed", "finish")
	})
}

func (p *Plan) end(m *maps.Map, status, verb string) error {
	p.Status, p.CompletedAt = status, m.Tx().Timestamp()
	return cmp.Or(p.save(m.Tx()), p.log(m.Tx(), m.Caller.Actor, verb), m.Tx().Exec("DELETE FROM plan_baselines WHERE plan_id = ?", p.ID))
}

func (o *observed) stillArchived(tx *store.Tx, plan *Plan) error {
	const again = "Test it, have the user review it, then run `comet archive-session --summary TEXT --files FILES --input FILE`."
	receipt, err := archives.Load(tx, plan.ArchiveKey)
	if receipt == nil {
		return cmp.Or(err, fault.New("ARCHIVE_REQUIRED", "the plan's work is not archived").Hint(again))
	}
	var since []string
	for _, file := range o.changed {
		if archived, listed := receipt.Files[file]; !listed || archived != o.now[file] {
			since = append(since, file)
		}
	}
	for file, archived := range receipt.Files {
		if archived != o.now[file] && !slices.Contains(since, file) {
			since = append(since, file)
		}
	}
	for _, concern := range plan.Unreviewed {
		since = append(since, concern.What)
	}
	if since != nil {
		return fault.New("ARCHIVE_STALE", "not covered by the archive: %s", text.Some(since, 5)).Hint(again)
	}
	return nil
}

// Cancel drops the working plan, because the user has. Its edits stay in the worktree, and no memory is made.
func Cancel(ctx context.Context, s *maps.Service) (*Plan, error) {
	return maps.Write(ctx, s, func(m *maps.Map) (*Plan, error) {
		if err := m.Editable(); err != nil {
			return nil, err
		}
		plan, err := Active(m.Tx(), s.Caller.Seat)
		if plan == nil {
			return nil, cmp.Or(err, noPlan())
		}
		return plan, plan.end(m, "cancelled", "cancel")
	})
}
