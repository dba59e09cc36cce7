package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// NamedUnmapped is how many of a plan's unmapped places a refusal names.
const NamedUnmapped = 10

// condition returns what is wrong, or nothing.
type condition func(*Facts) []fault.Issue

// Outcome is the result of a list of conditions.
type Outcome struct {
	Passed  int           `json:"passed"`
	Total   int           `json:"total"`
	Blocked bool          `json:"blocked"`
	Issues  []fault.Issue `json:"-"`
}

func entryConditions(phase string) []condition {
	return map[string][]condition{
		state.Open:    {},
		state.Design:  {proposal, design, tasksExist, recordedDesignDoc},
		state.Build:   {proposal, tasksExist, designDocExists},
		state.Verify:  {verifyPending},
		state.Archive: {verifyPassed},
	}[phase]
}

func exitConditions(phase string) []condition {
	return map[string][]condition{
		state.Open:    {proposal, design, tasksExist, deltas},
		state.Design:  {proposal, design, tasksExist, deltas, designDoc, handoff},
		state.Build:   {proposal, isolated, configured, notPaused, autonomousInputs, tasksDone, planMaps, currentEvidence},
		state.Verify:  {tasksDone, deltas, report, currentEvidence},
		state.Archive: {archived, proposal, design, tasksDone, branchHandled},
	}[phase]
}

// Entry checks that work in a phase can start or go on.
func Entry(f *Facts, phase string) Outcome { return judge(f, phase, entryConditions(phase)) }

// Guard checks that a phase's work is complete. It lists every failure at once.
func Guard(f *Facts, phase string) Outcome {
	outcome := judge(f, phase, exitConditions(phase))
	for _, document := range []docs.Document{f.Proposal, f.Design, f.DesignDocument, f.PlanDocument, f.Report} {
		outcome.Issues = append(outcome.Issues, document.LanguageWarnings(f.Language)...)
	}
	return outcome
}

// Archivable checks that what was verified is what would be archived.
func Archivable(f *Facts) Outcome {
	return judge(f, state.Archive, []condition{verifyPassed, proposal, design, tasksDone, currentEvidence, merges})
}

func judge(f *Facts, phase string, conditions []condition) Outcome {
	// Nothing else can be judged from the wrong place or for the wrong phase.
	switch {
	case f.Blocker != nil:
		conditions = []condition{func(f *Facts) []fault.Issue { return []fault.Issue{*f.Blocker} }}
	case f.Phase != phase:
		conditions = []condition{func(f *Facts) []fault.Issue {
			return failure("PHASE_MISMATCH", fmt.Sprintf("%s is in %s, not %s", f.Name, f.Phase, phase), "Run", f.command("check", "--recover"))
		}}
	}
	outcome := Outcome{Total: len(conditions), Issues: []fault.Issue{}}
	for _, check := range conditions {
		issues := check(f)
		if len(fault.Blocking(issues)) == 0 {
			outcome.Passed++
		}
		outcome.Issues = append(outcome.Issues, issues...)
	}
	outcome.Blocked = outcome.Passed < outcome.Total
	return outcome
}

// failure builds a finding whose remedy is lead, followed by a command.
func failure(code, message, lead string, argv []string) []fault.Issue {
	return []fault.Issue{{Code: code, Message: message, Remediation: lead + " `" + text.Command(argv...) + "`.", Argv: argv}}
}

func proposal(f *Facts) []fault.Issue { return f.Proposal.Problems() }

func design(f *Facts) []fault.Issue {
	if f.Preset() {
		return nil
	}
	return f.Design.Problems()
}

func deltas(f *Facts) []fault.Issue { return f.SpecIssues }

func merges(f *Facts) []fault.Issue { return f.MergeIssues }

func tasksExist(f *Facts) []fault.Issue {
	t := f.Tasks
	switch {
	case len(fault.Blocking(t.Issues)) > 0 || t.Total > 0:
		return t.Issues
	case !t.Exists:
		return docs.Document{Path: t.Path}.Problems()
	}
	return append(slices.Clone(t.Issues), fault.Issue{Code: "TASKS_EMPTY", Path: t.Path, Message: "there is no task", Remediation: "Add a line such as `- [ ] what to do`."})
}

func tasksDone(f *Facts) []fault.Issue {
	issues, t := tasksExist(f), f.Tasks
	if t.Next == nil {
		return issues
	}
	lead, argv := "Finish it, then run", f.tickArgv(string(t.Next.ID))
	switch {
	case f.Phase == state.Verify:
		lead, argv = "Go back to Build with", f.command("transition", "verify-fail")
	case f.Phase == state.Archive:
		lead, argv = "Go back with", f.command("transition", "archive-reopen")
	case t.NeedsIDs:
		lead = "Give the tasks IDs with"
	}
	open := failure("TASKS_OPEN", fmt.Sprintf("%d of %s done; next is %q", t.Completed, text.Count(t.Total, "task"), text.Clip(t.Next.Text, 80)), lead, argv)
	open[0].Path, open[0].Line = t.Path, t.Next.Line
	return append(open, issues...)
}

func (f *Facts) tickArgv(id string) []string {
	if f.Tasks.NeedsIDs {
		return f.command("tasks", "--assign-ids")
	}
	return f.command("task-complete", id, "--expect", tasks.Abbreviate(f.Tasks.Revision))
}

func (f *Facts) completeDesignArgv() []string {
	ref := string(f.DesignDoc)
	if ref == "" {
		ref = f.suggested(docs.DesignsDir)
	}
	return f.command("complete-design", "--design-doc", ref)
}

func recordedDesignDoc(f *Facts) []fault.Issue {
	if f.DesignDoc == "" {
		return nil
	}
	return f.DesignDocument.DesignProblems(f.Name)
}

func designDoc(f *Facts) []fault.Issue {
	if f.DesignDoc == "" {
		return failure("DESIGN_DOC_MISSING", "no Design Doc is recorded", "Write one with the front matter "+docs.DesignHeader(f.Name)+", then run", f.completeDesignArgv())
	}
	return recordedDesignDoc(f)
}

func designDocExists(f *Facts) []fault.Issue {
	switch {
	case f.Preset():
		return nil
	case f.DesignDoc == "":
		return failure("DESIGN_DOC_MISSING", "no Design Doc is recorded", "Record it with", f.command("set", "design_doc", f.suggested(docs.DesignsDir)))
	}
	return f.DesignDocument.Problems()
}

func handoff(f *Facts) []fault.Issue {
	if f.Handoff == "ready" {
		return nil
	}
	return failure("HANDOFF_REQUIRED", "the handoff is "+f.Handoff, "Run", []string{"comet", "handoff", f.Name, "design", "--write"})
}

func isolated(f *Facts) []fault.Issue {
	if f.Isolation != "" {
		return nil
	}
	return failure("ISOLATION_MISSING", "no isolation is chosen", "To stay on this branch, run", f.workspaceArgv())
}

func (f *Facts) workspaceArgv() []string {
	return []string{"comet", "classic", "workspace", "prepare", f.Name, "--isolation", "current"}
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
	usual := map[string]string{"build_mode": "executing-plans", "tdd_mode": "tdd", "review_mode": "standard", "subagent_dispatch": "confirmed", "direct_override": "true"}
	argv := f.command("set")
	for _, field := range fields {
		argv = append(argv, field, usual[field])
	}
	return failure("CONFIGURATION_INCOMPLETE", strings.Join(reasons, "; "), "Ask the user; for the usual choices, run", argv)
}

func notPaused(f *Facts) []fault.Issue {
	if f.BuildPause == "" {
		return nil
	}
	return failure("BUILD_PAUSED", "the user asked to pause after the plan", "When the user says to go on, run", f.command("set", "build_pause", state.Null))
}

func (f *Facts) planReady() bool {
	plan := string(f.Plan)
	return f.PlanDocument.Written() && path.Dir(plan) == docs.PlansDir && strings.EqualFold(path.Ext(plan), ".md")
}

func planMissing(f *Facts) []fault.Issue {
	ref := string(f.Plan)
	if path.Dir(ref) != docs.PlansDir || !strings.EqualFold(path.Ext(ref), ".md") {
		ref = f.suggested(docs.PlansDir)
	}
	return failure("PLAN_MISSING", "there is no plan in "+docs.PlansDir, "Write "+ref+", then run", f.command("set", "plan", ref))
}

func autonomousInputs(f *Facts) []fault.Issue {
	if f.Preset() || f.BuildMode != "autonomous" {
		return nil
	}
	issues := designDocExists(f)
	if issues == nil {
		issues = recordedDesignDoc(f)
	}
	if f.Plan == "" {
		issues = append(issues, planMissing(f)...)
	}
	return issues
}

func planMaps(f *Facts) []fault.Issue {
	if f.Plan == "" {
		return nil
	}
	issues := f.PlanDocument.Problems()
	for _, unmapped := range f.Unmapped[:min(len(f.Unmapped), NamedUnmapped)] {
		issues = append(issues, unmapped.Issue(string(f.Plan)))
	}
	return issues
}

func report(f *Facts) []fault.Issue {
	recorded, problem := string(f.VerificationReport), "no verification report is recorded"
	others := []string{f.Proposal.Path, f.Tasks.Path, f.Dir + "/" + docs.Design, string(f.DesignDoc), string(f.Plan)}
	switch {
	case recorded == "" && f.Preset():
		return nil
	case recorded == "":
	case strings.EqualFold(path.Ext(recorded), ".md") && !slices.Contains(others, recorded):
		return f.Report.Problems()
	default:
		problem = "the verification report must be a Markdown file of its own, not " + recorded
	}
	ref := f.suggested(docs.ReportsDir)
	return failure("REPORT_MISSING", problem, "Write "+ref+", then run", f.command("set", "verification_report", ref))
}

func currentEvidence(f *Facts) []fault.Issue {
	switch {
	case f.Evidence == nil:
		return nil
	case f.Evidence.Holds():
		return unanswered(f.Evidence.Unanswered)
	case f.Phase == state.Archive:
		return failure("EVIDENCE_STALE", f.Evidence.Reason, "Verify again: run", f.command("transition", "archive-reopen"))
	}
	argv := f.CheckArgv(f.Phase, f.Evidence)
	switch {
	case argv == nil:
		return []fault.Issue{{Code: "EVIDENCE_REQUIRED", Message: f.Evidence.Reason,
			Remediation: fmt.Sprintf("Run `comet check run %s %s --local -- PROGRAM ARGS...` with the command that builds or tests this project.", f.Name, f.Phase)}}
	case f.Evidence.Failing:
		return failure("EVIDENCE_REQUIRED", f.Evidence.Reason, "Mend the cause, then run", argv)
	}
	return failure("EVIDENCE_REQUIRED", f.Evidence.Reason, "Run", argv)
}

func unanswered(failures []string) (warnings []fault.Issue) {
	for _, failure := range failures {
		warnings = append(warnings, fault.Issue{Code: "CHECK_FAILED", Warning: true, Message: failure + " on this same content",
			Remediation: "Another command has passed since. If this one matters, mend the cause and tell the user."})
	}
	return warnings
}

func verifyPending(f *Facts) []fault.Issue {
	if f.VerifyResult == "pending" {
		return nil
	}
	return failure("VERIFY_RESULT_UNEXPECTED", "verify_result is already "+f.VerifyResult, "Run", f.command("check", "--recover"))
}

func verifyPassed(f *Facts) []fault.Issue {
	if f.VerifyResult == "pass" {
		return nil
	}
	return failure("VERIFY_RESULT_UNEXPECTED", "verification has not passed", "Run", f.command("transition", "archive-reopen"))
}

func archived(f *Facts) []fault.Issue {
	if f.Archived {
		return nil
	}
	return failure("NOT_ARCHIVED", "the change is not archived yet", "Run", []string{"comet", "archive", f.Name})
}

func branchHandled(f *Facts) []fault.Issue {
	if f.BranchStatus == "handled" || !f.Archived {
		return nil
	}
	return failure("BRANCH_PENDING", "branch_status is pending", "Run", f.command("set", "branch_status", "handled"))
}
