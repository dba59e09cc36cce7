package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"comet/engine/dispatch"
	"comet/engine/maps"
	"comet/engine/text"
)

// speakPlainlyOutsideHosts keeps JSON wherever a variable names the Session, since some hosts give an agent a terminal.
func (c *call) speakPlainlyOutsideHosts() {
	if !c.identity().Attested {
		c.speakPlainlyOnTerminal()
	}
}

// withText describes a result whose data is a T. The result may be nil.
func withText[T any](result *reply, describe func(T) string) *reply {
	if result != nil {
		result.text = describe(result.data.(T))
	}
	return result
}

func describeTaken(taken *maps.Taken) string {
	return fmt.Sprintf("The %s %s is this Session's: %s", taken.Kind, taken.ID, text.OneLine(taken.Title))
}

func describeAssignments(list assignmentList) string {
	if len(list.Assignments) == 0 {
		return "No assignment concerns this Session."
	}
	var out []string
	for _, view := range list.Assignments {
		out = append(out, describeAssignment(view))
	}
	return strings.Join(out, "\n\n")
}

// describeAssignment indents all that others wrote and keeps it to one line, so that none can pass for comet's.
func describeAssignment(v *dispatch.View) string {
	var rows [][]string
	add := func(label, value string) {
		if value != "" {
			rows = append(rows, []string{"  " + label, text.OneLine(value)})
		}
	}
	add("Item", v.ItemID+" "+v.Title)
	add("Executor", cmp.Or(v.Label, v.SessionID))
	add("Tester", string(v.Tester))
	add("Brief", v.Brief)
	add("Files", strings.Join(v.Attachments, ", "))
	if v.Plan != nil {
		add("Paths", strings.Join(v.Plan.Paths, ", "))
		for _, step := range v.Plan.Steps {
			add("Step", fmt.Sprint(step))
		}
	}
	if v.Handoff != nil {
		add("Commit", v.Handoff.Commit)
		for _, check := range v.Handoff.CITodo.Items {
			add("Check "+text.OneLine(check.ID), check.Description)
		}
	}
	if v.Verdict != nil {
		add("Verdict", v.Verdict.Verdict)
	}
	add("Outcome", string(v.Outcome))
	add("Summary", string(v.Summary))
	add("Feedback", v.Feedback)
	out := []string{fmt.Sprintf("Assignment %s: %s", v.ID, v.Stage), columns(rows)}
	for _, notice := range append(slices.Clone(v.Lost), v.Notice) {
		if notice != "" {
			out = append(out, "  ! "+text.OneLine(notice))
		}
	}
	if v.Next != "" {
		out = append(out, "Next: "+v.Next)
	}
	return lines(out...)
}
