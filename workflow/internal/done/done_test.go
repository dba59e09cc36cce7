package done_test

import (
	"slices"
	"testing"

	"comet/engine/project"
	"comet/workflow/internal/state"
	wt "comet/workflow/internal/workflowtest"
)

func fix(t *testing.T) *wt.Project {
	p := wt.New(t)
	wt.Must(p.Service().Fix(t.Context(), "Mend it", "c"))
	return p
}

// requireDone runs done, and wants its refusal, the phase that it stops in, and how many checks it starts.
func requireDone(p *wt.Project, given []string, code, phase string, runs int) {
	p.TB.Helper()
	before := p.Runs()
	finished, err := p.Done(given...)
	p.Refused(code, err)
	if started := p.Runs() - before; finished.Phase != phase || started != runs {
		p.TB.Fatalf("it stopped in %s after %d runs: %q", finished.Phase, started, finished.Steps)
	}
	if (finished.Failed != nil) != (code == "CHECK_FAILED") {
		p.TB.Fatalf("the failed check is %+v", finished.Failed)
	}
}

func TestAFixIsTickedOnlyOnceBothScopesPass(t *testing.T) {
	p := fix(t)
	p.Write("app.txt", "bad")
	requireDone(p, nil, "CHECK_FAILED", state.Build, 2)
	p.Contains(p.Read(wt.TasksFile), "[ ]")
	p.Write("app.txt", "ok")
	requireDone(p, nil, "", state.Archive, 2)
	p.Contains(p.Read(wt.TasksFile), "[x]")
	requireDone(p, nil, "", state.Archive, 0)
}

func TestNoCheckRunsWhileTheGuardLacksMore(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	requireDone(p, nil, "CLASSIC_GUARD_CHECK_FAILED", state.Build, 0)
	p.Contains(p.Read(wt.TasksFile), wt.TwoTasks)
}

func TestAnEditAfterThePassRunsEveryPinAgain(t *testing.T) {
	p := wt.New(t).InArchive()
	p.Write("lib.txt", "bad")
	requireDone(p, nil, "CHECK_FAILED", state.Verify, 1)
	p.Write("lib.txt", "ok again")
	finished := wt.Must(p.Done())
	if !slices.Contains(finished.Steps, state.VerifyPass) || p.Runs() != 5 {
		t.Errorf("%q, after %d runs", finished.Steps, p.Runs())
	}
}

func TestAGivenCommandRunsBesideThePins(t *testing.T) {
	p := fix(t)
	requireDone(p, []string{"true"}, "", state.Archive, 3)
	requireDone(p, []string{"false"}, "CHECK_FAILED", state.Archive, 1)
	p.Refused("EVIDENCE_STALE", wt.Err(p.Archive()))

	p.Write(project.ConfigPath, "checks:\n  build: grep -q ok lib.txt\n")
	p.Write("lib.txt", "bad")
	requireDone(p, []string{"true"}, "CHECK_FAILED", state.Verify, 1)
}

func TestWithoutPinsTheLastCommandThatStartedIsRepeated(t *testing.T) {
	p := fix(t)
	p.Remove(project.ConfigPath)
	requireDone(p, nil, "CHECK_COMMAND_REQUIRED", state.Build, 0)
	p.Write("app.txt", "bad")
	requireDone(p, []string{"grep", "-q", "ok", "app.txt"}, "CHECK_FAILED", state.Build, 1)
	p.Refused("PROGRAM_MISSING", wt.Err(p.Done("./gerp")))
	p.Write("app.txt", "ok")
	requireDone(p, nil, "", state.Archive, 1)
}

func TestACommandThatWouldNotCountHereIsNotRepeated(t *testing.T) {
	p := fix(t)
	p.Write("web/a.txt", "ok")
	p.Write(project.ConfigPath, "checks:\n  verify: {run: grep -q ok a.txt, cwd: web}\n")
	requireDone(p, nil, "", state.Archive, 1)
	p.Write(project.ConfigPath, "checks:\n  build: grep -q ok lib.txt\n")
	requireDone(p, nil, "", state.Archive, 1)
}

func TestAnotherCommandsFailureIsNoDeadEnd(t *testing.T) {
	p := wt.New(t).InArchive()
	p.Refused("CHECK_FAILED", p.Check(state.Build, "false"))
	requireDone(p, nil, "", state.Archive, 0)
	wt.Must(p.Archive())
}
