package host

import (
	"encoding/json"
	"strings"
)

// gemini has no rules: one entry in tools.allowed makes it deny every other command. Nor is PreCompress
// used, which comes before each request, whether or not a compaction follows.
func gemini() Description {
	const (
		settings = ".gemini/settings.json"
		second   = 1000
	)
	return Description{
		Name:  "gemini",
		Title: "Gemini CLI",

		Precedence: 50,

		HookFile: HookFile{Path: settings, Format: GroupedHooks, Fallback: true, Hooks: []Hook{
			{"SessionStart", SessionStart, usualTimeout * second},
			{"BeforeAgent", UserPromptSubmit, usualTimeout * second},
			{"BeforeTool", PreToolUse, usualTimeout * second},
			{"AfterTool", PostToolUse, usualTimeout * second},
			{"AfterAgent", Stop, usualTimeout * second},
			{"SessionEnd", SessionEnd, partingTimeout * second},
		}},
		ServerFile:   ServerFile{Path: settings, Format: JSONServers, Args: []string{"mcp"}},
		Signs:        []string{".gemini", "GEMINI.md"},
		SkillsFolder: ".agents/skills",
		Activate:     "Trust the folder, and start a new conversation.",

		Read:       readGemini,
		Reply:      replyGemini,
		PowerShell: true,
		Tools: map[string]ToolKind{
			"run_shell_command": ShellTool,
			"write_file":        EditTool,
			"replace":           EditTool,
		},
		ExitedBadly:  geminiExitedBadly,
		HidesFailure: true,
		LateContext:  true,
	}
}

type geminiInput struct {
	commonInput
	Response string `json:"prompt_response"`
}

func readGemini(input []byte) (Payload, error) {
	var in geminiInput
	if err := json.Unmarshal(input, &in); err != nil {
		return Payload{}, err
	}
	in.LastMessage = in.Response
	if strings.HasPrefix(in.Prompt, "<hook_context>") { // the briefing, which it puts before the first prompt
		_, typed, _ := strings.Cut(in.Prompt, "</hook_context>")
		in.Prompt = strings.TrimSpace(typed)
	}
	payload := in.payload()
	payload.ShellIsStranger = true
	return payload, nil
}

func geminiExitedBadly(result json.RawMessage) bool {
	var fields struct {
		Error any `json:"error"`
	}
	return json.Unmarshal(result, &fields) == nil && fields.Error != nil
}

type geminiReply struct {
	Decision      string        `json:"decision,omitempty"`
	Reason        string        `json:"reason,omitempty"`
	SystemMessage string        `json:"systemMessage,omitempty"`
	Specific      *geminiOutput `json:"hookSpecificOutput,omitempty"`
}

type geminiOutput struct {
	Context   string          `json:"additionalContext,omitempty"`
	ToolInput json.RawMessage `json:"tool_input,omitempty"`
}

func replyGemini(_ Event, answer Answer) any {
	reply := geminiReply{SystemMessage: answer.Notice}
	switch {
	case answer.Denial != "":
		reply.Decision, reply.Reason = "deny", answer.Denial
	case answer.Block != "":
		reply.Decision, reply.Reason = "deny", answer.Block
	case answer.Arguments != "":
		reply.Specific = &geminiOutput{ToolInput: json.RawMessage(answer.Arguments)}
	case answer.Context != "":
		reply.Specific = &geminiOutput{Context: answer.Context}
	}
	return reply
}
