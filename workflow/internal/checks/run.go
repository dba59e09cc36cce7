package checks

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/evidence"
)

// Options say how commands run, and where their output goes.
type Options struct {
	// Local attests that a result depends on nothing but the project's files, so that it can be reused.
	Local          bool
	Timeout        time.Duration
	Stdout, Stderr io.Writer
}

// Result is the record of the last command that ran or was reused.
type Result struct {
	*evidence.Record
	// Reused means that nothing had to run.
	Reused bool
}

// Run runs commands as a scope's checks, up to the first that fails. Then its result comes with the error.
func (k *Checker) Run(
	ctx context.Context, c *changes.Change, scope string, commands project.Commands, options Options,
) (result *Result, err error) {
	reused := true
	for _, command := range commands {
		if result, err = k.reuseOrRun(ctx, c, scope, command, options); err != nil {
			return result, err
		}
		reused = reused && result.Reused
	}
	result.Reused = reused
	return result, nil
}

func (k *Checker) reuseOrRun(
	ctx context.Context, c *changes.Change, scope string, command project.Command, options Options,
) (*Result, error) {
	if options.Local {
		if reused, err := k.reuse(ctx, c, scope, command); reused != nil || err != nil {
			return reused, err
		}
	}
	run, err := k.execute(ctx, c, scope, command, options)
	if err != nil {
		return nil, err
	}
	if options.Local && run.Restored && *run.Record.ExitCode == 0 {
		fmt.Fprintf(options.Stderr, "comet: %s was written while the check ran, so it runs once more.\n",
			text.Printable(text.Some(run.Changed, 3)))
		if run, err = k.execute(ctx, c, scope, command, options); err != nil {
			return nil, err
		}
	}
	return &Result{Record: run.Record}, k.explain(run)
}

func (k *Checker) execute(
	ctx context.Context, c *changes.Change, scope string, command project.Command, options Options,
) (*evidence.Run, error) {
	record := &evidence.Record{
		RunID: c.RunID, Scope: scope, Provenance: evidence.Runtime, Argv: command.Argv, Cwd: command.Cwd,
		Local: options.Local, CheckEpoch: c.CheckEpoch, Platform: evidence.Platform,
	}
	run, err := evidence.Prepare(ctx, k.Inputs, record, c.Name)
	if err != nil {
		return nil, err
	}
	if err := k.insert(ctx, c, record, "check.start", "started"); err != nil {
		return nil, err
	}
	program := func(stdout, stderr io.Writer) (int, error) {
		dir := k.Layout.Root.Abs(command.Cwd)
		return evidence.Process{Argv: command.Argv, Dir: dir, Timeout: options.Timeout, Stdout: stdout, Stderr: stderr}.
			Wait(ctx)
	}
	err = run.Execute(ctx, program, options.Stdout, options.Stderr)
	run.Share(k.Inputs)
	if err != nil {
		return nil, err
	}
	return run, k.Changes.DB.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		if err := run.Finish(tx); err != nil {
			return err
		}
		summary := fmt.Sprintf("%s check ended with status %d: %s", scope, *record.ExitCode, command)
		return k.Changes.Log(tx, &c.Row, "check.finish", summary)
	})
}

// explain returns why a run is no pass, or nil.
func (k *Checker) explain(run *evidence.Run) error {
	command, status := run.Record.Command(), *run.Record.ExitCode
	switch {
	case run.Failure != nil:
		return run.Failure
	case status != 0:
		hint := "Read " + k.Changes.DB.Dir().Abs(string(run.Record.LogRef)) + ", mend the cause, then run it again."
		if evidence.Among(k.Inputs.Pins(), command) {
			hint += " If the command itself is wrong, the user can change it under checks in " + project.ConfigPath + "."
		}
		return fault.New("CHECK_FAILED", "`%s` failed with status %d", command, status).Hint("%s", hint)
	case len(run.Changed) == 0:
		return nil
	}
	changed := fault.New("CHECK_INPUTS_CHANGED", "`%s` passed, but files changed while it ran: %s",
		command, text.Some(run.Changed, 5))
	switch {
	case run.Restored:
		return changed.Hint("They are as they were again. Run it once more, and leave the files and Git alone meanwhile.")
	case k.Layout.Project.Repo == nil:
		return changed.Hint("Run `git init` and put build output in .gitignore, list the real inputs in %s, "+
			"or wait for the edits to end; then run it again.", project.PolicyPath)
	}
	return changed.Hint("Put build output in .gitignore, or wait for the edits to end; then run it again.")
}

// reuse records an earlier, equal run for this scope, or returns nil.
func (k *Checker) reuse(ctx context.Context, c *changes.Change, scope string, command project.Command) (*Result, error) {
	earlier, err := k.reusable(ctx, c, command)
	if earlier == nil || err != nil {
		return nil, err
	}
	record := *earlier
	record.Scope, record.CheckEpoch, record.Consumed = scope, c.CheckEpoch, false
	record.ReusedFrom = cmp.Or(earlier.ReusedFrom, &earlier.ID)
	return &Result{Record: &record, Reused: true}, k.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		// A run that started meanwhile must not be hidden by this older pass.
		overtaken, err := earlier.Overtaken(tx)
		if err != nil {
			return err
		}
		if overtaken {
			return changes.Moved(r.Name)
		}
		if err := record.Insert(tx); err != nil {
			return err
		}
		return k.Changes.Log(tx, r, "check.reuse", fmt.Sprintf("%s check reused: %s", scope, command))
	})
}

// reusable returns the pass that makes running command needless: its last run, or else an earlier one
// on this very content that no failure has followed.
func (k *Checker) reusable(ctx context.Context, c *changes.Change, command project.Command) (*evidence.Record, error) {
	judge, err := k.LatestJudge(ctx, c)
	if err != nil {
		return nil, err
	}
	last := judge.LastRun(command)
	if last == nil || !last.Local {
		return nil, nil
	}
	if against, err := judge.Against(ctx, last); against == nil || err != nil {
		return last, err
	}
	inputs, err := k.Inputs.Inputs(ctx, command)
	if err != nil {
		return nil, err
	}
	earlier, err := store.View(ctx, k.Changes.DB, func(tx *store.Tx) (*evidence.Record, error) {
		earlier, err := evidence.LastOn(tx, c.RunID, command, inputs.Digest)
		if earlier == nil {
			return nil, err
		}
		if overtaken, err := earlier.Overtaken(tx); overtaken || err != nil {
			return nil, err
		}
		return earlier, nil
	})
	if earlier == nil {
		return nil, err
	}
	if against, err := judge.Against(ctx, earlier); against != nil || err != nil {
		return nil, err
	}
	return earlier, nil
}

func (k *Checker) insert(ctx context.Context, c *changes.Change, record *evidence.Record, kind, verb string) error {
	return k.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := record.Insert(tx); err != nil {
			return err
		}
		return k.Changes.Log(tx, r, kind, fmt.Sprintf("%s check %s: %s", record.Scope, verb, record.Command()))
	})
}
