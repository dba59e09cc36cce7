// Package dispatch hands a bug or TODO to a Session, and follows it through the
// Executor, the Tester and the human's review.
package dispatch

import (
	"slices"
	"strings"
)

// Who may fire an event. A controller is the human or the Coordinator.
const (
	executor   = "executor"
	tester     = "tester"
	controller = "controller"
	human      = "human"
)

// The modes of a task. A reviewed one has a plan and a Tester.
const (
	modeSession  = "session"
	modeReviewed = "reviewed"
)

// back stands for the stage that a task was in before it was queued or interrupted.
const back = "(prior)"

const (
	// inHand are the stages in which the work can be interrupted.
	inHand = "assigned plan-ready plan-rejected executing rework awaiting-ci testing ci-failed"
	// occupying are the stages in which a Session takes no other task.
	occupying = inHand + " interrupted resuming cancelling"
	// needsExecutor are the stages of which the Executor must be told.
	needsExecutor = "assigned rework plan-rejected executing resuming cancelling closing"
	// settled are the stages after which the item may be assigned anew.
	settled = "accepted acceptance-rejected cancelled closing closed"
)

type transition struct {
	event, by string
	// mode is the only mode that has it, or "".
	mode     string
	from, to string
}

func transitions() []transition {
	return []transition{
		{"start", executor, modeSession, "assigned rework", "executing"},
		{"finish", executor, modeSession, "executing", "finished"},

		{"plan", executor, modeReviewed, "assigned plan-rejected rework", "plan-ready"},
		{"approve-plan", controller, modeReviewed, "plan-ready", "executing"},
		{"reject-plan", controller, modeReviewed, "plan-ready", "plan-rejected"},
		{"handoff", executor, modeReviewed, "executing", "awaiting-ci"},
		{"test", tester, modeReviewed, "awaiting-ci", "testing"},
		{"pass", tester, modeReviewed, "testing", "awaiting-merge"},
		{"fail", tester, modeReviewed, "testing", "ci-failed"},

		{"approve", human, "", "finished awaiting-merge", "accepted"},
		{"reject", human, "", "finished awaiting-merge", "acceptance-rejected"},
		{"rework", controller, "", "ci-failed acceptance-rejected", "rework"},

		{"interrupt", executor, "", inHand + " resuming", "interrupted"},
		{"resume", controller, "", "interrupted", "resuming"},
		{"resume", executor, "", "interrupted resuming", back},

		{"cancel", controller, "", inHand + " interrupted resuming", "cancelling"},
		{"cancel", controller, "", "queued finished awaiting-merge acceptance-rejected", "cancelled"},
		{"cancel", executor, "", "cancelling", "cancelled"},
		{"force-cancel", controller, "", "cancelling", "cancelled"},

		{"complete", controller, "", "accepted cancelled", "closing"},
		{"close", executor, "", "closing", "closed"},
	}
}

func in(stage, stages string) bool { return slices.Contains(strings.Fields(stages), stage) }

func (t transition) fits(task *Record) bool {
	return in(task.Stage, t.from) && (t.mode == "" || t.mode == task.Mode)
}

// reached reports whether the task is already where the transition leads.
func (t transition) reached(task *Record) bool {
	there := t.to == task.Stage || task.Stage == "queued" && t.to == task.Prior || t.to == back && in(task.Stage, inHand)
	return there && (t.mode == "" || t.mode == task.Mode)
}

// controls lists the events that a controller may fire now.
func (task *Record) controls() []string {
	events := []string{}
	for _, t := range transitions() {
		if t.by == controller && t.fits(task) {
			events = append(events, t.event)
		}
	}
	return events
}

// next says what the task waits for, and from whom.
func (task *Record) next() string {
	id := task.ID
	begin := "Run `comet map task start " + id + "`, do the work, then finish it."
	deliver := "When it is done and checked, run `comet map task finish " + id + " --summary TEXT`."
	if task.Mode == modeReviewed {
		begin = "Send your plan with `comet map task plan " + id + " --input FILE`, and wait for its approval."
		deliver = "Do the planned work, commit it, then run `comet map task handoff " + id + " --input FILE`."
	}
	return map[string]string{
		"queued":              "It waits until the Session's current task is done.",
		"assigned":            begin,
		"rework":              "Read the feedback. " + begin,
		"plan-rejected":       "Read the feedback. " + begin,
		"plan-ready":          "The Coordinator or the user runs `comet map task approve-plan " + id + "`, or reject-plan.",
		"executing":           deliver,
		"awaiting-ci":         "A Tester checks the commit out in its own worktree, and runs `comet map task test " + id + "`.",
		"testing":             "The Tester runs `comet map task verdict " + id + " --input FILE`.",
		"ci-failed":           "The Coordinator or the user runs `comet map task rework " + id + "`.",
		"finished":            "The user reviews the result in the workbench.",
		"awaiting-merge":      "The user reviews the result in the workbench.",
		"acceptance-rejected": "The item is open again. Nothing happens until someone sends it to rework or assigns it anew.",
		"accepted":            "Archive the work and finish its plan. The Coordinator then runs `comet map task complete " + id + "`.",
		"interrupted":         "Run `comet map task resume " + id + "` to go on.",
		"resuming":            "The Executor runs `comet map task resume " + id + "`, after seeing what is already done.",
		"cancelling":          "The Executor stops, and runs `comet map task cancel " + id + "`.",
		"closing":             "The Executor runs `comet map task close " + id + "`.",
	}[task.Stage]
}
