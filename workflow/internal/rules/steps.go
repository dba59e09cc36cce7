package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/state"
)

func finished(f *Facts) *Action {
	switch {
	case f.Abandoned:
		return &Action{Kind: KindDone, Reason: "The change was abandoned."}
	case !f.Archived || f.Blocker != nil:
		return nil
	case f.Delivery.get() != "":
		return &Action{Kind: KindDelivery, Reason: f.Delivery.get(), Argv: f.command("delivery", "--verify")}
	}
	return &Action{Kind: KindDone, Reason: "The change is archived, and no delivery is pending."}
}

func blocked(f *Facts) *Action {
	if f.Blocker == nil {
		return nil
	}
	action := remedy(KindBlocked, []fault.Issue{*f.Blocker})
	action.AskUser = action.Argv == nil
	if f.Away {
		action.Kind = "workspace"
	}
	return action
}

func continueOpen(f *Facts) *Action {
	action := &Action{Kind: "continue-phase", Argv: f.guardArgv()}
	issues := fault.Blocking(judgeExit(f, state.Open, exitConditions(state.Open)).Issues)
	var unwritten []string
	for _, issue := range issues {
		if slices.Contains([]string{docs.CodeMissing, docs.CodeEmpty, codeTasksEmpty}, issue.Code) {
			unwritten = append(unwritten, strings.TrimPrefix(issue.Path, f.Dir+"/"))
		}
	}
	write := fmt.Sprintf("Write %s in %s", strings.Join(unwritten, ", "), f.Dir)
	switch {
	case len(unwritten) > 0 && f.Preset():
		action.Reason = write + ", then leave Open."
	case len(unwritten) > 0 && f.Compact:
		action.Reason = write + ". design.md is the whole design, and " + path.Base(f.Tasks.Path) + " the plan. " +
			"If behaviour changes, add specs/CAPABILITY/spec.md there. Then have the user confirm, and leave Open."
	case len(unwritten) > 0:
		action.Reason = write + ", have the user confirm, then leave Open."
	case len(issues) > 0:
		action.Reason = remedy("", issues).Reason
	case f.Preset():
		action.Reason = "The documents are written. Leave Open."
	default:
		action.Reason, action.AskUser = "The documents are written. Have the user confirm them, then leave Open.", true
	}
	return action
}

// keepDraft covers an agent that wrote a document and lost its memory before recording it.
func keepDraft(folder string) string {
	return "If " + folder + " already has one, record that."
}

func designEntry(f *Facts) []fault.Issue {
	return judge(f, state.Design, entryConditions(state.Design)).Issues
}

func writeDesign(f *Facts) *Action {
	if f.DesignDoc != "" {
		return nil
	}
	reason := "Agree on the design with the user, and write the Design Doc with front matter " +
		docs.DesignHeader(f.Name) + ". " + keepDraft(docs.DesignsDir)
	if missing := remedy("", designEntry(f)); missing != nil {
		reason = missing.Reason + " " + reason
	}
	return &Action{Kind: "design", Reason: reason, Argv: f.completeDesignArgv()}
}

func completeDesign(f *Facts) *Action {
	reason := "The Design Doc is valid. Write the handoff and leave Design."
	if missing := remedy("", append(designEntry(f), deltas(f)...)); missing != nil {
		reason = missing.Reason
	}
	return &Action{Kind: "complete-design", Reason: reason, Argv: f.completeDesignArgv()}
}

func writePlan(f *Facts) *Action {
	if f.hasPlan() {
		return nil
	}
	if plan := f.PlanDocument.get(); plan.Err != nil {
		return remedy("plan", plan.Problems())
	}
	action := remedy("plan", planMissing(f))
	action.Reason += " " + keepDraft(docs.PlansDir)
	return action
}

func reconcilePlan(f *Facts) *Action {
	unmapped := f.Unmapped.get()
	if len(unmapped) == 0 {
		return nil
	}
	action := remedy("reconcile-plan", []fault.Issue{unmapped[0].IssueOf(f.Name, string(f.Plan))})
	action.Argv = f.command("sync-plan")
	if f.Tasks.NeedsIDs {
		action.Argv = f.command("tasks", "--assign-ids")
	}
	return action
}

func reviewRevision(f *Facts) *Action {
	revised := revisedRequirements(f)
	if revised == nil {
		return nil
	}
	reason := sentence(revised[0].Message) + ". " + revised[0].Remediation
	return &Action{Kind: "review", Reason: reason, Argv: []string{"comet", "spec", "reviewed", f.Name}}
}

func resumeCheckpoint(f *Facts) *Action {
	c := f.Checkpoint
	if c == nil {
		return nil
	}
	switch {
	case c.Stage == "task-review":
		return f.finishTask("review", c.TaskID, "The task is implemented and awaits its review. "+
			"Finish that, keeping the rounds already used, then tick it.")
	case c.Stage == "implementing":
		return f.finishTask("reconcile-task", c.TaskID,
			"The task was being implemented. See what exists, do only what is missing, then tick it.")
	case c.Stage == "blocked" || c.Unresolved > 0:
		const reason = "The checkpoint is blocked or has unresolved items. " +
			"Settle them with the user, then save a new checkpoint."
		argv := f.withToken(f.command("checkpoint"))
		return &Action{Kind: KindBlocked, Reason: reason, TaskID: c.TaskID, Argv: argv, AskUser: true}
	}
	return f.finishTask("checkoff", c.TaskID,
		"The task is accepted but not ticked. Tick it; do not implement it again.")
}

func reconcileTask(f *Facts) *Action {
	task := f.Tasks.Next
	if task == nil {
		return nil
	}
	reason := "The task is not ticked, but may be partly done. See what exists, do only what is missing, then tick it."
	switch {
	case f.Tasks.NeedsIDs:
		reason = "Some tasks have no ID yet. Assign them."
	case task.IsRemark():
		reason = "The user sent the change back. Do what the remark asks, then tick it. " + text.Clip(task.Text, 360)
	case f.Compact:
		reason = fmt.Sprintf("The task is %q. See what exists, do only what is missing, then tick it.",
			text.Clip(task.Text, 160))
	}
	return f.finishTask("reconcile-task", string(task.ID), reason)
}

// repairFailure keeps a change in Build until the content that failed verification has changed.
func repairFailure(f *Facts) *Action {
	verdict := f.Repair.get()
	if !verdict.Failing {
		return nil
	}
	reason := verdict.Reason + ". Mend the cause, then run it again."
	return &Action{Kind: "check", Reason: reason, Argv: f.checkArgv(verdict)}
}

// leave ends a phase. It has the kind lacking while the guard lacks something, and unconfirmed while
// the evidence has not been compared with the files.
func leave(lacking, unconfirmed string) step {
	return func(f *Facts) *Action {
		if action := remedy(lacking, judgeExit(f, f.Phase, exitConditions(f.Phase)).Issues); action != nil {
			return action
		}
		action := &Action{Kind: "transition", Argv: f.guardArgv()}
		switch {
		case f.Evidence.get().Status == evidence.NotRevalidated:
			action.Kind, action.Reason = unconfirmed, "The check has passed. The guard confirms that it still holds."
		case f.Phase == state.Build && f.VerifyResult == state.Fail:
			action.Reason = "The checks pass, but the last verification failed. Mend whatever " +
				cmp.Or(string(f.VerificationReport), "it") + " found that is still open, then leave Build."
		default:
			action.Reason = "The work of this phase is done, and its evidence is current."
		}
		return action
	}
}

func backToBuild(f *Facts) *Action {
	action := &Action{Kind: "transition", Argv: f.transitionArgv(state.VerifyFail)}
	switch {
	case f.Tasks.Next != nil:
		action.Reason = "A task is open again. Go back to Build."
	case f.Evidence.get().Failing:
		action.Reason = f.Evidence.get().Reason + ". Go back to Build to mend it."
	default:
		return nil
	}
	if f.VerifyFailures >= state.FreeRepairs {
		action.Kind, action.AskUser, action.Argv = KindBlocked, true, append(action.Argv, "--user-approved")
		action.Reason = fmt.Sprintf("Verification has failed %d times and fails again. Ask the user whether to go on.",
			f.VerifyFailures)
	}
	return action
}

// MustReopen reports whether a change in Archive has to go back to Verify.
func MustReopen(f *Facts) (bool, error) {
	return failClosed(f, func() bool { return reopen(f) != nil })
}

func reopen(f *Facts) *Action {
	var cause string
	switch {
	case f.VerifyResult != state.Pass:
		cause = "Verification has not passed"
	case f.Tasks.Next != nil:
		cause = "A task is open again"
	case !f.Evidence.get().Holds():
		cause = sentence(f.Evidence.get().Reason)
	default:
		return nil
	}
	argv := f.transitionArgv(state.ArchiveReopen)
	return &Action{Kind: "transition", Reason: cause + ". Go back to Verify.", Argv: argv}
}

func archiveBlocked(f *Facts) *Action {
	return remedy(KindBlocked, judgeExit(f, state.Archive, archiveConditions()).Issues)
}

func confirm(f *Facts) *Action {
	reason := "Verification passed."
	if f.ArchiveConfirmation == state.Confirmed {
		if f.Quick || f.ConfirmationEnded.get() == "" {
			return nil
		}
		reason = "The confirmation has ended: " + f.ConfirmationEnded.get() + "."
	}
	for _, revised := range revisedRequirements(f) {
		reason += " " + sentence(revised.Message) + "."
	}
	action := &Action{Kind: KindConfirmArchive, AskUser: true}
	if f.HumanApproves {
		action.Reason = reason + " The user confirms the archive in the workbench."
		action.Argv = []string{"comet", "workbench"}
		return action
	}
	action.Reason, action.Argv = reason+" Ask the user whether to archive.", f.transitionArgv(state.ArchiveConfirm)
	deliver := quoted(f.command("delivery", "--file", "-"))
	if f.Compact {
		action.Argv = append(f.doneArgv(), "--confirm")
		deliver = quoted(f.command("delivery", "--action", "local")) + " (or merge, push, pr)"
	}
	if !f.Preset() {
		action.Reason += " If they also want it committed, merged, pushed or in a pull request, " +
			"record that with " + deliver + "."
	}
	return action
}

func archive(f *Facts) *Action {
	const reason = "The user has confirmed. Merge the specs and archive the change."
	return &Action{Kind: "archive", Reason: reason, Argv: []string{"comet", "archive", f.Name}}
}
