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

type statusList struct {
	Changes []workflow.Summary `json:"changes"`
}

func (cmd *statusCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*statusList, error) {
		changes, err := s.Status(c.ctx, cmd.All)
		if err != nil {
			return nil, err
		}
		return &statusList{changes}, nil
	}, describeStatus)
}

func describeStatus(list *statusList) string {
	if len(list.Changes) == 0 {
		return "No change is active.\n" +
			"Next: start small work with `comet fix SUMMARY`, or a feature with `comet state init NAME full`."
	}
	rows := make([][]string, len(list.Changes))
	for i, change := range list.Changes {
		rows[i] = statusRow(change)
	}
	out := strings.Split(columns(rows), "\n")
	for i, change := range list.Changes {
		if step := nextStep(change.NextAction); step != "" {
			out[i] += "\n" + indent(step, "    ")
		}
	}
	return lines(out...)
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
