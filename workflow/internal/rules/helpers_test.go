package rules

import (
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

const (
	hotfix = "hotfix"

	changeDir     = "openspec/changes/c"
	designDocPath = docs.DesignsDir + "/c.md"
	planPath      = docs.PlansDir + "/c.md"
	reportPath    = docs.ReportsDir + "/c.md"

	designDocText = "---\ncomet_change: c\nrole: technical-design\ncanonical_spec: openspec\n---\nThe design.\n"
)

// edit spoils or alters the facts of a change.
type edit func(*Facts)

// ready returns a change named c whose phase lacks nothing, with every fact loaded, and then edits it.
func ready(workflow, phase string, edits ...edit) *Facts {
	s := state.New(workflow, project.Classic{Language: "en", ReviewMode: "standard"})
	s.Phase, s.Isolation = phase, state.IsolationCurrent
	if workflow == state.Full {
		s.BuildMode, s.TDDMode = "executing-plans", "tdd"
		s.DesignDoc, s.Plan, s.VerificationReport = designDocPath, planPath, reportPath
	}
	if phase == state.Archive {
		s.VerifyResult, s.ArchiveConfirmation = state.Pass, state.Confirmed
	}
	pinned := project.Commands{{Argv: []string{"suite"}, Cwd: "."}}
	f := &Facts{
		State: &s, Name: "c", Dir: changeDir,
		Tasks:  TaskFacts{Path: changeDir + "/tasks.md", Exists: true, Revision: "rev", Total: 2, Completed: 2},
		Checks: project.Checks{Build: pinned, Verify: pinned},

		Proposal:       written(changeDir+"/proposal.md", "Why."),
		Design:         written(changeDir+"/design.md", "How."),
		DesignDocument: written(designDocPath, designDocText),
		PlanDocument:   written(planPath, "The plan."),
		Report:         written(reportPath, "All is well."),

		ReportFailed: Known(false), Unmapped: Known[[]tasks.Unmapped](nil), Handoff: Known(docs.HandoffReady),
		SpecIssues: found(), MergeIssues: found(), Forecast: found(),
		Conflicts: found(), Revised: Known[[]string](nil),
		Evidence:          Known(&evidence.Verdict{Status: evidence.Revalidated, Scope: phase}),
		Repair:            Known(&evidence.Verdict{Status: evidence.Revalidated, Scope: state.Verify}),
		ConfirmationEnded: Known(""), Delivery: Known(""),
	}
	for _, apply := range edits {
		apply(f)
	}
	return f
}

func written(path, content string) Fact[docs.Document] {
	return Known(docs.Document{Path: path, File: &files.File{Path: path, Text: []byte(content)}})
}

func missing(document Fact[docs.Document]) Fact[docs.Document] {
	return Known(docs.Document{Path: document.OrZero().Path})
}

func found(codes ...string) Fact[[]fault.Issue] {
	var issues []fault.Issue
	for _, code := range codes {
		issues = append(issues, fault.Issue{Code: code, Message: "it is wrong", Remediation: "Mend it."})
	}
	return Known(issues)
}

func both(first, second edit) edit {
	return func(f *Facts) {
		first(f)
		second(f)
	}
}

func unchanged(*Facts)        {}
func noProposal(f *Facts)     { f.Proposal = missing(f.Proposal) }
func noDesign(f *Facts)       { f.Design = missing(f.Design) }
func noDesignDoc(f *Facts)    { f.DesignDoc = "" }
func lostDesignDoc(f *Facts)  { f.DesignDocument = missing(f.DesignDocument) }
func otherDesignDoc(f *Facts) { f.DesignDocument = written(designDocPath, "No front matter.") }
func noPlan(f *Facts)         { f.Plan, f.PlanDocument = "", Known(docs.Document{}) }
func lostPlan(f *Facts)       { f.PlanDocument = missing(f.PlanDocument) }
func noReport(f *Facts)       { f.VerificationReport, f.Report = "", Known(docs.Document{}) }
func failedReport(f *Facts)   { f.ReportFailed = Known(true) }
func noTasks(f *Facts)        { f.Tasks.Total, f.Tasks.Completed = 0, 0 }
func needsIDs(f *Facts)       { f.Tasks.NeedsIDs = true }
func badDelta(f *Facts)       { f.SpecIssues = found("BAD_DELTA") }
func badMerge(f *Facts)       { f.MergeIssues = found("BAD_MERGE") }
func conflicted(f *Facts)     { f.Conflicts = found("CONFLICT_MARKERS") }
func revised(f *Facts)        { f.Revised = Known([]string{"Lockout"}) }
func unmapped(f *Facts)       { f.Unmapped = Known([]tasks.Unmapped{{Line: 3, Text: "Step"}}) }
func paused(f *Facts)         { f.BuildPause = "plan-ready" }
func autonomous(f *Facts)     { f.BuildMode = "autonomous" }
func unisolated(f *Facts)     { f.Isolation = "" }
func unconfigured(f *Facts)   { f.BuildMode = "" }
func unverified(f *Facts)     { f.VerifyResult = state.Pending }
func unconfirmed(f *Facts)    { f.ArchiveConfirmation = state.Pending }
func isArchived(f *Facts)     { f.Archived, f.BranchStatus = true, state.Handled }
func quick(f *Facts)          { f.Quick = true }

func openTask(f *Facts) {
	f.Tasks.Completed, f.Tasks.Next = 1, &tasks.Task{ID: "t2", Text: "Second", Line: 2}
}

func staleEvidence(f *Facts) {
	f.Evidence = Known(&evidence.Verdict{Status: evidence.RerunRequired, Reason: "a.go changed", Scope: f.Phase})
}

func failingEvidence(f *Facts) {
	staleEvidence(f)
	f.Evidence.OrZero().Failing = true
}

func elsewhere(f *Facts) {
	f.Away = true
	f.Blocker = &fault.Issue{Code: "BRANCH_MISMATCH", Message: "c is on another branch", Remediation: "Switch."}
}

// codes lists the issues in order, with a ? after each warning.
func codes(issues []fault.Issue) string {
	var listed []string
	for _, issue := range issues {
		if issue.Warning {
			issue.Code += "?"
		}
		listed = append(listed, issue.Code)
	}
	return strings.Join(listed, " ")
}

// requireOutcome also holds the counts against the issues.
func requireOutcome(t *testing.T, outcome Outcome, err error, want string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if got := codes(outcome.Issues); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	blocks := len(fault.Blocking(outcome.Issues)) > 0
	if outcome.Blocked != blocks || (outcome.Passed != outcome.Total) != blocks {
		t.Errorf("the outcome %+v does not agree with its issues", outcome)
	}
}
