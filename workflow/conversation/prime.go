package conversation

import (
	"context"
	"fmt"
	"slices"

	"comet/engine/dispatch"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/takeover"
	"comet/engine/text"
	"comet/workflow"
	"comet/workflow/internal/briefing"
)

// Prime returns what an agent with an empty context must know, in under 4 KB.
// Unlike a recovery, it voids no evidence.
func (c *Conversation) Prime(ctx context.Context) (string, error) {
	b, err := c.brief(ctx, workflow.BriefOptions{Strays: true, Index: true})
	if err != nil {
		return "", err
	}
	return b.Text(), nil
}

func (c *Conversation) brief(ctx context.Context, options workflow.BriefOptions) (_ *workflow.Briefing, err error) {
	if options.About, err = store.View(ctx, c.db, c.aboutSession); err != nil {
		return nil, err
	}
	changes, err := c.changes()
	if err != nil {
		return nil, err
	}
	return changes.Brief(ctx, options)
}

// unwatchedKey is set for a worktree in which a command may have written source.
func (c *Conversation) unwatchedKey() string { return "unwatched:" + c.home().Dir() }

// briefInHook starts Git to look for such source only after such a command, and until there is none.
func (c *Conversation) briefInHook(ctx context.Context) (string, error) {
	unwatched, err := store.View(ctx, c.db, func(tx *store.Tx) (string, error) { return tx.Meta(c.unwatchedKey()) })
	if err != nil {
		return "", err
	}
	b, err := c.brief(ctx, workflow.BriefOptions{Strays: unwatched != ""})
	if err != nil {
		return "", err
	}
	if unwatched != "" && b.NoStrays {
		err = c.write(ctx, func(tx *store.Tx) error { return tx.SetMeta(c.unwatchedKey(), "") })
	}
	return b.Text(), err
}

func quote(s string) string { return briefing.Quote(s) }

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
	if c.session.Role == sessions.Executor { // its skill is of no use until it has an assignment
		lines = append(lines, "Your role is executor.")
	} else {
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
	if worthwhile, err := takeover.Worthwhile(tx, c.caller, other.LineageID()); err != nil || !worthwhile {
		return nil, err
	}
	return []string{"The Session " + quote(other.Label()) + " has unfinished work or open items here. " +
		"If the user says that it is over, carry it on with `comet takeover`."}, nil
}
