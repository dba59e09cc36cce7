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
		return !h.mayWrite() && !slices.ContainsFunc(h.effects.Comet, conversation.SignsIn)
	case host.PostToolUse, host.PostToolUseFailure:
		if h.payload.Tool.Denied {
			return true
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
	late := h.Host.LateContext
	switch h.Event {
	case host.SessionStart:
		answer.Context, err = talk.Start(ctx, h.payload.SessionTitle)
	case host.UserPromptSubmit:
		if !strings.HasPrefix(h.payload.Prompt, blockOpening) {
			answer.Context, err = talk.Prompt(ctx, h.payload.TurnID, h.payload.Prompt, late)
		}
	case host.PreToolUse, host.PermissionRequest:
		return h.beforeTool(ctx, talk)
	case host.PostToolUse, host.PostToolUseFailure:
		takesContext := late && h.Event == host.PostToolUse
		answer.Context, err = talk.AfterTool(ctx, h.effects, h.failedTool(), takesContext)
	case host.PreCompact:
		err = talk.Compacting(ctx)
	case host.SubagentStart:
		answer.Context, err = talk.SubagentStart(ctx, h.payload.SubagentID)
	case host.Stop:
		return h.beforeStop(ctx, talk)
	case host.StopFailure, host.Interrupt:
		err = talk.Interrupted(ctx, string(h.Event))
	case host.SessionEnd:
		err = talk.End(ctx)
	}
	return answer, err
}

func (h *hook) beforeTool(ctx context.Context, talk *conversation.Conversation) (host.Answer, error) {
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
