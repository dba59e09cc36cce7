package facts

import (
	"context"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checkpoints"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/fingerprints"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasklist"
	"comet/workflow/internal/tasks"
)

// readRows goes on when tasks.md cannot be read: that is a fact too.
func (ld *Loader) readRows(ctx context.Context, c *changes.Change, l *Loaded, plan *tasks.Plan) error {
	err := ld.Tasks.View(ctx, c, func(tx *store.Tx, list *tasklist.List) error {
		return ld.readRowsTx(tx, c, l, list, plan)
	})
	if err == nil || fault.From(err).Path != c.TasksPath() {
		return err
	}
	l.TasksErr = err
	unreadable := &tasklist.List{FileHash: "unreadable", Issues: []fault.Issue{fault.AsIssue(err)}}
	return ld.DB.Read(ctx, func(tx *store.Tx) error { return ld.readRowsTx(tx, c, l, unreadable, nil) })
}

func (ld *Loader) readRowsTx(tx *store.Tx, c *changes.Change, l *Loaded, list *tasklist.List, plan *tasks.Plan) error {
	l.List = list
	l.Tasks = rules.TaskFacts{
		Path: c.TasksPath(), Exists: list.FileHash != "", Revision: list.Revision,
		Total: list.Total, Completed: list.Completed, NeedsIDs: list.NeedsIDs, Issues: list.Issues,
	}
	if err := ld.readQueue(tx, c, l); err != nil {
		return err
	}
	if err := mapPlan(tx, c, l, plan); err != nil {
		return err
	}
	if c.Phase == state.Open || c.Phase == state.Design {
		return nil
	}
	if err := ld.readCheckpoint(tx, c, l); err != nil {
		return err
	}
	if err := ld.readRevisions(tx, c, l); err != nil {
		return err
	}
	var err error
	if l.Records, err = evidence.Latest(tx, c.RunID); err != nil {
		return err
	}
	l.Runs, l.Pins = l.Records, ld.Layout.Config.Checks
	switch c.Phase {
	case state.Verify:
		return readRound(tx, c, l)
	case state.Archive:
		l.Authorized, err = delivery.Load(tx, c.RunID)
	}
	return err
}

func (ld *Loader) readQueue(tx *store.Tx, c *changes.Change, l *Loaded) error {
	if l.List.Completed == l.List.Total {
		return nil
	}
	queue, err := ld.Tasks.Queue(tx, c.RunID)
	l.Tasks.Next, l.AllClaimed, l.Claims = queue.Next, queue.AllClaimed, queue.Claims
	if len(queue.Claims) == 0 {
		return err
	}
	switch first := queue.Claims[0]; first.Standing {
	case tasklist.Yours:
		l.Claim = &rules.ClaimFacts{TaskID: first.TaskID, Token: ld.Tasks.Token}
	case tasklist.Lapsed:
		l.Claim = &rules.ClaimFacts{TaskID: first.TaskID, Lapsed: true}
	}
	return err
}

func mapPlan(tx *store.Tx, c *changes.Change, l *Loaded, plan *tasks.Plan) error {
	l.Unmapped = rules.Known[[]tasks.Unmapped](nil)
	if plan == nil || !plan.RefersToTasks() {
		return nil
	}
	done, err := tasklist.Ticks(tx, c.RunID)
	l.Unmapped = rules.Known(plan.Unmapped(c.TasksPath(), done))
	return err
}

// readCheckpoint prefers the checkpoint of the caller's own claim to the change's.
func (ld *Loader) readCheckpoint(tx *store.Tx, c *changes.Change, l *Loaded) (err error) {
	ownClaim := l.Claim != nil && !l.Claim.Lapsed
	if ownClaim {
		l.Saved = checkpoints.OfClaim(&l.Claims[0].Claim)
	}
	if l.Saved == nil && (!ownClaim || l.Claim.Token == "") {
		l.Saved, err = checkpoints.Load(tx, c.RunID)
	}
	if l.Saved == nil {
		return err
	}
	// The revision covers the IDs, so none can be gone while it is the same.
	if l.SavedStale = !tasks.SameRevision(l.List.Revision, l.Saved.Revision); l.SavedStale {
		return nil
	}
	open, err := tasklist.OpenAmong(tx, c.RunID, l.Saved.TaskIDs)
	if len(open) > 0 {
		l.Checkpoint = &rules.CheckpointFacts{
			TaskID: open[0], Stage: l.Saved.Stage, Unresolved: len(l.Saved.Unresolved),
		}
	}
	return err
}

func (ld *Loader) readRevisions(tx *store.Tx, c *changes.Change, l *Loaded) (err error) {
	var revised []string
	if l.List.Completed > 0 && c.Workable() {
		revised, err = ld.Merger.Revised(tx, &c.Row)
	}
	l.Revised = rules.Known(revised)
	return err
}

// readRound tells whether the report is one on which a round has failed.
func readRound(tx *store.Tx, c *changes.Change, l *Loaded) error {
	l.ReportFailed = rules.Known(false)
	report := l.Report.OrZero().File
	if report == nil {
		return nil
	}
	failed, err := fingerprints.Load(tx, c.RunID, fingerprints.VerifyFailed)
	for _, hash := range failed {
		if hash == fingerprints.OfText(report.Text) {
			l.ReportFailed = rules.Known(true)
		}
	}
	return err
}
