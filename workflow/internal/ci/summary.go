package ci

import (
	"fmt"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/report"
)

// What fits the 1 MiB that GitHub takes for a step's summary.
const (
	maxFindings = 50
	maxPages    = 10
)

// Summary is the judgement in Markdown, with the report of each archived change. rerun may be nil.
func (g *Gate) Summary(rerun *Rerun) string {
	var out strings.Builder
	verdict := "passed"
	if g.Refusal() != nil {
		verdict = "refused"
	}
	fmt.Fprintf(&out, "## comet ci: %s\n\nThe commits since %s.\n\n", verdict, report.Code(g.Range.Against))
	ordered := fault.Blocking(g.Issues)
	for _, issue := range g.Issues {
		if issue.Warning {
			ordered = append(ordered, issue)
		}
	}
	for _, issue := range ordered[:min(len(ordered), maxFindings)] {
		severity := "**Error**"
		if issue.Warning {
			severity = "Warning"
		}
		fmt.Fprintf(&out, "- %s %s: %s\n", severity, report.Code(issue.Code), report.Prose(issue.String()))
	}
	if len(ordered) > maxFindings {
		fmt.Fprintf(&out, "- … and %d more, in the job's log.\n", len(ordered)-maxFindings)
	}
	if rerun != nil && rerun.Proof != nil {
		fmt.Fprintf(&out, "\nRun again here. %s.\n", report.Prose(rerun.Proof.Summary))
	}
	pages := 0
	for _, c := range g.Changes {
		if c.Status != archived {
			continue
		}
		if pages++; pages <= maxPages {
			out.WriteString("\n" + report.OfArchived(g.layout.Root, c.Dir).Markdown)
		}
	}
	if pages > maxPages {
		fmt.Fprintf(&out, "\nCut: %s. `comet report NAME` prints each.\n", text.Count(pages-maxPages, "more report"))
	}
	return out.String()
}
