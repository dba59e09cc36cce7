package cli

import (
	"cmp"
	"fmt"
	"strings"

	"comet/engine/text"
	"comet/workflow"
)

type statusCmd struct {
	All bool `help:"Add the archived and abandoned changes."`
}

func (cmd *statusCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Standing, error) {
		return s.Standing(c.ctx, cmd.All)
	}, describeStatus)
}

func describeStatus(standing *workflow.Standing) string {
	if len(standing.Changes) == 0 {
		return lines("No change is active.", describeWaiting(standing),
			"Next: start small work with `comet fix SUMMARY`, or a feature with `comet state init NAME full`.")
	}
	return lines(describeChanges(standing.Changes), describeWaiting(standing))
}

func describeChanges(changes []workflow.Summary) string {
	rows := make([][]string, len(changes))
	for i, change := range changes {
		rows[i] = statusRow(change)
	}
	out := strings.Split(columns(rows), "\n")
	for i, change := range changes {
		if step := nextStep(change.NextAction); step != "" {
			out[i] += "\n" + indent(step, "    ")
		}
	}
	return lines(out...)
}

func describeWaiting(standing *workflow.Standing) string {
	if standing.WaitingProblem != "" {
		return "What waits for the user could not be counted: " + standing.WaitingProblem
	}
	if len(standing.Waiting) == 0 {
		return ""
	}
	counts := make([]string, len(standing.Waiting))
	for i, tally := range standing.Waiting {
		counts[i] = tally.Text
	}
	return "Waiting for the user in the workbench: " + strings.Join(counts, ", ") + "."
}

func statusRow(change workflow.Summary) []string {
	mark, phase := "  ", string(change.Phase)
	if change.Selected {
		mark = "* "
	}
	if change.Status != "active" {
		phase = change.Status
	}
	progress := fmt.Sprintf("%d/%s", change.Progress.Completed, text.Count(change.Progress.Total, "task"))
	return []string{mark + change.Name, string(cmp.Or(change.Workflow, "-")), phase, progress, string(change.Branch)}
}
