package cli

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"comet/workflow"
)

// running holds the flags of the commands that run checks.
type running struct {
	Cwd       string `placeholder:"DIR" help:"Run the command after -- in this folder of the project."`
	TimeoutMS int    `name:"timeout-ms" default:"300000" help:"Stop the command and its children after this long, from 1 to 3600000."`
}

func (r running) options(c *call) (workflow.RunOptions, error) {
	// A reader that leaves early, as head does, must not kill comet in the middle of a check.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	options := workflow.RunOptions{
		Argv: c.program, Cwd: r.Cwd, Timeout: time.Duration(r.TimeoutMS) * time.Millisecond,
		Stdout: c.childOutput(), Stderr: c.Stderr,
	}
	switch {
	case r.TimeoutMS < 1 || r.TimeoutMS > 3_600_000:
		return options, c.usage("--timeout-ms must be from 1 to 3600000")
	case r.Cwd != "" && c.program == nil:
		return options, c.usage("--cwd goes with a command after --")
	}
	return options, nil
}

type checkRunCmd struct {
	named
	Scope string `arg:"" enum:"build,verify" help:"The guard that the result is for: build or verify."`
	Local bool   `help:"The result depends only on the project's files, so it may be reused until they change."`
	running
}

func (cmd *checkRunCmd) run(c *call) (*reply, error) {
	options, err := cmd.options(c)
	if err != nil {
		return nil, err
	}
	options.Local = cmd.Local
	defer c.interruptible()()
	result, err := onChange(c, func(s *workflow.Service) (*workflow.CheckRun, error) {
		return s.RunCheck(c.ctx, cmd.Name, cmd.Scope, options)
	}, describeCheck)
	if result != nil {
		result.status = *result.data.(*workflow.CheckRun).ExitCode
	}
	return result, err
}

func describeCheck(r *workflow.CheckRun) string {
	switch {
	case r.Reused:
		return fmt.Sprintf("Reused: `%s` has already passed on this content.", r.Command)
	case *r.ExitCode != 0 || r.InputsBefore != r.InputsAfter:
		return ""
	}
	if r.ReusedFrom != nil && !r.Reused {
		return fmt.Sprintf("Counted: `%s` fails only in tests that the user has accepted.", r.Command)
	}
	return fmt.Sprintf("Passed: `%s`, in %v.", r.Command, time.Duration(r.DurationMS)*time.Millisecond)
}

type recordCheckCmd struct {
	named
	Scope    string `arg:"" enum:"build,verify" help:"build or verify."`
	Command  string `required:"" placeholder:"TEXT" help:"What was run or tried."`
	ExitCode int    `required:"" placeholder:"N" help:"How it ended; 0 for success."`
	Cwd      string `placeholder:"DIR" help:"Where it ran."`
}

func (cmd *recordCheckCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.CheckRun, error) {
		return s.RecordCheck(c.ctx, cmd.Name, cmd.Scope, cmd.Command, cmd.Cwd, cmd.ExitCode)
	}, func(*workflow.CheckRun) string { return "Noted. A guard counts only what `comet check run` ran." })
}

type fixCmd struct {
	Summary string `arg:"" help:"What is to be fixed, in a sentence."`
	Name    string `placeholder:"NAME" help:"The change's name; made from the summary if omitted."`
}

func (cmd *fixCmd) run(c *call) (*reply, error) {
	c.creates = true
	fix := func(s *workflow.Service) (*workflow.Opened, error) { return s.Fix(c.ctx, cmd.Summary, cmd.Name) }
	return onChange(c, fix, describeOpened)
}

type doneCmd struct {
	orSelected
	Confirm bool   `help:"Attest that the user said yes, and archive."`
	Summary string `placeholder:"TEXT" help:"The memory to leave on the map; what the proposal says was done if omitted."`
	running
}

func (cmd *doneCmd) run(c *call) (*reply, error) {
	options, err := cmd.options(c)
	if err != nil {
		return nil, err
	}
	defer c.interruptible()()
	return onChange(c, func(s *workflow.Service) (*workflow.Finished, error) {
		if err := c.register(); err != nil {
			return nil, err
		}
		return s.Done(c.ctx, cmd.Name, workflow.ArchiveOptions{Confirm: cmd.Confirm, Summary: cmd.Summary}, options)
	}, describeDone)
}

func describeDone(f *workflow.Finished) string {
	var out []string
	if f.Archive == nil {
		out = append(out, describePosition(&f.Position)+".")
	}
	for _, step := range f.Steps {
		out = append(out, "  ✓ "+step)
	}
	out = append(out, warnings(f.Issues))
	if f.Failed == nil {
		out = append(out, describeProof(f.Proof))
	}
	if f.Archive != nil {
		archived := *f.Archive
		archived.Issues = nil // they are among f's
		out = append(out, describeArchive(&archived))
	}
	return lines(out...)
}
