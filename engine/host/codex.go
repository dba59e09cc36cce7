package host

import (
	"strings"

	"comet/engine/text"
)

func codex() Description {
	return Description{
		Name:  "codex",
		Title: "Codex",

		// A subagent has a thread of its own, but its hooks report the root's ID, which is the first of these.
		SessionVariables: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		Precedence:       10,

		HookFile: HookFile{
			Path:       ".codex/hooks.json",
			Format:     GroupedHooks,
			Hooks:      commonHooks(Hook{"Interrupt", Interrupt, partingTimeout}),
			Fallback:   true,
			WindowsKey: "commandWindows",
		},
		ServerFile:   ServerFile{Path: ".codex/config.toml", Format: TOMLServers, Args: []string{"mcp"}},
		RuleFile:     RuleFile{Path: ".codex/rules/comet.rules", Format: LineRules, Rules: codexRules},
		Signs:        []string{".codex"},
		SkillsFolder: ".agents/skills",
		Activate:     "Trust the project, then approve the hooks under /hooks.",
		Sandbox:      &Sandbox{HomeVariable: "CODEX_HOME", HomeFolder: ".codex", File: "config.toml"},

		Read:       readCodex,
		Reply:      replyCodex,
		PowerShell: true,
		Tools: map[string]ToolKind{
			"Bash":                     ShellTool,
			"shell":                    ShellTool,
			"exec_command":             ShellTool,
			"apply_patch":              PatchTool,
			"collaborationspawn_agent": SpawnTool,
		},
		ExitedBadly:  commonExitedBadly,
		HidesFailure: true,
		EndsLate:     true,

		Wake: wakeCodex,
	}
}

// codexRules let these commands write the database before the sandbox has been told of it.
func codexRules() (rules []string) {
	for _, command := range Bookkeeping() {
		pattern := text.Encode(strings.Fields("comet " + command))
		rules = append(rules, "prefix_rule(pattern="+pattern+`, decision="allow")`)
	}
	return rules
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
