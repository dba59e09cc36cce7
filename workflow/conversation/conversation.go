// Package conversation is what comet does at each moment of an agent's
// conversation, whatever the host: start, prompt, tool use, compaction, stop.
package conversation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"comet/engine/archives"
	"comet/engine/briefing"
	"comet/engine/dispatch"
	"comet/engine/fault"
	"comet/engine/inbox"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow"
)

// Conversation is one Session in one worktree. Session is nil if the host named none.
type Conversation struct {
	db      *store.DB
	project *project.Project
	session *sessions.Session
	caller  sessions.Caller
}

// Join registers the Session if it is new.
func Join(ctx context.Context, db *store.DB, p *project.Project, who sessions.Identity) (*Conversation, error) {
	session, err := sessions.Register(ctx, db, p, who)
	return &Conversation{db, p, session, sessions.AsAgent(p, session)}, err
}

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

// Marks are what a Session has been told, or is owed.
const (
	owedPrime   = "owed:prime"
	owedPrompt  = "owed:prompt"
	primed      = "primed"
	stopBlocked = "stop-blocked"
	toldOfNode  = "told:"
)

func (c *Conversation) marked(tx *store.Tx, mark string) (bool, error) {
	return tx.Exists("SELECT 1 FROM marks WHERE session_id = ? AND mark = ?", c.caller.SessionID, mark)
}

// mark reports whether the mark is new.
func (c *Conversation) mark(tx *store.Tx, mark string) (bool, error) {
	n, err := tx.Changed("INSERT OR IGNORE INTO marks VALUES (?, ?)", c.caller.SessionID, mark)
	return n > 0, err
}

// unmark removes the marks that start with prefix, and reports whether there were any.
func (c *Conversation) unmark(tx *store.Tx, prefix string) (bool, error) {
	n, err := tx.Changed("DELETE FROM marks WHERE session_id = ? AND instr(mark, ?) = 1", c.caller.SessionID, prefix)
	return n > 0, err
}

// Start publishes what has been merged meanwhile, and returns the briefing for a new or compacted context.
func (c *Conversation) Start(ctx context.Context, name string) (string, error) {
	err := c.write(ctx, func(tx *store.Tx) error {
		_, err1 := c.unmark(tx, toldOfNode)
		_, err2 := c.unmark(tx, "owed:")
		_, err3 := c.mark(tx, primed)
		return cmp.Or(err1, err2, err3, c.session.Seen(tx, name))
	})
	if err == nil {
		_, err = archives.PublishReady(ctx, c.db, c.project)
	}
	if err != nil {
		return "", err
	}
	return c.Prime(ctx)
}

// Compacting is for a host that cannot take context after a compaction: the next tool's result carries it.
func (c *Conversation) Compacting(ctx context.Context) error {
	return c.write(ctx, func(tx *store.Tx) error {
		_, err := c.mark(tx, owedPrime)
		return err
	})
}

// Prompt keeps the user's prompt as a signal, and returns what the agent should
// know with it. With deferred the host cannot take that now, and gets it after the next tool.
// A conversation whose start no hook saw gets the whole briefing.
func (c *Conversation) Prompt(ctx context.Context, turn, prompt string, deferred bool) (string, error) {
	if c.session == nil || strings.TrimSpace(prompt) == "" {
		return "", nil
	}
	started := false
	err := c.db.Write(ctx, func(tx *store.Tx) (err error) {
		if dispatch.IsWakeMessage(prompt) {
			prompt = "" // it is no signal, and no name for the Session
		} else {
			_, err = signals.Store(tx, c.caller, turn, prompt)
		}
		if err == nil {
			started, err = c.marked(tx, primed)
		}
		if deferred && err == nil {
			_, err = c.mark(tx, map[bool]string{true: owedPrompt, false: owedPrime}[started])
		}
		return cmp.Or(err, c.session.Seen(tx, prompt))
	})
	switch {
	case deferred || err != nil:
		return "", err
	case !started:
		return c.Start(ctx, "")
	}
	return c.promptNotice(ctx)
}

func (c *Conversation) promptNotice(ctx context.Context) (string, error) {
	news, err := inbox.Fetch(ctx, c.maps(), true)
	if fault.Is(err, "STALE_SESSION") || fault.Is(err, "RECOVERY_REQUIRED") {
		return "comet: " + fault.From(err).Message + ". " + fault.From(err).Hint, nil
	}
	if err != nil {
		return "", err
	}
	status, err := store.View(ctx, c.db, func(tx *store.Tx) (*plans.Status, error) { return plans.StatusOf(tx, c.caller) })
	if err != nil {
		return "", err
	}
	var out []string
	if n := len(status.PendingSignals); n > 0 {
		out = append(out, "User signal: "+status.PendingSignals[n-1].ID+". If it asks for later work or reports a bug, keep it with `comet record-todo` or `comet record-bad-case` and --signal.")
		if n > 1 && status.ActivePlan != nil {
			out = append(out, fmt.Sprintf("%s still pending; see `comet plan-status`.", text.Count(n-1, "earlier signal")))
		}
	}
	if plan := status.ActivePlan; plan != nil {
		out = append(out, "Active plan (data): "+quote(text.Clip(text.OneLine(plan.Summary), 160)))
	}
	if news.Pending {
		var assigned []string
		assigned, err = store.View(ctx, c.db, c.assignmentLines)
		out = slices.Concat(out, assigned, inboxLines(briefing.InboxOf(news)))
	}
	return strings.Join(out, "\n"), err
}

// SubagentStart puts a subagent on the plan's record, and returns the scope that it inherits.
func (c *Conversation) SubagentStart(ctx context.Context, agentID string) (scope string, err error) {
	err = c.write(ctx, func(tx *store.Tx) error {
		plan, err := plans.Active(tx, c.caller.Seat)
		if plan == nil {
			return err
		}
		scope = "comet: you work within a plan. Write only in these paths (data): " + quote(text.Clip(text.Some(plan.Paths, 30), 1500)) + ". Report what you changed and how you checked it."
		if agentID == "" {
			return nil
		}
		return plans.Note(tx, c.caller.Seat, nil, plans.Concern{Review: plans.Subagent, What: text.Clip(agentID, 200)})
	})
	return scope, err
}

// Interrupted journals that a turn was cut short, and marks an assignment so. The plan stays as it is.
func (c *Conversation) Interrupted(ctx context.Context, how string) error {
	return c.write(ctx, func(tx *store.Tx) error {
		if err := dispatch.Interrupt(tx, c.caller); err != nil && !fault.Is(err, "STALE_SESSION") {
			return err
		}
		return tx.Log(store.Entry{Actor: c.caller.Actor, Kind: "session.interrupt", Subject: "seat:" + c.caller.Seat, Summary: c.session.Label() + ": " + how})
	})
}

// End records that the conversation is over, so that the next one here inherits its work.
func (c *Conversation) End(ctx context.Context) error {
	return c.write(ctx, func(tx *store.Tx) error {
		_, err := c.unmark(tx, "")
		return cmp.Or(err, c.session.End(tx))
	})
}

// Stop returns what is unfinished, or "", and whether to hold the agent back for
// it. That happens at most once until the agent has edited something again.
func (c *Conversation) Stop(ctx context.Context, mayBlock bool) (unfinished string, block bool, err error) {
	if c.session == nil {
		return "", false, nil
	}
	if unfinished, err = c.unfinished(ctx); unfinished == "" || !mayBlock || err != nil {
		return unfinished, false, err
	}
	block, err = store.Update(ctx, c.db, func(tx *store.Tx) (bool, error) { return c.mark(tx, stopBlocked) })
	return unfinished, block, err
}

func (c *Conversation) unfinished(ctx context.Context) (string, error) {
	var plan *plans.Plan
	edited := false
	err := c.db.Read(ctx, func(tx *store.Tx) (err error) {
		if plan, err = plans.Active(tx, c.caller.Seat); err == nil {
			edited, err = tx.Exists("SELECT 1 FROM touches WHERE session_id = ?", c.session.ID)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	step, err := c.nextStep(ctx)
	switch {
	case err != nil || step != nil && step.NextAction.AskUser:
		return "", err
	case plan != nil && plan.ArchiveKey != "":
		return "The plan is archived but not finished. Run `comet plan-finish`.", nil
	case plan != nil:
		return "The plan is not finished. Complete and test the work. If it awaits the user's review, say so and stop; after that, run `comet archive-session` and `comet plan-finish`.", nil
	case step != nil && edited && step.Mode == "auto" && step.Phase != "open" && step.Phase != "design":
		return fmt.Sprintf("The change %s is not finished; `comet state next` gives its next step. If you need the user, say so and stop.", step.Change), nil
	}
	return "", nil
}

// nextStep returns the selected change's, or nil if there is none to go by.
func (c *Conversation) nextStep(ctx context.Context) (*workflow.NextStep, error) {
	service, err := workflow.New(c.db, c.home(), c.caller.Actor)
	if err != nil {
		return nil, err
	}
	step, err := service.Next(ctx, "")
	if fault.Is(err, "CHANGE_REQUIRED") {
		return nil, nil
	}
	return step, err
}
