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
	"comet/workflow/internal/state"
)

// NamedUnmapped is how many of a plan document's unmapped places a refusal names.
const NamedUnmapped = 10

// The codes by which other rules know a finding.
const (
	codeEvidenceRequired = "EVIDENCE_REQUIRED"
	codeReportMissing    = "REPORT_MISSING"
	codeTasksOpen        = "TASKS_OPEN"
	codeTasksEmpty       = "TASKS_EMPTY"
)

func proposal(f *Facts) []fault.Issue { return f.Proposal.get().Problems() }

func design(f *Facts) []fault.Issue {
	if f.Preset() {
		return nil
	}
	return f.Design.get().Problems()
}

func deltas(f *Facts) []fault.Issue { return f.SpecIssues.get() }

func conflicts(f *Facts) []fault.Issue { return f.Conflicts.get() }

func merges(f *Facts) []fault.Issue {
	if f.Quick {
		return nil
	}
	return f.MergeIssues.get()
}

// foreseen only warns: the requirement that a delta lacks may come with another change, which is archived first.
func foreseen(f *Facts) []fault.Issue {
	warnings := slices.Clone(f.Forecast.get())
	for i, issue := range warnings {
		if !issue.Warning {
			warnings[i].Warning, warnings[i].Message = true, "this would stop the archive: "+issue.Message
		}
	}
	return warnings
}

func revisedRequirements(f *Facts) []fault.Issue {
	if f.Phase == state.Open || f.Phase == state.Design || len(f.Revised.get()) == 0 {
		return nil
	}
	names := text.Clip(text.Some(f.Revised.get(), 3), 200)
	return []fault.Issue{{
		Code: "REQUIREMENT_REVISED", Warning: true,
		Message:     "the requirement " + names + " changed after a task was ticked",
		Remediation: "Check that the finished work and its tests still meet it, and add a task for what is missing.",
	}}
}

func tasksExist(f *Facts) []fault.Issue {
	t := f.Tasks
	switch {
	case len(fault.Blocking(t.Issues)) > 0 || t.Total > 0:
		return t.Issues
	case !t.Exists:
		return docs.Document{Path: t.Path}.Problems()
	}
	return append(slices.Clone(t.Issues), fault.Issue{
		Code: codeTasksEmpty, Path: t.Path, Message: "there is no task",
		Remediation: "Add a line such as `- [ ] what to do`.",
	})
}

func tasksDone(f *Facts) []fault.Issue {
	issues, t := tasksExist(f), f.Tasks
	if t.Next == nil {
		return issues
	}
	lead, argv := "Finish it, then run", f.tickArgv(string(t.Next.ID))
	switch {
	case f.Phase == state.Verify:
		lead, argv = "Go back to Build with", f.transitionArgv(state.VerifyFail)
	case f.Phase == state.Archive:
		lead, argv = "Go back with", f.transitionArgv(state.ArchiveReopen)
	case t.NeedsIDs:
		lead = "Give the tasks IDs with"
	}
	progress := fmt.Sprintf("%d of %s done", t.Completed, text.Count(t.Total, "task"))
	open := failure(codeTasksOpen, fmt.Sprintf("%s; next is %q", progress, text.Clip(t.Next.Text, 80)), lead, argv)
	open[0].Path, open[0].Line = t.Path, t.Next.Line
	return append(open, issues...)
}

func (f *Facts) completeDesignArgv() []string {
	return f.command("complete-design", "--design-doc", cmp.Or(string(f.DesignDoc), f.suggested(docs.DesignsDir)))
}

func recordedDesignDoc(f *Facts) []fault.Issue {
	if f.DesignDoc == "" || f.OwnDesign() {
		return nil
	}
	return f.DesignDocument.get().DesignProblems(f.Name)
}

func designDoc(f *Facts) []fault.Issue {
	if f.DesignPath() == "" {
		lead := "Write one with the front matter " + docs.DesignHeader(f.Name) + ", then run"
		return failure("DESIGN_DOC_MISSING", "no Design Doc is recorded", lead, f.completeDesignArgv())
	}
	return recordedDesignDoc(f)
}

func designDocExists(f *Facts) []fault.Issue {
	switch {
	case f.Preset():
		return nil
	case f.DesignPath() == "":
		record := f.command("set", "design_doc", f.suggested(docs.DesignsDir))
		return failure("DESIGN_DOC_MISSING", "no Design Doc is recorded", "Record it with", record)
	}
	return f.DesignDocument.get().Problems()
}

func handoff(f *Facts) []fault.Issue {
	needsNone := f.OwnDesign() && f.HandoffContext == ""
	if needsNone || f.Handoff.get() == docs.HandoffReady {
		return nil
	}
	write := []string{"comet", "handoff", f.Name, "design", "--write"}
	return failure("HANDOFF_REQUIRED", "the handoff is "+string(f.Handoff.get()), "Run", write)
}

func isolated(f *Facts) []fault.Issue {
	if f.Isolation != "" {
		return nil
	}
	prepare := []string{"comet", "classic", "workspace", "prepare", f.Name, "--isolation", state.IsolationCurrent}
	return failure("ISOLATION_MISSING", "no isolation is chosen", "To stay on this branch, run", prepare)
}

func configured(f *Facts) []fault.Issue {
	readiness := f.Readiness()
	fields, reasons := readiness.MissingFields, []string{}
	if f.Preset() && f.BuildMode == "" {
		fields = append(fields, "build_mode")
	}
	if len(fields) > 0 {
		reasons = append(reasons, "not set: "+strings.Join(fields, ", "))
	}
	for _, invalid := range readiness.InvalidFields {
		fields, reasons = append(fields, invalid.Field), append(reasons, invalid.Reason)
	}
	if len(fields) == 0 {
		return nil
	}
	usual := map[string]string{
		"build_mode": "executing-plans", "tdd_mode": "tdd", "review_mode": "standard",
		"subagent_dispatch": "confirmed", "direct_override": "true",
	}
	set := f.command("set")
	for _, field := range fields {
		set = append(set, field, usual[field])
	}
	const lead = "Ask the user; for the usual choices, run"
	return failure("CONFIGURATION_INCOMPLETE", strings.Join(reasons, "; "), lead, set)
}

func notPaused(f *Facts) []fault.Issue {
	if f.BuildPause == "" {
		return nil
	}
	resume := f.command("set", "build_pause", state.Null)
	return failure("BUILD_PAUSED", "the user asked to pause after the plan", "When the user says to go on, run", resume)
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

func (f *Facts) planInPlace() bool {
	return path.Dir(string(f.Plan)) == docs.PlansDir && isMarkdown(string(f.Plan))
}

func (f *Facts) planReady() bool { return f.PlanDocument.get().Written() && f.planInPlace() }

func planMissing(f *Facts) []fault.Issue {
	ref := string(f.Plan)
	if !f.planInPlace() {
		ref = f.suggested(docs.PlansDir)
	}
	record := f.command("set", "plan", ref)
	return failure("PLAN_MISSING", "there is no plan in "+docs.PlansDir, "Write "+ref+", then run", record)
}

func autonomousInputs(f *Facts) []fault.Issue {
	if f.Preset() || f.BuildMode != "autonomous" {
		return nil
	}
	issues := designDocExists(f)
	if issues == nil {
		issues = recordedDesignDoc(f)
	}
	if f.Plan == "" && !f.ownPlan() {
		issues = append(issues, planMissing(f)...)
	}
	return issues
}

func planMaps(f *Facts) []fault.Issue {
	if f.Plan == "" || f.ownPlan() {
		return nil
	}
	issues, unmapped := f.PlanDocument.get().Problems(), f.Unmapped.get()
	for _, place := range unmapped[:min(len(unmapped), NamedUnmapped)] {
		issues = append(issues, place.IssueOf(f.Name, string(f.Plan)))
	}
	return issues
}

func report(f *Facts) []fault.Issue {
	recorded, ref := string(f.VerificationReport), f.suggested(docs.ReportsDir)
	missing := func(problem string) []fault.Issue {
		record := f.command("set", "verification_report", ref)
		return failure(codeReportMissing, problem, "Write "+ref+", then run", record)
	}
	design := f.Dir + "/" + docs.Design
	others := []string{f.Proposal.get().Path, f.Tasks.Path, design, string(f.DesignDoc), string(f.Plan)}
	switch {
	case recorded == "" && f.Preset():
		return nil
	case f.reportIsDue():
		const problem = "this round has no verification report"
		return failure(codeReportMissing, problem, "To have it written, run", f.doneArgv())
	case recorded == "":
		return missing("no verification report is recorded")
	case !isMarkdown(recorded) || slices.Contains(others, recorded):
		return missing("the verification report must be a Markdown file of its own, not " + recorded)
	case f.Report.get().Written() && f.ReportFailed.get():
		const lead = "Verify again, write in it what this round found, then run"
		stale := failure("REPORT_STALE", "this is the report of a round that failed", lead, f.guardArgv())
		stale[0].Path = recorded
		return stale
	}
	return f.Report.get().Problems()
}

func currentEvidence(f *Facts) []fault.Issue {
	verdict := f.Evidence.get()
	switch {
	case verdict.Holds():
		return unanswered(verdict.Unanswered)
	case f.Phase == state.Archive:
		return failure("EVIDENCE_STALE", verdict.Reason, "Verify again: run", f.transitionArgv(state.ArchiveReopen))
	}
	argv := f.checkArgv(verdict)
	switch {
	case argv == nil:
		const remedy = "Run `comet check run %s %s --local -- PROGRAM ARGS...` " +
			"with the command that builds or tests this project."
		return []fault.Issue{{
			Code: codeEvidenceRequired, Message: verdict.Reason, Remediation: fmt.Sprintf(remedy, f.Name, f.Phase),
		}}
	case verdict.Failing:
		return failure(codeEvidenceRequired, verdict.Reason, "Mend the cause, then run", argv)
	}
	return failure(codeEvidenceRequired, verdict.Reason, "Run", argv)
}

func unanswered(failures []string) (warnings []fault.Issue) {
	for _, failure := range failures {
		warnings = append(warnings, fault.Issue{
			Code: "CHECK_FAILED", Warning: true, Message: failure + " on this same content",
			Remediation: "Another command has passed since. If this one matters, mend the cause and tell the user.",
		})
	}
	return warnings
}

func verifyPending(f *Facts) []fault.Issue {
	if f.VerifyResult == state.Pending {
		return nil
	}
	message := "verify_result is already " + f.VerifyResult
	return failure("VERIFY_RESULT_UNEXPECTED", message, "Run", f.command("check", "--recover"))
}

func verifyPassed(f *Facts) []fault.Issue {
	if f.VerifyResult == state.Pass {
		return nil
	}
	reopen := f.transitionArgv(state.ArchiveReopen)
	return failure("VERIFY_RESULT_UNEXPECTED", "verification has not passed", "Run", reopen)
}

func archived(f *Facts) []fault.Issue {
	if f.Archived {
		return nil
	}
	return failure("NOT_ARCHIVED", "the change is not archived yet", "Run", []string{"comet", "archive", f.Name})
}

func branchHandled(f *Facts) []fault.Issue {
	if f.BranchStatus == state.Handled || !f.Archived {
		return nil
	}
	set := f.command("set", "branch_status", state.Handled)
	return failure("BRANCH_PENDING", "branch_status is pending", "Run", set)
}
