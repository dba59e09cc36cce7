// Package hooks answers a host's hooks: it passes each event on to the conversation, and asks for the user's consent.
package hooks

import (
	"context"
	"fmt"
	"slices"

	"comet/cli/internal/hookcall"
	"comet/engine/fault"
	"comet/engine/host"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/workflow/conversation"
)

// Events lists the events that a hook may be run for.
func Events() (names []string) {
	for _, event := range host.Events() {
		names = append(names, string(event))
	}
	return names
}

// Request is what `comet hook` was started with.
type Request = hookcall.Request

type hook struct{ hookcall.Call }

// LastRuns says when each of a host's hooks last ran in this clone, and warns of a failure within the last day.
func LastRuns(p *project.Project, h host.Description) (string, []fault.Issue) {
	return hookcall.LastRuns(p, h)
}

// Run returns what to print, and comet's own fault if there was one. A fault
// never stops the host: the tool runs, and the reply says that it went unchecked.
func Run(ctx context.Context, request Request) (output string, failure error) {
	h := &hook{hookcall.Call{Request: request}}
	answer, failure := h.answer(ctx)
	if failure != nil {
		answer = unchecked(h.Event, failure)
	}
	return h.Reply(answer, failure), failure
}

// unchecked tells the user of comet's own fault, and the agent too where the event can carry it.
func unchecked(event host.Event, failure error) host.Answer {
	cause := fault.From(failure)
	notice := "comet's hook failed, so this step went unchecked: " + cause.Error() + ". " + cause.Hint
	answer := host.Answer{Unchecked: true, Notice: notice}
	switch event {
	case host.SessionStart, host.UserPromptSubmit, host.PreToolUse, host.PostToolUse:
		answer.Context = notice
	}
	return answer
}

func (h *hook) answer(ctx context.Context) (_ host.Answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	var nothing host.Answer
	if err := h.Read(); err != nil || h.NeedsNoAnswer() {
		return nothing, err
	}
	var answer host.Answer
	signsIn := h.PrecedesComet() && slices.ContainsFunc(h.Effects.Comet, conversation.SignsIn)
	if signsIn || !h.IsIdle() {
		if answer, err = h.answerIn(ctx, h.Project); err != nil {
			return nothing, err
		}
	}
	if h.Event != host.PreToolUse || answer.Denial != "" {
		return answer, nil
	}
	return h.beforeCommand(ctx, answer)
}

func (h *hook) answerIn(ctx context.Context, p *project.Project) (host.Answer, error) {
	db, err := store.Open(ctx, p)
	if err != nil {
		return host.Answer{}, err
	}
	defer db.Close()
	used, err := inUse(ctx, db, p)
	if err != nil || !used {
		return host.Answer{}, err
	}
	caller := sessions.Identity{ID: h.Payload.SessionID, Platform: h.Host.Name, Attested: true}
	talk, err := conversation.Join(ctx, db, p, caller)
	if err != nil {
		return host.Answer{}, err
	}
	return h.tell(ctx, talk)
}

// inUse tells a comet project from a repository in which someone merely ran a command that reads.
func inUse(ctx context.Context, db *store.DB, p *project.Project) (bool, error) {
	if p.Root.Exists(project.ConfigPath) {
		return true, nil
	}
	return store.View(ctx, db, (*store.Tx).HasJournal)
}
