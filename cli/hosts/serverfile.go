package hosts

import "comet/engine/fault"

// serverFile is a host's JSON list of MCP servers.
type serverFile struct {
	file      string
	arguments []string
}

type server struct {
	Type    string   `json:"type"`
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
}

func (s server) isComet() bool { return runsComet(append([]string{s.Command}, s.Args...), "mcp") }

func nameTaken(file string, line int) error {
	return fault.New("HOST_CONFLICT", `another MCP server is already named "comet"`).At(file, line).Hint("Rename that server, then run the command again.")
}

func (f serverFile) path() string { return f.file }

func (f serverFile) add(content string) (string, error) {
	j, err := parseJSON(f.file, content)
	if err != nil {
		return "", err
	}
	servers, err := j.ensure('{', "mcpServers")
	if err != nil {
		return "", err
	}
	if entry, found := j.find(servers, "comet"); !found {
		j.add(servers, "comet", server{"stdio", "comet", f.arguments})
	} else if !isCometServer(j, entry) {
		return "", nameTaken(f.file, j.line(entry))
	}
	return j.content, nil
}

func (f serverFile) remove(content string) (string, error) {
	j, err := parseJSON(f.file, content)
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
