// Package conversation is what comet does at each moment of an agent's
// conversation, whatever the host: start, prompt, tool use, compaction, stop.
package conversation

import (
	"cmp"
	"context"

	"comet/engine/archives"
	"comet/engine/dispatch"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/workflow"
)

// Conversation is one Session in one worktree. Session is nil if the host named none.
type Conversation struct {
	db      *store.DB
	project *project.Project
	session *sessions.Session
	caller  sessions.Caller
	// inSubagent means that the event at hand is a subagent's.
	inSubagent bool
}

// Join registers the Session if it is new.
func Join(ctx context.Context, db *store.DB, p *project.Project, who sessions.Identity) (*Conversation, error) {
	session, err := sessions.Register(ctx, db, p, who)
	return &Conversation{db: db, project: p, session: session, caller: sessions.AsAgent(p, session)}, err
}

// changes returns the workflow of the worktree in which the Session works.
func (c *Conversation) changes() (*workflow.Service, error) {
	return workflow.New(c.db, c.home(), c.caller.Actor)
}

// The marks of a Session: what it has been told, or is owed.
const (
	owedAnything   = "owed:"
	owedBriefing   = owedAnything + "prime"
	owedPrompt     = owedAnything + "prompt"
	briefed        = "primed"
	stopBlocked    = "stop-blocked"
	namesSubagents = "names-subagents"
	toldAnything   = "told:"
	// toldOfNode is followed by a node's ID, and toldOfFile by a path. No ID has a slash.
	toldOfNode  = toldAnything
	toldOfFile  = toldAnything + "file/"
	toldOfRules = toldAnything + "rules/"
)

func (c *Conversation) maps() *maps.Service {
	return &maps.Service{DB: c.db, Project: c.project, Caller: c.caller}
}

// home is where the Session works, which `workspace prepare` may have moved away from the host's folder.
func (c *Conversation) home() *project.Project {
	if c.session == nil {
		return c.project
	}
	return cmp.Or(c.project.Worktree(c.session.Worktree), c.project)
}

// write runs fn unless there is no Session.
func (c *Conversation) write(ctx context.Context, fn func(*store.Tx) error) error {
	if c.session == nil {
		return nil
	}
	return c.db.Write(ctx, fn)
}

// Start publishes what has been merged meanwhile, and returns the briefing for a new or compacted context.
func (c *Conversation) Start(ctx context.Context, name string) (string, error) {
	err := c.write(ctx, func(tx *store.Tx) error {
		for _, obsolete := range []string{toldAnything, owedAnything} {
			if _, err := c.session.Unmark(tx, obsolete); err != nil {
				return err
			}
		}
		if _, err := c.session.Mark(tx, briefed); err != nil {
			return err
		}
		return c.session.Seen(tx, name)
	})
	if err != nil {
		return "", err
	}
	if _, err := archives.PublishReady(ctx, c.db, c.project); err != nil {
		return "", err
	}
	return c.briefInHook(ctx)
}

// Compacting is for a host that cannot take context after a compaction: the next tool's result carries it.
func (c *Conversation) Compacting(ctx context.Context) error {
	return c.write(ctx, func(tx *store.Tx) error {
		_, err := c.session.Mark(tx, owedBriefing)
		return err
	})
}

// noteConcerns puts on the working plan, if there is one, what its archive will have to review.
func (c *Conversation) noteConcerns(tx *store.Tx, concerns ...plans.Concern) error {
	return plans.Note(tx, c.caller.LineageID(), nil, concerns...)
}

// Interrupted journals that a turn was cut short, and marks an assignment so. The plan stays as it is.
func (c *Conversation) Interrupted(ctx context.Context, how string) error {
	return c.write(ctx, func(tx *store.Tx) error {
		if err := dispatch.Interrupt(tx, c.caller); err != nil && !fault.Is(err, "STALE_SESSION") {
			return err
		}
		return c.session.Log(tx, "session.interrupt", how)
	})
}
