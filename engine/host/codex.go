package host

import "comet/engine/text"

func codex() Description {
	return Description{
		Name:  "codex",
		Title: "Codex",

		// A subagent has a thread of its own, but its hooks report the root's ID, which is the first of these.
		SessionVariables: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		Precedence:       10,

		HookFile: HookFile{Path: ".codex/hooks.json", Format: GroupedHooks, Hooks: commonHooks(
			Hook{"Interrupt", Interrupt, partingTimeout},
		)},
		ServerFile:   ServerFile{Path: ".codex/config.toml", Format: TOMLServers, Args: []string{"mcp"}},
		SkillsFolder: ".agents/skills",
		Activate:     "Trust the project, then approve the hooks under /hooks.",
		SandboxHint:  "list it under sandbox_workspace_write.writable_roots",

		Read:  readCodex,
		Reply: replyCodex,
		Tools: map[string]ToolKind{
			"Bash":         ShellTool,
			"shell":        ShellTool,
			"exec_command": ShellTool,
			"apply_patch":  PatchTool,
		},
		ExitedBadly: commonExitedBadly,

		Wake: wakeCodex,
	}
}

func readCodex(input []byte) (Payload, error) {
	payload, err := readCommon(input)
	payload.MayBlockStop = false // Codex shows a blocked stop to the user
	return payload, err
}

func replyCodex(event Event, answer Answer) any {
	if event == Stop && !answer.Unchecked {
		return struct{}{}
	}
	return replyCommon(event, answer)
}

func wakeCodex(system, thread, message string) *WakeUp {
	if !text.IsUUID(thread) { // nothing else may enter a URL
		return nil
	}
	wakeUp := &WakeUp{Send: []string{"codex", "queue", "--thread", thread, "--message", message}}
	if system == "darwin" {
		// The desktop application runs only threads that it has loaded. -g leaves it in the background.
		wakeUp.Open = []string{"open", "-g", "codex://threads/" + thread}
	}
	return wakeUp
}
