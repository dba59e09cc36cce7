package tasks

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// Plan is how a plan document refers to the tasks. A legacy plan has checkboxes
// that copy them; a canonical plan names tasks.md as its authority and refers to each ID.
type Plan struct {
	source      []byte
	boxes       []Task
	authorities []string
	refs        []Task
	hasSteps    bool
}

// Unmapped is a place where a plan and the tasks do not correspond.
type Unmapped struct {
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Reason string `json:"reason"`

	// mayBeStep marks a checkbox without an ID.
	mayBeStep bool
}

// StepsMarker is the line by which a plan says that its checkboxes without an ID are steps, and copy no task.
const StepsMarker = "<!-- comet-plan-boxes: steps -->"

// ParsePlan reads a plan.
func ParsePlan(path string, source []byte) (*Plan, error) {
	plan := &Plan{source: source}
	number, fenced, hasBoxes := 0, false, false
	for line := range strings.Lines(string(withoutBareCR(source))) {
		number++
		if isFence(strings.TrimSpace(line)) {
			fenced = !fenced
		}
		if !hasBoxes {
			_, hasBoxes = listedBox(line)
		}
		if fenced {
			continue
		}
		for _, found := range comments(line, "comet-task-authority:") {
			plan.authorities = append(plan.authorities, found.value)
		}
		for _, found := range comments(line, "comet-plan-boxes:") {
			plan.hasSteps = plan.hasSteps || strings.EqualFold(found.value, "steps")
		}
		for _, found := range comments(line, "comet-task-ref:") {
			plan.refs = append(plan.refs, Task{ID: text.Opt(found.value), Line: number})
		}
	}
	if !hasBoxes {
		return plan, nil
	}
	scanned, err := scan(path, source)
	if err != nil {
		return nil, err
	}
	plan.boxes = scanned.list.Tasks
	if plan.hasSteps {
		plan.boxes = slices.DeleteFunc(plan.boxes, lacksID)
	}
	return plan, nil
}

// MayHaveSteps reports whether StepsMarker would make a difference.
func (p *Plan) MayHaveSteps() bool { return slices.ContainsFunc(p.boxes, lacksID) }

// RefersToTasks reports whether the plan has anything to map.
func (p *Plan) RefersToTasks() bool { return len(p.boxes)+len(p.authorities) > 0 }

// Unmapped lists what does not correspond, by ID alone, to the tasks in
// tasksPath. done maps each task's ID to whether it is ticked.
func (p *Plan) Unmapped(tasksPath string, done map[text.Opt]bool) []Unmapped {
	unmapped := []Unmapped{}
	canonical := len(p.authorities) > 0
	for _, box := range p.boxes {
		var reason string
		switch _, known := done[box.ID]; {
		case canonical:
			reason = "a plan that names its authority has no checkboxes"
		case box.ID == "":
			reason = "the checkbox has no comet-task ID"
		case !known:
			reason = fmt.Sprintf("no task has the ID %s", box.ID)
		default:
			continue
		}
		unmapped = append(unmapped, Unmapped{box.Line, text.Clip(box.Text, 200), reason, lacksID(box)})
	}
	if !canonical {
		return unmapped
	}
	if authority, _ := files.Clean(p.authorities[0]); len(p.authorities) > 1 || authority != tasksPath {
		reason := "the plan must name " + tasksPath + " as its authority, exactly once"
		unmapped = append(unmapped, Unmapped{Reason: reason})
	}
	unreferenced := maps.Clone(done)
	for _, ref := range p.refs {
		if _, known := done[ref.ID]; !known {
			unmapped = append(unmapped, Unmapped{Line: ref.Line, Reason: fmt.Sprintf("no task has the ID %s", ref.ID)})
		}
		delete(unreferenced, ref.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(unreferenced)) {
		unmapped = append(unmapped, Unmapped{Reason: fmt.Sprintf("the plan has no <!-- comet-task-ref:%s -->", id)})
	}
	return unmapped
}

// Synced returns the plan with each mapped checkbox showing its task's state,
// and whether that differs from the plan as it is.
func (p *Plan) Synced(done map[text.Opt]bool) ([]byte, bool) {
	synced := Mark(p.source, p.boxes, func(box Task) string {
		switch ticked, known := done[box.ID]; {
		case !known || ticked == box.Completed || len(p.authorities) > 0:
			return ""
		case ticked:
			return "x"
		}
		return " "
	})
	return synced, !bytes.Equal(synced, p.source)
}

// Legacy reports whether the plan copies the tasks' ticks.
func (p *Plan) Legacy() bool { return len(p.boxes) > 0 && len(p.authorities) == 0 }

// IssueOf describes an unmapped place as a finding.
func (u Unmapped) IssueOf(change, path string) fault.Issue {
	remedy := "Give it the ID of the task that it means, or add the work to tasks.md. " +
		"Ask the user if unsure; never match by position or title."
	if u.mayBeStep {
		remedy = "If the user agrees that such boxes are only steps, " +
			"run `comet state sync-plan " + change + " --steps`. " +
			"Otherwise give it its task's ID, or add the work to tasks.md; never match by position or title."
	}
	return fault.Issue{Code: "PLAN_MAPPING_REQUIRED", Path: path, Line: u.Line, Message: u.Reason, Remediation: remedy}
}
