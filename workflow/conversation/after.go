package conversation

import (
	"context"
	"strings"

	"comet/engine/plans"
	"comet/engine/sessions"
	"comet/engine/shell"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/touches"
)

// AfterTool records what a tool wrote, or that it failed. It never looks at other
// files. With late, the host could not take context earlier, and gets what it is owed now.
func (c *Conversation) AfterTool(
	ctx context.Context, effects shell.Effects, failure string, late bool,
) (string, error) {
	var warned Verdict
	var err error
	if late && failure == "" && len(effects.Writes) > 0 {
		// Before this edit is on record, which would silence the warnings and what is known of the file.
		if warned, err = c.BeforeTool(ctx, shell.Effects{Writes: effects.Writes}, true); err != nil {
			return "", err
		}
	}
	if failure != "" {
		err = c.recordFailure(ctx, failure)
	} else {
		err = c.recordWrites(ctx, effects.Writes)
	}
	if err != nil || !late || c.session == nil {
		return "", err
	}
	owed, err := c.owed(ctx)
	return strings.TrimSpace(owed + "\n" + warned.Context), err
}

func (c *Conversation) recordFailure(ctx context.Context, failure string) error {
	concern := plans.Concern{Review: plans.Failure, What: text.Clip(text.OneLine(failure), 120)}
	return c.write(ctx, func(tx *store.Tx) error { return c.noteConcerns(tx, concern) })
}

func (c *Conversation) recordWrites(ctx context.Context, writes []shell.Write) error {
	var targets []target
	for _, w := range writes[:min(len(writes), maxNoted)] {
		if t := c.locate(w); t.isFile() {
			targets = append(targets, t)
		}
	}
	if len(targets) == 0 {
		return nil
	}
	return c.write(ctx, func(tx *store.Tx) error {
		if err := c.markIntroduced(tx, targets); err != nil {
			return err
		}
		return c.recordEdits(tx, pathsOf(targets))
	})
}

func (c *Conversation) recordEdits(tx *store.Tx, paths []string) error {
	if _, err := c.session.Unmark(tx, stopBlocked); err != nil {
		return err
	}
	if err := c.session.Seen(tx, ""); err != nil {
		return err
	}
	if err := plans.Note(tx, c.caller.LineageID(), paths); err != nil {
		return err
	}
	if err := touches.Record(tx, c.session.ID, paths); err != nil {
		return err
	}
	runID, err := sessions.SelectedBy(tx, c.session.ID)
	if err != nil || runID == "" {
		return err
	}
	return touches.RecordUnder(tx, runID, paths)
}

// owed returns, once, the briefing or the prompt's notice that the host could not take in its time.
func (c *Conversation) owed(ctx context.Context) (string, error) {
	owes, err := store.View(ctx, c.db, func(tx *store.Tx) (bool, error) {
		return c.session.HasEitherMark(tx, owedBriefing, owedPrompt)
	})
	if err != nil || !owes {
		return "", err
	}
	var owesBriefing, owesPrompt bool
	err = c.db.Write(ctx, func(tx *store.Tx) (err error) {
		if owesBriefing, err = c.session.Unmark(tx, owedBriefing); err != nil {
			return err
		}
		owesPrompt, err = c.session.Unmark(tx, owedPrompt)
		return err
	})
	switch {
	case err != nil:
		return "", err
	case owesBriefing:
		return c.Start(ctx, "")
	case owesPrompt:
		return c.promptNotice(ctx)
	}
	return "", nil
}
