package rules

import (
	"fmt"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/state"
)

// Action is the one next step of a change. Do what Reason says, then run Argv.
type Action struct {
	Kind   string   `json:"kind"`
	Reason string   `json:"reason"`
	TaskID string   `json:"taskId,omitempty"`
	Argv   []string `json:"argv,omitempty"`
	// AskUser means that the step is the user's decision: run Argv only after a yes.
	AskUser bool `json:"askUser,omitempty"`
}

// The kinds of Action that other packages act on.
const (
	KindDone           = "done"
	KindDelivery       = "delivery"
	KindBlocked        = "blocked"
	KindConfirmArchive = "confirm-archive"
)

// step returns the action that applies, or nil.
type step func(*Facts) *Action

func steps(phase string) []step {
	return map[string][]step{
		state.Open:   {continueOpen},
		state.Design: {when(recordedDesignDoc, "repair-design"), leaveOwnDesign, writeDesign, completeDesign},
		state.Build: {
			forFull(when(isolated, "workspace")), asking(when(configured, "configure")), forFull(writePlan),
			reconcilePlan, asking(when(notPaused, "paused")), when(tasksExist, "reconcile-task"), reviewRevision,
			resumeClaim, resumeCheckpoint, awaitClaims, reconcileTask,
			repairFailure, finishWithDone("check"), when(currentEvidence, "check"), leave("continue-phase", "check"),
		},
		state.Verify: {
			backToBuild, reviewRevision, finishWithDone("verify"),
			when(currentEvidence, "verify"), leave("verify", "verify"),
		},
		state.Archive: {reopen, archiveBlocked, confirm, archive},
	}[phase]
}

// Next returns the first step that applies.
func Next(f *Facts) (Action, error) { return failClosed(f, func() Action { return next(f) }) }

func next(f *Facts) Action {
	for _, try := range append([]step{finished, blocked}, steps(f.Phase)...) {
		if action := try(f); action != nil {
			return f.withForecast(*action)
		}
	}
	panic("the steps of " + f.Phase + " end without an action")
}

// withForecast puts before a step the first mistake that would stop the archive.
func (f *Facts) withForecast(action Action) Action {
	if f.Blocker != nil || !f.Active() {
		return action
	}
	if mistakes := fault.Blocking(f.Forecast.get()); len(mistakes) > 0 {
		const lead = "The archive would be refused, so mend what `comet spec validate %s` lists: %s. %s"
		action.Reason = fmt.Sprintf(lead, f.Name, text.Clip(mistakes[0].Message, 160), action.Reason)
	}
	return action
}

// remedy turns the first blocking issue into an action, or returns nil.
func remedy(kind string, issues []fault.Issue) *Action {
	blocking := fault.Blocking(issues)
	if len(blocking) == 0 {
		return nil
	}
	issue := blocking[0]
	advice := issue.Remediation
	if issue.Argv != nil { // the command travels as argv; saying it twice costs the reader
		advice = strings.Replace(advice, quoted(issue.Argv), "the command", 1)
	}
	return &Action{Kind: kind, Reason: sentence(text.Clip(issue.String(), 240)) + ". " + advice, Argv: issue.Argv}
}

// sentence capitalizes a message that starts with a plain word, never a name or a path.
func sentence(message string) string {
	for _, word := range []string{"no ", "not ", "the ", "there ", "a ", "an ", "changed ", "files ", "verification "} {
		if strings.HasPrefix(message, word) {
			return strings.ToUpper(message[:1]) + message[1:]
		}
	}
	return message
}

func when(check condition, kind string) step {
	return func(f *Facts) *Action { return remedy(kind, check(f)) }
}

func forFull(try step) step {
	return func(f *Facts) *Action {
		if f.Preset() {
			return nil
		}
		return try(f)
	}
}

func asking(try step) step {
	return func(f *Facts) *Action {
		action := try(f)
		if action != nil {
			action.AskUser = true
		}
		return action
	}
}
