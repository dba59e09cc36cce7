package cli

import (
	"cmp"
	"fmt"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow"
)

func nextStep(action workflow.Action) string {
	if action.Kind == "done" {
		return ""
	}
	if action.Argv == nil {
		return "Next: " + action.Reason
	}
	return "Next: " + action.Reason + "\n  $ " + text.Command(action.Argv...)
}

func describeFailure(failure *fault.Error) string {
	hint := "Next: " + failure.Hint
	if blocking := fault.Blocking(failure.Issues); len(blocking) > 0 && blocking[0].Remediation == failure.Hint {
		hint = ""
	}
	return lines(fmt.Sprintf("Error: %v [%s]", failure, failure.Code), describeIssues(failure.Issues), hint)
}

func describeIssues(issues []fault.Issue) string {
	var out []string
	for _, issue := range issues {
		mark := "✗"
		if issue.Warning {
			mark = "!"
		}
		out = append(out, fmt.Sprintf("  %s %s", mark, issue))
		if issue.Expected != "" {
			const quote = "    | "
			out = append(out, "    It was:", indent(issue.Expected, quote))
			out = append(out, "    It is now:", indent(cmp.Or(issue.Actual, "(gone)"), quote))
		}
		if issue.Remediation != "" {
			out = append(out, "    "+issue.Remediation)
		}
	}
	return lines(out...)
}

// warnings describes the issues of a result. Those of a refusal are printed with its error.
func warnings(issues []fault.Issue) string {
	if len(fault.Blocking(issues)) > 0 {
		return ""
	}
	return describeIssues(issues)
}
