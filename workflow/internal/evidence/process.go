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

// Process is a program to run by argv, in a process group of its own.
type Process struct {
	Argv []string
	Dir  string
	// Env is nil for this process's own.
	Env            []string
	Timeout        time.Duration
	Stdout, Stderr io.Writer
}

// Wait runs the program to its end. failure is why it gave no status of its own.
func (p Process) Wait(ctx context.Context) (status int, failure error) {
	limited, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, p.Argv[0], p.Argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.Dir, p.Env, grace
	cmd.Stdout, cmd.Stderr = p.Stdout, p.Stderr
	inOwnGroup(cmd)
	err := cmd.Run()
	if limited.Err() != nil && cmd.Process != nil {
		killGroup(cmd)
	}
	switch {
	case ctx.Err() != nil:
		return exitInterrupted, fault.New("CHECK_INTERRUPTED", "the check was interrupted").
			Hint("Run it again; until then, earlier passes do not count.")
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		return exitTimeout, fault.New(fault.Timeout, "the check ran for more than %v and was stopped", p.Timeout).
			Hint("Find what hangs, or raise --timeout-ms (at most 3600000).")
	case cmd.ProcessState == nil:
		program := text.Command(p.Argv[0])
		return exitMissing, fault.New(fault.ProgramMissing, "cannot start %s: %v", program, errors.Unwrap(err)).
			Hint("Install it or correct its name; for a pinned check, the user does that under `checks` in " +
				".comet/config.yaml. comet runs no shell, so give each argument as its own word.")
	}
	return exitStatus(cmd.ProcessState), nil
}
