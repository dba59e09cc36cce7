package checks

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/results"
	"comet/workflow/internal/runners"
	"comet/workflow/internal/scratch"
	"comet/workflow/internal/testcode"
)

// failedFirst is the narrowing of a check that ended after the tests which had failed before.
const failedFirst = "failed first"

// job is one run of a check, with what it tells test by test.
type job struct {
	*evidence.Run
	batch   *batch
	command project.Command

	// report is nil with `proof: off`.
	report *results.Run
	tests  []results.Test
	// suspects failed last time, and run first.
	suspects []runners.Test
}

func (j *job) plan(ctx context.Context) error {
	b := j.batch
	if b.Layout.Config.Proof == project.ProofOff {
		return nil
	}
	j.report = &results.Run{
		RunID: b.change.RunID, EvidenceID: &j.Record.ID, Kind: results.Check, Command: j.command.String(),
		Digests: testcode.RolesIn(b.Layout.Config).Digests(testcode.TreeOf(j.Content.Files)),
	}
	if !b.Local {
		return nil
	}
	return b.Changes.DB.Read(ctx, j.findSuspects)
}

func (j *job) findSuspects(tx *store.Tx) error {
	earlier, err := results.Checks(tx, j.report.RunID, j.report.Command)
	if len(earlier) == 0 {
		return err
	}
	// Asked again on the same content, the whole run decides: a test may fail only when it is alone.
	last := earlier[0]
	if last.Digests == j.report.Digests {
		return nil
	}
	failed, err := last.Failed(tx)
	if len(failed) == 0 {
		return err
	}
	accepted, err := results.LoadAcceptances(tx, last.RunID)
	for _, test := range accepted.Unexcused(failed) {
		j.suspects = append(j.suspects, test.Test)
	}
	return err
}

func (j *job) run(ctx context.Context, stdout, stderr io.Writer) error {
	program := func(stdout, stderr io.Writer) (int, error) {
		return j.process(j.command.Argv, nil, stdout, stderr).Wait(ctx)
	}
	if j.report == nil {
		return j.Execute(ctx, program, stdout, stderr)
	}
	folder, err := scratch.NewFolder(j.batch.Changes.DB.Dir())
	if err != nil { // the check matters more than its report
		j.report.Problem = "there is no folder for its report: " + err.Error()
		return j.Execute(ctx, program, stdout, stderr)
	}
	defer folder.Remove()
	defer j.hashFailures()
	return j.Execute(ctx, func(stdout, stderr io.Writer) (int, error) {
		if status := j.runSuspects(ctx, folder, stdout, stderr); status != 0 {
			return status, nil
		}
		return j.runTests(ctx, j.prepare(folder, nil), stdout, stderr)
	}, stdout, stderr)
}

func (j *job) process(argv, env []string, stdout, stderr io.Writer) evidence.Process {
	dir := j.batch.Layout.Root.Abs(j.command.Cwd)
	return evidence.Process{Argv: argv, Dir: dir, Env: env, Timeout: j.batch.Timeout, Stdout: stdout, Stderr: stderr}
}

func (j *job) prepare(folder *scratch.Folder, only []runners.Test) *runners.Run {
	dir, err := folder.NewReportDir()
	if err != nil {
		dir = folder.Path
	}
	return runners.Prepare(runners.Request{
		Argv: j.command.Argv, Root: string(j.batch.Layout.Root), Cwd: j.command.Cwd, Report: j.command.Report,
		Scratch: dir, Tests: only,
	})
}

func (j *job) runTests(ctx context.Context, run *runners.Run, stdout, stderr io.Writer) (int, error) {
	stdout, stderr = run.Output(stdout, stderr)
	status, failure := j.process(run.Argv, run.Env, stdout, stderr).Wait(ctx)
	report, problem := run.Results(status)
	j.report.Problem, j.report.Partial, j.report.Broken = "", false, nil
	j.tests = j.report.Take(run.Runner, report, problem)
	j.report.Partial = j.report.Partial || failure != nil
	return status, failure
}

// runSuspects runs the tests that failed last time, alone. If one fails again, that is the check's
// result, and it returns the status. Otherwise it shows nothing, and returns 0.
func (j *job) runSuspects(ctx context.Context, folder *scratch.Folder, stdout, stderr io.Writer) int {
	if len(j.suspects) == 0 {
		return 0
	}
	run := j.prepare(folder, j.suspects)
	if !run.Narrowed {
		return 0
	}
	var heldOut, heldErr heldOutput
	status, failure := j.runTests(ctx, run, &heldOut, &heldErr)
	suspected := map[results.Key]bool{}
	for _, test := range j.suspects {
		suspected[results.Test{Test: test}.Key()] = true
	}
	failsAgain := func(test results.Test) bool { return test.Status == runners.Failed && suspected[test.Key()] }
	if status == 0 || failure != nil || !slices.ContainsFunc(j.tests, failsAgain) {
		return 0
	}
	j.report.Narrowing = failedFirst
	heldOut.show(stdout)
	heldErr.show(stderr)
	fmt.Fprintf(stderr, "comet: only the %s that failed last time ran.\n", text.Count(len(j.suspects), "test"))
	return status
}

// hashFailures notes the code of the failed tests, so that one which passes later is known to be the same.
func (j *job) hashFailures() {
	const enough = 1000
	l, hashed := j.batch.Layout, 0
	index := &testcode.Index{Read: func(name string) []byte {
		content, _ := os.ReadFile(l.Root.Abs(name))
		return content
	}}
	for i, test := range j.tests {
		if test.Status != runners.Failed || hashed == enough {
			continue
		}
		if index.Files == nil {
			index.Files = testcode.RolesIn(l.Config).TestFiles(j.Content.Files)
		}
		j.tests[i].Definition, hashed = index.Find(test.Test).Hash(), hashed+1
	}
}

func (j *job) saveTests(tx *store.Tx) error {
	if j.report == nil || j.Record.InputsBefore != j.Record.InputsAfter {
		return nil // nobody knows on what content a disturbed run's results are
	}
	j.report.Reusable = j.batch.Local && j.Failure == nil
	return j.report.Save(tx, j.tests)
}
