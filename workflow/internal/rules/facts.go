// Package rules holds the workflow's decisions as pure functions over loaded
// facts: entry checks, guards, the next action and the write gate.
package rules

import (
	"comet/engine/fault"
	"comet/engine/project"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/proof"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// Facts is what is known of one change.
type Facts struct {
	*state.State
	Name, Dir string
	// FixTask is the one task that `comet done` ticks, or "".
	FixTask string
	// Blocker is why the change cannot be written from here, and Away whether it is at home elsewhere.
	Blocker *fault.Issue
	Away    bool
	// Quick means that no process was started. Such facts give a next step, and pass no guard.
	Quick bool
	// HumanApproves means that only a click in the workbench confirms an archive.
	HumanApproves bool
	// Compact means that design.md, tasks.md and a written report stand in for the documents that are not recorded.
	Compact bool

	Tasks      TaskFacts
	Checkpoint *CheckpointFacts
	Claim      *ClaimFacts
	// AllClaimed means that no ready task is free.
	AllClaimed bool

	Proposal, Design, DesignDocument, PlanDocument, Report Fact[docs.Document]
	// ReportFailed means that the report is still the one on which an earlier round failed.
	ReportFailed Fact[bool]
	Unmapped     Fact[[]tasks.Unmapped]
	Handoff      Fact[docs.HandoffStatus]
	// SpecIssues are faults in the deltas, and MergeIssues those of merging them now.
	SpecIssues, MergeIssues Fact[[]fault.Issue]
	// Forecast is what the archive would find in the deltas, while that is still to come.
	Forecast Fact[[]fault.Issue]
	// Revised names the requirements that were edited after a task was ticked.
	Revised Fact[[]string]
	// Conflicts are what a Git merge has left unresolved. They are not among quick facts.
	Conflicts Fact[[]fault.Issue]
	// Warnings go with every guard's outcome.
	Warnings []fault.Issue

	// Evidence is what the phase needs. Repair is the verify scope's, in Build.
	Evidence, Repair Fact[*evidence.Verdict]
	// Runs are the last run of each check, newest first, and Pins the configured commands.
	Runs []evidence.Record
	Pins project.Checks
	// Proof is not among quick facts, and is loaded unless ProofMode is off.
	Proof     Fact[*proof.Proof]
	ProofMode project.ProofMode
	// Checks are the pinned commands, or else the detected ones. They are loaded only if evidence is lacking.
	Checks project.Checks
	// ConfirmationEnded is why the user's yes no longer counts, or "". It is not among quick facts.
	ConfirmationEnded Fact[string]
	// Delivery is the unfinished step of an authorized delivery, or "".
	Delivery Fact[string]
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

// FixIsNext reports whether the next task is the one that `comet done` ticks.
func (f *Facts) FixIsNext() bool {
	return f.Phase == state.Build && f.FixTask != "" && f.Tasks.Next != nil && string(f.Tasks.Next.ID) == f.FixTask
}

// checkArgv returns the command that produces the evidence which a verdict lacks, or nil if no check is known.
func (f *Facts) checkArgv(v *evidence.Verdict) []string {
	argv := []string{"comet", "check", "run", f.Name, v.Scope}
	switch {
	case v.Command != nil && !v.Pinned:
		argv = append(argv, "--local")
		if v.Command.Cwd != "." {
			argv = append(argv, "--cwd", v.Command.Cwd)
		}
		return append(append(argv, "--"), v.Command.Argv...)
	case len(f.Checks.For(v.Scope)) > 0:
		return argv
	}
	return nil
}

func (f *Facts) command(verb string, rest ...string) []string {
	return append([]string{"comet", "state", verb, f.Name}, rest...)
}

func (f *Facts) transitionArgv(event string) []string { return f.command("transition", event) }

func (f *Facts) doneArgv() []string { return []string{"comet", "done", f.Name} }

func (f *Facts) guardArgv() []string { return []string{"comet", "guard", f.Name, f.Phase, "--apply"} }

func (f *Facts) tickArgv(id string) []string {
	if f.Tasks.NeedsIDs {
		return f.command("tasks", "--assign-ids")
	}
	return f.command("task-complete", id, "--expect", tasks.Abbreviate(f.Tasks.Revision))
}

func (f *Facts) suggested(folder string) string { return docs.Suggested(folder, f.Name) }
