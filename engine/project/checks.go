package project

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"go.yaml.in/yaml/v3"

	"comet/engine/files"
	"comet/engine/shell"
	"comet/engine/text"
)

// Checks are the commands whose results count as evidence.
type Checks struct {
	Build  Commands `yaml:"build" json:"build"`
	Verify Commands `yaml:"verify" json:"verify"`
}

// Command is a program to run, and where, relative to the project root.
type Command struct {
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd"`
}

// Commands is written as a command line, an argv list, a {run, cwd} mapping, or a list of those.
type Commands []Command

// For returns the commands of the build or the verify scope.
func (c Checks) For(scope string) Commands {
	if scope == "build" {
		return c.Build
	}
	return c.Verify
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Commands) UnmarshalYAML(node *yaml.Node) error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode && !isArgv(node) {
		items = node.Content
	}
	for _, item := range items {
		command, err := decodeCommand(item)
		if err != nil {
			return fmt.Errorf("line %d: %w", item.Line, err)
		}
		*c = append(*c, command)
	}
	return nil
}

// isArgv tells [go, test] from a list of commands: its first item is one word.
func isArgv(list *yaml.Node) bool {
	for _, item := range list.Content {
		if unaliased(item).Kind != yaml.ScalarNode {
			return false
		}
	}
	return len(list.Content) > 0 && !strings.Contains(unaliased(list.Content[0]).Value, " ")
}

func unaliased(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

func decodeCommand(node *yaml.Node) (command Command, err error) {
	command.Cwd = "."
	switch node = unaliased(node); node.Kind {
	case yaml.MappingNode:
		var located struct {
			Run yaml.Node `yaml:"run"`
			Cwd string    `yaml:"cwd"`
		}
		if err = node.Decode(&located); err == nil && unaliased(&located.Run).Kind == yaml.MappingNode {
			err = errors.New("run is a command line or a list of words")
		} else if err == nil {
			command, err = decodeCommand(&located.Run)
		}
		if err == nil && located.Cwd != "" {
			command.Cwd, err = files.Clean(located.Cwd)
		}
	case yaml.SequenceNode:
		err = node.Decode(&command.Argv)
	default:
		command.Argv, err = shell.Split(node.Value)
	}
	if err == nil && len(command.Argv) == 0 {
		return command, errors.New("the command is empty")
	}
	return command, err
}

// DetectChecks guesses the check commands from the build files at the root.
// A project with one kind of command uses it for both scopes.
func (p *Project) DetectChecks() Checks {
	build, verify := p.detect()
	if build == "" {
		build = verify
	} else if verify == "" {
		verify = build
	}
	if build == "" {
		return Checks{}
	}
	return Checks{Build: Commands{{strings.Fields(build), "."}}, Verify: Commands{{strings.Fields(verify), "."}}}
}

func (p *Project) detect() (build, verify string) {
	python := "python3"
	if runtime.GOOS == "windows" {
		python = "python"
	}
	if build, verify = p.packageScripts(); build+verify != "" && !p.Root.Exists("go.mod") {
		return build, verify
	}
	for _, kind := range []struct{ marker, build, verify string }{
		{"go.mod", "go vet ./...", "go test ./..."}, // go build could write a binary among the inputs
		{"Cargo.toml", "cargo build", "cargo test"},
		{"pom.xml", "mvn -q compile", "mvn -q test"},
		{"gradlew", "./gradlew assemble", "./gradlew test"},
		{"mix.exs", "mix compile", "mix test"},
		{"Package.swift", "swift build", "swift test"},
		{"uv.lock", "", "uv run pytest"},
		{"pytest.ini", "", python + " -m pytest"},
		{"conftest.py", "", python + " -m pytest"},
		{"tests/conftest.py", "", python + " -m pytest"},
		{".rspec", "", "bundle exec rspec"},
	} {
		if p.Root.Exists(kind.marker) {
			return kind.build, kind.verify
		}
	}
	for _, name := range []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements-dev.txt", "requirements.txt"} {
		if settings, _ := p.Root.Read(name, files.MaxSettings); strings.Contains(string(settings), "pytest") {
			return "", python + " -m pytest"
		}
	}
	makefile, _ := p.Root.Read("Makefile", files.MaxSettings)
	if strings.Contains("\n"+string(makefile), "\ntest:") {
		return "", "make test"
	}
	return "", ""
}

func (p *Project) packageScripts() (build, verify string) {
	var manifest struct{ Scripts map[string]string }
	file, _ := p.Root.ReadText("package.json", files.MaxSettings)
	if file == nil || json.Unmarshal(file.Text, &manifest) != nil {
		return "", ""
	}
	runner := "npm"
	for _, other := range []struct{ lockfile, name string }{{"bun.lock", "bun"}, {"yarn.lock", "yarn"}, {"pnpm-lock.yaml", "pnpm"}} {
		if p.Root.Exists(other.lockfile) {
			runner = other.name
		}
	}
	if manifest.Scripts["build"] != "" {
		build = runner + " run build"
	}
	if test := manifest.Scripts["test"]; test != "" && !strings.Contains(test, "no test specified") {
		verify = runner + " run test"
	}
	return build, verify
}

func (c Command) String() string {
	if c.Cwd == "." {
		return text.Command(c.Argv...)
	}
	return text.Command(c.Argv...) + " (in " + c.Cwd + ")"
}
