package rules

import (
	"errors"
	"fmt"
	"slices"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
)

// condition returns what is wrong, or nothing.
type condition func(*Facts) []fault.Issue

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
		state.Open:   {proposal, design, tasksExist, deltas},
		state.Design: {proposal, design, tasksExist, deltas, designDoc, handoff},
		state.Build: {
			proposal, isolated, configured, notPaused, autonomousInputs, tasksDone, planMaps, currentEvidence,
		},
		state.Verify:  {tasksDone, deltas, report, currentEvidence},
		state.Archive: {archived, proposal, design, tasksDone, branchHandled},
	}[phase]
}

func archiveConditions() []condition {
	return []condition{verifyPassed, proposal, design, tasksDone, currentEvidence, merges}
}

// Outcome is the result of a list of conditions.
type Outcome struct {
	Passed  int           `json:"passed"`
	Total   int           `json:"total"`
	Blocked bool          `json:"blocked"`
	Issues  []fault.Issue `json:"-"`
}

// Entry checks that work in a phase can start or go on.
func Entry(f *Facts, phase string) (Outcome, error) {
	return failClosed(f, func() Outcome { return judge(f, phase, entryConditions(phase)) })
}

// Guard checks that a phase's work is complete. It lists every failure at once.
func Guard(f *Facts, phase string) (Outcome, error) {
	outcome, err := decide(f, phase, exitConditions(phase))
	for _, document := range []Fact[docs.Document]{f.Proposal, f.Design, f.DesignDocument, f.PlanDocument, f.Report} {
		outcome.Issues = append(outcome.Issues, document.OrZero().LanguageWarnings(f.Language)...)
	}
	return outcome, err
}

// Archivable checks that what was verified is what would be archived.
func Archivable(f *Facts) (Outcome, error) { return decide(f, state.Archive, archiveConditions()) }

// Current judges what the change has to pass next: its phase's guard, or in Archive the archive itself.
func Current(f *Facts) (Outcome, error) {
	if f.Phase == state.Archive && !f.Archived {
		return Archivable(f)
	}
	return Guard(f, f.Phase)
}

// AwaitsChecksAlone reports whether the phase's guard lacks nothing but what `comet done` supplies.
func AwaitsChecksAlone(f *Facts) (bool, error) {
	unproven := *f
	unproven.ProofMode = project.ProofOff // the checks bring the proof with them
	outcome, err := decide(&unproven, f.Phase, exitConditions(f.Phase))
	return len(f.beyondDone(outcome.Issues)) == 0, err
}

// beyondDone returns the blocking issues that `comet done` does not settle by itself.
func (f *Facts) beyondDone(issues []fault.Issue) []fault.Issue {
	return slices.DeleteFunc(fault.Blocking(issues), f.doneSettles)
}

// LeftToCaller returns the issues less those that only wait for `comet done`. A check that has failed needs more.
func (f *Facts) LeftToCaller(issues []fault.Issue) []fault.Issue {
	verdict := f.Evidence.OrZero()
	return slices.DeleteFunc(slices.Clone(issues), func(issue fault.Issue) bool {
		hasFailed := issue.Code == codeEvidenceRequired && verdict != nil && verdict.Failing
		return f.doneSettles(issue) && !hasFailed
	})
}

func (f *Facts) doneSettles(issue fault.Issue) bool {
	switch issue.Code {
	case codeEvidenceRequired:
		return true
	case codeTasksOpen:
		return f.FixIsNext()
	case codeReportMissing:
		return f.doneWritesReport()
	}
	return false
}

func decide(f *Facts, phase string, conditions []condition) (Outcome, error) {
	if f.Quick {
		return Outcome{}, errors.New("a guard was given facts that were not compared with the files")
	}
	outcome, err := failClosed(f, func() Outcome { return judgeExit(f, phase, conditions) })
	outcome.Issues = append(outcome.Issues, f.Warnings...)
	return outcome, err
}

// judgeExit adds what counts only when it is amiss: an unresolved merge, the proof, a revised requirement,
// a delta that will not merge.
func judgeExit(f *Facts, phase string, conditions []condition) Outcome {
	if f.Blocker != nil || f.Phase != phase || f.Archived {
		return judge(f, phase, conditions)
	}
	if !f.Quick && len(conflicts(f)) > 0 {
		conditions = append([]condition{conflicts}, conditions...)
	}
	if len(provenEnough(f)) > 0 {
		conditions = append(slices.Clip(conditions), provenEnough)
	}
	outcome := judge(f, phase, conditions)
	outcome.Issues = append(outcome.Issues, revisedRequirements(f)...)
	outcome.Issues = append(outcome.Issues, foreseen(f)...)
	return outcome
}

func judge(f *Facts, phase string, conditions []condition) Outcome {
	// Nothing else can be judged from the wrong place or for the wrong phase.
	switch {
	case f.Blocker != nil:
		conditions = []condition{func(f *Facts) []fault.Issue { return []fault.Issue{*f.Blocker} }}
	case f.Phase != phase:
		conditions = []condition{func(f *Facts) []fault.Issue {
			message := fmt.Sprintf("%s is in %s, not %s", f.Name, f.Phase, phase)
			return failure("PHASE_MISMATCH", message, "Run", f.command("check", "--recover"))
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
	return []fault.Issue{{Code: code, Message: message, Remediation: lead + " " + quoted(argv) + ".", Argv: argv}}
}

func quoted(argv []string) string { return "`" + text.Command(argv...) + "`" }
