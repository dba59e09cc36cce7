package hosts

import (
	"comet/engine/fault"
	"comet/engine/host"
)

// jsonServers edits a host's JSON list of MCP servers.
type jsonServers struct{ host.ServerFile }

type server struct {
	Type    string   `json:"type"`
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
}

func (s server) isComet() bool { return runsComet(append([]string{s.Command}, s.Args...), "mcp") }

func nameTaken(file string, line int) error {
	return fault.New("HOST_CONFLICT", `another MCP server is already named "comet"`).At(file, line).
		Hint("Rename that server, then run the command again.")
}

func (f jsonServers) path() string { return f.Path }

func (f jsonServers) add(content string) (string, error) {
	j, err := parseJSON(f.Path, content)
	if err != nil {
		return "", err
	}
	servers, err := j.ensure(object, "mcpServers")
	if err != nil {
		return "", err
	}
	switch entry, found := j.find(servers, "comet"); {
	case !found:
		j.add(servers, "comet", server{Type: "stdio", Command: "comet", Args: f.Args})
	case !isCometServer(j, entry):
		return "", nameTaken(f.Path, j.line(entry))
	}
	return j.content, nil
}

func (f jsonServers) remove(content string) (string, error) {
	j, err := parseJSON(f.Path, content)
	if err != nil {
		return "", err
	}
	entry, found := j.find(j.root(), "mcpServers", "comet")
	if !found || !isCometServer(j, entry) {
		return content, nil
	}
	servers, _ := j.find(j.root(), "mcpServers")
	j.cut(j.root(), servers, entry)
	return j.remains(), nil
}

func isCometServer(j *jsonText, entry node) bool {
	var s server
	j.decode(entry, &s)
	return s.isComet()
}
