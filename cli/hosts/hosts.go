// Package hosts puts comet's hooks, MCP entry and skills into the project files
// of an agent's host, beside whatever the user keeps there.
package hosts

import (
	"path/filepath"

	"comet/engine/project"
)

// host is where one agent host looks for what comet installs.
type host struct {
	name, title string
	// settings are the files shared with the user.
	settings []setting
	skills   string
	// activate is what the user must still do in the host.
	activate string
}

// setting is comet's part of one file. Both methods take the file's text, which
// is empty for a missing file, and return it as it is if there is nothing to do.
type setting interface {
	path() string
	add(content string) (string, error)
	// remove returns "" if nothing of the user's is left.
	remove(content string) (string, error)
}

// event is a hook event as its host names it, and as `comet hook` does.
type event struct{ key, name string }

func known(p *project.Project) []host {
	shared := func(more ...event) []event {
		return append([]event{
			{"SessionStart", "session-start"}, {"UserPromptSubmit", "user-prompt-submit"}, {"PreToolUse", "pre-tool-use"},
			{"PermissionRequest", "permission-request"}, {"PostToolUse", "post-tool-use"}, {"PreCompact", "pre-compact"},
			{"PostCompact", "post-compact"}, {"SubagentStart", "subagent-start"}, {"SubagentStop", "subagent-stop"},
			{"Stop", "stop"}, {"SessionEnd", "session-end"},
		}, more...)
	}
	return []host{{
		name: "claude", title: "Claude Code", skills: ".claude/skills",
		activate: "Start a new conversation, and approve the MCP server when asked.",
		settings: []setting{
			hookFile{".claude/settings.json", "claude", shared(event{"PostToolUseFailure", "post-tool-use-failure"}, event{"StopFailure", "stop-failure"}), false},
			serverFile{".mcp.json", []string{"mcp"}},
		},
	}, {
		name: "codex", title: "Codex", skills: ".agents/skills",
		activate: "Trust the project, then approve the hooks under /hooks.",
		settings: []setting{
			hookFile{".codex/hooks.json", "codex", shared(event{"Interrupt", "interrupt"}), false},
			codexConfig{databaseFolder(p)},
		},
	}, {
		name: "cursor", title: "Cursor", skills: ".agents/skills",
		activate: "Trust the workspace, enable the MCP server, and start a new conversation.",
		settings: []setting{
			hookFile{".cursor/hooks.json", "cursor", []event{
				{"sessionStart", "session-start"}, {"beforeSubmitPrompt", "user-prompt-submit"}, {"preToolUse", "pre-tool-use"},
				{"postToolUse", "post-tool-use"}, {"postToolUseFailure", "post-tool-use-failure"}, {"preCompact", "pre-compact"},
				{"subagentStart", "subagent-start"}, {"subagentStop", "subagent-stop"}, {"stop", "stop"}, {"sessionEnd", "session-end"},
			}, true},
			// Cursor does not promise to start a server in the project's folder.
			serverFile{".cursor/mcp.json", []string{"mcp", "--root", "${workspaceFolder}"}},
		},
	}}
}

// databaseFolder names the folder that Codex's sandbox must open, or "" if it is
// open already. Codex resolves a relative path from .codex, and that form stays
// right in every clone.
func databaseFolder(p *project.Project) string {
	folder := filepath.Dir(p.DBPath)
	switch rel, inside := p.Root.Rel(folder); {
	case !inside:
		return filepath.ToSlash(folder)
	case p.Repo == nil:
		return ""
	default:
		return "../" + rel
	}
}
