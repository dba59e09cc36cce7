package host

import (
	"cmp"
	"encoding/json"

	"comet/engine/system"
)

func cursor() Description {
	return Description{
		Name:  "cursor",
		Title: "Cursor",

		SessionVariables: []string{"CURSOR_SESSION_ID", "CURSOR_CONVERSATION_ID"},
		Precedence:       30,

		HookFile: HookFile{Path: ".cursor/hooks.json", Format: FlatHooks, Hooks: []Hook{
			{"sessionStart", SessionStart, usualTimeout},
			{"beforeSubmitPrompt", UserPromptSubmit, usualTimeout},
			{"preToolUse", PreToolUse, usualTimeout},
			{"postToolUse", PostToolUse, usualTimeout},
			{"postToolUseFailure", PostToolUseFailure, usualTimeout},
			{"preCompact", PreCompact, usualTimeout},
			{"subagentStart", SubagentStart, usualTimeout},
			{"subagentStop", SubagentStop, usualTimeout},
			{"stop", Stop, usualTimeout},
			{"sessionEnd", SessionEnd, partingTimeout},
		}},
		ServerFile: ServerFile{
			Path:   ".cursor/mcp.json",
			Format: JSONServers,
			// Cursor does not promise to start a server in the project's folder.
			Args: []string{"mcp", "--root", "${workspaceFolder}"},
		},
		Signs:        []string{".cursor", ".cursorrules"},
		SkillsFolder: ".agents/skills",
		Activate:     "Trust the workspace, enable the MCP server, and start a new conversation.",

		Read:       readCursor,
		Reply:      replyCursor,
		PowerShell: true,
		Tools: map[string]ToolKind{
			"Shell":        ShellTool,
			"ApplyPatch":   PatchTool,
			"Write":        EditTool,
			"StrReplace":   EditTool,
			"EditNotebook": EditTool,
			"Delete":       DeleteTool,
		},
		ExitedBadly:       cursorExitedBadly,
		LateContext:       true,
		LosesStartContext: true,
		Borrows:           &Borrowing{From: "claude", Mark: "cursor_version"},
	}
}

type cursorInput struct {
	commonInput
	ConversationID       string          `json:"conversation_id"`
	ParentConversationID string          `json:"parent_conversation_id"`
	GenerationID         string          `json:"generation_id"`
	WorkspaceRoots       []string        `json:"workspace_roots"`
	ToolOutput           json.RawMessage `json:"tool_output"`
	FailureType          string          `json:"failure_type"`
	SubagentID           string          `json:"subagent_id"`
	Status               string          `json:"status"`
	LoopCount            int             `json:"loop_count"`
}

func readCursor(input []byte) (Payload, error) {
	var in cursorInput
	if err := json.Unmarshal(input, &in); err != nil {
		return Payload{}, err
	}
	payload := in.payload()
	payload.SessionID = cmp.Or(in.ParentConversationID, in.ConversationID, in.SessionID)
	payload.TurnID = cmp.Or(in.TurnID, in.GenerationID)
	payload.SubagentID = cmp.Or(in.AgentID, in.SubagentID)
	payload.Tool.Result = in.ToolOutput
	payload.Tool.Denied = in.FailureType == "permission_denied"
	payload.MayBlockStop = in.LoopCount == 0 && in.Status != "aborted" && in.Status != "error"
	for _, root := range in.WorkspaceRoots {
		// On Windows it writes /C:/folder.
		payload.Roots = append(payload.Roots, cmp.Or(system.Current.Abs("", root), root))
	}
	return payload, nil
}

// cursorExitedBadly reads a result that is JSON in a string.
func cursorExitedBadly(result json.RawMessage) bool {
	var output string
	if json.Unmarshal(result, &output) != nil {
		return false
	}
	return readToolResult([]byte(output)).CamelExitCode != 0
}

type cursorReply struct {
	Continue     bool   `json:"continue,omitempty"`
	Permission   string `json:"permission,omitempty"`
	AgentMessage string `json:"agent_message,omitempty"`
	UserMessage  string `json:"user_message,omitempty"`
	Context      string `json:"additional_context,omitempty"`
	Followup     string `json:"followup_message,omitempty"`
}

// replyCursor always answers: Cursor may take an empty answer to a permission event for a denial.
func replyCursor(event Event, answer Answer) any {
	switch event {
	case PreToolUse, PermissionRequest, SubagentStart:
		if answer.Denial != "" {
			return cursorReply{Permission: "deny", AgentMessage: answer.Denial, UserMessage: answer.Denial}
		}
		return cursorReply{Permission: "allow", UserMessage: answer.Notice}
	case UserPromptSubmit:
		return cursorReply{Continue: true}
	case Stop:
		return cursorReply{Followup: answer.Block}
	}
	return cursorReply{Context: answer.Context}
}
