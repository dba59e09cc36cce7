package hookcall

import (
	"path/filepath"
	"strings"

	"comet/engine/host"
	"comet/engine/project"
	"comet/engine/shell"
	"comet/engine/system"
	"comet/engine/text"
)

// effectsOf says what a tool call does. A tool that is not known to write has none.
func effectsOf(in host.Description, tool host.ToolCall, cwd, home string) shell.Effects {
	if tool.Folder != "" {
		cwd = system.Current.Abs(cwd, tool.Folder)
	}
	switch kind := in.KindOf(tool.Name); kind {
	case host.ShellTool:
		agentShell := shell.Shell{System: system.Current, PowerShell: in.PowerShell && system.Current == system.Windows}
		return agentShell.Analyze(tool.Command, cwd, home)
	case host.OtherShellTool:
		return shell.Effects{Unverified: []string{text.Clip(text.OneLine(tool.Command), 120)}}
	case host.PatchTool, host.EditTool, host.DeleteTool:
		return fileEffects(tool, kind, cwd)
	}
	return shell.Effects{}
}

func fileEffects(tool host.ToolCall, kind host.ToolKind, cwd string) (effects shell.Effects) {
	paths := []string{tool.Path}
	if kind == host.PatchTool || tool.Path == "" {
		paths = shell.PatchPaths(tool.Command)
	}
	if len(paths) == 0 {
		return shell.Effects{Unverified: []string{tool.Name + " with no path that comet could read"}}
	}
	removes := kind == host.DeleteTool
	for _, path := range paths {
		for _, reading := range readings(cwd, path) {
			effects.Writes = append(effects.Writes, shell.Write{Path: reading, Tree: removes, Entry: removes})
		}
	}
	return effects
}

// readings returns each file that path may mean. A host's own tool may drop
// "link/.." from a path where the kernel would follow it.
func readings(cwd, path string) []string {
	asGiven := system.Current.Abs(cwd, path)
	cleaned := filepath.Clean(asGiven)
	if strings.Contains(path, "..") && project.Resolve(cleaned) != project.Resolve(asGiven) {
		return []string{asGiven, cleaned}
	}
	return []string{asGiven}
}
