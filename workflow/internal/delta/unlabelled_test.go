package delta

import (
	"strings"
	"testing"
)

// bare writes a block whose heading lacks the label.
func bare(name, verb string) string { return strings.Replace(req(name, verb), "Requirement: ", "", 1) }

func namesIn(text string) (names []string) {
	spec, _ := ParseSpec(text)
	for _, r := range spec.Requirements {
		names = append(names, r.Name)
	}
	return names
}

func TestWhichUnlabelledHeadingsAreRequirements(t *testing.T) {
	spec := specOf(
		"### Group\n", bare("Export", "work"), req("A", "work"), bare("Edge cases", "cope"),
		bare("REQ-7: Import", "work"), bare("Print", "work"), "### 需求1：打印\n", bare("Export", "repeat"),
		"## Notes\n", bare("REQ-8: Later", "wait"),
	)
	expectEqual(t, []string{"Export", "A", "REQ-7: Import", "Print", "需求1：打印"}, namesIn(spec))
}

func TestAnUnlabelledRequirementIsEditedAndNeverSwallowed(t *testing.T) {
	spec := specOf(req("A", "work"), bare("REQ-7: Export", "work"), bare("REQ-8: Import", "work"))
	merged, findings := mustParse(t, removed+header("A")+modified+req("REQ-7: Export", "hurry")).Merge(existing(spec))
	expectFindings(t, findings)
	expectEqual(t, specOf(bare("REQ-7: Export", "hurry"), bare("REQ-8: Import", "work")), merged.Text)

	_, findings = mustParse(t, modified+req("Import", "hurry")).Merge(existing(spec))
	expectFindings(t, findings, `REQUIREMENT_MISSING delta:2 the nearest is "REQ-8: Import"`)
	_, findings = Parse(modified + bare("REQ-7: Export", "hurry"))
	expectEqual(t, `Write "### Requirement: REQ-7: Export".`, findings[len(findings)-1].Remedy)
}

func TestAHeadingThatTheDeltaQuotesStaysPartOfItsRequirement(t *testing.T) {
	spec := specOf(req("A", "work") + bare("V2: Later", "wait"))
	merged, findings := mustParse(t, modified+req("A", "hurry")+bare("V2: Later", "wait")).Merge(existing(spec))
	expectFindings(t, findings)
	expectEqual(t, specOf(req("A", "hurry")+bare("V2: Later", "wait")), merged.Text)
}

func TestOnlyTheDeclaredScenariosMayGo(t *testing.T) {
	spec := specOf(req("A", "work", "Old", "Other"))
	declared := "<!-- comet-removed: Scenario: Old -->\r\n```\n<!-- comet-removed: Other -->\n```\n"
	_, findings := mustParse(t, modified+req("A", "work")+declared).Merge(existing(spec))
	expectFindings(t, findings, `SCENARIO_DROPPED delta:2 "Other"`)
}
