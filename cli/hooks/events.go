package hooks

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/host"
	"comet/workflow/conversation"
)

// blockOpening starts the reason for a blocked stop. A host may hand that back as if the user had typed it.
const blockOpening = "comet, before you stop: "

// isIdle reports the events that need not even open the database, above all a tool that only reads.
func (h *hook) isIdle() bool {
	switch h.Event {
	case host.PreToolUse, host.PermissionRequest:
		return !h.mayWrite() && !h.namesSubagent() && !slices.ContainsFunc(h.effects.Comet, conversation.SignsIn)
	case host.PostToolUse, host.PostToolUseFailure:
		if h.payload.Tool.Denied {
			return true
		}
		if h.toolKind() == host.WorktreeTool {
			return false
		}
		return !h.Host.LateContext && len(h.effects.Writes) == 0 && h.failedTool() == ""
	case host.PreCompact:
		return !h.Host.LateContext
	case host.PostCompact, host.SubagentStop:
		return true
	}
	return false
}

func (h *hook) mayWrite() bool { return len(h.effects.Writes) > 0 || len(h.effects.Unverified) > 0 }

func (h *hook) namesSubagent() bool {
	return h.toolKind() == host.SpawnTool && h.payload.Tool.Subagent != ""
}

// failedTool names a tool that failed and may have written something, or returns "".
func (h *hook) failedTool() string {
	switch {
	case !h.mayWrite() || !h.toolFailed():
		return ""
	case len(h.effects.Unverified) > 0:
		return h.effects.Unverified[0]
	}
	return h.payload.Tool.Name + " " + filepath.Base(h.effects.Writes[0].Path)
}

func (h *hook) toolFailed() bool {
	if h.Event == host.PostToolUseFailure {
		return true
	}
	return h.Host.ExitedBadly != nil && h.Host.ExitedBadly(h.payload.Tool.Result)
}

// tell passes the event on to the conversation.
func (h *hook) tell(ctx context.Context, talk *conversation.Conversation) (answer host.Answer, err error) {
	if h.payload.SubagentID != "" {
		talk.AsSubagent()
	}
	switch h.Event {
	case host.SessionStart:
		answer.Context, err = h.start(ctx, talk)
	case host.UserPromptSubmit:
		if !strings.HasPrefix(h.payload.Prompt, blockOpening) {
			answer.Context, err = talk.Prompt(ctx, h.payload.TurnID, h.payload.Prompt, h.Host.LateContext)
		}
	case host.PreToolUse, host.PermissionRequest:
		return h.beforeTool(ctx, talk)
	case host.PostToolUse, host.PostToolUseFailure:
		answer.Context, err = h.afterTool(ctx, talk)
	case host.PreCompact:
		err = talk.Compacting(ctx)
	case host.SubagentStart:
		answer.Context, err = talk.SubagentStart(ctx, h.payload.SubagentID)
	case host.Stop:
		return h.beforeStop(ctx, talk)
	case host.StopFailure, host.Interrupt:
		err = talk.Interrupted(ctx, string(h.Event))
	case host.SessionEnd:
		err = h.end(ctx, talk)
	}
	return answer, err
}

func (h *hook) start(ctx context.Context, talk *conversation.Conversation) (string, error) {
	if h.payload.Cleared && h.Host.EndsLate {
		if err := talk.Replace(ctx); err != nil {
			return "", err
		}
	}
	briefing, err := talk.Start(ctx, h.payload.SessionTitle)
	if err != nil || !h.Host.LosesStartContext {
		return briefing, err
	}
	return briefing, talk.Compacting(ctx) // the first tool's result repeats it
}

func (h *hook) end(ctx context.Context, talk *conversation.Conversation) error {
	if h.Host.EndsLate {
		return talk.EndLate(ctx)
	}
	return talk.End(ctx)
}

func (h *hook) afterTool(ctx context.Context, talk *conversation.Conversation) (string, error) {
	if h.toolKind() == host.WorktreeTool && h.Event == host.PostToolUse && h.payload.SubagentID == "" {
		return talk.Move(ctx)
	}
	effects := h.effects
	if h.Host.HidesFailure && h.toolKind() == host.ShellTool {
		effects.Writes = slices.DeleteFunc(slices.Clone(effects.Writes), didNotHappen)
	}
	takesContext := h.Host.LateContext && h.Event == host.PostToolUse
	return talk.AfterTool(ctx, effects, h.failedTool(), takesContext)
}

func (h *hook) beforeTool(ctx context.Context, talk *conversation.Conversation) (host.Answer, error) {
	if h.namesSubagent() {
		return host.Answer{}, talk.NameSubagent(ctx, h.payload.Tool.Subagent)
	}
	verdict, err := talk.BeforeTool(ctx, h.effects, !h.Host.LateContext)
	if err != nil {
		return host.Answer{}, err
	}
	if h.Event == host.PermissionRequest { // it carries no context
		return host.Answer{Denial: verdict.Denial}, nil
	}
	return host.Answer{Denial: verdict.Denial, Context: verdict.Context}, nil
}

func (h *hook) beforeStop(ctx context.Context, talk *conversation.Conversation) (host.Answer, error) {
	unfinished, block, err := talk.Stop(ctx, h.payload.MayBlockStop)
	switch {
	case err != nil:
		return host.Answer{}, err
	case block:
		return host.Answer{Block: blockOpening + unfinished}, nil
	case unfinished != "" && h.payload.StopWasBlocked:
		return host.Answer{Notice: "comet: INCOMPLETE. " + unfinished}, nil
	}
	return host.Answer{}, nil
}
