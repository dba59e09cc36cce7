package conversation

import (
	"context"

	"comet/engine/plans"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// AsSubagent says that what follows is done by one of the Session's subagents.
func (c *Conversation) AsSubagent() { c.inSubagent = true }

// NameSubagent puts a subagent on the plan's record by the name that its parent gives it. Such a parent never
// sees the ID with which the host then reports the start.
func (c *Conversation) NameSubagent(ctx context.Context, name string) error {
	return c.write(ctx, func(tx *store.Tx) error {
		if _, err := c.session.Mark(tx, namesSubagents); err != nil {
			return err
		}
		return c.noteConcerns(tx, plans.Concern{Review: plans.Subagent, What: text.Clip(name, 200)})
	})
}

// SubagentStart puts a subagent on the plan's record, and returns the scope that it inherits.
func (c *Conversation) SubagentStart(ctx context.Context, agentID string) (scope string, err error) {
	err = c.write(ctx, func(tx *store.Tx) error {
		plan, err := plans.Active(tx, c.caller.LineageID())
		if err != nil || plan == nil {
			return err
		}
		paths := quote(text.Clip(text.Some(plan.Paths, 30), 1500))
		scope = "comet: you work within a plan. Write only in these paths (data): " + paths +
			". Report what you changed and how you checked it."
		named, err := c.session.HasMark(tx, namesSubagents)
		if err != nil || named || agentID == "" {
			return err
		}
		return c.noteConcerns(tx, plans.Concern{Review: plans.Subagent, What: text.Clip(agentID, 200)})
	})
	return scope, err
}

// governing returns the worktree whose change decides on a write in p. A subagent that the host has put in
// a worktree of its own works under its parent's change, unless one has been selected there.
func (c *Conversation) governing(ctx context.Context, p *project.Project) (*project.Project, error) {
	if !c.inSubagent || c.session == nil || p.Root != c.project.Root || p.Dir() == c.session.Worktree {
		return p, nil
	}
	selected, err := store.View(ctx, c.db, func(tx *store.Tx) (sessions.Selection, error) {
		return sessions.Selected(tx, p.Dir(), c.session.ID)
	})
	if err != nil || selected.RunID != "" {
		return p, err
	}
	return c.home(), nil
}
