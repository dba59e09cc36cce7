package conversation

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"comet/engine/briefing"
	"comet/engine/dispatch"
	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/takeover"
	"comet/engine/text"
	"comet/workflow"
)

const (
	maxPrime = 4000
	// briefingBudget leaves the rest of maxPrime for the next step and the Session.
	briefingBudget = 2200
)

// Prime returns what an agent with an empty context must know: the next step first, in under 4 KB.
// Unlike a recovery, it voids no evidence.
func (c *Conversation) Prime(ctx context.Context) (string, error) {
	b, err := briefing.Gather(ctx, c.maps(), nil, briefingBudget)
	if err != nil {
		return "", err
	}
	steps, err := c.steps(ctx, b.Plan)
	if err != nil {
		return "", err
	}
	about, err := store.View(ctx, c.db, c.aboutSession)
	if err != nil {
		return "", err
	}
	lines := slices.Concat(steps, about, briefingLines(b))
	for len(strings.Join(lines, "\n")) > maxPrime {
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines, "\n"), nil
}

// steps says what to do next, for a change or else for a plan, which may be nil.
func (c *Conversation) steps(ctx context.Context, plan *briefing.Plan) ([]string, error) {
	changes, err := c.changes()
	if err != nil {
		return nil, err
	}
	step, err := nextStep(ctx, changes)
	switch {
	case err != nil:
		return nil, err
	case step != nil && step.Mode != "done":
		return stepLines(step), nil
	case plan != nil && plan.Archived:
		return []string{"comet: next step: the plan is archived, so run `comet plan-finish`."}, nil
	case plan != nil:
		return []string{"comet: next step: go on with the active plan. " +
			"See what is already done before you redo anything; `comet plan-status` has the rest."}, nil
	}
	return firstStep(ctx, changes)
}

// nextStep returns the selected change's, or nil if there is none to go by.
func nextStep(ctx context.Context, changes *workflow.Service) (*workflow.NextStep, error) {
	step, err := changes.Next(ctx, "")
	if fault.Is(err, "CHANGE_REQUIRED") {
		return nil, nil
	}
	return step, err
}

func stepLines(step *workflow.NextStep) []string {
	const (
		next    = "comet: next step for the change %s (%s, in %s): %s"
		details = "For its tasks and evidence run `comet state check %s --recover --json`; the skill is %s."
	)
	reason := text.Clip(text.OneLine(step.NextAction.Reason), 500)
	lines := []string{fmt.Sprintf(next, step.Change, step.Workflow, step.Phase, reason)}
	if argv := step.NextAction.Argv; argv != nil {
		lines = append(lines, "Then run: "+text.Clip(text.Command(argv...), 400))
	}
	return append(lines, fmt.Sprintf(details, step.Change, step.Skill))
}

// firstStep is for a Session that has neither a selected change nor a plan.
func firstStep(ctx context.Context, changes *workflow.Service) ([]string, error) {
	active, err := changes.Status(ctx, false)
	if err != nil {
		return nil, err
	}
	if len(active) == 0 {
		return []string{"comet: next step: before you edit source, run `comet fix \"WHAT\"` for small work, " +
			"or `comet state init NAME full` for a feature. The skill comet explains."}, nil
	}
	names := make([]string, len(active))
	for i, change := range active {
		names[i] = text.Clip(change.Name, 60)
	}
	return []string{"comet: next step: no change is selected. If the user's request continues one of " +
		quote(text.Some(names, 6)) + ", see `comet status` and run `comet state select NAME`."}, nil
}

func (c *Conversation) aboutSession(tx *store.Tx) ([]string, error) {
	language, err := signals.Language(tx)
	if err != nil {
		return nil, err
	}
	lines := languageLines(language)
	if c.session == nil {
		return lines, nil
	}
	lines = append(lines, "This Session's ID, for --session and MCP tools: "+quote(c.session.ID))
	if c.session.Role != sessions.Executor {
		lines = append(lines, fmt.Sprintf("Your role is %s; the skill comet-%[1]s describes it.", c.session.Role))
	}
	if home := c.home(); home.Root != c.project.Root {
		lines = append(lines, "This Session works in "+quote(text.Clip(home.Dir(), 300))+".")
	}
	assigned, err := c.assignmentLines(tx)
	if err != nil {
		return nil, err
	}
	left, err := c.takeoverLines(tx)
	return slices.Concat(lines, assigned, left), err
}

func languageLines(language string) []string {
	switch language {
	case "zh":
		return []string{"Write memories, bugs and TODOs in Chinese."}
	case "en":
		return []string{"Write memories, bugs and TODOs in English."}
	}
	return nil
}

// assignmentLines says what the Session's assignment waits for, if it has one.
func (c *Conversation) assignmentLines(tx *store.Tx) ([]string, error) {
	assigned, err := dispatch.Current(tx, c.session.LineageID())
	if err != nil || assigned == nil {
		return nil, err
	}
	title := quote(text.Clip(assigned.Title, 120))
	return []string{fmt.Sprintf("Your assignment %s is %s. %s", title, assigned.Stage, assigned.Next)}, nil
}

// takeoverLines points to the Session before this one here, if that has left work unfinished.
func (c *Conversation) takeoverLines(tx *store.Tx) ([]string, error) {
	other, err := c.session.Predecessor(tx)
	if err != nil || other == nil {
		return nil, err
	}
	if unfinished, err := takeover.Unfinished(tx, other.LineageID()); err != nil || !unfinished {
		return nil, err
	}
	return []string{"The Session " + quote(other.Label()) + " has unfinished work here. " +
		"If the user says that it is over, carry it on with `comet takeover`."}, nil
}
