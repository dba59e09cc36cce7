package host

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

		Read:  readCommon,
		Reply: replyCommon,
		Tools: map[string]ToolKind{
			"Bash":         ShellTool,
			"PowerShell":   OtherShellTool,
			"Write":        EditTool,
			"Edit":         EditTool,
			"MultiEdit":    EditTool,
			"NotebookEdit": EditTool,
		},
		ExitedBadly: commonExitedBadly,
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
