package hosts

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"comet/engine/fault"
	"comet/engine/host"
	"comet/engine/text"
)

// tomlServers edits a host's TOML list of MCP servers.
type tomlServers struct{ host.ServerFile }

const serversTable = "mcp_servers"

type tomlSettings struct {
	Servers struct {
		Comet *server `toml:"comet"`
	} `toml:"mcp_servers"`
	Sandbox struct {
		Roots []string `toml:"writable_roots"`
	} `toml:"sandbox_workspace_write"`
}

func (f tomlServers) path() string { return f.Path }

func parseTOML(file, content string) (settings tomlSettings, err error) {
	if err = toml.Unmarshal([]byte(content), &settings); err == nil {
		return settings, nil
	}
	line := 0
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = located.Position()
	}
	reason := strings.TrimPrefix(err.Error(), "toml: ")
	return settings, fault.New("HOST_CONFIG_INVALID", "%s", reason).At(file, line).
		Hint("Correct the TOML, then run the command again.")
}

func (f tomlServers) add(content string) (string, error) {
	settings, err := parseTOML(f.Path, content)
	if err != nil {
		return "", err
	}
	switch {
	case settings.Servers.Comet == nil:
		return f.addServer(content)
	case !settings.Servers.Comet.isComet():
		return "", nameTaken(f.Path, 0)
	}
	return content, nil
}

func (f tomlServers) remove(content string) (string, error) {
	settings, err := parseTOML(f.Path, content)
	if err != nil {
		return "", err
	}
	if settings.Servers.Comet == nil || !settings.Servers.Comet.isComet() {
		return content, nil
	}
	return f.removeServer(content)
}

func (f tomlServers) addServer(content string) (string, error) {
	args := text.Encode(f.Args)
	block := "[" + serversTable + ".comet]\ncommand = \"comet\"\nargs = " + args + "\n"
	return tomlEdit{
		table:      serversTable,
		key:        "comet",
		value:      map[string]any{"command": "comet", "args": tomlList(f.Args)},
		candidates: []string{appendBlock(content, block)},
		byHand:     "Add a server `comet` with command \"comet\" and args " + args + " under " + serversTable,
	}.apply(f.Path, content)
}

func (f tomlServers) removeServer(content string) (string, error) {
	// A table is its header and the settings below it; comments after the last one belong to what follows.
	const (
		header      = `^[ \t]*\[mcp_servers\.comet\].*`
		commentLine = `(?:\n[ \t\r]*(?:#.*)?)`
		settingLine = `\n[ \t]*(?:[^\s#\[]|\[mcp_servers\.comet\.).*`
		table       = `(?m)` + blankLineBefore + header + `(?:` + commentLine + `*` + settingLine + `)*\n?`
	)
	return tomlEdit{
		table:      serversTable,
		key:        "comet",
		candidates: rewrites(content, table, erase),
		byHand:     "Delete the server `comet` under " + serversTable,
	}.apply(f.Path, content)
}
