package project

import (
	"encoding/json"
	"runtime"
	"strings"

	"comet/engine/files"
)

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
	return Checks{Build: Commands{{Argv: strings.Fields(build), Cwd: "."}}, Verify: Commands{{Argv: strings.Fields(verify), Cwd: "."}}}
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
