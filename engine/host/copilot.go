package host

import (
	"cmp"
	"encoding/json"
)

func copilot() Description {
	return Description{
		Name:  "copilot",
		Title: "Copilot CLI",

		SessionVariables: []string{"COPILOT_AGENT_SESSION_ID"},
		Precedence:       40,

		HookFile: HookFile{
			Path:   ".github/hooks/comet.json",
			Format: FlatHooks,
			// Under these names it sends the common payloads.
			Hooks: []Hook{
				{"SessionStart", SessionStart, usualTimeout},
				{"UserPromptSubmit", UserPromptSubmit, usualTimeout},
				{"PreToolUse", PreToolUse, usualTimeout},
				{"PostToolUse", PostToolUse, usualTimeout},
				{"PostToolUseFailure", PostToolUseFailure, usualTimeout},
				{"PreCompact", PreCompact, usualTimeout},
				{"Stop", Stop, usualTimeout},
				{"SessionEnd", SessionEnd, partingTimeout},
			},
			Fallback:   true,
			WindowsKey: "powershell",
		},
		ServerFile:   ServerFile{Path: ".github/mcp.json", Format: JSONServers, Args: []string{"mcp"}},
		Signs:        []string{".github/copilot-instructions.md", ".github/copilot", ".github/hooks"},
		SkillsFolder: ".agents/skills",
		Activate:     "Trust the folder, and start a new conversation.",

		Read:       readCopilot,
		Reply:      replyCopilot,
		PowerShell: true,
		Tools: map[string]ToolKind{
			"Bash":  ShellTool,
			"Write": EditTool,
			"Edit":  EditTool,
		},
		HidesFailure: true,
		LateContext:  true,
		Borrows:      &Borrowing{From: "claude", Mark: "timestamp"},
	}
}

type copilotInput struct {
	commonInput
	ParentID string `json:"parent_agent_id"`
}

func readCopilot(input []byte) (Payload, error) {
	var in copilotInput
	if err := json.Unmarshal(input, &in); err != nil {
		return Payload{}, err
	}
	payload := in.payload()
	if in.ParentID != "" { // a subagent has a conversation of its own, whose prompt is its parent's words
		payload.SessionID, payload.Prompt, payload.ShellIsStranger = in.ParentID, "", true
	}
	payload.MayBlockStop = false // it does not say whether the agent is waiting for the user
	return payload, nil
}

type copilotReply struct {
	Decision  string          `json:"permissionDecision,omitempty"`
	Reason    string          `json:"permissionDecisionReason,omitempty"`
	Context   string          `json:"additionalContext,omitempty"`
	Arguments json.RawMessage `json:"modifiedArgs,omitempty"`
}

// replyCopilot gives a notice to the agent, since a hook has no way to the user.
func replyCopilot(_ Event, answer Answer) any {
	if answer.Denial != "" {
		return copilotReply{Decision: "deny", Reason: answer.Denial}
	}
	if answer.Arguments != "" {
		return copilotReply{Arguments: json.RawMessage(answer.Arguments)}
	}
	if context := cmp.Or(answer.Context, answer.Notice); context != "" {
		return copilotReply{Context: context}
	}
	return nil
}
