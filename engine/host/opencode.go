package host

// openCode has no hooks of its own. comet's plugin, cli/hosts/opencode.js, sends the common payloads.
func openCode() Description {
	const plugin = ".opencode/plugins/comet.js"
	return Description{
		Name:  "opencode",
		Title: "OpenCode",

		SessionVariables: []string{"COMET_OPENCODE_SESSION_ID"},
		Precedence:       60,

		HookFile:     HookFile{Path: plugin, Format: PluginHooks},
		ServerFile:   ServerFile{Path: plugin, Format: PluginServers},
		Signs:        []string{".opencode", "opencode.json", "opencode.jsonc"},
		SkillsFolder: ".agents/skills",
		Activate:     "Start OpenCode again.",

		Read:  readCommon,
		Reply: replyOpenCode,
		Tools: map[string]ToolKind{
			"bash":        ShellTool,
			"write":       EditTool,
			"edit":        EditTool,
			"apply_patch": PatchTool,
		},
		ExitedBadly: commonExitedBadly,
	}
}

type openCodeReply struct {
	Denial  string `json:"denial,omitempty"`
	Context string `json:"context,omitempty"`
}

func replyOpenCode(_ Event, answer Answer) any {
	return openCodeReply{Denial: answer.Denial, Context: answer.Context}
}
