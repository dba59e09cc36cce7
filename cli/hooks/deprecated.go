package hooks

import (
	"bytes"
	"context"
	"encoding/json"
	"io"

	"comet/engine/fault"
	"comet/engine/host"
	"comet/engine/text"
)

// Call is one run of a hook.
//
// Deprecated: use Request and Run.
type Call struct {
	Event, Platform string
	Root            string
	Stdin           io.Reader
	Getenv          func(string) string

	releasedFields
}

// Handle returns what to print, and comet's own fault if there was one.
//
// Deprecated: use Run.
func (c *Call) Handle(ctx context.Context) (output string, failure error) {
	description, known := host.Named(c.Platform)
	if !known {
		return "", fault.New(fault.Usage, "there is no host %q", c.Platform).Hint("Run `comet hook --help`.")
	}
	var raw bytes.Buffer
	request := Request{Event: host.Event(c.Event), Host: description, Root: c.Root, Getenv: c.Getenv}
	request.Stdin = io.TeeReader(c.Stdin, &raw)
	output, failure = Run(ctx, request)
	input, _ := text.Decode("", raw.Bytes()) // Run has reported input that cannot be read
	_ = json.Unmarshal(input, &c.releasedFields)
	return output, failure
}

// releasedFields is what a Call shows of its input, once it is handled.
type releasedFields struct {
	SessionID            string          `json:"session_id"`
	ConversationID       string          `json:"conversation_id"`
	ParentConversationID string          `json:"parent_conversation_id"`
	TurnID               string          `json:"turn_id"`
	GenerationID         string          `json:"generation_id"`
	CursorVersion        string          `json:"cursor_version"`
	Cwd                  string          `json:"cwd"`
	WorkspaceRoots       []string        `json:"workspace_roots"`
	SessionTitle         string          `json:"session_title"`
	Prompt               string          `json:"prompt"`
	ToolName             string          `json:"tool_name"`
	ToolInput            json.RawMessage `json:"tool_input"`
	ToolResponse         json.RawMessage `json:"tool_response"`
	ToolOutput           json.RawMessage `json:"tool_output"`
	FailureType          string          `json:"failure_type"`
	AgentID              string          `json:"agent_id"`
	SubagentID           string          `json:"subagent_id"`
	StopHookActive       bool            `json:"stop_hook_active"`
	Status               string          `json:"status"`
	LoopCount            int             `json:"loop_count"`
}
