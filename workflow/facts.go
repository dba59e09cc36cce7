package workflow

import (
	"context"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// depth is how much a loader may spend.
type depth int

const (
	// quick starts no process, and so cannot compare evidence with the files.
	quick depth = iota
	// thorough compares evidence and tries the spec merge.
	thorough
)

// Lengths that keep an answer's size independent of the change's.
const (
	briefText   = 100
	briefIssues = 3
)

// loaded is the rows behind a change's facts, from one snapshot.
type loaded struct {
	*rules.Facts
	list       *taskList
	tasksErr   error
	checkpoint *Checkpoint
	// checkpointStale means that the tasks have changed since it was saved.
	checkpointStale bool
	records         []evidence.Record
	delivery        *delivery.Record
	merged          []specs.File
	claims          []ClaimSummary
	claimCheckpoint *Checkpoint
}

func (s *Service) facts(ctx context.Context, c *change, d depth) (*rules.Facts, error) {
	l, err := s.load(ctx, c, d)
	if err != nil {
		return nil, err
	}
	return l.Facts, nil
}

func (s *Service) load(ctx context.Context, c *change, d depth) (*loaded, error) {
	f := &rules.Facts{State: new(c.State), Name: c.Name, Dir: c.Dir, Away: c.away != nil, HumanApproves: s.config.Approval == "workbench"}
	l := &loaded{Facts: f}
	if blocker := c.writable(); blocker != nil && !c.Archived {
		f.Blocker = new(fault.AsIssue(blocker))
		if fault.Is(blocker, "WRONG_WORKTREE") {
			f.Blocker.Argv = []string{"comet", "classic", "workspace", "resolve", c.Name}
		}
	}
	var plan *tasks.Plan
	if f.Blocker == nil {
		s.readDocuments(c, f)
		plan = s.planToMap(&f.PlanDocument)
	}
	read := func(tx *store.Tx, list *taskList) error { return s.readRows(tx, c, l, list, plan) }
	if err := s.withTasks(ctx, c, read); err != nil {
		if !isFileFault(err) || fault.From(err).Path != c.tasksPath() {
			return nil, err
		}
		l.tasksErr, plan = err, nil
		unreadable := &taskList{FileHash: "unreadable", Issues: []fault.Issue{fault.AsIssue(err)}}
		if err := s.db.Read(ctx, func(tx *store.Tx) error { return read(tx, unreadable) }); err != nil {
			return nil, err
		}
	}
	if f.Blocker != nil {
		return l, nil
	}
	if c.Archived {
		return l, s.observeDelivery(ctx, c, l, d)
	}
	if err := s.readSpecs(ctx, c, l, d); err != nil {
		return nil, err
	}
	return l, s.weighEvidence(ctx, c, l, d)
}

func (s *Service) readDocuments(c *change, f *rules.Facts) {
	read := func(path string) docs.Document { return docs.Read(s.project.Root, path, c.Name) }
	f.Proposal = read(c.file(docs.Proposal))
	if !c.Preset() && c.Phase != state.Build && c.Phase != state.Verify {
		f.Design = read(c.file(docs.Design))
	}
	if c.Phase == state.Design || c.Phase == state.Build {
		f.DesignDocument = read(string(c.DesignDoc))
	}
	if c.Phase == state.Verify {
		f.Report = read(string(c.VerificationReport))
	} else if c.Phase != state.Archive {
		f.PlanDocument = read(string(c.Plan))
	}
}

func (s *Service) readRows(tx *store.Tx, c *change, l *loaded, list *taskList, plan *tasks.Plan) (err error) {
	l.list = list
	l.Tasks = rules.TaskFacts{Path: c.tasksPath(), Exists: list.FileHash != "", Revision: list.Revision,
		Total: list.Total, Completed: list.Completed, NeedsIDs: list.NeedsIDs, Issues: list.Issues}
	if list.Completed < list.Total {
		if err := s.readNext(tx, c.RunID, l); err != nil {
			return err
		}
	}
	if plan != nil && plan.RefersToTasks() {
		done, err := ticks(tx, c.RunID)
		if err != nil {
			return err
		}
		l.Unmapped = plan.Unmapped(c.tasksPath(), done)
	}
	if c.Phase == state.Open || c.Phase == state.Design {
		return nil
	}
	if err := l.readCheckpoint(tx, c.RunID); err != nil {
		return err
	}
	l.preferClaimCheckpoint()
	if l.records, err = evidence.Latest(tx, c.RunID); err != nil || c.Phase != state.Archive {
		return err
	}
	l.delivery, err = delivery.Load(tx, c.RunID)
	return err
}

// readNext finds the next task. Most changes never have a claim, and skip the work of weighing them.
func (s *Service) readNext(tx *store.Tx, runID string, l *loaded) error {
	claimed, err := tx.Exists("SELECT 1 FROM claims WHERE run_id = ?", runID)
	if claimed {
		return s.readClaims(tx, runID, l)
	}
	if err == nil {
		l.Tasks.Next, err = firstReady(tx, runID, false)
		l.AllClaimed = l.Tasks.Next == nil
	}
	return err
}

// readSpecs checks the deltas where a guard asks for them, and the handoff in Design.
func (s *Service) readSpecs(ctx context.Context, c *change, f *loaded, d depth) (err error) {
	if c.Phase == state.Build || c.Phase == state.Archive && d == quick {
		return nil
	}
	if c.Phase == state.Archive {
		f.merged, f.MergeIssues, err = s.mergeSpecs(ctx, &c.row)
		return err
	}
	deltas, err := specs.Load(s.project.Root, s.specsRoot(), c.Dir, c.Name)
	switch {
	case err != nil:
		f.SpecIssues = []fault.Issue{fault.AsIssue(err)}
	case deltasRequired(&c.row, deltas.Options) && deltas.Count() == 0:
		f.SpecIssues = append(deltas.Issues, specs.Missing(c.Dir))
	default:
		f.SpecIssues = deltas.Issues
	}
	if c.Phase == state.Design {
		f.Handoff = "stale"
		if handoff, err := docs.ReadHandoff(s.project.Root, c.Dir, c.Name); err == nil {
			f.Handoff = handoff.Status(s.project.Root, string(c.HandoffContext), string(c.HandoffHash))
		}
	}
	return nil
}

// deltasRequired is true for a full change that OpenSpec manages, unless it opts out.
func deltasRequired(r *row, options specs.Options) bool {
	return !r.Preset() && options.Present && !options.SkipSpecs
}

func (s *Service) judge(c *change, records []evidence.Record, d depth) *evidence.Judge {
	cwd, _ := s.project.Root.Rel(s.project.Cwd)
	papers := slices.DeleteFunc([]string{string(c.DesignDoc), string(c.Plan), string(c.VerificationReport)}, func(path string) bool {
		return !strings.HasSuffix(path, ".md")
	})
	return &evidence.Judge{Reader: s.inputs, Records: records, Epoch: c.CheckEpoch, Cwd: cwd, Documents: papers, Shallow: d == quick}
}

func (s *Service) weighEvidence(ctx context.Context, c *change, l *loaded, d depth) (err error) {
	judge := s.judge(c, l.records, d)
	switch c.Phase {
	case state.Open, state.Design:
		return nil
	case state.Archive:
		l.Evidence, err = judge.Consumed(ctx)
		return err
	}
	if d == thorough || l.Tasks.Next == nil {
		l.Checks = s.checks()
	}
	if l.Evidence, err = judge.Scope(ctx, c.Phase); err == nil && c.Phase == state.Build {
		l.Repair, err = judge.Scope(ctx, state.Verify)
	}
	if err == nil && l.Evidence.Command == nil && len(l.Checks.For(c.Phase)) == 0 && len(l.records) > 0 && l.records[0].Cwd == "." {
		l.Evidence.Command = new(l.records[0].Command()) // the best guess at this scope's command
	}
	return err
}
