package host

import (
	"cmp"
	"encoding/json"

	"comet/engine/text"
)

// ToolKind is the way in which a tool matters to comet.
type ToolKind string

const (
	// ShellTool runs its Command in a POSIX shell.
	ShellTool ToolKind = "shell"
	// OtherShellTool runs its Command in a shell whose language comet cannot read.
	OtherShellTool ToolKind = "other shell"
	// PatchTool applies its Command as a patch.
	PatchTool ToolKind = "patch"
	// EditTool writes the file at its Path.
	EditTool ToolKind = "edit"
	// DeleteTool removes the file or folder at its Path.
	DeleteTool ToolKind = "delete"
	// WorktreeTool moves the conversation to another worktree.
	WorktreeTool ToolKind = "worktree"
	// SpawnTool starts the subagent that its Subagent names.
	SpawnTool ToolKind = "spawn"
)

// ToolCall is one use of a tool.
type ToolCall struct {
	Name string
	// Command is a command line or a patch.
	Command string
	Path    string
	// Folder is where the tool runs, if it says so.
	Folder string
	// Subagent is the name by which the agent knows one that it starts.
	Subagent string
	// Arguments and Result are what the tool was given and what it answered, in the host's own form.
	Arguments, Result json.RawMessage
	// Denied means that it never ran.
	Denied bool
}

// WithCommand returns the tool's arguments with another command line, as JSON; or "" if they have none.
func (t ToolCall) WithCommand(line string) string {
	var arguments map[string]any
	if json.Unmarshal(t.Arguments, &arguments) != nil || arguments["command"] == nil {
		return ""
	}
	arguments["command"] = line
	return text.Encode(arguments)
}

// KindOf returns "" for a tool that is not known to write. A name that d lacks is looked up in the other
// hosts, because hosts run each other's hooks and take over each other's tools.
func (d Description) KindOf(tool string) ToolKind {
	if kind, own := d.Tools[tool]; own {
		return kind
	}
	for _, other := range All() {
		if kind, known := other.Tools[tool]; known {
			return kind
		}
	}
	return ""
}

// toolInput has the usual names of a tool's arguments. A host that has others reads them itself.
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
	DirPath          string          `json:"dir_path"`
	PatchText        string          `json:"patchText"`
	TaskName         string          `json:"task_name"`
}

// readToolCall reads a tool's arguments, which some tools give as a bare string.
func readToolCall(name string, arguments json.RawMessage) ToolCall {
	var bare string
	if json.Unmarshal(arguments, &bare) == nil {
		return ToolCall{Name: name, Command: bare}
	}
	var in toolInput
	_ = json.Unmarshal(arguments, &in) // a field of another type belongs to a tool that comet does not judge
	return ToolCall{
		Name:     name,
		Command:  cmp.Or(commandLine(in.Command), in.Cmd, in.Patch, in.PatchText, in.Input),
		Path:     cmp.Or(in.FilePath, in.NotebookPath, in.Path, in.CamelFilePath),
		Folder:   cmp.Or(in.WorkingDirectory, in.Workdir, in.DirPath),
		Subagent: in.TaskName,
	}
}

// commandLine reads a command that is either one string or an argv.
func commandLine(command json.RawMessage) string {
	var line string
	if json.Unmarshal(command, &line) == nil {
		return line
	}
	var argv []string
	if json.Unmarshal(command, &argv) == nil {
		return text.Command(argv...)
	}
	return ""
}

// toolResult has the usual names of a command's exit status.
type toolResult struct {
	ExitCode      int `json:"exit_code"`
	CamelExitCode int `json:"exitCode"`
}

// readToolResult finds no status in a result of another form.
func readToolResult(result []byte) toolResult {
	var fields toolResult
	if json.Unmarshal(result, &fields) != nil {
		return toolResult{}
	}
	return fields
}
