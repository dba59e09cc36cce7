// Package rules holds the workflow's decisions as pure functions over loaded
// facts: entry checks, guards, the next action and the write gate.
package rules

import (
	"comet/engine/fault"
	"comet/engine/project"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// Facts is what is known of one change. A loader fills in only what the phase needs.
type Facts struct {
	*state.State
	Name, Dir string
	// Blocker is why the change cannot be written from here, and Away whether it is at home elsewhere.
	Blocker *fault.Issue
	Away    bool

	Tasks      TaskFacts
	Checkpoint *CheckpointFacts
	Claim      *ClaimFacts
	// AllClaimed means that no ready task is free.
	AllClaimed bool

	Proposal, Design, DesignDocument, PlanDocument, Report docs.Document

	Unmapped []tasks.Unmapped
	// Handoff is missing, stale or ready.
	Handoff string
	// SpecIssues are faults in the deltas, and MergeIssues those of merging them now.
	SpecIssues, MergeIssues []fault.Issue

	// Evidence is for the phase's own scope. Repair is the verify scope, in a Build that follows a failure.
	Evidence, Repair *evidence.Verdict
	// Checks are the pinned commands, or else the detected ones.
	Checks project.Checks

	// Delivery is the unfinished step of an authorized delivery, or "".
	Delivery string
	// HumanApproves means that only a click in the workbench confirms an archive.
	HumanApproves bool
}

// TaskFacts summarizes tasks.md.
type TaskFacts struct {
	Path             string
	Exists           bool
	Revision         string
	Total, Completed int
	NeedsIDs         bool
	Next             *tasks.Task
	// Issues include the error that kept the file from being read.
	Issues []fault.Issue
}

// CheckpointFacts is a current checkpoint that covers an unticked task.
type CheckpointFacts struct {
	TaskID     string
	Stage      string
	Unresolved int
}

// CheckArgv returns the command that produces a scope's evidence, or nil if no check is known.
func (f *Facts) CheckArgv(scope string, v *evidence.Verdict) []string {
	argv := []string{"comet", "check", "run", f.Name, scope}
	switch {
	case v != nil && v.Command != nil && !v.Pinned:
		argv = append(argv, "--local")
		if v.Command.Cwd != "." {
			argv = append(argv, "--cwd", v.Command.Cwd)
		}
		return append(append(argv, "--"), v.Command.Argv...)
	case len(f.Checks.For(scope)) > 0:
		return argv
	}
	return nil
}

func (f *Facts) command(verb string, rest ...string) []string {
	return append([]string{"comet", "state", verb, f.Name}, rest...)
}

func (f *Facts) suggested(folder string) string { return folder + "/" + f.Name + ".md" }
