package rules

import (
	"fmt"
	"slices"

	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/evidence"
)

// LastFailure returns the newest run that failed and that nothing has answered, or nil. A pinned command answers
// only for itself. Any other may have been a slip, which the next run in its scope makes good.
// runs are the last of each command, newest first. It looks at no file, so every answer finds the same.
func LastFailure(runs []evidence.Record, pins project.Checks) *evidence.Record {
	for i := range runs {
		run, later := &runs[i], runs[:i]
		if run.ExitCode == nil || run.Passed() {
			continue
		}
		again := func(r evidence.Record) bool { return evidence.Same(r.Command(), run.Command()) }
		inScope := func(r evidence.Record) bool { return r.Scope == run.Scope }
		switch {
		case slices.ContainsFunc(later, again):
		case evidence.Among(pins.For(run.Scope), run.Command()):
			return run
		case !slices.ContainsFunc(later, inScope) && !run.NeverStarted():
			return run
		}
	}
	return nil
}

// finishTask completes a step whose end is a task's tick. A fix ends with `done` instead, and no tick is offered
// while a check stands failed.
func (f *Facts) finishTask(kind, id, reason string) *Action {
	action := &Action{Kind: kind, Reason: reason, TaskID: id, Argv: f.tickArgv(id)}
	failure := LastFailure(f.Runs, f.Pins)
	switch {
	case f.Tasks.NeedsIDs:
	case f.FixTask == id && failure != nil:
		action.Reason = failed(failure) + ". Mend the cause. `done` then runs the checks and ticks the task."
		action.Argv = f.doneArgv()
	case f.FixTask == id:
		action.Reason = "Make the fix, or the rest of it. `done` then runs the checks and ticks the task."
		action.Argv = f.doneArgv()
	case failure != nil:
		action.Kind, action.Argv = "check", f.rerunArgv(failure)
		action.Reason = failed(failure) + ", so the task is not done. Mend the cause, then run the check again."
	default:
		action.Argv = f.withToken(action.Argv)
	}
	return action
}

func failed(run *evidence.Record) string {
	return fmt.Sprintf("`%s` failed with status %d", text.Clip(run.Command().String(), 120), *run.ExitCode)
}

func (f *Facts) rerunArgv(run *evidence.Record) []string {
	argv := []string{"comet", "check", "run", f.Name, run.Scope}
	if evidence.Among(f.Pins.For(run.Scope), run.Command()) {
		return argv
	}
	if run.Local {
		argv = append(argv, "--local")
	}
	if run.Cwd != "." {
		argv = append(argv, "--cwd", run.Cwd)
	}
	return slices.Concat(argv, []string{"--"}, run.Argv)
}
