package project

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"comet/engine/system"
)

// build is what one tool can check in one folder.
type build struct {
	tool, folder  string
	build, verify string // command lines; one may be ""
	// members are patterns for the subfolders that these commands check too.
	members []string
}

type buildTool struct {
	name   string
	detect func(*buildFolder) build
}

// buildTools lists what detection knows. Where a folder has several, the first is its main one.
func buildTools() []buildTool {
	all := []string{"**"}
	return []buildTool{
		// go build could write a binary among the inputs. ./... stops at another module, in a workspace too.
		{"go", byFile("go.mod", build{build: "go vet ./...", verify: "go test ./..."})},
		{"node", packageScripts},
		{"cargo", cargo},
		{"maven", byFile("pom.xml", build{build: "mvn -q compile", verify: "mvn -q test", members: all})},
		{"gradle", byFile("gradlew", build{build: "./gradlew assemble", verify: "./gradlew test", members: all})},
		{"mix", byFile("mix.exs", build{build: "mix compile", verify: "mix test", members: []string{"apps/*"}})},
		{"swift", byFile("Package.swift", build{build: "swift build", verify: "swift test"})},
		{"python", pytestByFile},
		{"rspec", byFile(".rspec", build{verify: "bundle exec rspec"})},
		{"python", pytestByMention},
		{"make", makeTest},
		{"python", pythonPackage},
	}
}

func byFile(name string, found build) func(*buildFolder) build {
	return func(f *buildFolder) build {
		if !f.has(name) {
			return build{}
		}
		return found
	}
}

func (f *buildFolder) uses(tool string) bool {
	return slices.ContainsFunc(f.builds, func(b build) bool { return b.tool == tool })
}

func cargo(f *buildFolder) build {
	if !f.has("Cargo.toml") {
		return build{}
	}
	found := build{build: "cargo build", verify: "cargo test"}
	if strings.Contains(f.read("Cargo.toml"), "[workspace") {
		found.members = []string{"**"}
	}
	return found
}

func packageScripts(f *buildFolder) build {
	var manifest struct {
		Scripts    map[string]string
		Workspaces json.RawMessage
	}
	if json.Unmarshal([]byte(f.read("package.json")), &manifest) != nil {
		return build{}
	}
	var found build
	if manifest.Scripts["build"] != "" {
		found.build = packageManager(f) + " run build"
	}
	// A workspace with no test script of its own leaves the testing to its members.
	if test := manifest.Scripts["test"]; test != "" && !strings.Contains(test, "no test specified") {
		found.verify = packageManager(f) + " run test"
		found.members = slices.Concat(workspaceMembers(manifest.Workspaces),
			workspaceMembers([]byte(f.read("pnpm-workspace.yaml"))), workspaceMembers([]byte(f.read("lerna.json"))))
	}
	return found
}

// workspaceMembers reads a list of patterns, in YAML or JSON, alone or under the key packages.
func workspaceMembers(written []byte) []string {
	var keyed struct{ Packages []string }
	if yaml.Unmarshal(written, &keyed.Packages) != nil {
		_ = yaml.Unmarshal(written, &keyed) // what cannot be read has no members
	}
	return keyed.Packages
}

// packageManager goes by the nearest lock file.
func packageManager(f *buildFolder) string {
	for ; f != nil; f = f.parent {
		switch {
		case f.has("pnpm-lock.yaml"):
			return "pnpm"
		case f.has("yarn.lock"):
			return "yarn"
		case f.has("bun.lock"):
			return "bun"
		case f.has("package-lock.json"):
			return "npm"
		}
	}
	return "npm"
}

func python(arguments string) build {
	return build{verify: system.Current.Python() + " " + arguments, members: []string{"**"}}
}

func pytestByFile(f *buildFolder) build {
	if f.has("uv.lock") {
		return build{verify: "uv run pytest", members: []string{"**"}}
	}
	if !slices.ContainsFunc([]string{"pytest.ini", "conftest.py", "tests/conftest.py"}, f.has) {
		return build{}
	}
	return python("-m pytest")
}

func pytestByMention(f *buildFolder) build {
	settings := []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements-dev.txt", "requirements.txt"}
	mentions := func(name string) bool { return strings.Contains(f.read(name), "pytest") }
	if f.uses("python") || !slices.ContainsFunc(settings, mentions) {
		return build{}
	}
	return python("-m pytest")
}

// makeTest is a last resort, since a Makefile mostly calls the tools beside it.
func makeTest(f *buildFolder) build {
	if len(f.builds) > 0 || !strings.Contains("\n"+f.read("Makefile"), "\ntest:") {
		return build{}
	}
	return build{verify: "make test", members: []string{"**"}}
}

// pythonPackage detects a package that does not name its test runner.
func pythonPackage(f *buildFolder) build {
	if f.uses("python") || f.uses("make") || !f.has("pyproject.toml") && !f.has("setup.py") {
		return build{}
	}
	for _, folder := range []string{"tests", "test", "."} {
		entries, _ := f.project.Root.List(path.Join(f.path, folder))
		isTest := func(e fs.DirEntry) bool { return strings.Contains(e.Name(), "test") && path.Ext(e.Name()) == ".py" }
		if slices.ContainsFunc(entries, isTest) {
			return python("-m pytest")
		}
	}
	// Without tests in sight, the file may only hold a formatter's settings.
	settings := f.read("pyproject.toml")
	isPackage := strings.Contains(settings, "[project]") || strings.Contains(settings, "[tool.poetry]")
	if isPackage && len(f.builds) == 0 && (f.parent == nil || f.has("tests")) {
		return python("-m pytest")
	}
	return build{}
}
