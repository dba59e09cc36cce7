package checks_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"comet/engine/project"
	"comet/workflow/internal/checks"
	wt "comet/workflow/internal/workflowtest"
)

func checker(p *wt.Project) *checks.Checker {
	return &checks.Checker{Changes: p.Table(), Layout: p.Layout(), Inputs: p.Inputs()}
}

func run(p *wt.Project, local bool, argv ...string) (*checks.Result, error) {
	options := checks.Options{Local: local, Timeout: time.Minute, Stdout: io.Discard, Stderr: io.Discard}
	return checker(p).Run(p.TB.Context(), p.Change(), "build", project.Commands{{Argv: argv, Cwd: "."}}, options)
}

func requireRuns(p *wt.Project, want int) {
	p.TB.Helper()
	if got := p.Runs(); got != want {
		p.TB.Fatalf("%d checks have run, want %d", got, want)
	}
}

func TestAScopeWithoutPinsBorrowsTheOthers(t *testing.T) {
	p := wt.New(t)
	programs := map[string]string{"{build: a, verify: b}": "a b", "{build: a}": "a a", "{verify: b}": "b b"}
	for config, want := range programs {
		p.Write(project.ConfigPath, "checks: "+config)
		known := checker(p).Known()
		if got := known.Build[0].Argv[0] + " " + known.Verify[0].Argv[0]; got != want {
			t.Errorf("%s: got %s", config, got)
		}
	}
}

func TestALocalPassIsReusedForItsContent(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	first := wt.Must(run(p, true, "true"))
	p.Commit()
	wt.Must(run(p, true, "true"))
	p.Write("app.txt", "other")
	wt.Must(run(p, true, "true"))
	p.Write("app.txt", "ok\n")
	if back := wt.Must(run(p, true, "true")); !back.Reused || *back.ReusedFrom != first.ID {
		t.Errorf("back on the first content: %+v", back.Record)
	}
	requireRuns(p, 2)

	p.OK(p.DB.Dir().Replace(string(first.LogRef), []byte("another log")))
	wt.Must(run(p, true, "true"))
	requireRuns(p, 3)
}

func TestOnlyLocalRunsAreReused(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	for _, local := range []bool{false, true, false} {
		wt.Must(run(p, local, "true"))
	}
	requireRuns(p, 3)
}

func TestAFailureEndsEveryEarlierPass(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	p.OK(p.Check("build"))
	p.Write("lib.txt", "bad")
	p.Refused("CHECK_FAILED", p.Check("build"))
	p.Write("lib.txt", "ok\n")
	p.OK(p.Check("build"))
	requireRuns(p, 3)
}

func TestAListStopsAtItsFirstFailure(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	p.Write(project.ConfigPath, "checks:\n  build:\n    - test -e missing\n    - test -e app.txt\n")
	p.Refused("CHECK_FAILED", p.Check("build"))
	requireRuns(p, 1)
}

func TestVerifyRunsAStaleBuildFirst(t *testing.T) {
	p := wt.New(t).InVerify()
	p.OK(p.Check("verify"))
	requireRuns(p, 2)
	p.Write("lib.txt", "bad")
	p.Refused("CHECK_FAILED", p.Check("verify"))
	requireRuns(p, 3)
}

func TestWhyARunIsNoPass(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	for script, want := range map[string]string{
		"exit 3":                 "CHECK_FAILED",
		"echo more >> app.txt":   "CHECK_INPUTS_CHANGED",
		"echo output > made.txt": "CHECK_INPUTS_CHANGED",
		// What the check saw in between is not what is there.
		"echo x >> lib.txt; git stash -q; git stash pop -q; git checkout -q lib.txt": "CHECK_INPUTS_CHANGED",
	} {
		p.Refused(want, wt.Err(run(p, true, "sh", "-c", script)))
	}
	p.Refused("PROGRAM_MISSING", wt.Err(run(p, true, "./no-such-program")))
}

func TestAGeneratorThatRewritesTheSameBytesPasses(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	generator := []string{"sh", "-c", "echo ok > new; mv new app.txt"}
	wt.Must(run(p, true, generator...))
	requireRuns(p, 2)
	p.Write("lib.txt", "other")
	wt.Must(run(p, true, generator...))
	requireRuns(p, 3)
}

func TestANoteIsNoEvidence(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	p.Remove(project.ConfigPath)
	noted := wt.Must(checker(p).Note(t.Context(), p.Change(), "build", "make", "", 0))
	p.Refused("CLASSIC_GUARD_CHECK_FAILED", p.Leave())
	p.Refused("NOT_FOUND", wt.Err(checker(p).Log(t.Context(), noted.ID)))

	ran := wt.Must(run(p, false, "echo", "hello"))
	if log := wt.Must(checker(p).Log(t.Context(), ran.ID)); strings.TrimSpace(string(log)) != "hello" {
		t.Errorf("the log is %q", log)
	}
	p.OK(p.Leave())
}
