// Package done takes a change as far as its checks and guards allow, for `comet done`.
package done

import (
	"context"
	"fmt"
	"slices"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checks"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/guards"
	"comet/workflow/internal/proof"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasklist"
)

// Run is one call of `comet done`.
type Run struct {
	Tasks   *tasklist.Lists
	Checker *checks.Checker
	Prover  *proof.Prover
	Facts   *facts.Loader
	Machine *guards.Machine
	Options checks.Options
	// Given is the command after --, or nil.
	Given *project.Command

	// Steps are what was done, in order, and Warnings those of the guards that passed.
	Steps    []string
	Warnings []fault.Issue
	// Failed is the check that stopped it, if one did.
	Failed *checks.Result
	// Proof is the last one that was worked out, or nil.
	Proof *proof.Proof

	// checked has the scopes in which Given has run.
	checked []string
}

// Advance stops in the Archive phase, or at the first refusal.
func (r *Run) Advance(ctx context.Context, c *changes.Change) error {
	if c.Phase == state.Archive {
		if err := r.revisit(ctx, c); err != nil {
			return err
		}
	}
	if c.Phase == state.Archive {
		return r.report(ctx, c) // a review or a lost test's reason may have come since
	}
	for c.Phase != state.Archive {
		if err := r.leavePhase(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) leavePhase(ctx context.Context, c *changes.Change) error {
	if c.Phase != state.Build && c.Phase != state.Verify {
		return r.guard(ctx, c)
	}
	loaded, err := r.Facts.Load(ctx, c, facts.Thorough)
	if err != nil {
		return err
	}
	r.Warn(loaded.Warnings)
	ready, err := rules.AwaitsChecksAlone(loaded.Facts)
	if err != nil {
		return err
	}
	if !ready { // the guard lists what is missing, without a wait for the tests
		return withoutOwnSteps(r.guard(ctx, c), loaded.Facts)
	}
	if err := r.check(ctx, c, loaded); err != nil {
		return err
	}
	return r.guard(ctx, c)
}

// guard leaves the phase, in Verify after writing the report.
func (r *Run) guard(ctx context.Context, c *changes.Change) error {
	if c.Phase == state.Verify {
		if err := r.report(ctx, c); err != nil {
			return err
		}
	}
	result, err := r.Machine.Guard(ctx, c, c.Phase, true)
	if err != nil {
		return err
	}
	r.Steps = append(r.Steps, result.Event)
	r.Warn(result.Issues)
	return nil
}

// withoutOwnSteps takes from a guard's refusal what the next `comet done` will do by itself. err may be nil.
func withoutOwnSteps(err error, f *rules.Facts) error {
	if !fault.Is(err, guards.CodeRefused) {
		return err
	}
	left := f.LeftToCaller(fault.From(err).Issues)
	if len(fault.Blocking(left)) == 0 { // the files have changed since f was loaded
		return err
	}
	return fault.Refusal(guards.CodeRefused, left, "the %s guard of %s refuses", f.Phase, f.Name)
}

// Warn adds the warnings that are not known yet.
func (r *Run) Warn(issues []fault.Issue) {
	for _, issue := range issues {
		known := func(other fault.Issue) bool { return other.String() == issue.String() }
		if issue.Warning && !slices.ContainsFunc(r.Warnings, known) {
			r.Warnings = append(r.Warnings, issue)
		}
	}
}

// revisit sends a verified change back to Verify if its pass no longer stands. If it does, a given command still runs.
func (r *Run) revisit(ctx context.Context, c *changes.Change) error {
	loaded, err := r.Facts.Load(ctx, c, facts.Thorough)
	if err != nil {
		return err
	}
	r.Warn(loaded.Warnings)
	stale, err := rules.MustReopen(loaded.Facts)
	switch {
	case err != nil:
		return err
	case stale:
		if err := r.Machine.GoBack(ctx, c, state.On(state.ArchiveReopen), false); err != nil {
			return err
		}
		r.Steps = append(r.Steps, state.ArchiveReopen)
		return nil
	case r.Given != nil:
		if err := r.run(ctx, c, state.Verify, project.Commands{*r.Given}); err != nil {
			return err
		}
	}
	return r.prove(ctx, c)
}

// check runs what the phase's guard needs, and ticks a fix's task once that passes. Build runs the
// verify checks too, so that a failure shows where source may still be edited.
func (r *Run) check(ctx context.Context, c *changes.Change, loaded *facts.Loaded) error {
	for _, scope := range []string{state.Build, state.Verify} {
		commands, err := r.commandsFor(ctx, c, scope)
		if err != nil {
			return err
		}
		if err := r.run(ctx, c, scope, commands); err != nil {
			return err
		}
	}
	if err := r.prove(ctx, c); err != nil || !loaded.FixIsNext() {
		return err
	}
	if err := r.Tasks.CompleteFix(ctx, c); err != nil {
		return err
	}
	r.Steps = append(r.Steps, "ticked the task")
	return nil
}

// prove works out the proof, and refuses what the Verify guard would. In Build that leaves the tests open to edits.
func (r *Run) prove(ctx context.Context, c *changes.Change) error {
	if err := r.Prover.Update(ctx, c, r.Options.Timeout); err != nil {
		return err
	}
	loaded, err := r.Facts.Load(ctx, c, facts.Thorough)
	if err != nil {
		return err
	}
	r.Proof = loaded.Proof.OrZero()
	issues, err := rules.ProofIssues(loaded.Facts)
	if blocking := fault.Blocking(issues); len(blocking) > 0 {
		return fault.Refusal(blocking[0].Code, issues, "the checks of %s pass, but that is not enough", c.Name)
	}
	if c.Phase == state.Archive {
		r.Warn(issues)
	}
	return err
}

// commandsFor returns what a scope still has to run, which may be nothing.
func (r *Run) commandsFor(ctx context.Context, c *changes.Change, scope string) (project.Commands, error) {
	judge, err := r.Checker.LatestJudge(ctx, c)
	if err != nil {
		return nil, err
	}
	if scope == state.Build && c.Phase == state.Verify {
		return r.buildAgain(ctx, judge)
	}
	pinned := judge.Pins.For(scope)
	if r.Given != nil && !slices.Contains(r.checked, scope) {
		r.checked = append(r.checked, scope)
		if evidence.Among(pinned, *r.Given) {
			return pinned, nil
		}
		return append(project.Commands{*r.Given}, pinned...), nil
	}
	weigh := judge.Scope
	if c.Phase == state.Verify {
		weigh = judge.Phase // as the guard will, which also counts a pin's later run in the other scope
	}
	verdict, err := weigh(ctx, scope)
	if err != nil || verdict.Holds() {
		return nil, err
	}
	if !judge.Pins.Empty() {
		return r.Checker.Known().For(scope), nil
	}
	return r.unpinned(judge, scope)
}

// buildAgain returns the build's commands if the source has changed since Build was left.
func (r *Run) buildAgain(ctx context.Context, judge *evidence.Judge) (project.Commands, error) {
	against, err := judge.AgainstRequired(ctx, state.Build)
	if against == nil || err != nil {
		return nil, err
	}
	return r.Checker.Known().Build, nil
}

// unpinned prefers what was run last to a guess from the build files.
func (r *Run) unpinned(judge *evidence.Judge, scope string) (project.Commands, error) {
	// A mistyped command is not worth repeating, nor one whose pass would not count in this folder.
	records := slices.DeleteFunc(slices.Clone(judge.Records), func(r evidence.Record) bool {
		return r.NeverStarted() || !judge.CountsHere(&r)
	})
	known := r.Checker.Known().For(scope)
	last := slices.IndexFunc(records, func(r evidence.Record) bool { return r.Scope == scope })
	switch {
	case last >= 0 && !evidence.Among(known, records[last].Command()):
		return project.Commands{records[last].Command()}, nil
	case len(known) > 0:
		return known, nil
	case len(records) > 0 && scope == state.Verify:
		return project.Commands{records[0].Command()}, nil
	}
	return nil, fault.New("CHECK_COMMAND_REQUIRED", "no check command is pinned, and none was detected").
		Hint("Run `comet done -- PROGRAM ARGS...` with the command that tests this project, or pin it under checks in %s.",
			project.ConfigPath)
}

func (r *Run) run(ctx context.Context, c *changes.Change, scope string, commands project.Commands) error {
	if len(commands) == 0 {
		return nil
	}
	result, err := r.Checker.Run(ctx, c, scope, commands, r.Options)
	if err != nil {
		r.Failed = result
		return r.Prover.Explain(ctx, c, r.Options.Timeout, err)
	}
	outcome := "passed"
	if result.Reused {
		outcome = "reused"
	}
	r.Steps = append(r.Steps, fmt.Sprintf("%s check %s: %s", scope, outcome, text.Command(result.Argv...)))
	return nil
}
