package plans

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/archives"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/text"
)

// Archive records finished work as memories. Under a plan it must account for
// exactly the files that changed, with every review that the plan has come to need.
func Archive(ctx context.Context, s *maps.Service, work archives.Work) (*archives.Reconciled, error) {
	if err := work.Normalize(); err != nil {
		return nil, err
	}
	o, err := observe(ctx, s)
	if err != nil {
		return nil, err
	}
	content, err := o.pin(ctx, s.Project, work.Files)
	if err != nil {
		return nil, err
	}
	return maps.Write(ctx, s, func(m *maps.Map) (*archives.Reconciled, error) {
		plan, err := o.current(m)
		if err != nil {
			return nil, err
		}
		if err := m.RequireNoDraft(); err != nil {
			return nil, err
		}
		if plan == nil {
			return archives.Record(m, work, archives.Terms{}, content)
		}
		if err := o.accountsFor(work.Files); err != nil {
			return nil, err
		}
		return plan.archive(m, work, content)
	})
}

// pin takes the content of the files to archive. Without a plan nothing has looked at them yet.
func (o *observed) pin(ctx context.Context, p *project.Project, paths []string) (archives.Content, error) {
	if o.plan != nil {
		return archives.Pin(ctx, p, o.now, paths), nil
	}
	now, err := archives.Under(ctx, p, paths)
	if err != nil {
		return archives.Content{}, err
	}
	if err := archives.RequireReal(ctx, p, now, paths); err != nil {
		return archives.Content{}, err
	}
	return archives.Pin(ctx, p, now, paths), nil
}

func (o *observed) accountsFor(named []string) error {
	if slices.Equal(named, o.changed) {
		return nil
	}
	changed := cmp.Or(text.Some(o.changed, 20), "none")
	return fault.New("FILES_MISMATCH", "the files that changed under this plan are: %s", changed).
		With(archives.Work{Files: o.changed}).
		Hint("Archive exactly those. For a file outside the plan's paths, extend the plan first.")
}

// archive records work whose files are exactly those that changed under the plan.
func (p *Plan) archive(m *maps.Map, work archives.Work, content archives.Content) (*archives.Reconciled, error) {
	if err := p.reviewedBy(work); err != nil {
		return nil, err
	}
	result, err := archives.Record(m, work, archives.Terms{PlanID: p.ID, Fallback: p.NodeIDs, Strict: true}, content)
	if err != nil {
		return nil, err
	}
	p.ArchiveKey = result.Reconciliation.Key
	p.ActualPaths = work.Files[:min(len(work.Files), maxActual)]
	p.Unreviewed = nil
	return result, p.save(m.Tx())
}
