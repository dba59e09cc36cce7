package rules

import (
	"fmt"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/proof"
	"comet/workflow/internal/state"
)

// ProofIssues says what the proof lacks. With `proof: warn` they are warnings.
func ProofIssues(f *Facts) ([]fault.Issue, error) {
	return failClosed(f, func() []fault.Issue { return proofIssues(f) })
}

// provenEnough is asked only once the checks hold: before that, the evidence says what is to be done.
func provenEnough(f *Facts) []fault.Issue {
	if f.Quick || f.Phase != state.Verify && f.Phase != state.Archive || !f.Evidence.get().Holds() {
		return nil
	}
	return proofIssues(f)
}

func proofIssues(f *Facts) (issues []fault.Issue) {
	if f.ProofMode == project.ProofOff || f.ProofMode == "" {
		return nil
	}
	p := f.Proof.get()
	if p.Pending {
		run := []string{"comet", "done", f.Name}
		issues = failure("PROOF_REQUIRED", "the tests have yet to run on the base", "Run", run)
	} else {
		issues = append(lostTests(f, p), brokenScenarios(f, p)...)
	}
	if f.ProofMode == project.ProofStrict && !p.Pending && p.Waiver == "" {
		issues = append(issues, strictProof(f, p)...)
	}
	for i := range issues {
		issues[i].Warning = f.ProofMode == project.ProofWarn
	}
	return issues
}

// mend says how to get to where tests may be edited, and to check again.
func (f *Facts) mend(what string) string {
	switch f.Phase {
	case state.Build:
		return what + ", then run `comet done " + f.Name + "`."
	case state.Verify:
		return what + ", after going back to Build with " + quoted(f.transitionArgv(state.VerifyFail)) + "."
	}
	return what + ", after going back with " + quoted(f.transitionArgv(state.ArchiveReopen)) + "."
}

func (f *Facts) showProofArgv() []string { return []string{"comet", "proof", "show", f.Name} }

func lostTests(f *Facts, p *proof.Proof) []fault.Issue {
	lost := p.Unanswered()
	if len(lost) == 0 {
		return nil
	}
	verbs := map[string]string{
		proof.Skipped:   "is skipped",
		proof.Missing:   "no longer runs",
		proof.Rewritten: "was rewritten to pass on the base",
	}
	var names []string
	for _, test := range lost {
		names = append(names, text.Clip(text.OneLine(test.Test), 80)+" "+verbs[test.How])
	}
	which := lost[0].Test
	isPlain := which != "" && which[0] != '-' && len(which) <= 80 && which == text.Printable(text.OneLine(which))
	if len(lost) > 1 || !isPlain {
		which = "--all"
	}
	accept := quoted([]string{"comet", "proof", "accept", f.Name, which, "--reason", "WHY"})
	return []fault.Issue{{
		Code: "TESTS_LOST", Message: text.Count(len(lost), "test") + " lost: " + text.Some(names, 2),
		Argv: f.showProofArgv(),
		Remediation: f.mend("Bring back what was lost and mend the source") +
			" If it is meant to go, say why: " + accept + ".",
	}}
}

func scenarioNames(p *proof.Proof, describe func(proof.Scenario) string) (names []string) {
	for _, s := range p.Scenarios {
		if detail := describe(s); detail != "" {
			names = append(names, fmt.Sprintf("%q %s", text.Clip(s.Scenario, 60), detail))
		}
	}
	return names
}

func brokenScenarios(f *Facts, p *proof.Proof) []fault.Issue {
	names := scenarioNames(p, func(s proof.Scenario) string {
		if !s.Broken() {
			return ""
		}
		return fmt.Sprintf("is linked to %s (%s)", text.Clip(text.Some(s.Tests, 2), 80), s.Status)
	})
	if names == nil {
		return nil
	}
	return []fault.Issue{{
		Code: "SCENARIO_UNPROVEN", Message: "the scenario " + text.Some(names, 2), Argv: f.showProofArgv(),
		Remediation: f.mend("Make the test pass") + " Or correct its name in the delta spec.",
	}}
}

func strictProof(f *Facts, p *proof.Proof) (issues []fault.Issue) {
	waive := quoted([]string{"comet", "proof", "accept", f.Name, "--user-approved", "--reason", "WHY"})
	lacks := func(code, message, remedy string) {
		issues = append(issues, fault.Issue{
			Code: code, Message: message, Argv: f.showProofArgv(),
			Remediation: remedy + " Or ask the user, and after a yes run " + waive + ".",
		})
	}
	if p.Level != proof.Proven {
		message := "this project asks for the level proven, and it is " + string(p.Level)
		lacks("PROOF_INSUFFICIENT", message, f.mend("Add a test that fails without this change"))
	}
	names := scenarioNames(p, func(s proof.Scenario) string {
		if s.Status != proof.ScenarioUnlinked {
			return ""
		}
		return "has no test"
	})
	if names != nil {
		lacks("SCENARIO_UNLINKED", "the scenario "+text.Some(names, 2), "Write <!-- comet-test: NAME --> under it.")
	}
	return issues
}
