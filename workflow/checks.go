package workflow

import (
	"cmp"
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
	"comet/workflow/internal/proof"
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
	// Proof has the level and the counts, once every pin has run on this content.
	Proof *proof.Brief `json:"proof,omitempty"`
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
	if failure == nil {
		failure = s.prover.Update(ctx, c, options.Timeout)
	} else {
		failure = s.prover.Explain(ctx, c, options.Timeout, failure)
	}
	loaded, position, err := s.look(context.WithoutCancel(ctx), c, facts.Thorough)
	if err != nil {
		return nil, cmp.Or(failure, err)
	}
	result := s.checkRun(ran)
	result.Position, result.Proof = position, loaded.Proof.OrZero().InBrief()
	return result, failure
}

func (s *Service) runChecks(
	ctx context.Context, c *changes.Change, scope string, o RunOptions,
) (*checks.Result, error) {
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
