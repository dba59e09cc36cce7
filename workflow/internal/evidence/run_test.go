package evidence_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"comet/engine/store"
	"comet/workflow/internal/evidence"
	wt "comet/workflow/internal/workflowtest"
)

// execute records a --local build check whose program is fn.
func execute(p *wt.Project, fn func(stdout io.Writer) int) *evidence.Run {
	ctx := p.TB.Context()
	record := &evidence.Record{
		RunID: p.Change().RunID, Scope: "build", Provenance: evidence.Runtime, Argv: []string{"t"}, Cwd: ".", Local: true,
	}
	run := wt.Must(evidence.Prepare(ctx, p.Inputs(), record, "c"))
	p.OK(p.DB.Write(ctx, record.Insert))
	program := func(stdout, _ io.Writer) (int, error) { return fn(stdout), nil }
	p.OK(run.Execute(ctx, program, io.Discard, io.Discard))
	p.OK(p.DB.Write(ctx, run.Finish))
	return run
}

func TestARunCountsOnlyIfItsInputsWereLeftAlone(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	rewrite := func(name string) func() {
		return func() {
			p.Write("new", p.Read(name))
			p.OK(os.Rename(p.Path("new"), p.Path(name)))
		}
	}
	stashAndPop := func() {
		p.Git("stash")
		p.Git("stash", "pop")
	}
	// The rows are runs of one command, in order.
	for _, row := range []struct {
		name    string
		program func()
		want    string
	}{
		{"a tick", func() { p.Write(wt.TasksFile, wt.TwoTasks) }, ""},
		{"a commit", p.Commit, ""},
		{"the same bytes, for the first time", rewrite("app.txt"), "app.txt"},
		{"the same bytes again, as a generator would", rewrite("app.txt"), ""},
		{"another file's same bytes", rewrite("lib.txt"), "lib.txt"},
		{"a new file", func() { p.Write("made.txt", "output") }, "made.txt"},
		{"an edit", func() { p.Write("app.txt", "edited") }, "app.txt"},
		{"an edit again", func() { p.Write("app.txt", "edited twice") }, "app.txt"},
		{"a stash", stashAndPop, "app.txt"},
		{"a stash again", stashAndPop, "app.txt"},
		{"a deletion", func() { p.Commit(); p.Remove("lib.txt") }, "lib.txt"},
		{"nothing, beside a deleted file", func() {}, ""},
		{"a stash that brings it back for a while", stashAndPop, "lib.txt"},
	} {
		run := execute(p, func(io.Writer) int {
			row.program()
			return 0
		})
		stored := wt.Must(store.View(t.Context(), p.DB, func(tx *store.Tx) (*evidence.Record, error) {
			return evidence.ByID(tx, run.Record.ID)
		}))
		counts := stored.InputsBefore == stored.InputsAfter
		if got := strings.Join(run.Changed, " "); got != row.want || counts != (row.want == "") {
			t.Errorf("%s: %q changed, and it counts: %v", row.name, got, counts)
		}
	}
}

func TestALongLogKeepsItsEndsAndIsHeldToItsHash(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	const mebibyte = 1 << 20
	run := execute(p, func(stdout io.Writer) int {
		fmt.Fprint(stdout, "first")
		for range 25 {
			_, _ = stdout.Write(make([]byte, mebibyte))
		}
		fmt.Fprint(stdout, "last")
		return 1
	})
	name := string(run.Record.LogRef)
	log := string(wt.Must(p.DB.Dir().Read(name, 16*mebibyte)))
	if !strings.HasPrefix(log, "first") || !strings.HasSuffix(log, "last") || len(log) < 15*mebibyte {
		t.Errorf("the log of %d bytes lacks an end", len(log))
	}
	p.Contains(log[8*mebibyte:][:100], "left out")
	worktree := evidence.Worktree{Reader: p.Inputs()}
	intact := worktree.LogIntact(run.Record)
	p.OK(p.DB.Dir().Replace(name, []byte("all passed")))
	if !intact || worktree.LogIntact(run.Record) {
		t.Error("an altered log is not told from the real one")
	}
}

func TestWhichRecordsCanStillCount(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	runID := p.Change().RunID
	p.OK(p.DB.Write(t.Context(), func(tx *store.Tx) error {
		add := func(program, provenance string, status *int) *evidence.Record {
			r := &evidence.Record{
				RunID: runID, Scope: "verify", Provenance: provenance, Argv: []string{program}, Cwd: ".", ExitCode: status,
			}
			p.OK(r.Insert(tx))
			return r
		}
		requireLatest := func(want string) []evidence.Record {
			t.Helper()
			records := wt.Must(evidence.Latest(tx, runID))
			var ids []int64
			for _, r := range records {
				ids = append(ids, r.ID)
			}
			if got := fmt.Sprint(ids); got != want {
				t.Errorf("the latest are %s, want %s", got, want)
			}
			return records
		}
		none := requireLatest("[]")
		first, other := add("a", evidence.Runtime, new(0)), add("b", evidence.Runtime, new(0))
		add("a", evidence.Runtime, nil)
		add("b", evidence.Manual, new(1))
		latest := requireLatest("[3 2]")
		if !wt.Must(first.Overtaken(tx)) || wt.Must(other.Overtaken(tx)) {
			t.Error("an unfinished run overtakes a pass, and a note does not")
		}
		if !wt.Must(evidence.RanSince(tx, runID, none)) || wt.Must(evidence.RanSince(tx, runID, latest)) {
			t.Error("a run is news, and a note is not")
		}
		p.OK(evidence.Consume(tx, runID, []int64{first.ID}))
		requireLatest("[3 2 1]")
		p.OK(evidence.Void(tx, runID))
		requireLatest("[3 2]")
		return nil
	}))
}

func TestHowAProcessEnds(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, row := range []struct {
		ctx     context.Context
		argv    []string
		timeout time.Duration
		want    string
	}{
		{t.Context(), []string{"true"}, time.Minute, "0 "},
		{t.Context(), []string{"false"}, time.Minute, "1 "},
		{t.Context(), []string{"./no-such-program"}, time.Minute, "127 PROGRAM_MISSING"},
		{t.Context(), []string{"sleep", "60"}, 20 * time.Millisecond, "124 TIMEOUT"},
		{cancelled, []string{"true"}, time.Minute, "130 CHECK_INTERRUPTED"},
	} {
		status, failure := evidence.Process{Argv: row.argv, Timeout: row.timeout}.Wait(row.ctx)
		if got := fmt.Sprint(status, " ", wt.Code(failure)); got != row.want {
			t.Errorf("%v: got %s, want %s", row.argv, got, row.want)
		}
	}
}
