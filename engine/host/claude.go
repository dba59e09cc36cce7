package host

import (
	"encoding/json"
	"slices"
	"strings"
)

func claude() Description {
	return Description{
		Name:  "claude",
		Title: "Claude Code",

		SessionVariables: []string{"CLAUDE_SESSION_ID", "CLAUDE_CODE_SESSION_ID"},
		Precedence:       20,

		HookFile: HookFile{Path: ".claude/settings.json", Format: GroupedHooks, Fallback: true, Hooks: commonHooks(
			Hook{"PostToolUseFailure", PostToolUseFailure, usualTimeout},
			Hook{"StopFailure", StopFailure, usualTimeout},
		)},
		ServerFile: ServerFile{Path: ".mcp.json", Format: JSONServers, Args: []string{"mcp"}},
		RuleFile: RuleFile{
			Path:   ".claude/settings.json",
			Format: JSONRules,
			Keys:   []string{"permissions", "allow"},
			Rules:  claudeRules,
		},
		Signs:        []string{".claude", "CLAUDE.md"},
		SkillsFolder: ".claude/skills",
		Activate:     "Start a new conversation, and approve the MCP server when asked.",

		Read:  readClaude,
		Reply: replyCommon,
		Tools: map[string]ToolKind{
			"Bash":          ShellTool,
			"Monitor":       ShellTool,
			"PowerShell":    OtherShellTool,
			"Write":         EditTool,
			"Edit":          EditTool,
			"MultiEdit":     EditTool,
			"NotebookEdit":  EditTool,
			"EnterWorktree": WorktreeTool,
			"ExitWorktree":  WorktreeTool,
		},
		ExitedBadly: commonExitedBadly,
		Asks:        true,
	}
}

func claudeRules() (rules []string) {
	for _, command := range Bookkeeping() {
		rules = append(rules, "Bash(comet "+command+" *)")
	}
	for _, tool := range BookkeepingTools() {
		rules = append(rules, "mcp__comet__"+tool)
	}
	return rules
}

type claudeInput struct {
	commonInput
	PermissionMode  string           `json:"permission_mode"`
	BackgroundTasks []backgroundTask `json:"background_tasks"`
}

type backgroundTask struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// isAwaited leaves out a shell, which may be a server that never ends.
func (t backgroundTask) isAwaited() bool { return t.Status == "running" && t.Type != "shell" }

func readClaude(input []byte) (Payload, error) {
	var in claudeInput
	if err := json.Unmarshal(input, &in); err != nil {
		return Payload{}, err
	}
	payload := in.payload()
	payload.Prompting = in.PermissionMode == "default" || in.PermissionMode == "acceptEdits"
	if strings.HasPrefix(strings.TrimSpace(in.Prompt), "<task-notification>") {
		payload.Prompt = ""
	}
	if slices.ContainsFunc(in.BackgroundTasks, backgroundTask.isAwaited) {
		payload.MayBlockStop = false
	}
	return payload, nil
}
