package evidence

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"time"

	"comet/engine/fault"
	"comet/engine/text"
)

// Statuses that comet records for a program that gave none, as shells do.
const (
	exitTimeout     = 124
	exitMissing     = 127
	exitInterrupted = 130
)

// grace is how long a program has to stop after it was asked to.
const grace = 2 * time.Second

// Run is one execution of a check, from before its start marker to its result.
type Run struct {
	Record *Record
	// Changed names the inputs that changed while it ran.
	Changed []string
	// Failure is why the program gave no status of its own.
	Failure error

	reader *Reader
	log    *boundedLog
}

// Prepare takes the inputs and opens the log. Insert the record before Execute,
// so that a run which is killed still hides the passes before it.
func Prepare(ctx context.Context, reader *Reader, record *Record, change string) (*Run, error) {
	before, err := reader.Inputs(ctx, record.Command())
	if err == nil {
		err = before.save(reader.Store)
	}
	if err != nil {
		return nil, err
	}
	record.InputsBefore = text.Opt(before.Digest)
	record.LogRef = text.Opt(LogDir + "/" + change + "-" + record.Scope + "-" + text.RandomID(8) + ".log")
	return &Run{Record: record, reader: reader}, nil
}

// Execute runs the program by argv in its own process group, and fills in the record.
func (run *Run) Execute(ctx context.Context, timeout time.Duration, stdout, stderr io.Writer) (err error) {
	r := run.Record
	if run.log, err = createLog(run.reader.Store, string(r.LogRef)); err != nil {
		return err
	}
	started := time.Now()
	r.ExitCode = new(run.wait(ctx, timeout, stdout, stderr))
	r.DurationMS = time.Since(started).Milliseconds()
	if r.LogHash, err = run.log.close(); err != nil {
		return err
	}
	run.reader.Refresh()
	after, err := run.reader.Inputs(context.WithoutCancel(ctx), r.Command())
	if err != nil {
		return err
	}
	r.InputsAfter = text.Opt(after.Digest)
	run.Changed, _ = after.changedSince(run.reader.Store, string(r.InputsBefore))
	return nil
}

func (run *Run) wait(ctx context.Context, timeout time.Duration, stdout, stderr io.Writer) int {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	argv := run.Record.Argv
	cmd := exec.CommandContext(limited, argv[0], argv[1:]...)
	cmd.Dir, cmd.WaitDelay = run.reader.Project.Root.Abs(run.Record.Cwd), grace
	cmd.Stdout, cmd.Stderr = run.log.tee(stdout), run.log.tee(stderr)
	inOwnGroup(cmd)
	err := cmd.Run()
	if limited.Err() != nil && cmd.Process != nil {
		killGroup(cmd)
	}
	switch {
	case ctx.Err() != nil:
		run.Failure = fault.New("CHECK_INTERRUPTED", "the check was interrupted").Hint("Run it again; until then, earlier passes do not count.")
		return exitInterrupted
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		run.Failure = fault.New(fault.Timeout, "the check ran for more than %v and was stopped", timeout).Hint("Find what hangs, or raise --timeout-ms (at most 3600000).")
		return exitTimeout
	case cmd.ProcessState == nil:
		run.Failure = fault.New(fault.ProgramMissing, "cannot start %s: %v", text.Command(argv[0]), errors.Unwrap(err)).
			Hint("Install it or correct its name. comet runs no shell, so give each argument as its own word.")
		return exitMissing
	}
	return exitStatus(cmd.ProcessState)
}
