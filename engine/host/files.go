package host

import (
	"slices"
	"strings"
)

// IsInstalledFile reports whether `comet init --host` writes to a file. name is from the project's root.
func IsInstalledFile(name string) bool {
	return slices.ContainsFunc(All(), func(d Description) bool {
		isSettings := slices.Contains([]string{d.HookFile.Path, d.ServerFile.Path, d.RuleFile.Path}, name)
		skills := d.SkillsFolder + "/comet"
		return isSettings || strings.HasPrefix(name, skills+"/") || strings.HasPrefix(name, skills+"-")
	})
}

// HookFile is where a host lists its hooks. Its path is from the project's root.
type HookFile struct {
	Path   string
	Format HookFormat
	Hooks  []Hook
	// Fallback means that a POSIX shell runs each command, which can so answer for a comet that is not installed.
	Fallback bool
	// WindowsKey is where a handler has its command for Windows, if the host has such a key.
	WindowsKey string
}

// HookFormat is the layout of a HookFile. Package cli/hosts has an editor for each.
type HookFormat int

const (
	// GroupedHooks is {"hooks": {KEY: [{"hooks": [HANDLER]}]}}.
	GroupedHooks HookFormat = iota
	// FlatHooks is {"version": 1, "hooks": {KEY: [HANDLER]}}.
	FlatHooks
	// PluginHooks is a JavaScript module that is all comet's. It adds the MCP server too.
	PluginHooks
)

// Hook has the host run `comet hook` at one event.
type Hook struct {
	// Key is the host's own name for the event.
	Key   string
	Event Event
	// Timeout is in the unit of the host's file.
	Timeout int
}

// ServerFile is where a host lists its MCP servers. It may be the same file as its HookFile.
type ServerFile struct {
	Path   string
	Format ServerFormat
	// Args are the arguments with which the host starts comet.
	Args []string
}

// ServerFormat is the layout of a ServerFile. Package cli/hosts has an editor for each.
type ServerFormat int

const (
	// JSONServers is {"mcpServers": {NAME: SERVER}}.
	JSONServers ServerFormat = iota
	// TOMLServers is [mcp_servers.NAME].
	TOMLServers
	// PluginServers needs no editor: see PluginHooks.
	PluginServers
)

// RuleFile is where a host lists what may run without a prompt. It may be the same file as its HookFile.
type RuleFile struct {
	Path   string
	Format RuleFormat
	// Keys lead to the list, in a JSON file.
	Keys []string
	// Rules returns comet's entries, or its lines.
	Rules func() []string
}

// RuleFormat is the layout of a RuleFile. Package cli/hosts has an editor for each.
type RuleFormat int

const (
	// NoRules is for a host that takes none from a project.
	NoRules RuleFormat = iota
	// JSONRules is a list of strings.
	JSONRules
	// LineRules is a file that is all comet's.
	LineRules
)
