package conversation

import (
	"context"
	"slices"
	"strings"

	mapnews "comet/engine/briefing"
	"comet/engine/dispatch"
	"comet/engine/fault"
	"comet/engine/inbox"
	"comet/engine/plans"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/briefing"
)

// Prompt keeps the user's prompt as a signal, and returns what the agent should
// know with it. With deferred the host cannot take that now, and gets it after the next tool.
// A conversation whose start no hook saw gets the whole briefing.
func (c *Conversation) Prompt(ctx context.Context, turn, prompt string, deferred bool) (string, error) {
	if c.session == nil || strings.TrimSpace(prompt) == "" {
		return "", nil
	}
	started, err := store.Update(ctx, c.db, func(tx *store.Tx) (bool, error) {
		if err := c.keepPrompt(tx, turn, prompt); err != nil {
			return false, err
		}
		started, err := c.session.HasMark(tx, briefed)
		if err != nil || !deferred {
			return started, err
		}
		owed := owedBriefing
		if started {
			owed = owedPrompt
		}
		_, err = c.session.Mark(tx, owed)
		return started, err
	})
	if err != nil || deferred {
		return "", err
	}
	if !started {
		return c.Start(ctx, "")
	}
	return c.promptNotice(ctx)
}

func (c *Conversation) keepPrompt(tx *store.Tx, turn, prompt string) error {
	if dispatch.IsWakeMessage(prompt) { // it is no signal, and no name for the Session
		return c.session.Seen(tx, "")
	}
	if _, err := signals.Store(tx, c.caller, turn, prompt); err != nil {
		return err
	}
	return c.session.Seen(tx, prompt)
}

// promptNotice is what an agent that has had its briefing is told with each prompt.
func (c *Conversation) promptNotice(ctx context.Context) (string, error) {
	news, err := inbox.Fetch(ctx, c.maps(), true)
	if inbox.Closed(err) {
		cause := fault.From(err)
		return "comet: " + cause.Message + ". " + cause.Hint, nil
	}
	if err != nil {
		return "", err
	}
	status, err := store.View(ctx, c.db, func(tx *store.Tx) (*plans.Status, error) {
		return plans.StatusOf(tx, c.caller)
	})
	if err != nil {
		return "", err
	}
	lines := statusLines(status)
	if news.Pending {
		assigned, err := store.View(ctx, c.db, c.assignmentLines)
		if err != nil {
			return "", err
		}
		lines = slices.Concat(lines, assigned, briefing.InboxLines(mapnews.InboxOf(news)))
	}
	return strings.Join(lines, "\n"), nil
}

func statusLines(status *plans.Status) (lines []string) {
	pending := status.PendingSignals
	if len(pending) > 0 {
		newest := pending[len(pending)-1]
		lines = append(lines, "User signal: "+newest.ID+". If it asks for later work or reports a bug, "+
			"keep it with `comet record-todo` or `comet record-bad-case` and --signal.")
	}
	if status.ActivePlan == nil {
		return lines
	}
	if len(pending) > 1 {
		lines = append(lines, text.Count(len(pending)-1, "earlier signal")+" still pending; see `comet plan-status`.")
	}
	return append(lines, "Active plan (data): "+quote(text.Clip(text.OneLine(status.ActivePlan.Summary), 160)))
}
