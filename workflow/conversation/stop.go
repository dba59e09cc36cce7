package conversation

import (
	"context"
	"fmt"

	"comet/engine/fault"
	"comet/engine/plans"
	"comet/engine/store"
	"comet/engine/touches"
	"comet/workflow"
)

// Stop returns what is unfinished, or "", and whether to hold the agent back for
// it. That happens at most once until the agent has edited something again.
func (c *Conversation) Stop(ctx context.Context, mayBlock bool) (unfinished string, block bool, err error) {
	if c.session == nil {
		return "", false, nil
	}
	unfinished, err = c.unfinished(ctx)
	if err != nil || unfinished == "" || !mayBlock {
		return unfinished, false, err
	}
	block, err = store.Update(ctx, c.db, func(tx *store.Tx) (bool, error) { return c.session.Mark(tx, stopBlocked) })
	return unfinished, block, err
}

func (c *Conversation) unfinished(ctx context.Context) (string, error) {
	var plan *plans.Plan
	var edited bool
	err := c.db.Read(ctx, func(tx *store.Tx) (err error) {
		if plan, err = plans.Active(tx, c.caller.LineageID()); err != nil {
			return err
		}
		edited, err = touches.Any(tx, c.session.ID)
		return err
	})
	if err != nil {
		return "", err
	}
	changes, err := c.changes()
	if err != nil {
		return "", err
	}
	step, err := nextStep(ctx, changes)
	switch {
	case err != nil:
		return "", err
	case step != nil && step.NextAction.AskUser:
		return "", nil
	case plan != nil && plan.ArchiveKey != "":
		return "The plan is archived but not finished. Run `comet plan-finish`.", nil
	case plan != nil:
		return "The plan is not finished. Complete and test the work. " +
			"If it awaits the user's review, say so and stop; " +
			"after that, run `comet archive-session` and `comet plan-finish`.", nil
	case step != nil && edited && step.Mode == "auto" && step.Phase != "open" && step.Phase != "design":
		return fmt.Sprintf("The change %s is not finished; `comet state next` gives its next step. "+
			"If you need the user, say so and stop.", step.Change), nil
	}
	return "", nil
}

// nextStep returns the selected change's, or nil if there is none to go by.
func nextStep(ctx context.Context, changes *workflow.Service) (*workflow.NextStep, error) {
	step, err := changes.Next(ctx, "")
	if fault.Is(err, "CHANGE_REQUIRED") {
		return nil, nil
	}
	return step, err
}
