package rules

import (
	"slices"

	"comet/engine/project"
	"comet/workflow/internal/evidence"
)

// LastFailure returns the newest run that failed and that nothing has answered, or nil. A pinned command answers
// only for itself. Any other may have been a slip, which the next run in its scope makes good.
// runs are the last of each command, newest first. It looks at no file, so every answer finds the same.
func LastFailure(runs []evidence.Record, pins project.Checks) *evidence.Record {
	for i := range runs {
		run, later := &runs[i], runs[:i]
		if run.ExitCode == nil || *run.ExitCode == 0 {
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

// finishTask completes a step whose end is a task's tick. A fix ends with `done` instead.
func (f *Facts) finishTask(kind, id, reason string) *Action {
	action := &Action{Kind: kind, Reason: reason, TaskID: id, Argv: f.tickArgv(id)}
	switch {
	case f.Tasks.NeedsIDs:
	case f.FixTask == id:
		action.Reason = "Make the fix, or the rest of it. `done` then runs the checks and ticks the task."
		action.Argv = []string{"comet", "done", f.Name}
	default:
		action.Argv = f.withToken(action.Argv)
	}
	return action
}
