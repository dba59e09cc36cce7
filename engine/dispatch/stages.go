// Package dispatch hands a bug or TODO to a Session, and follows it through the
// Executor, the Tester and the human's review.
package dispatch

import (
	"slices"
	"strings"

	"comet/engine/store"
)

// Who may fire an event. A controller is the human or the Coordinator.
const (
	executor   = "executor"
	tester     = "tester"
	controller = "controller"
	human      = "human"
	// automatic events are comet's own.
	automatic = "comet"
)

// The modes of an assignment. A reviewed one has a plan and a Tester.
const (
	modeSession  = "session"
	modeReviewed = "reviewed"
	anyMode      = ""
)

// The stages of an assignment.
const (
	queued             = "queued"
	assigned           = "assigned"
	planReady          = "plan-ready"
	planRejected       = "plan-rejected"
	executing          = "executing"
	finished           = "finished"
	awaitingCI         = "awaiting-ci"
	underTest          = "testing"
	ciFailed           = "ci-failed"
	awaitingMerge      = "awaiting-merge"
	accepted           = "accepted"
	acceptanceRejected = "acceptance-rejected"
	rework             = "rework"
	interrupted        = "interrupted"
	resuming           = "resuming"
	cancelling         = "cancelling"
	cancelled          = "cancelled"
	closing            = "closing"
	closed             = "closed"

	// unmade is the stage before the first event.
	unmade = ""
	// back stands for the stage that an assignment was in before it was queued or interrupted.
	back = "(prior)"
)

// stages is a set of stages. As an argument of a query it is a JSON array.
type stages = store.List[string]

// inHand are the stages in which the work can be interrupted.
func inHand() stages {
	return stages{assigned, planReady, planRejected, executing, rework, awaitingCI, underTest, ciFailed}
}

// occupying are the stages in which a Session takes no other assignment.
func occupying() stages { return append(inHand(), interrupted, resuming, cancelling) }

// needsExecutor are the stages of which the Executor must be told.
func needsExecutor() stages {
	return stages{assigned, rework, planRejected, executing, resuming, cancelling, closing}
}

// settled are the stages after which the item may be assigned anew.
func settled() stages { return stages{accepted, acceptanceRejected, cancelled, closing, closed} }

// over are the stages in which nobody has anything left to do for it.
func over() stages { return stages{accepted, cancelled, closed} }

func everyStage() stages {
	return slices.Concat(occupying(), settled(), stages{queued, finished, awaitingMerge})
}

type transition struct {
	event, by, mode string
	from            stages
	to              string
}

func transitions() []transition {
	return []transition{
		{"assign", controller, anyMode, stages{unmade}, assigned},
		{"queue", automatic, anyMode, stages{assigned, rework}, queued},
		{"dequeue", automatic, anyMode, stages{queued}, back},

		{"start", executor, modeSession, stages{assigned, rework}, executing},
		{"finish", executor, modeSession, stages{executing}, finished},

		{"plan", executor, modeReviewed, stages{assigned, planRejected, rework}, planReady},
		{"approve-plan", controller, modeReviewed, stages{planReady}, executing},
		{"reject-plan", controller, modeReviewed, stages{planReady}, planRejected},
		{"handoff", executor, modeReviewed, stages{executing}, awaitingCI},
		{"test", tester, modeReviewed, stages{awaitingCI}, underTest},
		{"pass", tester, modeReviewed, stages{underTest}, awaitingMerge},
		{"fail", tester, modeReviewed, stages{underTest}, ciFailed},
		{"retest", controller, modeReviewed, stages{underTest}, awaitingCI},
		{"retest", tester, modeReviewed, stages{underTest}, awaitingCI},

		{"approve", human, anyMode, stages{finished, awaitingMerge}, accepted},
		{"reject", human, anyMode, stages{finished, awaitingMerge}, acceptanceRejected},
		{"rework", controller, anyMode, stages{ciFailed, acceptanceRejected}, rework},
		{"supersede", automatic, anyMode, stages{acceptanceRejected}, closed},

		{"interrupt", executor, anyMode, append(inHand(), resuming), interrupted},
		{"resume", controller, anyMode, stages{interrupted}, resuming},
		{"resume", executor, anyMode, stages{interrupted, resuming}, back},

		{"cancel", controller, anyMode, append(inHand(), interrupted, resuming), cancelling},
		{"cancel", controller, anyMode, stages{queued, finished, awaitingMerge, acceptanceRejected}, cancelled},
		{"cancel", executor, anyMode, stages{cancelling}, cancelled},
		{"force-cancel", controller, anyMode, stages{cancelling}, cancelled},
		{"withdraw", automatic, anyMode, everyStage(), cancelled},

		{"complete", controller, anyMode, stages{accepted, cancelled}, closing},
		{"close", executor, anyMode, stages{closing}, closed},
	}
}

func (r *Record) in(set stages) bool { return slices.Contains(set, r.Stage) }

func (t transition) hasModeOf(r *Record) bool { return t.mode == anyMode || t.mode == r.Mode }

func (t transition) fits(r *Record) bool { return t.hasModeOf(r) && r.in(t.from) }

// transitionFor returns the row of the table for an event from the assignment's stage, if there is one.
func (r *Record) transitionFor(event, by string) (transition, bool) {
	for _, t := range transitions() {
		if t.event == event && t.by == by && t.fits(r) {
			return t, true
		}
	}
	return transition{}, false
}

// reached reports whether the assignment is already where the transition leads.
func (t transition) reached(r *Record) bool {
	queuedForIt := r.Stage == queued && r.Prior == t.to
	resumed := t.to == back && r.in(inHand())
	return t.hasModeOf(r) && (r.Stage == t.to || queuedForIt || resumed)
}

// controls lists the events that a controller may fire now.
func (r *Record) controls() []string {
	events := []string{}
	for _, t := range transitions() {
		if t.by == controller && t.fits(r) {
			events = append(events, t.event)
		}
	}
	return events
}

// next says what the assignment waits for, and from whom.
func (r *Record) next() string {
	command := func(name, flags string) string {
		return "`" + strings.TrimSpace("comet map task "+name+" "+r.ID+" "+flags) + "`"
	}
	begin := "Run " + command("start", "") + ", do the work, then finish it."
	deliver := "When it is done and checked, run " + command("finish", "--summary TEXT") + "."
	if r.Mode == modeReviewed {
		begin = "Send your plan with " + command("plan", "--input FILE") + ", and wait for its approval."
		deliver = "Do the planned work, commit it, then run " + command("handoff", "--input FILE") + "."
	}
	switch r.Stage {
	case queued:
		return "It waits until the Session's current task is done."
	case assigned:
		return begin
	case rework, planRejected:
		return "Read the feedback. " + begin
	case planReady:
		return "The Coordinator or the user runs " + command("approve-plan", "") + ", or reject-plan."
	case executing:
		return deliver
	case awaitingCI:
		return "A Tester checks the commit out in its own worktree, and runs " + command("test", "") + "."
	case underTest:
		return "The Tester runs " + command("verdict", "--input FILE") + ". " +
			"If it is gone, the Coordinator or the user runs " + command("retest", "") + "."
	case ciFailed:
		return "The Coordinator or the user runs " + command("rework", "") + "."
	case finished, awaitingMerge:
		return "The user reviews the result in the workbench."
	case acceptanceRejected:
		return "The item is open again. Nothing happens until someone sends it to rework or assigns it anew."
	case accepted:
		return "Archive the work and finish its plan. The Coordinator then runs " + command("complete", "") + "."
	case interrupted:
		return "Run " + command("resume", "") + " to go on."
	case resuming:
		return "The Executor runs " + command("resume", "") + ", after seeing what is already done."
	case cancelling:
		return "The Executor stops, and runs " + command("cancel", "") + "."
	case closing:
		return "The Executor runs " + command("close", "") + "."
	}
	return ""
}
