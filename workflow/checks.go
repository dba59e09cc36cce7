package workflow

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/state"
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

// RunCheck runs a check and records the result as evidence. If the check fails,
// both the record and an error come back.
func (s *Service) RunCheck(ctx context.Context, name, scope string, options RunOptions) (*CheckRun, error) {
	c, err := s.findWritable(ctx, name, "check run")
	if err != nil {
		return nil, err
	}
	commands, err := s.commandsToRun(c, scope, options)
	if err != nil {
		return nil, err
	}
	options.Local = options.Local || options.Argv == nil
	result, failure := s.runAll(ctx, c, scope, commands, options)
	if result == nil {
		return nil, failure
	}
	result.Position, err = s.locate(context.WithoutCancel(ctx), c, thorough)
	return result, cmp.Or(failure, err)
}

func (s *Service) commandsToRun(c *change, scope string, options RunOptions) (project.Commands, error) {
	if options.Argv == nil {
		if pinned := s.checks().For(scope); len(pinned) > 0 {
			return pinned, nil
		}
		return nil, fault.New("CHECK_COMMAND_REQUIRED", "no %s command is pinned, and none was detected", scope).
			Hint("Run `comet check run %s %s --local -- PROGRAM ARGS...`, or pin it under checks in %s.", c.Name, scope, project.ConfigPath)
	}
	cwd, err := s.project.Rel(cmp.Or(options.Cwd, "."))
	if err != nil {
		return nil, err
	}
	if info := s.project.Root.Stat(cwd); info == nil || !info.IsDir() {
		return nil, fault.New("INVALID_PATH", "there is no such folder").At(cwd, 0).Hint("Give --cwd a folder of the project.")
	}
	return project.Commands{{Argv: options.Argv, Cwd: cwd}}, nil
}

// runAll stops at the first command that fails.
func (s *Service) runAll(ctx context.Context, c *change, scope string, commands project.Commands, options RunOptions) (result *CheckRun, err error) {
	reused := true
	for _, command := range commands {
		if result, err = s.runOne(ctx, c, scope, command, options); err != nil {
			return result, err
		}
		reused = reused && result.Reused
	}
	result.Reused = reused
	return result, nil
}

func (s *Service) checkRun(r *evidence.Record) *CheckRun {
	result := &CheckRun{Record: *r, Command: text.Command(r.Argv...), Reused: r.ReusedFrom != nil}
	if r.LogRef != "" {
		result.Log = s.db.Dir().Abs(string(r.LogRef))
	}
	return result
}

func (s *Service) runOne(ctx context.Context, c *change, scope string, command project.Command, options RunOptions) (*CheckRun, error) {
	if options.Local {
		if record, err := s.reuse(ctx, c, scope, command); err != nil {
			return nil, err
		} else if record != nil {
			return s.checkRun(record), nil
		}
	}
	record := &evidence.Record{RunID: c.RunID, Scope: scope, Provenance: "runtime", Argv: command.Argv, Cwd: command.Cwd,
		Local: options.Local, CheckEpoch: c.CheckEpoch, Platform: evidence.Platform}
	run, err := evidence.Prepare(ctx, s.inputs, record, c.Name)
	if err == nil {
		err = s.addRecord(ctx, c, record, "check.start", "started")
	}
	if err == nil {
		err = run.Execute(ctx, options.Timeout, options.Stdout, options.Stderr)
	}
	if err != nil {
		return nil, err
	}
	err = s.db.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		if err := record.Finish(tx); err != nil {
			return err
		}
		return s.log(tx, &c.row, &note{"check.finish", fmt.Sprintf("%s check ended with status %d: %s", scope, *record.ExitCode, command), nil})
	})
	if err != nil {
		return nil, err
	}
	result := s.checkRun(record)
	switch {
	case run.Failure != nil:
		return result, run.Failure
	case *record.ExitCode != 0:
		return result, fault.New("CHECK_FAILED", "`%s` failed with status %d", command, *record.ExitCode).
			Hint("Read %s, mend the cause, then run it again.%s", result.Log, s.pinNote(scope, command))
	case record.InputsAfter != record.InputsBefore:
		return result, fault.New("CHECK_INPUTS_CHANGED", "`%s` passed, but files changed while it ran: %s", command, text.Some(run.Changed, 5)).
			Hint("%s, or wait for the edits to end; then run it again.", s.howToIgnore())
	}
	return result, nil
}

func (s *Service) pinNote(scope string, command project.Command) string {
	if !slices.ContainsFunc(s.config.Checks.For(scope), func(pin project.Command) bool { return pin.String() == command.String() }) {
		return ""
	}
	return " If the command itself is wrong, the user can change it under checks in " + project.ConfigPath + "."
}

func (s *Service) howToIgnore() string {
	if s.project.Repo == nil {
		return "Run `git init` and put build output in .gitignore, list the real inputs in " + project.PolicyPath
	}
	return "Put build output in .gitignore"
}

// reuse returns a record in scope that stands for an earlier, equal run, or nil.
func (s *Service) reuse(ctx context.Context, c *change, scope string, command project.Command) (*evidence.Record, error) {
	records, err := store.View(ctx, s.db, func(tx *store.Tx) ([]evidence.Record, error) { return evidence.Latest(tx, c.RunID) })
	if err != nil {
		return nil, err
	}
	earlier, err := s.judge(c, records, thorough).Reusable(ctx, command)
	if earlier == nil || err != nil {
		return nil, err
	}
	record := *earlier
	record.Scope, record.CheckEpoch, record.Consumed, record.ReusedFrom = scope, c.CheckEpoch, false, cmp.Or(earlier.ReusedFrom, &earlier.ID)
	return &record, s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
		// A run that started meanwhile must not be hidden by this older pass.
		if rerun, err := tx.Exists("SELECT 1 FROM evidence WHERE run_id = ? AND id > ? AND argv = ? AND exit_code IS NOT 0", r.RunID, earlier.ID, earlier.Argv); rerun || err != nil {
			return nil, cmp.Or(err, moved(r.Name))
		}
		return &note{"check.reuse", fmt.Sprintf("%s check reused: %s", scope, command), nil}, record.Insert(tx)
	})
}

func (s *Service) addRecord(ctx context.Context, c *change, record *evidence.Record, kind, verb string) error {
	return s.mutate(ctx, c, func(tx *store.Tx, _ *row) (*note, error) {
		return &note{kind, fmt.Sprintf("%s check %s: %s", record.Scope, verb, record.Command()), nil}, record.Insert(tx)
	})
}

// RecordCheck notes a check that comet did not run. It never satisfies a guard.
func (s *Service) RecordCheck(ctx context.Context, name, scope, command, cwd string, exitCode int) (*CheckRun, error) {
	if strings.TrimSpace(command) == "" {
		return nil, fault.New("INVALID_ARGUMENT", "the command is blank").Hint("Pass --command with what was run.")
	}
	c, err := s.findWritable(ctx, name, "record-check")
	if err != nil {
		return nil, err
	}
	record := &evidence.Record{RunID: c.RunID, Scope: scope, Provenance: "manual", Argv: []string{command}, CheckEpoch: c.CheckEpoch, Platform: evidence.Platform, ExitCode: &exitCode}
	if record.Cwd, err = s.project.Rel(cmp.Or(cwd, ".")); err != nil {
		return nil, err
	}
	if err := s.addRecord(ctx, c, record, "check.note", "noted by hand"); err != nil {
		return nil, err
	}
	result := s.checkRun(record)
	result.Command = command
	result.Position, err = s.locate(ctx, c, quick)
	return result, err
}

// checksForDone are the given command and the pinned ones, which count whatever else ran.
func (s *Service) checksForDone(ctx context.Context, c *change, scope string, options RunOptions) (project.Commands, error) {
	pinned := s.config.Checks.For(scope)
	if options.Argv != nil {
		given, err := s.commandsToRun(c, scope, options)
		if err != nil || slices.ContainsFunc(pinned, func(p project.Command) bool { return p.String() == given[0].String() }) {
			return pinned, err
		}
		return append(given, pinned...), nil
	}
	if len(pinned) == 0 { // what was run last says more than a guess from the build files
		records, err := store.View(ctx, s.db, func(tx *store.Tx) ([]evidence.Record, error) { return evidence.Latest(tx, c.RunID) })
		if err != nil {
			return nil, err
		}
		records = slices.DeleteFunc(records, func(r evidence.Record) bool { return r.NeverStarted() }) // a mistyped command is not worth repeating
		if i := slices.IndexFunc(records, func(r evidence.Record) bool { return r.Scope == scope }); i >= 0 {
			return project.Commands{records[i].Command()}, nil
		}
		if len(records) > 0 && scope == state.Verify && len(s.checks().Verify) == 0 {
			return project.Commands{records[0].Command()}, nil
		}
	}
	if known := s.checks().For(scope); len(known) > 0 {
		return known, nil
	}
	return nil, fault.New("CHECK_COMMAND_REQUIRED", "no check command is pinned, and none was detected").
		Hint("Run `comet done -- PROGRAM ARGS...` with the command that tests this project, or pin it under checks in %s.", project.ConfigPath)
}
