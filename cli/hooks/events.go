package hooks

import (
	"context"
	"os"
	"slices"
	"strings"

	"comet/engine/host"
	"comet/engine/shell"
	"comet/workflow/conversation"
)

// blockOpening starts the reason for a blocked stop. A host may hand that back as if the user had typed it.
const blockOpening = "comet, before you stop: "

// tell passes the event on to the conversation.
func (h *hook) tell(ctx context.Context, talk *conversation.Conversation) (answer host.Answer, err error) {
	if h.Payload.SubagentID != "" {
		talk.AsSubagent()
	}
	switch h.Event {
	case host.SessionStart:
		answer.Context, err = h.start(ctx, talk)
	case host.UserPromptSubmit:
		if !strings.HasPrefix(h.Payload.Prompt, blockOpening) {
			answer.Context, err = talk.Prompt(ctx, h.Payload.TurnID, h.Payload.Prompt, h.Host.LateContext)
		}
	case host.PreToolUse, host.PermissionRequest:
		return h.beforeTool(ctx, talk)
	case host.PostToolUse, host.PostToolUseFailure:
		answer.Context, err = h.afterTool(ctx, talk)
	case host.PreCompact:
		err = talk.Compacting(ctx)
	case host.SubagentStart:
		answer.Context, err = talk.SubagentStart(ctx, h.Payload.SubagentID)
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
	if h.Payload.Cleared && h.Host.EndsLate {
		if err := talk.Replace(ctx); err != nil {
			return "", err
		}
	}
	briefing, err := talk.Start(ctx, h.Payload.SessionTitle)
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
	if h.ToolKind() == host.WorktreeTool && h.Event == host.PostToolUse && h.Payload.SubagentID == "" {
		return talk.Move(ctx)
	}
	effects := h.Effects
	if h.Host.HidesFailure && h.ToolKind() == host.ShellTool {
		effects.Writes = slices.DeleteFunc(slices.Clone(effects.Writes), didNotHappen)
	}
	takesContext := h.Host.LateContext && h.Event == host.PostToolUse
	return talk.AfterTool(ctx, effects, h.FailedTool(), takesContext)
}

func (h *hook) beforeTool(ctx context.Context, talk *conversation.Conversation) (host.Answer, error) {
	if h.NamesSubagent() {
		return host.Answer{}, talk.NameSubagent(ctx, h.Payload.Tool.Subagent)
	}
	verdict, err := talk.BeforeTool(ctx, h.Effects, !h.Host.LateContext)
	if err != nil {
		return host.Answer{}, err
	}
	if h.Event == host.PermissionRequest { // it carries no context
		return host.Answer{Denial: verdict.Denial}, nil
	}
	return host.Answer{Denial: verdict.Denial, Context: verdict.Context}, nil
}

func (h *hook) beforeStop(ctx context.Context, talk *conversation.Conversation) (host.Answer, error) {
	unfinished, block, err := talk.Stop(ctx, h.Payload.MayBlockStop)
	switch {
	case err != nil:
		return host.Answer{}, err
	case block:
		return host.Answer{Block: blockOpening + unfinished}, nil
	case unfinished != "" && h.Payload.StopWasBlocked:
		return host.Answer{Notice: "comet: INCOMPLETE. " + unfinished}, nil
	}
	return host.Answer{}, nil
}

// didNotHappen reports a write whose file is missing, or a removal whose file is still there.
func didNotHappen(w shell.Write) bool {
	_, err := os.Lstat(w.Path)
	if w.Tree && w.Entry {
		return err == nil
	}
	return err != nil && !w.Tree
}
