package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"comet/engine/text"
	"comet/workflow/internal/notes"
	"comet/workflow/internal/proof"
	"comet/workflow/internal/receipt"
)

// fromReceipt is a list that the receipt has whole.
func (s *subject) fromReceipt(lead string, lines []string) list {
	return list{lead: lead, lines: lines, whole: s.file(receipt.FileName)}
}

func testName(test proof.Name) string {
	if test.Suite == "" {
		return Code(test.Test)
	}
	return Code(test.Test) + " in " + Code(test.Suite)
}

func reason(given text.Opt) string {
	if given == "" {
		return "**No reason was given.**"
	}
	return "Reason: " + Prose(string(given))
}

func (s *subject) proof() section {
	p := s.receipt.Proof
	if p == nil {
		return section{}
	}
	var lost, known, proving, scenarios []string
	for _, test := range p.Lost {
		lost = append(lost, fmt.Sprintf("- %s (%s). %s", testName(test.Name), Prose(test.How), reason(test.Reason)))
	}
	for _, test := range p.Known {
		known = append(known, fmt.Sprintf("- %s. %s", testName(test.Name), reason(test.Reason)))
	}
	for _, test := range p.Proving {
		proving = append(proving, fmt.Sprintf("- %s (%s)", testName(test.Name), Prose(test.How)))
	}
	for _, scenario := range p.Scenarios {
		if len(scenario.Tests) > 0 {
			tests := Code(strings.Join(scenario.Tests, ", "))
			scenarios = append(scenarios, fmt.Sprintf("- %s: %s (%s)", Prose(scenario.Scenario), tests, Prose(scenario.Status)))
		}
	}
	lostTests := s.fromReceipt("Lost tests:", lost)
	lostTests.urgent = true
	return section{"Proof", []list{
		lostTests,
		s.fromReceipt("", []string{Prose(p.Summary) + "."}),
		s.fromReceipt("Failing, as they did before this change:", known),
		s.fromReceipt("Tests that need this change:", proving),
		s.fromReceipt("Scenarios:", scenarios),
	}}
}

func describeCheck(check receipt.Check) string {
	line := "- " + Code(text.Command(check.Argv...))
	if check.ByHand {
		line = "- Noted by hand, and not run by comet: " + Code(strings.Join(check.Argv, " "))
	}
	if check.Cwd != "." && check.Cwd != "" {
		line += " in " + Code(check.Cwd)
	}
	if check.ExitCode != 0 {
		return fmt.Sprintf("%s **failed** with status %d", line, check.ExitCode)
	}
	return line + " passed"
}

func (s *subject) checks(all []notes.Note) section {
	var lines []string
	for _, check := range s.receipt.Checks {
		lines = append(lines, describeCheck(check))
	}
	if rounds := s.receipt.FailedRounds; rounds > 0 {
		lines = append(lines, "- "+text.Count(rounds, "round")+" of verification failed")
	}
	return section{"Checks", []list{s.fromReceipt("", lines), s.notesOf(all, notes.Review, "From review:")}}
}

func (s *subject) unchecked() section {
	r, gaps := &s.receipt, slices.Clone(s.gaps)
	hasRun := slices.ContainsFunc(r.Checks, func(check receipt.Check) bool { return !check.ByHand })
	if hasRun {
		gaps = append(gaps, runGaps(r.Proof)...)
	} else if r.Format != 0 {
		gaps = append(gaps, "No check has run on this content.")
	}
	lines := bullets(slices.Concat(gaps, standingGaps(r.Proof), r.Unchecked))
	for _, name := range slices.Sorted(maps.Keys(r.Rechecked)) {
		const caveat = " was edited between two changes. The checks ran on it; the proof leaves it out."
		lines = append(lines, "- "+Code(name)+caveat)
	}
	return section{"Not checked", []list{s.fromReceipt("", lines)}}
}

// runGaps says what the checks that have run leave open.
func runGaps(p *proof.Proof) (gaps []string) {
	if p == nil {
		return []string{"No proof was worked out: nothing is known test by test."}
	}
	if p.Level == proof.Passing || p.Level == proof.Unchecked {
		gaps = append(gaps, "No test was seen to fail without this change.")
	}
	if p.Tests.Skipped > 0 {
		gaps = append(gaps, "Skipped: "+text.Count(p.Tests.Skipped, "test")+".")
	}
	return append(gaps, p.Unsure...)
}

// standingGaps are those that hold whether or not a check has run.
func standingGaps(p *proof.Proof) (gaps []string) {
	if p == nil {
		return nil
	}
	if p.Waiver != "" {
		gaps = append(gaps, "The user waived the strict proof: "+p.Waiver)
	}
	for _, scenario := range p.Scenarios {
		if len(scenario.Tests) == 0 {
			gaps = append(gaps, "No test is linked to the scenario: "+scenario.Scenario)
		}
	}
	return gaps
}
