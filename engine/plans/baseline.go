package plans

import (
	"context"
	gomaps "maps"
	"slices"

	"comet/engine/archives"
	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/store"
)

// addition is the files that a request brings into a plan's scope.
type addition struct {
	baseline archives.Blobs
	// dirty were edited before an extension covered them.
	dirty []string
}

// takeBaseline identifies the files that are new to the plan. In an extension a
// dirty one counts from HEAD, so that widening a plan cannot hide an edit.
func takeBaseline(ctx context.Context, p *project.Project, active *Plan, paths []string) (addition, error) {
	scope := cleaned(paths)
	baseline, err := archives.Under(ctx, p, scope)
	if err != nil || active == nil || len(scope) == 0 {
		return addition{baseline: baseline}, err
	}
	gomaps.DeleteFunc(baseline, func(file, _ string) bool { return active.Covers(file) })
	if p.Repo == nil {
		return addition{baseline: baseline}, nil
	}
	dirty, err := git.Dirty(ctx, p.Repo, p.Dir(), scope...)
	if err != nil {
		return addition{}, err
	}
	dirty = slices.DeleteFunc(dirty, active.Covers)
	slices.Sort(dirty)
	dirty = slices.Compact(dirty)
	committed, _ := archives.Committed(ctx, p.Dir(), "HEAD", scope...) // none before the first commit
	for _, file := range dirty {
		if blob, tracked := committed[file]; tracked {
			baseline[file] = blob
		} else {
			delete(baseline, file)
		}
	}
	return addition{baseline: baseline, dirty: dirty}, nil
}

const shownBaseline = 50

func (p *Plan) addBaseline(tx *store.Tx, added archives.Blobs) error {
	const insert = "INSERT OR IGNORE INTO plan_baselines SELECT ?, key, value FROM json_each(?)"
	if err := tx.Exec(insert, p.ID, added); err != nil {
		return err
	}
	baseline, err := p.baseline(tx)
	if err != nil {
		return err
	}
	p.BaselineFiles = len(baseline)
	if len(baseline) <= shownBaseline {
		p.Baseline = baseline
	}
	return nil
}

func (p *Plan) baseline(tx *store.Tx) (baseline archives.Blobs, err error) {
	_, err = tx.Get(&baseline, "SELECT json_group_object(path, blob) FROM plan_baselines WHERE plan_id = ?", p.ID)
	return baseline, err
}

// observed is a lineage's working plan, or nil, and the files in its scope that differ from the baseline.
type observed struct {
	plan    *Plan
	now     archives.Blobs
	changed []string
}

// observe reads the worktree, which must be done before the write lock is taken.
func observe(ctx context.Context, s *maps.Service) (*observed, error) {
	o := &observed{}
	baseline, err := store.View(ctx, s.DB, func(tx *store.Tx) (archives.Blobs, error) {
		lineage, err := s.Caller.OwnLineage(tx)
		if err != nil {
			return nil, err
		}
		if o.plan, err = Active(tx, lineage.ID); err != nil || o.plan == nil {
			return nil, err
		}
		return o.plan.baseline(tx)
	})
	if err != nil || o.plan == nil {
		return o, err
	}
	if o.now, err = archives.Under(ctx, s.Project, cleaned(o.plan.Paths)); err != nil {
		return nil, err
	}
	o.changed = differing(baseline, o.now)
	return o, nil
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
	plan, err := Active(m.Tx(), m.Caller.LineageID())
	if err != nil {
		return nil, err
	}
	if !sameScope(plan, o.plan) {
		return nil, fault.New("CONFLICT", "the plan changed meanwhile").Hint("Run the command again.")
	}
	return plan, nil
}

// sameScope reports whether a and b, which may be nil, are one plan with no extension between them.
func sameScope(a, b *Plan) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.ID == b.ID && len(a.Amendments) == len(b.Amendments)
}
