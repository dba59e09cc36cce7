package workflow

import (
	"context"
	"io"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checks"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/facts"
)

// RunOptions say what to run and where its output goes.
type RunOptions struct {
	// Argv is the program; nil runs the pinned checks, as Local.
	Argv []string
	// Cwd is relative to the caller's folder.
	Cwd string
	// Local attests that the result depends on nothing but the project's files, so it can be reused.
	Local          bool
	Timeout        time.Duration
	Stdout, Stderr io.Writer
}

func (o RunOptions) forChecker() checks.Options {
	return checks.Options{Local: o.Local, Timeout: o.Timeout, Stdout: o.Stdout, Stderr: o.Stderr}
}

// CheckRun is the record of the last command that ran or was reused.
type CheckRun struct {
	Position
	evidence.Record
	Command string `json:"command"`
	// Reused means that nothing had to run.
	Reused bool `json:"reused"`
	// Log is the absolute path of the output.
	Log string `json:"log,omitempty"`
}

func (s *Service) checkRun(r *checks.Result) *CheckRun {
	if r == nil {
		return nil
	}
	result := &CheckRun{Record: *r.Record, Command: text.Command(r.Argv...), Reused: r.Reused}
	if r.LogRef != "" {
		result.Log = s.changes.DB.Dir().Abs(string(r.LogRef))
	}
	return result
}

// RunCheck runs a check and records the result as evidence. If the check fails,
// both the record and an error come back.
func (s *Service) RunCheck(ctx context.Context, name, scope string, options RunOptions) (*CheckRun, error) {
	c, err := s.finder.Workable(ctx, name)
	if err != nil {
		return nil, err
	}
	ran, failure := s.runChecks(ctx, c, scope, options)
	if ran == nil {
		return nil, failure
	}
	result := s.checkRun(ran)
	result.Position, err = s.locate(context.WithoutCancel(ctx), c, facts.Thorough)
	if failure != nil {
		return result, failure
	}
	return result, err
}

func (s *Service) runChecks(ctx context.Context, c *changes.Change, scope string, o RunOptions) (*checks.Result, error) {
	if o.Argv == nil {
		return s.checker.RunKnown(ctx, c, scope, o.forChecker())
	}
	given, err := s.checker.Given(o.Argv, o.Cwd)
	if err != nil {
		return nil, err
	}
	return s.checker.Run(ctx, c, scope, project.Commands{given}, o.forChecker())
}

// RecordCheck notes a check that comet did not run. It never satisfies a guard.
func (s *Service) RecordCheck(ctx context.Context, name, scope, command, cwd string, exitCode int) (*CheckRun, error) {
	if strings.TrimSpace(command) == "" {
		return nil, fault.New("INVALID_ARGUMENT", "the command is blank").Hint("Pass --command with what was run.")
	}
	c, err := s.finder.Workable(ctx, name)
	if err != nil {
		return nil, err
	}
	noted, err := s.checker.Note(ctx, c, scope, command, cwd, exitCode)
	if err != nil {
		return nil, err
	}
	result := s.checkRun(noted)
	result.Command = command
	result.Position, err = s.locate(ctx, c, facts.Quick)
	return result, err
}

// Log returns the output of one check.
func (s *Service) Log(ctx context.Context, evidenceID int64) ([]byte, error) {
	return s.checker.Log(ctx, evidenceID)
}
