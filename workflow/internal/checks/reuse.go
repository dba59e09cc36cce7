package checks

import (
	"context"
	"fmt"

	"comet/engine/project"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/results"
)

// reuse records an earlier, equal run for this scope, or returns nil.
func (b *batch) reuse(ctx context.Context, command project.Command) (*Result, error) {
	if !b.Local {
		return nil, nil
	}
	judge, err := b.LatestJudge(ctx, b.change)
	if err != nil {
		return nil, err
	}
	last := judge.LastRun(command)
	if last == nil || !last.Local {
		return nil, nil
	}
	against, err := judge.Against(ctx, last)
	switch {
	case err != nil:
		return nil, err
	case against == nil:
		return b.repeat(ctx, last, "check.reuse", "reused")
	case against.Failing:
		return b.excuse(ctx, last)
	}
	earlier, err := b.earlierPass(ctx, command)
	if earlier == nil || err != nil {
		return nil, err
	}
	if against, err := judge.Against(ctx, earlier); against != nil || err != nil {
		return nil, err
	}
	return b.repeat(ctx, earlier, "check.reuse", "reused")
}

// earlierPass returns a run on this very content that no failure has followed, or nil.
func (b *batch) earlierPass(ctx context.Context, command project.Command) (*evidence.Record, error) {
	inputs, err := b.Inputs.Inputs(ctx, command)
	if err != nil {
		return nil, err
	}
	return store.View(ctx, b.Changes.DB, func(tx *store.Tx) (*evidence.Record, error) {
		earlier, err := evidence.LastOn(tx, b.change.RunID, command, inputs.Digest)
		if earlier == nil {
			return nil, err
		}
		if overtaken, err := earlier.Overtaken(tx); overtaken || err != nil {
			return nil, err
		}
		return earlier, nil
	})
}

// excuse lets a complete run count that failed only in tests which the user has accepted as known.
// Otherwise it returns nil.
func (b *batch) excuse(ctx context.Context, failed *evidence.Record) (*Result, error) {
	excusable, err := store.View(ctx, b.Changes.DB, func(tx *store.Tx) (bool, error) {
		run, err := results.OfEvidence(tx, failed.RunID, failed.Origin())
		if run == nil || !run.Complete() {
			return false, err
		}
		failures, err := run.Failed(tx)
		if len(failures) == 0 {
			return false, err
		}
		accepted, err := results.LoadAcceptances(tx, failed.RunID)
		return len(accepted.Unexcused(failures)) == 0, err
	})
	if !excusable || err != nil {
		return nil, err
	}
	return b.repeat(ctx, failed, "check.excuse", "counts, as only accepted failures remain")
}

// repeat adds a passing record that stands for an earlier run.
func (b *batch) repeat(ctx context.Context, earlier *evidence.Record, kind, verb string) (*Result, error) {
	record := *earlier
	record.Scope, record.CheckEpoch, record.Consumed = b.scope, b.change.CheckEpoch, false
	record.ExitCode, record.ReusedFrom = new(0), new(earlier.Origin())
	result := &Result{Record: &record, Reused: earlier.Passed()}
	return result, b.Changes.Update(context.WithoutCancel(ctx), b.change, func(tx *store.Tx, r *changes.Row) error {
		// A run that started meanwhile must not be hidden by this older one.
		overtaken, err := earlier.Overtaken(tx)
		if err != nil {
			return err
		}
		if overtaken {
			return changes.Moved(r.Name)
		}
		if err := record.Insert(tx); err != nil {
			return err
		}
		return b.Changes.Log(tx, r, kind, fmt.Sprintf("%s check %s: %s", b.scope, verb, record.Command()))
	})
}
