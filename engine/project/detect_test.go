package project

import (
	"runtime"
	"strings"
	"testing"
)

func TestDetection(t *testing.T) {
	const scripts = `{"scripts": {"build": "tsc", "test": "jest"}}`
	type tree = map[string]string
	for name, c := range map[string]struct {
		files     tree
		main, all string // the verify commands of DetectChecks, and of DetectAllChecks if they differ
	}{
		"nothing": {tree{"package.json": `{"scripts": {"test": "echo no test specified"}}`}, "", ""},
		"only a build": {tree{"package.json": `{"scripts": {"build": "tsc"}}`, "yarn.lock": ""}, "yarn run build",
			""},
		"two at the root": {tree{"go.mod": "", "package.json": scripts}, "go test ./...",
			"go test ./... | npm run test"},
		"node before cargo": {tree{"Cargo.toml": "", "package.json": "\uFEFF" + scripts},
			"npm run test", "npm run test | cargo test"},
		"subfolders": {tree{"server/go.mod": "", "apps/web/package.json": scripts, "pnpm-lock.yaml": ""},
			"go test ./... (in server) | pnpm run test (in apps/web)", ""},
		"a module in a module": {tree{"go.mod": "", "go.work": "", "sdk/go.mod": "", "Makefile": "test:"},
			"go test ./...", "go test ./... | go test ./... (in sdk)"},
		"not the project's own": {tree{
			"vendor/a/go.mod": "", "Examples/go.mod": "", "a/testdata/go.mod": "",
			"node_modules/a/package.json": scripts,
			".worktrees/a/go.mod":         "", "sub/.git": "", "sub/go.mod": "", "own/.comet/config.yaml": "", "own/go.mod": "",
		}, "", ""},
		"ignored": {tree{
			".gitignore": "# x\r\n/gen/\r\nold/*\r\n*.bak\r\n!keep.bak\r\n", "a/.gitignore": "b\n",
			"gen/go.mod": "", "old/go.mod": "", "a/x.bak/go.mod": "", "a/b/go.mod": "", "keep.bak/go.mod": "",
		}, "go test ./... (in keep.bak)", ""},
		"an npm workspace": {tree{
			"package.json":            `{"workspaces": ["packages/*"], "scripts": {"test": "turbo test"}}`,
			"packages/a/package.json": scripts, "site/package.json": scripts,
		}, "npm run test", "npm run test | npm run test (in site)"},
		"a pnpm workspace": {tree{
			"package.json": scripts, "pnpm-workspace.yaml": "packages: ['./apps/*']", "apps/a/package.json": scripts,
		}, "npm run test", ""},
		"a workspace without a test script": {tree{"package.json": `{"workspaces": ["a"]}`, "a/package.json": scripts},
			"npm run test (in a)", ""},
		"a cargo workspace": {tree{"Cargo.toml": "[workspace]", "crates/a/Cargo.toml": ""}, "cargo test", ""},
		"maven modules":     {tree{"pom.xml": "", "core/pom.xml": ""}, "mvn -q test", ""},
		"pytest twice": {tree{"pytest.ini": "", "pyproject.toml": "pytest", "a/conftest.py": ""},
			"python3 -m pytest", ""},
		"a python package": {tree{"pyproject.toml": "[project]"}, "python3 -m pytest", ""},
		"python in a subfolder": {tree{"api/pyproject.toml": "", "api/tests/test_a.py": ""},
			"python3 -m pytest (in api)", ""},
		"make before a guess":    {tree{"pyproject.toml": "[project]", "Makefile": "test:"}, "make test", ""},
		"a formatter's settings": {tree{"pyproject.toml": "[tool.ruff]"}, "", ""},
	} {
		if c.all == "" {
			c.all = c.main
		}
		if runtime.GOOS == "windows" {
			c.main = strings.ReplaceAll(c.main, "python3", "python")
			c.all = strings.ReplaceAll(c.all, "python3", "python")
		}
		p := newProject(t, ".", c.files)
		main, all := listPins(p.DetectChecks().Verify), listPins(p.DetectAllChecks().Verify)
		if main != c.main || all != c.all {
			t.Errorf("%s: got %q and %q", name, main, all)
		}
	}
}

func TestDetectionHeedsTheRepositorysIgnoreRules(t *testing.T) {
	p := newProject(t, "apps/shop", map[string]string{
		".git/HEAD": "ref: refs/heads/main\n", ".git/info/exclude": "mine\n", ".gitignore": "apps/*/gen\n",
		"apps/shop/" + ConfigPath: "",
		"apps/shop/mine/go.mod":   "", "apps/shop/gen/go.mod": "", "apps/shop/api/go.mod": "",
	})
	if got := listPins(p.DetectChecks().Build); got != "go vet ./... (in api)" {
		t.Errorf("got %q", got)
	}
}
