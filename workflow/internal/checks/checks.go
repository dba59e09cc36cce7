// Package checks chooses the commands that check a change, runs them, and keeps their results as evidence.
package checks

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/state"
)

// Checker runs and judges the checks of one worktree.
type Checker struct {
	Changes changes.Table
	Layout  *layout.Layout
	Inputs  *evidence.Reader

	detected *project.Checks
}

func (k *Checker) detect() project.Checks {
	if k.detected == nil {
		k.detected = new(k.Layout.Project.DetectChecks())
	}
	return *k.detected
}

// Known returns the pinned commands, or else the detected ones. A scope without any borrows the other's.
func (k *Checker) Known() project.Checks {
	known := k.Layout.Config.Checks
	switch {
	case known.Empty():
		return k.detect()
	case len(known.Build) == 0:
		known.Build = known.Verify
	case len(known.Verify) == 0:
		known.Verify = known.Build
	}
	return known
}

// ShallowJudge weighs records by their exit statuses, and reads no file.
func (k *Checker) ShallowJudge(c *changes.Change, records []evidence.Record) *evidence.Judge {
	cwd, _ := k.Layout.Root.Rel(k.Layout.Project.Cwd)
	return &evidence.Judge{
		Records: records, Epoch: c.CheckEpoch, Cwd: cwd, Pins: k.Layout.Config.Checks, Detected: k.detect,
	}
}

// Judge weighs records against the files as they are now.
func (k *Checker) Judge(c *changes.Change, records []evidence.Record) *evidence.Judge {
	judge := k.ShallowJudge(c, records)
	judge.Files = evidence.Worktree{Reader: k.Inputs, Change: &c.Row}
	return judge
}

// LatestJudge is Judge on the records as they are now.
func (k *Checker) LatestJudge(ctx context.Context, c *changes.Change) (*evidence.Judge, error) {
	records, err := store.View(ctx, k.Changes.DB, func(tx *store.Tx) ([]evidence.Record, error) {
		return evidence.Latest(tx, c.RunID)
	})
	return k.Judge(c, records), err
}

// Given returns a command that the caller has typed. cwd is relative to the caller's folder.
func (k *Checker) Given(argv []string, cwd string) (project.Command, error) {
	folder, err := k.Layout.Project.Rel(cmp.Or(cwd, "."))
	if err != nil {
		return project.Command{}, err
	}
	if info := k.Layout.Root.Stat(folder); info == nil || !info.IsDir() {
		return project.Command{}, fault.New("INVALID_PATH", "there is no such folder").At(folder, 0).
			Hint("Give --cwd a folder of the project.")
	}
	return project.Command{Argv: argv, Cwd: folder}, nil
}

// RunKnown runs a scope's known commands. For verify, the build's pins go first if they no longer hold.
func (k *Checker) RunKnown(ctx context.Context, c *changes.Change, scope string, options Options) (*Result, error) {
	commands := k.Known().For(scope)
	if len(commands) == 0 {
		return nil, fault.New("CHECK_COMMAND_REQUIRED", "no %s command is pinned, and none was detected", scope).
			Hint("Run `comet check run %s %s --local -- PROGRAM ARGS...`, or pin it under checks in %s.",
				c.Name, scope, project.ConfigPath)
	}
	options.Local = true
	if scope == state.Build || c.Phase == state.Build {
		return k.Run(ctx, c, scope, commands, options)
	}
	judge, err := k.LatestJudge(ctx, c)
	if err != nil {
		return nil, err
	}
	against, err := judge.AgainstRequired(ctx, state.Build)
	if err != nil {
		return nil, err
	}
	if against != nil {
		if built, err := k.Run(ctx, c, state.Build, k.Known().Build, options); err != nil {
			return built, err
		}
	}
	return k.Run(ctx, c, scope, commands, options)
}

// Note records a check that comet did not run. It never satisfies a guard.
func (k *Checker) Note(
	ctx context.Context, c *changes.Change, scope, command, cwd string, status int,
) (*Result, error) {
	folder, err := k.Layout.Project.Rel(cmp.Or(cwd, "."))
	if err != nil {
		return nil, err
	}
	record := &evidence.Record{
		RunID: c.RunID, Scope: scope, Provenance: evidence.Manual, Argv: []string{command}, Cwd: folder,
		CheckEpoch: c.CheckEpoch, Platform: evidence.Platform, ExitCode: &status,
	}
	return &Result{Record: record}, k.insert(ctx, c, record, "check.note", "noted by hand")
}

// EndUnreusable voids the evidence that only the conversation which ran it could vouch for.
func (k *Checker) EndUnreusable(ctx context.Context, c *changes.Change) error {
	db := k.Changes.DB
	found, err := store.View(ctx, db, func(tx *store.Tx) (bool, error) { return evidence.HasUnreusable(tx, c.RunID) })
	if !found || err != nil {
		return err
	}
	return db.Write(ctx, func(tx *store.Tx) error { return evidence.VoidUnreusable(tx, c.RunID) })
}

// Log returns the output of one check.
func (k *Checker) Log(ctx context.Context, id int64) ([]byte, error) {
	db := k.Changes.DB
	record, err := store.View(ctx, db, func(tx *store.Tx) (*evidence.Record, error) { return evidence.ByID(tx, id) })
	if err != nil {
		return nil, err
	}
	if record != nil && record.LogRef != "" {
		if log, err := db.Dir().Read(string(record.LogRef), files.MaxRequest); log != nil || err != nil {
			return log, err
		}
	}
	return nil, fault.New("NOT_FOUND", "that check has no log").
		Hint("A manual note has none, and `comet gc` removes old ones.")
}

// SettingsIssues are warnings about what the configuration and the policy say in vain.
func (k *Checker) SettingsIssues() []fault.Issue {
	issues := slices.Clone(k.Layout.Config.Issues)
	policy, err := k.Inputs.Policy()
	if err != nil {
		return append(issues, fault.AsWarning(err))
	}
	return append(issues, policy.Issues...)
}

// ExamineSettings is SettingsIssues for doctor: a broken policy blocks, and each pin's patterns are tried.
func (k *Checker) ExamineSettings(ctx context.Context) []fault.Issue {
	if _, err := k.Inputs.Policy(); err != nil {
		return append(slices.Clone(k.Layout.Config.Issues), fault.AsIssue(err))
	}
	issues := k.SettingsIssues()
	for _, pin := range k.Inputs.Pins() {
		if inputs, err := k.Inputs.Inputs(ctx, pin); err != nil {
			issues = append(issues, fault.AsIssue(err))
		} else {
			issues = append(issues, inputs.Warnings...)
		}
	}
	return distinct(issues)
}

func distinct(issues []fault.Issue) (kept []fault.Issue) {
	for _, issue := range issues {
		if !slices.ContainsFunc(kept, func(other fault.Issue) bool { return other.String() == issue.String() }) {
			kept = append(kept, issue)
		}
	}
	return kept
}

// BlindSpots are warnings about what the passes among records do not vouch for.
func (k *Checker) BlindSpots(ctx context.Context, records []evidence.Record) (warnings []fault.Issue) {
	var seen project.Commands
	for _, record := range records {
		if evidence.Among(seen, record.Command()) {
			continue
		}
		seen = append(seen, record.Command())
		if inputs, err := k.Inputs.Inputs(ctx, record.Command()); err == nil { // the verdict reports an error
			warnings = append(warnings, inputs.Warnings...)
		}
	}
	return distinct(warnings)
}
