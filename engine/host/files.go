package host

// HookFile is where a host lists its hooks. Its path is from the project's root.
type HookFile struct {
	Path   string
	Format HookFormat
	Hooks  []Hook
}

// HookFormat is the layout of a HookFile. Package cli/hosts has an editor for each.
type HookFormat int

const (
	// GroupedHooks is {"hooks": {KEY: [{"hooks": [HANDLER]}]}}.
	GroupedHooks HookFormat = iota
	// FlatHooks is {"version": 1, "hooks": {KEY: [HANDLER]}}.
	FlatHooks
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
	// TOMLServers is [mcp_servers.NAME], in a file that also lists the folders that the sandbox may write.
	TOMLServers
)
