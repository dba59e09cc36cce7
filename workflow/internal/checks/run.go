package checks

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"
	"time"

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

// batch is one call's commands for one scope of a change.
type batch struct {
	*Checker
	Options
	change *changes.Change
	scope  string
}

// Run runs commands as a scope's checks, up to the first that fails. Then its result comes with the error.
func (k *Checker) Run(
	ctx context.Context, c *changes.Change, scope string, commands project.Commands, options Options,
) (result *Result, err error) {
	b, reused := &batch{k, options, c, scope}, true
	for len(commands) > 0 {
		n := 1
		for n < len(commands) && commands[0].Parallel && commands[n].Parallel {
			n++
		}
		if result, err = b.runTogether(ctx, commands[:n]); err != nil {
			return result, err
		}
		commands, reused = commands[n:], reused && result.Reused
	}
	result.Reused = reused
	return result, nil
}

// runTogether runs side by side those of commands that cannot be reused.
func (b *batch) runTogether(ctx context.Context, commands project.Commands) (last *Result, err error) {
	var due project.Commands
	for _, command := range commands {
		if last, err = b.reuse(ctx, command); err != nil {
			return nil, err
		}
		if last == nil {
			due = append(due, command)
		}
	}
	jobs, err := b.execute(ctx, due)
	if err != nil {
		return nil, err
	}
	for _, j := range jobs {
		if last, err = b.conclude(ctx, j); err != nil {
			return last, err
		}
	}
	return last, nil
}

// conclude returns a job's result, and why it is no pass if it is not.
func (b *batch) conclude(ctx context.Context, j *job) (*Result, error) {
	if b.Local && j.Restored && j.Record.Passed() {
		fmt.Fprintf(b.Stderr, "comet: %s was written while the check ran, so it runs once more.\n",
			text.Printable(text.Some(j.Changed, 3)))
		again, err := b.execute(ctx, project.Commands{j.command})
		if err != nil {
			return nil, err
		}
		j = again[0]
	}
	if j.Failure == nil && !j.Record.Passed() {
		if excused, err := b.excuse(ctx, j.Record); excused != nil || err != nil {
			return excused, err
		}
	}
	return &Result{Record: j.Record}, b.explain(ctx, j)
}

// execute starts a job for each command, waits for them all, and stores their results.
func (b *batch) execute(ctx context.Context, commands project.Commands) ([]*job, error) {
	jobs := make([]*job, len(commands))
	for i, command := range commands {
		var err error
		if jobs[i], err = b.prepare(ctx, command); err != nil {
			return nil, err
		}
		unmark := jobs[i].Record.MarkRunning(b.Inputs.Store)
		defer unmark()
		if err := b.insert(ctx, b.change, jobs[i].Record, "check.start", "started"); err != nil {
			return nil, err
		}
	}
	failures := make([]error, len(jobs))
	var (
		running sync.WaitGroup
		showing sync.Mutex
	)
	for i, j := range jobs {
		running.Go(func() {
			if len(jobs) == 1 {
				failures[i] = j.run(ctx, b.Stdout, b.Stderr)
				return
			}
			var stdout, stderr heldOutput
			failures[i] = j.run(ctx, &stdout, &stderr)
			showing.Lock()
			defer showing.Unlock()
			stdout.show(b.Stdout)
			stderr.show(b.Stderr)
		})
	}
	running.Wait()
	for i, j := range jobs {
		if j.Share(b.Inputs); failures[i] != nil {
			return nil, failures[i]
		}
		if err := b.finish(context.WithoutCancel(ctx), j); err != nil {
			return nil, err
		}
	}
	if len(jobs) > 1 {
		b.Inputs.Refresh() // one job's last look may be older than another's end
	}
	return jobs, nil
}

func (b *batch) prepare(ctx context.Context, command project.Command) (*job, error) {
	record := &evidence.Record{
		RunID: b.change.RunID, Scope: b.scope, Provenance: evidence.Runtime, Argv: command.Argv, Cwd: command.Cwd,
		Local: b.Local, CheckEpoch: b.change.CheckEpoch, Platform: evidence.Platform,
	}
	run, err := evidence.Prepare(ctx, b.Inputs, record, b.change.Name)
	if err != nil {
		return nil, err
	}
	j := &job{Run: run, batch: b, command: b.Inputs.AsPinned(command)}
	return j, j.plan(ctx)
}

func (b *batch) finish(ctx context.Context, j *job) error {
	return b.Changes.DB.Write(ctx, func(tx *store.Tx) error {
		if err := j.Finish(tx); err != nil {
			return err
		}
		if err := j.saveTests(tx); err != nil {
			return err
		}
		summary := fmt.Sprintf("%s check ended with status %d: %s", b.scope, *j.Record.ExitCode, j.command)
		return b.Changes.Log(tx, &b.change.Row, "check.finish", summary)
	})
}

func (k *Checker) insert(ctx context.Context, c *changes.Change, record *evidence.Record, kind, verb string) error {
	return k.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := record.Insert(tx); err != nil {
			return err
		}
		return k.Changes.Log(tx, r, kind, fmt.Sprintf("%s check %s: %s", record.Scope, verb, record.Command()))
	})
}

// heldOutput keeps the start of a program's output until it can be shown in one piece.
type heldOutput struct {
	mu   sync.Mutex
	kept bytes.Buffer
	cut  bool
}

func (h *heldOutput) Write(p []byte) (int, error) {
	const limit = 8 << 20
	h.mu.Lock()
	defer h.mu.Unlock()
	room := min(len(p), limit-h.kept.Len())
	h.kept.Write(p[:room])
	h.cut = h.cut || room < len(p)
	return len(p), nil
}

// show drops errors: a reader that has gone away must not fail the check.
func (h *heldOutput) show(w io.Writer) {
	if h.cut {
		h.kept.WriteString("\n[comet left out the rest]\n")
	}
	_, _ = h.kept.WriteTo(w)
}
