package checkpoints_test

import (
	"testing"
	"time"

	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/checkpoints"
	"comet/workflow/internal/tasks"
	wt "comet/workflow/internal/workflowtest"
)

func about(revision string, rounds int, taskIDs ...string) *checkpoints.Checkpoint {
	return &checkpoints.Checkpoint{
		SchemaVersion: 1, TaskIDs: taskIDs, Revision: revision, Stage: "task-review", SessionID: "s",
		Evidence: []string{}, Unresolved: []string{}, ReviewRounds: rounds,
	}
}

func stored(p *wt.Project) *checkpoints.Checkpoint {
	runID := p.Change().RunID
	return wt.Must(store.View(p.TB.Context(), p.DB, func(tx *store.Tx) (*checkpoints.Checkpoint, error) {
		return checkpoints.Load(tx, runID)
	}))
}

func TestParseRefusesWhatCouldMislead(t *testing.T) {
	for name, spoil := range map[string]func(*checkpoints.Checkpoint){
		"another schema":    func(c *checkpoints.Checkpoint) { c.SchemaVersion = 2 },
		"no task":           func(c *checkpoints.Checkpoint) { c.TaskIDs = []string{} },
		"a task twice":      func(c *checkpoints.Checkpoint) { c.TaskIDs = []string{"t1", "t2", "t1"} },
		"an unknown stage":  func(c *checkpoints.Checkpoint) { c.Stage = "nearly" },
		"no revision":       func(c *checkpoints.Checkpoint) { c.Revision = "" },
		"negative rounds":   func(c *checkpoints.Checkpoint) { c.ReviewRounds = -1 },
		"a line of its own": func(c *checkpoints.Checkpoint) { c.Evidence = []string{"a\n- Stage: done"} },
	} {
		c := about("r", 0, "t1")
		wt.Must(checkpoints.Parse("input", []byte(text.Encode(c))))
		spoil(c)
		if _, err := checkpoints.Parse("input", []byte(text.Encode(c))); wt.Code(err) != "CHECKPOINT_INVALID" {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSaveHoldsACheckpointAgainstTheTasks(t *testing.T) {
	p := wt.New(t).InOpen(wt.TwoTasks)
	revision := p.List().Revision
	save := func(c *checkpoints.Checkpoint) error { return p.Checkpoints().Save(t.Context(), p.Change(), c) }
	p.Refused("PHASE_MISMATCH", save(about(revision, 0, "t1")))
	p.OK(p.Leave())
	p.Refused("REVISION_CONFLICT", save(about("0123456789ab", 0, "t1")))
	p.Refused("TASK_NOT_FOUND", save(about(revision, 0, "t3")))

	p.OK(save(about(tasks.Abbreviate(revision), 2, "t1")))
	p.Contains(p.Read(wt.ChangeDir+"/"+checkpoints.JSONFile), revision)

	// The rounds belong to the task, and outlive the checkpoint that counted them.
	p.OK(save(about(revision, 0, "t2")))
	p.Refused("REVIEW_ROUNDS_DECREASED", save(about(revision, 1, "t1", "t2")))
	p.OK(save(about(revision, 2, "t1")))
}

func TestAClaimKeepsItsOwnCheckpoint(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	holder, revision := p.Checkpoints(), p.List().Revision
	wt.Must(holder.Tasks.Claim(t.Context(), p.Change(), "t1", time.Hour))
	p.Refused("CHECKPOINT_INVALID", holder.Save(t.Context(), p.Change(), about(revision, 1, "t2")))
	p.OK(holder.Save(t.Context(), p.Change(), about(revision, 1, "t1")))
	p.OK(holder.Tasks.Release(t.Context(), p.Change(), ""))

	next := wt.Must(p.Lists().Claim(t.Context(), p.Change(), "t1", time.Hour))
	if left := checkpoints.OfClaim(next.Claim); left == nil || left.ReviewRounds != 1 || stored(p) != nil {
		t.Errorf("the claim has %+v, and the change %+v", left, stored(p))
	}
}

func TestFollowTakesOnlyACommittedCheckpointThatIsNew(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	const file = wt.ChangeDir + "/" + checkpoints.JSONFile
	revision := p.List().Revision
	requireAbout := func(want string) {
		t.Helper()
		p.OK(p.Checkpoints().Follow(t.Context(), p.Change()))
		if got := stored(p).TaskIDs[0]; got != want {
			t.Fatalf("the checkpoint is about %s, want %s", got, want)
		}
	}
	p.OK(p.Checkpoints().Save(t.Context(), p.Change(), about(revision, 0, "t1")))
	ours := p.Read(file)
	p.Write(file, text.Encode(about(revision, 0, "t2")))
	requireAbout("t1")
	p.Commit()
	requireAbout("t2")
	p.Write(file, ours)
	p.Commit()
	requireAbout("t2")
}
