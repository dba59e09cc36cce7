package conversation

import (
	"context"
	"slices"
	"strings"

	"comet/engine/plans"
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
	var introduced []string
	var err error
	if late && failure == "" && len(effects.Writes) > 0 {
		// Before this edit is on record, which would silence the warnings.
		if warned, err = c.BeforeTool(ctx, shell.Effects{Writes: effects.Writes}, false); err != nil {
			return "", err
		}
	}
	if failure != "" {
		err = c.recordFailure(ctx, failure)
	} else {
		introduced, err = c.recordWrites(ctx, effects.Writes)
	}
	if err != nil || !late || c.session == nil {
		return "", err
	}
	owed, err := c.owed(ctx)
	lines := slices.Concat([]string{owed}, introduced, []string{warned.Context})
	return strings.TrimSpace(strings.Join(lines, "\n")), err
}

func (c *Conversation) recordFailure(ctx context.Context, failure string) error {
	concern := plans.Concern{Review: plans.Failure, What: text.Clip(text.OneLine(failure), 120)}
	return c.write(ctx, func(tx *store.Tx) error { return c.noteConcerns(tx, concern) })
}

// recordWrites returns the introduction of the nodes that the Session has now edited for the first time.
func (c *Conversation) recordWrites(ctx context.Context, writes []shell.Write) ([]string, error) {
	var paths []string
	for _, w := range writes[:min(len(writes), maxNoted)] {
		if t := c.locate(w); t.project != nil {
			paths = append(paths, t.Path)
		}
	}
	if len(paths) == 0 || c.session == nil {
		return nil, nil
	}
	return store.Update(ctx, c.db, func(tx *store.Tx) ([]string, error) {
		nodes, err := c.nodesToIntroduce(tx, paths)
		if err != nil {
			return nil, err
		}
		for _, node := range nodes {
			if _, err := c.session.Mark(tx, toldOfNode+node.ID); err != nil {
				return nil, err
			}
		}
		return introduction(nodes), c.recordEdits(tx, paths)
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
	return touches.Record(tx, c.session.ID, paths)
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
