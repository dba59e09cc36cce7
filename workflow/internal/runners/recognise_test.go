package runners_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"comet/workflow/internal/runners"
)

func TestRecognition(t *testing.T) {
	t.Parallel()
	s := unpack(t, "")
	s.scripts(`"test": "tsc && npm run unit", "unit": "cross-env TZ=UTC vitest run $ARGS | tee log",
		"loop": "npm run loop && npm run loop", "quit": "exit 0", "said": "echo jest",
		"piped": "go test ./... | tee log",
		"web": "cd web && yarn test", "own": "NODE_OPTIONS=--no-warnings vitest run", "bad": "jest '",
		"kept": "NODE_OPTIONS=\"$NODE_OPTIONS --no-warnings\" vitest run", "py": "PYTHONPATH=src pytest"`)
	s.write("web/package.json", "\uFEFF"+`{"scripts": {"test": "jest"}}`)
	for runner, commands := range map[string][]string{
		"go test": {"go test", "/usr/local/go/bin/go test ./...", "env -u A B=1 go test -v"},
		"pytest": {"pytest", "python3.12 -W error -m pytest", `.venv\Scripts\python.exe -m pytest`, "poetry run pytest",
			"uv run --with x --frozen python -m pytest", "coverage run -m pytest"},
		"vitest": {"npx -y vitest@3 run", "npm test", "npm run --silent unit", "pnpm test", "yarn unit", "bun run test",
			"pnpm vitest", "pnpm exec vitest", "npm exec -- vitest", "npm run kept"},
		"jest": {"node_modules/.bin/jest", "npm --prefix web test", "npm run web", "jest --watchAll=false",
			"node --experimental-vm-modules node_modules/jest/bin/jest.js"},
		"cargo test": {"cargo test", "cargo +nightly test --workspace"},
		"maven":      {"./mvnw -q verify", "mvn.cmd clean test"},
		"gradle":     {"./gradlew check", "gradle :cart:test"},
		"": {"make test", "go vet ./...", "go test -bench .", "go test -c", "go test -json=false",
			"python -I -m pytest",
			"pytest --collect-only", "python pytest", "env -i pytest", "jest --watch", "vitest bench", "vitest --watch",
			"node --test --watch", "node app.js --test", "bun test", "npm run loop", "npm run quit", "npm run said",
			"npm run piped", "npm run own", "npm run bad", "npm run py", "npm run absent",
			"npm test --workspaces", "npm",
			"npm --prefix", "env", "cargo test -q", "cargo build", "mvn compile", "gradle test --continuous", ""},
	} {
		for _, command := range commands {
			run := s.prepare(runners.Request{Argv: words(command)})
			equal(t, "the runner of "+command, runner, run.Runner)
			if runner != "" {
				continue
			}
			stdout, _ := run.Output(os.Stdout, os.Stderr)
			report, err := run.Results(0)
			if report != nil || err != nil || stdout != os.Stdout {
				t.Errorf("%s: got %v, %v", command, report, err)
			}
			equal(t, "the plain command", []any{words(command), s.env}, []any{run.Argv, run.Env})
		}
	}
}

func TestOldNodeIsNotAsked(t *testing.T) {
	s := unpack(t, "")
	need(t, "sh")
	node := filepath.Join(s.root, "node")
	if err := os.WriteFile(node, []byte("#!/bin/sh\necho v16.20.2\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	equal(t, "the runner", "", s.prepare(runners.Request{Argv: []string{node, "--test"}}).Runner)
}

func TestGoBehindNestedScripts(t *testing.T) {
	t.Parallel()
	need(t, "npm")
	s := unpack(t, "go")
	s.scripts(`"test": "npm run go", "go": "go test ./price"`)
	s.same("npm", "test").has(priceTests()...)
}

func TestOneWriterStaysOne(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	run := unpack(t, "go").prepare(runners.Request{Argv: words("go test ./...")})
	stdout, stderr := run.Output(&log, &log)
	if stdout != stderr {
		t.Error("the process would get two pipes, whose order is lost")
	}
	// The run is killed in the middle of an event, and its output comes a byte at a time.
	const events = `{"Action":"start","Package":"shop/price"}
{"Action":"run","Package":"shop/price","Test":"TestOne"}
{"Action":"output","Package":"shop/price","Test":"TestOne","Output":"so far\n"}
{"Action":"pass","Package":"shop/price","Test":"TestOne"}
{"Action":"run","Package":"shop/price","Test":"TestTwo"}
{"Act`
	for i := range len(events) {
		if _, err := stdout.Write([]byte{events[i]}); err != nil {
			t.Fatal(err)
		}
	}
	report, err := run.Results(-1)
	outcome{t: t, run: run, Report: report, err: err}.has("passed shop/price: TestOne", "partial")
	if !strings.Contains(log.String(), "so far\n") {
		t.Errorf("the output of a killed run is lost: %q", log.String())
	}
}

func TestKindsOfFile(t *testing.T) {
	t.Parallel()
	for want, files := range map[string]string{
		"test": `a_test.go a/testdata/x.json tests/helper.rs test_a.py a/b_test.py a.test.tsx a.spec.mjs test.js
			src/__tests__/a.js src/__snapshots__/a.snap m/src/test/java/A.java src/integrationTest/A.kt
			src/cart/tests.rs`,
		"settings": `package.json web/vite.config.ts vitest.workspace.json jest.config.cjs pyproject.toml Cargo.toml
			.cargo/config.toml a/pom.xml build.gradle.kts go.work Makefile`,
		"testsettings": "conftest.py tests/package.json",
		"":             "test.go latest.py contest/a.js testing/a.go src/main/java/test/A.java config.toml vite.js",
	} {
		for _, file := range words(files) {
			got := ""
			if runners.IsTestFile(file) {
				got += "test"
			}
			if runners.IsSettingsFile(file) {
				got += "settings"
			}
			equal(t, file, want, got)
		}
	}
	for _, c := range []struct {
		file, content string
		want          bool
	}{
		{"a.rs", "\uFEFF#[cfg(test)]\r\nmod tests;", true},
		{"a.rs", "    #[tokio::test]\n", true},
		{"a.rs", "/// ```\n", true},
		{"a.rs", "// #[test]\n#[cfg(not(test))]\n", false},
		{"a.ts", "if (import.meta.vitest) {}", true},
		{"a.md", "#[test]\nimport.meta.vitest", false},
	} {
		equal(t, c.content, c.want, runners.HoldsTests(c.file, []byte(c.content)))
	}
}
