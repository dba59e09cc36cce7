package host

import (
	"encoding/json"
	"slices"
	"strings"
)

// This file is the hook protocol that most hosts share, wholly or in part.

const (
	usualTimeout = 30
	// partingTimeout is for the events at which the user is leaving. Not every host allows them more.
	partingTimeout = 3
)

// commonHooks returns the shared hooks, and after them a host's own.
func commonHooks(own ...Hook) []Hook {
	return append([]Hook{
		{"SessionStart", SessionStart, usualTimeout},
		{"UserPromptSubmit", UserPromptSubmit, usualTimeout},
		{"PreToolUse", PreToolUse, usualTimeout},
		{"PermissionRequest", PermissionRequest, usualTimeout},
		{"PostToolUse", PostToolUse, usualTimeout},
		{"PreCompact", PreCompact, usualTimeout},
		{"PostCompact", PostCompact, usualTimeout},
		{"SubagentStart", SubagentStart, usualTimeout},
		{"SubagentStop", SubagentStop, usualTimeout},
		{"Stop", Stop, usualTimeout},
		{"SessionEnd", SessionEnd, partingTimeout},
	}, own...)
}

// commonInput is a hook's input. Hosts add fields freely, so unknown ones are ignored.
type commonInput struct {
	SessionID      string          `json:"session_id"`
	SessionTitle   string          `json:"session_title"`
	Cwd            string          `json:"cwd"`
	TurnID         string          `json:"turn_id"`
	Prompt         string          `json:"prompt"`
	ToolName       string          `json:"tool_name"`
	ToolInput      json.RawMessage `json:"tool_input"`
	ToolResponse   json.RawMessage `json:"tool_response"`
	AgentID        string          `json:"agent_id"`
	StopHookActive bool            `json:"stop_hook_active"`
	Source         string          `json:"source"`
	LastMessage    string          `json:"last_assistant_message"`
}

func (in *commonInput) payload() Payload {
	tool := readToolCall(in.ToolName, in.ToolInput)
	tool.Arguments, tool.Result = in.ToolInput, in.ToolResponse
	return Payload{
		SessionID:      in.SessionID,
		SessionTitle:   in.SessionTitle,
		Folder:         in.Cwd,
		Cleared:        in.Source == "clear",
		TurnID:         in.TurnID,
		Prompt:         in.Prompt,
		Tool:           tool,
		SubagentID:     in.AgentID,
		MayBlockStop:   !in.StopHookActive && !endsInQuestion(in.LastMessage),
		StopWasBlocked: in.StopHookActive,
	}
}

// endsInQuestion reports whether an agent stops to hear from the user. Options may follow the question.
func endsInQuestion(message string) bool {
	const ending = 600
	end := message[max(0, len(message)-ending):]
	isQuestion := func(word string) bool {
		return strings.HasSuffix(strings.TrimRight(word, `*_")`), "?") || strings.Contains(word, "？")
	}
	return slices.ContainsFunc(strings.Fields(end), isQuestion)
}

func readCommon(input []byte) (Payload, error) {
	var in commonInput
	if err := json.Unmarshal(input, &in); err != nil {
		return Payload{}, err
	}
	return in.payload(), nil
}

// commonExitedBadly goes by a field of the result. Its text is the command's own, and proves nothing.
func commonExitedBadly(result json.RawMessage) bool { return readToolResult(result).ExitCode != 0 }

type commonReply struct {
	Decision      string       `json:"decision,omitempty"`
	Reason        string       `json:"reason,omitempty"`
	SystemMessage string       `json:"systemMessage,omitempty"`
	Specific      *eventOutput `json:"hookSpecificOutput,omitempty"`
}

type eventOutput struct {
	Event              string      `json:"hookEventName"`
	PermissionDecision string      `json:"permissionDecision,omitempty"`
	PermissionReason   string      `json:"permissionDecisionReason,omitempty"`
	Decision           *permission `json:"decision,omitempty"`
	Context            string      `json:"additionalContext,omitempty"`
}

type permission struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message"`
}

// replyCommon says "allow", which skips the user's permission prompt, only of a routine command.
func replyCommon(event Event, answer Answer) any {
	if answer == (Answer{}) {
		return nil
	}
	reply := commonReply{SystemMessage: answer.Notice}
	output := &eventOutput{Event: commonKey(event), Context: answer.Context}
	switch {
	case answer.Block != "":
		reply.Decision, reply.Reason = "block", answer.Block
	case answer.Denial != "" && event == PermissionRequest:
		output.Decision = &permission{Behavior: "deny", Message: answer.Denial}
		reply.Specific = output
	case answer.Denial != "":
		output.PermissionDecision, output.PermissionReason = "deny", answer.Denial
		reply.Specific = output
	case answer.Question != "":
		output.PermissionDecision, output.PermissionReason = "ask", answer.Question
		reply.Specific = output
	case answer.Routine:
		output.PermissionDecision = "allow"
		reply.Specific = output
	case answer.Context != "":
		reply.Specific = output
	}
	return reply
}

// commonKey writes pre-tool-use as PreToolUse.
func commonKey(event Event) (key string) {
	for word := range strings.SplitSeq(string(event), "-") {
		key += strings.ToUpper(word[:1]) + word[1:]
	}
	return key
}
