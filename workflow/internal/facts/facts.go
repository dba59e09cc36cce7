// Package facts loads what the rules need to know of a change, and no more than its phase needs.
package facts

import (
	"context"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/approval"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checkpoints"
	"comet/workflow/internal/checks"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/merging"
	"comet/workflow/internal/proof"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasklist"
)

// Depth is how much a Loader may spend.
type Depth int

const (
	// Quick starts no process, and so cannot compare evidence with the files.
	Quick Depth = iota
	// Thorough compares evidence and tries the spec merge. Guards take no less.
	Thorough
)

// Loader gathers facts from the packages that hold them.
type Loader struct {
	DB         *store.DB
	Layout     *layout.Layout
	Tasks      *tasklist.Lists
	Merger     *merging.Merger
	Checker    *checks.Checker
	Prover     *proof.Prover
	Approvals  *approval.Approvals
	Deliveries *delivery.Deliveries
}

// Loaded is a change's facts, with the rows behind them, which are from one snapshot.
type Loaded struct {
	*rules.Facts
	List *tasklist.List
	// TasksErr is why tasks.md could not be read.
	TasksErr error
	Claims   []tasklist.OpenClaim
	// Saved is the checkpoint that the caller sees. SavedStale means that the tasks have changed since.
	Saved      *checkpoints.Checkpoint
	SavedStale bool
	Records    []evidence.Record
	Authorized *delivery.Record
	// Merged and Subject are what the archive would write, and what a confirmation would cover.
	Merged  []specs.File
	Subject *approval.Subject
}

// Load gathers the facts of a change's present phase.
func (ld *Loader) Load(ctx context.Context, c *changes.Change, depth Depth) (*Loaded, error) {
	l := &Loaded{Facts: &rules.Facts{
		State: new(c.State), Name: c.Name, Dir: c.Dir, FixTask: c.FixTask, Away: c.Away != nil,
		Quick: depth == Quick, HumanApproves: ld.Approvals.HumanOnly(), ProofMode: ld.Layout.Config.Proof,
		Compact: ld.Layout.Config.Compact(),
	}}
	if blocker := c.RequireWorkable(); blocker != nil && (!c.Archived || c.Rewound()) {
		l.Blocker = new(fault.AsIssue(blocker))
		l.Blocker.Argv = c.WayHome
		return l, ld.readRows(ctx, c, l, nil)
	}
	plan := ld.readDocuments(c, l)
	if err := ld.readRows(ctx, c, l, plan); err != nil {
		return nil, err
	}
	if c.Archived {
		return l, ld.observeDelivery(ctx, c, l)
	}
	if err := ld.readDeltas(ctx, c, l); err != nil {
		return nil, err
	}
	if err := ld.weighEvidence(ctx, c, l); err != nil || l.Quick {
		return l, err
	}
	if err := ld.findConflicts(ctx, c, l); err != nil {
		return nil, err
	}
	l.Warnings = append(ld.Checker.SettingsIssues(), l.Warnings...)
	if c.Phase == state.Archive {
		return l, ld.rehearseArchive(ctx, c, l)
	}
	return l, nil
}

func (ld *Loader) observeDelivery(ctx context.Context, c *changes.Change, l *Loaded) error {
	if l.Authorized != nil && !l.Quick {
		if err := ld.Deliveries.Observe(ctx, c, l.Authorized, false); err != nil {
			return err
		}
	}
	l.Delivery = rules.Known(l.Authorized.Pending())
	return nil
}

func (ld *Loader) weighEvidence(ctx context.Context, c *changes.Change, l *Loaded) error {
	if c.Phase == state.Open || c.Phase == state.Design {
		return nil
	}
	judge := ld.Checker.Judge(c, l.Records)
	if l.Quick {
		judge = ld.Checker.ShallowJudge(c, l.Records)
	}
	verdict, err := judge.Phase(ctx, c.Phase)
	if err != nil {
		return err
	}
	l.Evidence = rules.Known(verdict)
	if !l.Quick {
		proven, err := ld.Prover.Read(ctx, c, judge)
		if err != nil {
			return err
		}
		l.Proof = rules.Known(proven)
	}
	if !l.Quick && verdict.Holds() {
		l.Warnings = ld.Checker.BlindSpots(ctx, l.Records)
	}
	if c.Phase == state.Archive {
		return nil
	}
	needsCheck := !verdict.Holds()
	if c.Phase == state.Build {
		repair, err := judge.Scope(ctx, state.Verify)
		if err != nil {
			return err
		}
		l.Repair = rules.Known(repair)
		needsCheck = needsCheck || !repair.Holds()
	}
	// Without pins this searches the project's folders, so it waits until a check may be the next step.
	if needsCheck && (!l.Quick || l.Tasks.Next == nil) {
		l.Checks = ld.Checker.Known()
	}
	noneKnown := !verdict.Holds() && verdict.Command == nil && len(l.Checks.For(c.Phase)) == 0
	if noneKnown && len(l.Records) > 0 && l.Records[0].Cwd == "." {
		verdict.Command = new(l.Records[0].Command()) // the best guess at this scope's command
	}
	return nil
}

func (ld *Loader) rehearseArchive(ctx context.Context, c *changes.Change, l *Loaded) error {
	merged, issues, err := ld.Merger.Try(ctx, &c.Row)
	if err != nil {
		return err
	}
	l.Merged, l.MergeIssues = merged, rules.Known(issues)
	if l.Subject, err = ld.Approvals.Subject(ctx, c); err != nil {
		return err
	}
	l.Subject.Proof = l.Proof.OrZero().Digest()
	ended, err := ld.Approvals.Ended(ctx, c, l.Subject)
	l.ConfirmationEnded = rules.Known(ended)
	return err
}

// Recheck refuses, under the write lock, if what a guard judged has changed since it was loaded.
func (ld *Loader) Recheck(tx *store.Tx, c *changes.Change, current *changes.Row, judged *Loaded) error {
	if err := c.RequireSame(current); err != nil {
		return err
	}
	_, hash, err := ld.Tasks.ReadFile(current)
	if err != nil {
		return err
	}
	if hash != judged.List.FileHash {
		return changes.Moved(c.Name)
	}
	if judged.Evidence.OrZero() == nil {
		return nil
	}
	rerun, err := evidence.RanSince(tx, c.RunID, judged.Records)
	if rerun {
		return changes.Moved(c.Name)
	}
	return err
}
