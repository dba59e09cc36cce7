package cli

import (
	"fmt"
	"slices"
	"strings"

	"comet/cli/hosts"
	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow"
)

type adoptProjectCmd struct {
	Parts   []string `arg:"" optional:"" sep:"none" name:"part" help:"Only checks, changes, map or one change."`
	Confirm bool     `help:"The user has said yes: take it over."`
}

type adoption struct {
	*workflow.Adoption
	// Hooks are those of the other tools. They are the user's to remove.
	Hooks []fault.Issue `json:"hooks"`
}

func (cmd *adoptProjectCmd) run(c *call) (*reply, error) {
	show, erase := c.progressLine()
	defer erase()
	options := workflow.AdoptionOptions{Parts: cmd.Parts, Confirm: cmd.Confirm}
	options.Progress = func(done, total int) { show(fmt.Sprintf("Change %d of %d", done, total)) }
	return onChange(c, func(s *workflow.Service) (*adoption, error) {
		result, err := s.AdoptProject(c.ctx, options)
		if result == nil {
			return nil, err
		}
		return &adoption{result, hosts.Superseded(c.project)}, err
	}, cmd.describe)
}

func (cmd *adoptProjectCmd) describe(a *adoption) string {
	return lines(
		describeAdoptedChecks(a.Checks),
		titled("Changes", describeAdoptedChanges(a.Changes)),
		titled("Specs and settings", describeIssues(a.Issues)),
		describeAdoptedMap(a.Map),
		titled("Hooks, which comet leaves to you", describeIssues(a.Hooks)),
		cmd.nextStep(a.Adoption),
	)
}

func titled(title, body string) string {
	if body == "" {
		return ""
	}
	return title + ":\n" + body
}

func (cmd *adoptProjectCmd) nextStep(a *workflow.Adoption) string {
	const status = "Next: `comet status` gives each change's next step."
	switch {
	case a.Has(workflow.AdoptionPending):
		confirm := text.Command(slices.Concat([]string{"comet", "adopt"}, cmd.Parts, []string{"--confirm"})...)
		return "Nothing is taken over yet. Next: show this to the user, and after a yes run\n  $ " + confirm
	case a.Has(workflow.AdoptionUnreadable):
		return "Next: mend what cannot be read, and run `comet adopt` again. `comet status` has the other changes."
	case a.Has(workflow.AdoptionDone):
		return "Commit the new and edited files to share them. " + status
	}
	return "There is nothing to take over. " + status
}

// adoptionMark starts the line of a part.
func adoptionMark(status workflow.AdoptionStatus) string {
	switch status {
	case workflow.AdoptionPending:
		return "  + "
	case workflow.AdoptionDone:
		return "  ✓ "
	case workflow.AdoptionUnreadable:
		return "  ✗ "
	default:
		return "  = "
	}
}

func describeAdoptedChecks(checks *workflow.AdoptedChecks) string {
	if checks == nil {
		return ""
	}
	var out []string
	mark := adoptionMark(checks.Status)
	if checks.NewConfig {
		out = append(out, mark+"a new "+project.ConfigPath)
	}
	pins := project.Checks{Build: checks.Build, Verify: checks.Verify}
	return titled("Checks", lines(append(out, describePins(pins, mark), describeIssues(checks.Issues))...))
}

func describeAdoptedChanges(changes []workflow.AdoptedChange) string {
	if len(changes) == 0 {
		return ""
	}
	rows := make([][]string, len(changes))
	for i, c := range changes {
		name := adoptionMark(c.Status) + text.OneLine(c.Name)
		progress := fmt.Sprintf("%d/%d", c.Progress.Completed, c.Progress.Total)
		rows[i] = []string{name, string(c.Workflow), string(c.Phase), progress, c.Reason}
		if c.Status == workflow.AdoptionUnreadable {
			rows[i] = []string{name, "-", "-", "-", "it cannot be read, and stays as it is"}
		}
	}
	out := strings.Split(columns(rows), "\n")
	for i, c := range changes {
		const shown = 2
		if len(c.Issues) > 0 {
			out[i] += "\n" + indent(describeIssues(c.Issues[:min(len(c.Issues), shown)]), "    ")
		}
		if more := len(c.Issues) - shown; more > 0 {
			out[i] += fmt.Sprintf("\n      and %d more (--json)", more)
		}
	}
	return lines(out...)
}

func describeAdoptedMap(m *workflow.AdoptedMap) string {
	if m == nil {
		return ""
	}
	found := adoptionMark(m.Status) + m.Path
	if m.Status != workflow.AdoptionUnreadable {
		found += ", with " + text.Count(m.Nodes, "node")
	}
	return titled("Map", lines(found, describeIssues(m.Issues)))
}
