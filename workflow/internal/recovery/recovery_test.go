package recovery_test

import (
	"testing"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/workflow"
	"comet/workflow/internal/probe"
	"comet/workflow/internal/recovery"
	"comet/workflow/internal/state"
	wt "comet/workflow/internal/workflowtest"
)

func recoverer(p *wt.Project) *recovery.Recoverer {
	return &recovery.Recoverer{Layout: p.Layout(), Finder: p.Finder()}
}

func recovered(p *wt.Project) (*workflow.Report, error) {
	return p.Service().Check(p.TB.Context(), "c", workflow.CheckOptions{Recover: true})
}

func TestTheOneChangeThatIsLeftNeedsNoName(t *testing.T) {
	p := wt.New(t).InOpen(wt.TwoTasks)
	wt.Must(p.Service().PrepareWorkspace(t.Context(), "c", workflow.WorkspaceOptions{Isolation: state.IsolationWorktree}))
	p.Refused("CHANGE_REQUIRED", wt.Err(p.Finder().Find(t.Context(), "")))
	if c := wt.Must(recoverer(p).Find(t.Context(), "")); !c.InOtherWorktree() {
		t.Errorf("found %+v", c)
	}
}

func TestARecoveryEndsOnlyWhatCannotBeReused(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	p.OK(p.Check(state.Build, "grep", "-q", "ok", "lib.txt"))
	wt.Must(recovered(p))
	p.Refused("CLASSIC_GUARD_CHECK_FAILED", p.Leave())
	p.OK(p.Check(state.Build))
	wt.Must(recovered(p))
	p.OK(p.Leave())
}

func TestInBuildOnlyTheTasksBlockARecovery(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	p.Remove(wt.ChangeDir + "/proposal.md")
	p.Write(wt.TasksFile, "No task.\n")
	report := wt.Must(recovered(p))
	blocking := fault.Blocking(report.Issues)
	if len(report.Issues) != 2 || len(blocking) != 1 || blocking[0].Path != wt.TasksFile {
		t.Errorf("%+v", report.Issues)
	}
	p.Refused("CLASSIC_ENTRY_CHECK_FAILED", wt.Err(p.Service().Check(t.Context(), "c", workflow.CheckOptions{})))
}

func TestACandidateSaysWhatTheUserHasToDecide(t *testing.T) {
	p := wt.New(t).InVerify()
	look := func() (known probe.Facts) {
		p.OK(recoverer(p).AddCandidates(t.Context(), &known))
		return known
	}
	requireDecision := func(want probe.Candidate) {
		t.Helper()
		if got := look().Candidates[0]; got.Decision != want.Decision || !got.Selected || got.Words == "" {
			t.Fatalf("got %+v, want the decision %v", got, want.Decision)
		}
	}
	requireDecision(probe.Candidate{})
	p.OK(p.Fire(state.VerifyFail))
	requireDecision(probe.Candidate{Decision: probe.VerifyFailed})
	wt.Must(p.Done())
	requireDecision(probe.Candidate{Decision: probe.Unconfirmed})
	p.Git("switch", "--create", "other")
	requireDecision(probe.Candidate{Decision: probe.OtherBranch})

	p.Write("openspec/changes/d/proposal.md", "Why.\n")
	p.Write(project.ConfigPath, "ambient_resume: false\n")
	p.Write("app.txt", "edited")
	if known := look(); !known.Candidates[1].Stateless || !known.Disabled || len(known.Dirty) != 1 {
		t.Errorf("%+v", known)
	}
}
