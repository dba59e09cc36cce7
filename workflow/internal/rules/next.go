package rules

import (
	"cmp"
	"fmt"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/state"
)

// Action is the one next step of a change. Do what Reason says, then run Argv.
type Action struct {
	Kind   string   `json:"kind"`
	Reason string   `json:"reason"`
	TaskID string   `json:"taskId,omitempty"`
	Argv   []string `json:"argv,omitempty"`
	// AskUser means that the step is the user's decision: run Argv only after a yes.
	AskUser bool `json:"askUser,omitempty"`
}

// step returns the action that applies, or nil.
type step func(*Facts) *Action

func steps(phase string) []step {
	return map[string][]step{
		state.Open:   {continueOpen},
		state.Design: {when(recordedDesignDoc, "repair-design"), writeDesign, completeDesign},
		state.Build: {
			forFull(when(isolated, "workspace")), asking(when(configured, "configure")), forFull(writePlan),
			reconcilePlan, asking(when(notPaused, "paused")), when(tasksExist, "reconcile-task"),
			resumeClaim, resumeCheckpoint, awaitClaims, reconcileTask, repairFailure, gatherEvidence("check"), leave("continue-phase"),
		},
		state.Verify:  {backToBuild, gatherEvidence("verify"), leave("verify")},
		state.Archive: {reopen, archiveBlocked, confirm, archive},
	}[phase]
}

// Next returns the first step that applies.
func Next(f *Facts) Action {
	for _, try := range append([]step{finished, blocked}, steps(f.Phase)...) {
		if action := try(f); action != nil {
			return *action
		}
	}
	panic("the steps of " + f.Phase + " end without an action")
}

// remedy turns the first blocking issue into an action, or returns nil.
func remedy(kind string, issues []fault.Issue) *Action {
	blocking := fault.Blocking(issues)
	if len(blocking) == 0 {
		return nil
	}
	issue := blocking[0]
	advice := issue.Remediation
	if issue.Argv != nil { // the command travels as argv; saying it twice costs the reader
		advice = strings.Replace(advice, "`"+text.Command(issue.Argv...)+"`", "the command", 1)
	}
	return &Action{Kind: kind, Reason: sentence(text.Clip(issue.String(), 240)) + ". " + advice, Argv: issue.Argv}
}

// sentence capitalizes a message that starts with a plain word, never a name or a path.
func sentence(message string) string {
	for _, word := range []string{"no ", "not ", "the ", "there ", "a ", "an ", "changed ", "files ", "verification "} {
		if strings.HasPrefix(message, word) {
			return strings.ToUpper(message[:1]) + message[1:]
		}
	}
	return message
}

func when(check condition, kind string) step {
	return func(f *Facts) *Action { return remedy(kind, check(f)) }
}

func forFull(try step) step {
	return func(f *Facts) *Action {
		if f.Preset() {
			return nil
		}
		return try(f)
	}
}

func asking(try step) step {
	return func(f *Facts) *Action {
		action := try(f)
		if action != nil {
			action.AskUser = true
		}
		return action
	}
}

func finished(f *Facts) *Action {
	switch {
	case f.Abandoned:
		return &Action{Kind: "done", Reason: "The change was abandoned."}
	case !f.Archived:
		return nil
	case f.Delivery != "":
		return &Action{Kind: "delivery", Reason: f.Delivery, Argv: f.command("delivery", "--verify")}
	}
	return &Action{Kind: "done", Reason: "The change is archived, and no delivery is pending."}
}

func blocked(f *Facts) *Action {
	switch {
	case f.Blocker == nil:
		return nil
	case f.Blocker.Code == "BRANCH_MISMATCH" && f.Isolation == "worktree":
		return &Action{Kind: "workspace", Reason: f.Blocker.Message + ". Find its worktree, or make it again, and work there.",
			Argv: []string{"comet", "classic", "workspace", "resolve", f.Name}}
	}
	action := remedy("blocked", []fault.Issue{*f.Blocker})
	if action.AskUser = action.Argv == nil; f.Away {
		action.Kind = "workspace"
	}
	return action
}

func (f *Facts) guardArgv() []string { return []string{"comet", "guard", f.Name, f.Phase, "--apply"} }

func continueOpen(f *Facts) *Action {
	action := &Action{Kind: "continue-phase", Argv: f.guardArgv(), AskUser: !f.Preset(), Reason: "The artifacts are written. Have the user confirm them, then leave Open."}
	if f.Preset() {
		action.Reason = "The artifacts are written. Leave Open."
	}
	var unwritten []string
	issues := fault.Blocking(judge(f, f.Phase, exitConditions(f.Phase)).Issues)
	for _, issue := range issues {
		if issue.Code == "ARTIFACT_MISSING" || issue.Code == "ARTIFACT_EMPTY" || issue.Code == "TASKS_EMPTY" {
			unwritten = append(unwritten, strings.TrimPrefix(issue.Path, f.Dir+"/"))
		}
	}
	if len(unwritten) > 0 {
		confirmation := ", have the user confirm"
		if f.Preset() {
			confirmation = ""
		}
		action.Reason, action.AskUser = fmt.Sprintf("Write %s in %s%s, then leave Open.", strings.Join(unwritten, ", "), f.Dir, confirmation), false
	} else if len(issues) > 0 {
		action.Reason, action.AskUser = remedy("", issues).Reason, false
	}
	return action
}

// keepDraft covers an agent that wrote a document and lost its memory before recording it.
func keepDraft(folder string) string {
	return "If " + folder + " already has one for this change, record that instead."
}

func writeDesign(f *Facts) *Action {
	if f.DesignDoc != "" {
		return nil
	}
	action := &Action{Kind: "design", Argv: f.completeDesignArgv(),
		Reason: "Agree on the design with the user, and write the Design Doc with the front matter " + docs.DesignHeader(f.Name) + ". " + keepDraft(docs.DesignsDir)}
	if missing := remedy("", Entry(f, state.Design).Issues); missing != nil {
		action.Reason = missing.Reason + " " + action.Reason
	}
	return action
}

func completeDesign(f *Facts) *Action {
	action := &Action{Kind: "complete-design", Reason: "The Design Doc is valid. Write the handoff and leave Design.", Argv: f.completeDesignArgv()}
	if missing := remedy("", append(Entry(f, state.Design).Issues, f.SpecIssues...)); missing != nil {
		action.Reason = missing.Reason
	}
	return action
}

func writePlan(f *Facts) *Action {
	if f.planReady() {
		return nil
	}
	if f.PlanDocument.Err != nil {
		return remedy("plan", f.PlanDocument.Problems())
	}
	action := remedy("plan", planMissing(f))
	action.Reason += " " + keepDraft(docs.PlansDir)
	return action
}

func reconcilePlan(f *Facts) *Action {
	if len(f.Unmapped) == 0 {
		return nil
	}
	action := remedy("reconcile-plan", []fault.Issue{f.Unmapped[0].Issue(string(f.Plan))})
	action.Argv = f.command("sync-plan")
	if f.Tasks.NeedsIDs {
		action.Argv = f.command("tasks", "--assign-ids")
	}
	return action
}

func resumeCheckpoint(f *Facts) *Action {
	c := f.Checkpoint
	if c == nil {
		return nil
	}
	action := &Action{TaskID: c.TaskID, Argv: f.tickArgv(c.TaskID)}
	switch {
	case c.Stage == "task-review":
		action.Kind, action.Reason = "review", "The task is implemented and awaits its review. Finish that, keeping the rounds already used, then tick it."
	case c.Stage == "implementing":
		action.Kind, action.Reason = "reconcile-task", "The task was being implemented. See what exists, do only what is missing, then tick it."
	case c.Stage == "blocked" || c.Unresolved > 0:
		action.Kind, action.Reason = "blocked", "The checkpoint is blocked or has unresolved items. Settle them with the user, then save a new checkpoint."
		action.Argv, action.AskUser = f.command("checkpoint"), true
	default:
		action.Kind, action.Reason = "checkoff", "The task is accepted but not ticked. Tick it; do not implement it again."
	}
	return action
}

func reconcileTask(f *Facts) *Action {
	next := f.Tasks.Next
	if next == nil {
		return nil
	}
	action := &Action{Kind: "reconcile-task", TaskID: string(next.ID), Argv: f.tickArgv(string(next.ID)),
		Reason: "The task is not ticked, but may be partly done. See what exists, do only what is missing, then tick it."}
	if f.Tasks.NeedsIDs {
		action.Reason = "Some tasks have no ID yet. Assign them."
	}
	return action
}

// repairFailure keeps a change in Build until the content that failed verification has changed.
func repairFailure(f *Facts) *Action {
	if f.Repair == nil || !f.Repair.Failing {
		return nil
	}
	return &Action{Kind: "check", Reason: f.Repair.Reason + ". Mend the cause, then run it again.", Argv: f.CheckArgv(state.Verify, f.Repair)}
}

func gatherEvidence(kind string) step { return when(currentEvidence, kind) }

// leave ends a phase, or as kind says what its guard still lacks.
func leave(kind string) step {
	return func(f *Facts) *Action {
		if action := remedy(kind, judge(f, f.Phase, exitConditions(f.Phase)).Issues); action != nil {
			return action
		}
		if f.Evidence.Status == evidence.NotRevalidated {
			kind := map[string]string{state.Build: "check", state.Verify: "verify"}[f.Phase]
			return &Action{Kind: kind, Reason: "The check has passed. The guard confirms that it still holds.", Argv: f.guardArgv()}
		}
		if f.Phase == state.Build && f.VerifyResult == "fail" {
			return &Action{Kind: "transition", Reason: "The checks pass, but the last verification failed. Mend whatever " + cmp.Or(string(f.VerificationReport), "it") + " found that is still open, then leave Build.", Argv: f.guardArgv()}
		}
		return &Action{Kind: "transition", Reason: "The work of this phase is done, and its evidence is current.", Argv: f.guardArgv()}
	}
}

func backToBuild(f *Facts) *Action {
	action := &Action{Kind: "transition", Argv: f.command("transition", "verify-fail")}
	switch {
	case f.Tasks.Next != nil:
		action.Reason = "A task is open again. Go back to Build."
	case f.Evidence.Failing:
		action.Reason = f.Evidence.Reason + ". Go back to Build to mend it."
	default:
		return nil
	}
	if f.VerifyFailures >= state.FreeRepairs {
		action.Kind, action.AskUser, action.Argv = "blocked", true, append(action.Argv, "--user-approved")
		action.Reason = fmt.Sprintf("Verification has failed %d times and fails again. Ask the user whether to go on.", f.VerifyFailures)
	}
	return action
}

func reopen(f *Facts) *Action {
	action := &Action{Kind: "transition", Argv: f.command("transition", "archive-reopen")}
	switch {
	case f.VerifyResult != "pass":
		action.Reason = "Verification has not passed. Go back to Verify."
	case f.Tasks.Next != nil:
		action.Reason = "A task is open again. Go back to Verify."
	case !f.Evidence.Holds():
		action.Reason = sentence(f.Evidence.Reason) + ". Go back to Verify."
	default:
		return nil
	}
	return action
}

func archiveBlocked(f *Facts) *Action { return remedy("blocked", Archivable(f).Issues) }

func confirm(f *Facts) *Action {
	switch {
	case f.ArchiveConfirmation == "confirmed":
		return nil
	case f.HumanApproves:
		return &Action{Kind: "confirm-archive", Reason: "Verification passed. The user confirms the archive in the workbench.", Argv: []string{"comet", "workbench"}, AskUser: true}
	}
	action := &Action{Kind: "confirm-archive", Reason: "Verification passed. Ask the user whether to archive.", Argv: f.command("transition", "archive-confirm"), AskUser: true}
	if !f.Preset() {
		action.Reason += " If they also want it committed, pushed or in a pull request, record that with `" + text.Command(f.command("delivery", "--file", "-")...) + "`."
	}
	return action
}

func archive(f *Facts) *Action {
	return &Action{Kind: "archive", Reason: "The user has confirmed. Merge the specs and archive the change.", Argv: []string{"comet", "archive", f.Name}}
}
