package conversation

import (
	"context"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/takeover"
)

// Move binds the Session to the worktree that its host has taken it to, and returns the briefing for there.
func (c *Conversation) Move(ctx context.Context) (string, error) {
	if c.session == nil || c.session.Worktree == c.project.Dir() {
		return "", nil
	}
	who := sessions.Identity{ID: c.session.ID, Platform: c.session.Platform, Attested: true}
	if err := sessions.Rebind(ctx, c.db, c.project, who); err != nil {
		return "", err
	}
	if err := c.reload(ctx); err != nil {
		return "", err
	}
	return c.Start(ctx, "")
}

func (c *Conversation) reload(ctx context.Context) error {
	session, err := store.View(ctx, c.db, func(tx *store.Tx) (*sessions.Session, error) {
		return sessions.Require(tx, c.session.ID)
	})
	if err != nil {
		return err
	}
	c.session, c.caller = session, sessions.AsAgent(c.project, session)
	return nil
}

// End records that the conversation is over, so that the next one here inherits its work.
// A stop that has been blocked is not blocked again if the conversation is resumed.
func (c *Conversation) End(ctx context.Context) error {
	return c.write(ctx, func(tx *store.Tx) error {
		if err := c.session.UnmarkAllBut(tx, stopBlocked); err != nil {
			return err
		}
		return c.session.End(tx)
	})
}

// Replace is for a host that reports a conversation's end only some time after the user has replaced it.
// The new one carries on at once, if there is no doubt which that was.
func (c *Conversation) Replace(ctx context.Context) error {
	if c.session == nil {
		return nil
	}
	replaced, err := store.View(ctx, c.db, c.session.Replaced)
	if err != nil || replaced == nil {
		return err
	}
	if err := c.handOver(ctx, replaced, c.session); err != nil {
		return err
	}
	return c.reload(ctx)
}

// EndLate is End for such a host. The work goes to the conversation that has replaced this one meanwhile.
func (c *Conversation) EndLate(ctx context.Context) error {
	if c.session == nil {
		return nil
	}
	replacement, err := store.View(ctx, c.db, c.session.Replacement)
	if err != nil {
		return err
	}
	if err := c.End(ctx); err != nil || replacement == nil {
		return err
	}
	return c.handOver(ctx, c.session, replacement)
}

// handOver leaves alone a Session that has work or a grant of its own.
func (c *Conversation) handOver(ctx context.Context, from, to *sessions.Session) error {
	heir := &maps.Service{DB: c.db, Project: c.project, Caller: sessions.AsAgent(c.project, to)}
	_, err := takeover.Run(ctx, heir, from.ID)
	if fault.Is(err, "CONFLICT") || fault.Is(err, "FORBIDDEN") || fault.Is(err, "NOT_FOUND") {
		return nil
	}
	return err
}
