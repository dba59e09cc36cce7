package hooks

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/project"
	"comet/engine/shell"
	"comet/engine/text"
)

// payload is the union of what the hosts send. Hosts add fields freely, so unknown ones are ignored.
type payload struct {
	SessionID            string   `json:"session_id"`
	ConversationID       string   `json:"conversation_id"`
	ParentConversationID string   `json:"parent_conversation_id"`
	TurnID               string   `json:"turn_id"`
	GenerationID         string   `json:"generation_id"`
	CursorVersion        string   `json:"cursor_version"`
	Cwd                  string   `json:"cwd"`
	WorkspaceRoots       []string `json:"workspace_roots"`
	SessionTitle         string   `json:"session_title"`
	Prompt               string   `json:"prompt"`

	ToolName     string          `json:"tool_name"`
	ToolInput    json.RawMessage `json:"tool_input"`
	ToolResponse json.RawMessage `json:"tool_response"`
	// ToolOutput is Cursor's result: JSON in a string.
	ToolOutput  json.RawMessage `json:"tool_output"`
	FailureType string          `json:"failure_type"`

	AgentID        string `json:"agent_id"`
	SubagentID     string `json:"subagent_id"`
	StopHookActive bool   `json:"stop_hook_active"`
	Status         string `json:"status"`
	LoopCount      int    `json:"loop_count"`
}

type toolInput struct {
	Command          json.RawMessage `json:"command"`
	Cmd              string          `json:"cmd"`
	Patch            string          `json:"patch"`
	Input            string          `json:"input"`
	FilePath         string          `json:"file_path"`
	CamelFilePath    string          `json:"filePath"`
	Path             string          `json:"path"`
	NotebookPath     string          `json:"notebook_path"`
	WorkingDirectory string          `json:"working_directory"`
	Workdir          string          `json:"workdir"`
}

func (p *payload) folder() string {
	return cmp.Or(p.Cwd, append(p.roots(), ".")[0])
}

// roots are Cursor's workspace folders, which on Windows it writes as /C:/folder.
func (p *payload) roots() (roots []string) {
	for _, root := range p.WorkspaceRoots {
		if rest := strings.TrimPrefix(root, "/"); filepath.VolumeName(rest) != "" {
			root = rest
		}
		roots = append(roots, root)
	}
	return roots
}

// denied reports a tool that never ran, which Cursor counts among the failures.
func (p *payload) denied() bool { return p.FailureType == "permission_denied" }

// input reads tool_input, which some tools give as a bare string.
func (p *payload) input() (in toolInput, command string) {
	if json.Unmarshal(p.ToolInput, &command) == nil {
		return in, command
	}
	_ = json.Unmarshal(p.ToolInput, &in) // a field of another type belongs to a tool that comet does not judge
	var argv []string
	if json.Unmarshal(in.Command, &command) != nil && json.Unmarshal(in.Command, &argv) == nil {
		command = text.Command(argv...)
	}
	return in, cmp.Or(command, in.Cmd, in.Patch, in.Input)
}

// effects says what a tool call does. A tool that is not known to write has none.
func (p *payload) effects(cwd, home string) (effects shell.Effects) {
	is := func(names ...string) bool { return slices.Contains(names, p.ToolName) }
	in, command := p.input()
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return cwd + string(filepath.Separator) + path
	}
	if dir := cmp.Or(in.WorkingDirectory, in.Workdir); dir != "" {
		cwd = absolute(dir)
	}
	var paths []string
	switch {
	case is("Bash", "Shell", "shell", "exec_command"):
		return shell.Analyze(command, cwd, home)
	case is("PowerShell"):
		effects.Unverified = []string{text.Clip(text.OneLine(command), 120)}
		return effects
	case is("apply_patch", "ApplyPatch"):
		paths = shell.PatchPaths(command)
	case is("Write", "Edit", "MultiEdit", "NotebookEdit", "StrReplace", "Delete", "EditNotebook"):
		if paths = []string{cmp.Or(in.FilePath, in.NotebookPath, in.Path, in.CamelFilePath)}; paths[0] == "" {
			paths = shell.PatchPaths(command)
		}
	default:
		return effects
	}
	for _, path := range paths {
		// A host's own tool may drop "link/.." from a path where the kernel would follow it, so both readings count.
		readings := []string{absolute(path)}
		if cleaned := filepath.Clean(readings[0]); strings.Contains(path, "..") && project.Resolve(cleaned) != project.Resolve(readings[0]) {
			readings = append(readings, cleaned)
		}
		for _, reading := range readings {
			effects.Writes = append(effects.Writes, shell.Write{Path: reading, Tree: is("Delete"), Entry: is("Delete")})
		}
	}
	if len(paths) == 0 {
		effects.Unverified = []string{p.ToolName + " with no path that comet could read"}
	}
	return effects
}

// exitedBadly reads a failure out of a result, for a host that takes a command's bad exit for a tool's success.
func (p *payload) exitedBadly() bool {
	var result struct {
		Codex  int `json:"exit_code"`
		Cursor int `json:"exitCode"`
	}
	var output string
	if json.Unmarshal(p.ToolOutput, &output) == nil {
		return json.Unmarshal([]byte(output), &result) == nil && result.Cursor != 0
	}
	if json.Unmarshal(p.ToolResponse, &output) == nil {
		head := output[:min(len(output), 200)]
		return strings.HasPrefix(head, "Exit code: ") && !strings.HasPrefix(head, "Exit code: 0") ||
			strings.Contains(head, "Process exited with code ") && !strings.Contains(head, "Process exited with code 0")
	}
	return json.Unmarshal(p.ToolResponse, &result) == nil && result.Codex != 0
}
