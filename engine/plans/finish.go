package plans

import (
	"context"
	"slices"

	"comet/engine/archives"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/mapsync"
	"comet/engine/store"
	"comet/engine/text"
)

// Finish completes the working plan, whose archive must still hold. Repeating it returns the same plan.
// Where Main is shared it syncs first, and any failure of that leaves the plan unfinished.
func Finish(ctx context.Context, s *maps.Service, syncer *mapsync.Syncer) (*Plan, error) {
	o, err := observe(ctx, s)
	if err != nil {
		return nil, err
	}
	if o.plan != nil {
		if err := syncer.IfConfigured(ctx); err != nil {
			return nil, err
		}
	}
	return maps.Write(ctx, s, o.finish)
}

func (o *observed) finish(m *maps.Map) (*Plan, error) {
	plan, err := o.current(m)
	if err != nil {
		return nil, err
	}
	if plan == nil {
		if last, err := lastCompleted(m.Tx(), m.Lineage().ID); err != nil || last != nil {
			return last, err
		}
		return nil, noPlan()
	}
	if err := o.stillArchived(m.Tx(), plan); err != nil {
		return nil, err
	}
	if err := caughtUp(m); err != nil {
		return nil, err
	}
	return plan, plan.end(m, completed, "plan.finish")
}

func (p *Plan) end(m *maps.Map, status, journalKind string) error {
	tx := m.Tx()
	p.Status, p.CompletedAt = status, tx.Timestamp()
	if err := p.saveAndLog(tx, m.Caller.Actor, journalKind); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM plan_baselines WHERE plan_id = ?", p.ID)
}

func (o *observed) stillArchived(tx *store.Tx, plan *Plan) error {
	const again = "Test it, have the user review it, " +
		"then run `comet archive-session --summary TEXT --files FILES --input FILE`."
	receipt, err := archives.Load(tx, plan.ArchiveKey)
	if err != nil {
		return err
	}
	if receipt == nil {
		return fault.New("ARCHIVE_REQUIRED", "the plan's work is not archived").Hint(again)
	}
	uncovered := o.changedSince(receipt.Files)
	for _, concern := range plan.Unreviewed {
		uncovered = append(uncovered, concern.What)
	}
	if uncovered != nil {
		return fault.New("ARCHIVE_STALE", "not covered by the archive: %s", text.Some(uncovered, 5)).Hint(again)
	}
	return nil
}

// changedSince returns the changed files that were not archived, and the archived ones that have changed again.
func (o *observed) changedSince(archived archives.Blobs) (paths []string) {
	for _, file := range o.changed {
		if blob, listed := archived[file]; !listed || blob != o.now[file] {
			paths = append(paths, file)
		}
	}
	for file, blob := range archived {
		if blob != o.now[file] && !slices.Contains(paths, file) {
			paths = append(paths, file)
		}
	}
	return paths
}

// Cancel drops the working plan, because the user has. Its edits stay in the worktree, and no memory is made.
func Cancel(ctx context.Context, s *maps.Service) (*Plan, error) {
	return maps.Write(ctx, s, func(m *maps.Map) (*Plan, error) {
		if err := m.Editable(); err != nil {
			return nil, err
		}
		plan, err := Active(m.Tx(), s.Caller.LineageID())
		if err != nil {
			return nil, err
		}
		if plan == nil {
			return nil, noPlan()
		}
		return plan, plan.end(m, cancelled, "plan.cancel")
	})
}
