package project

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/text"
)

// newProject writes files below a new folder and finds the project in its subfolder root.
// The home folder is home/, PATH is bin/, and content that starts with #! is executable.
func newProject(t testing.TB, root string, content map[string]string) *Project {
	t.Helper()
	top := t.TempDir()
	for name, data := range content {
		mode := os.FileMode(0o644)
		if strings.HasPrefix(data, "#!") {
			mode = 0o755
		}
		file := filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(data), mode); err != nil {
			t.Fatal(err)
		}
	}
	env := map[string]string{"HOME": filepath.Join(top, "home"), "PATH": filepath.Join(top, "bin")}
	p, err := Find(filepath.Join(top, root), func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func listPins(commands Commands) string {
	var lines []string
	for _, command := range commands {
		lines = append(lines, command.String())
	}
	return strings.Join(lines, " | ")
}

func projectWithScripts(t *testing.T) *Project {
	return newProject(t, ".", map[string]string{
		"bin/checker": "#!", "bin/test": "#!", "tools/e2e": "#!", "tests/test_a.py": "", "my dir/run": "#!",
	})
}

func TestPinsAreReadAsTheyWereMeant(t *testing.T) {
	p := projectWithScripts(t)
	for written, want := range map[string]string{
		"go test ./...":                                        "go test ./...",
		"[go, test, ./...]":                                    "go test ./...",
		"\n  - go\n  - test\n  - ./...":                        "go test ./...",
		"\n  - ./lint.sh\n  - ./test.sh":                       "./lint.sh | ./test.sh",
		"\n  - scripts/lint.py\n  - scripts/test.py":           "scripts/lint.py | scripts/test.py",
		"\n  - ./lint\n  - ./test":                             "./lint | ./test",
		"\n  - pytest\n  - tools/e2e":                          "pytest | tools/e2e",
		"\n  - make\n  - go test ./...":                        "make | go test ./...",
		"\n  - ./lint.sh\n  - checker --all":                   "./lint.sh | checker --all",
		"\n  - go vet ./...\n  - pytest":                       "go vet ./... | pytest",
		"\n  - make\n  - test":                                 "make test",
		"\n  - sh\n  - ./test.sh":                              "sh ./test.sh",
		"[sh, ./test.sh]":                                      "sh ./test.sh",
		"[sh, -c, 'make && make test']":                        "sh -c 'make && make test'",
		"[./run.sh, --fast]":                                   "./run.sh --fast",
		"[./run.sh, unit]":                                     "./run.sh unit",
		"[./run.sh, ./tests]":                                  "./run.sh ./tests",
		"[./run.sh, my dir]":                                   "./run.sh 'my dir'",
		"[./env.sh, go, test, ./...]":                          "./env.sh go test ./...",
		"[./gradlew, clean, test]":                             "./gradlew clean test",
		"[make, lint, test]":                                   "make lint test",
		"[uv, run, pytest]":                                    "uv run pytest",
		"[.venv/bin/python3.12, tools/e2e]":                    ".venv/bin/python3.12 tools/e2e",
		"[pytest, tests/test_a.py]":                            "pytest tests/test_a.py",
		"[pytest, -k, a or b]":                                 "pytest -k 'a or b'",
		"[checker, '']":                                        "checker ''",
		"[[./env.sh, ./test.sh]]":                              "./env.sh ./test.sh",
		"{run: [my dir/run, fast]}":                            "'my dir/run' fast",
		"\n    cwd: web\n    run:\n    - ./a.sh\n    - ./b.sh": "./a.sh (in web) | ./b.sh (in web)",
		"\n    run:\n    - npm run lint\n    - npm test":       "npm run lint | npm test",
		"|\n    go test \\\n      ./...\n":                     "go test ./...",
		">\n    go test\n    -race ./...\n":                    "go test -race ./...",
		">\n    uv run\n    pytest -x\n":                       "uv run pytest -x",
		"[&a {run: make, cwd: web}, {<<: *a, run: tox}]":       "make (in web) | tox (in web)",
	} {
		config, err := p.ParseConfig([]byte("checks:\n  verify: " + written + "\n"))
		if err != nil {
			t.Errorf("%q: %v", written, err)
		} else if got := listPins(config.Checks.Verify); got != want || len(config.Issues) > 0 {
			t.Errorf("%q: got %s, %v; want %s", written, got, config.Issues, want)
		}
	}
}

func TestAListThatCouldBeEitherIsRefusedWithBothSpellings(t *testing.T) {
	p := projectWithScripts(t)
	for written, items := range map[string]int{
		"[./lint.sh, ./test.sh]":               2,
		"[make, pytest]":                       2,
		"\n  - ./lint.sh\n  - tools/missing":   2,
		"[make, go test]":                      2,
		"[./lint.sh, checker]":                 2,
		"[make, lint, tools/e2e]":              3,
		"\n  - pytest\n  - mypy":               2,
		"\n  - ./lint.sh\n  - absent check":    2,
		"\n  - ./a.sh\n  - ./b.sh\n  - absent": 3,
	} {
		_, err := p.ParseConfig([]byte("checks:\n  verify: " + written + "\n"))
		if !fault.Is(err, "CONFIG_INVALID") || fault.From(err).Line < 2 {
			t.Errorf("%q: got %v", written, err)
			continue
		}
		quoted := strings.Split(fault.From(err).Hint, "`")
		for spelling, want := range map[string]int{quoted[1]: items, quoted[3]: 1} {
			config, err := p.ParseConfig([]byte("checks:\n  " + spelling + "\n"))
			if err != nil || len(config.Checks.Verify) != want {
				t.Errorf("the hint's %q is not %d commands: %v", spelling, want, err)
			}
		}
	}
}

func TestWhatCannotBeReadIsRefusedByLine(t *testing.T) {
	p := projectWithScripts(t)
	for written, want := range map[string]string{
		"checks:\n  verify: ./lint.sh && ./test.sh":                  "INVALID_YAML:2",
		"checks:\n  verify: [make, '&&', make, test]":                "INVALID_YAML:2",
		"checks:\n  verify: |\n    ./lint.sh\n    ./test.sh":         "INVALID_YAML:2",
		"checks:\n  verify: >\n    ./lint.sh\n    ./test.sh":         "CONFIG_INVALID:2",
		"checks:\r\n  verify: >-\r\n    make lint\r\n    make test":  "CONFIG_INVALID:2",
		"checks:\n  verify:\n    ./lint.sh\n    ./test.sh # both":    "CONFIG_INVALID:3",
		"checks:\n  verify: ./lint.sh\n    ./test.sh":                "CONFIG_INVALID:2",
		"checks:\n  verify: './lint.sh\n    ./test.sh'":              "CONFIG_INVALID:2",
		"checks:\n  verify:\n  - ./lint.sh\n    - ./test.sh":         "CONFIG_INVALID:3",
		"checks:\n  verify: {run: [./lint.sh, ./test.sh], cwd: web}": "CONFIG_INVALID:2",
		"checks:\n  verify:\n    lint: ./lint.sh":                    "INVALID_YAML:3",
		"checks:\n  verify: a\n  verify: b":                          "INVALID_YAML:3",
		"checks:\n  verify: {run: a, report: ../x.xml}":              "CONFIG_INVALID:2",
		"checks:\n  verify: {run: a, parallel: 2}":                   "INVALID_YAML:2",
		"checks:\n  verify: &a {run: *a}":                            "INVALID_YAML:2",
		"checks: &a {<<: *a}":                                        "TOO_LARGE:1",
		"checks: make":                                               "INVALID_YAML:1",
		"approval:workbench":                                         "INVALID_YAML:1",
		"\nproof: always":                                            "CONFIG_INVALID:2",
		"\nguard: [warn]":                                            "INVALID_YAML:2",
		"\ntests: ['src/[a']":                                        "CONFIG_INVALID:2",
		"\ntests: ../tests":                                          "CONFIG_INVALID:2",
		"\nworkflows: [native]":                                      "CONFIG_INVALID:2",
	} {
		_, err := p.ParseConfig([]byte(written + "\n"))
		if err == nil {
			t.Errorf("%q was accepted", written)
		} else if got := fmt.Sprintf("%s:%d", fault.From(err).Code, fault.From(err).Line); got != want {
			t.Errorf("%q: got %s (%v), want %s", written, got, err, want)
		}
	}
}

func expectWarning(t *testing.T, issues []fault.Issue, want string) {
	t.Helper()
	place, ending, _ := strings.Cut(want, " … ")
	if len(issues) != 1 || !issues[0].Warning || issues[0].Remediation == "" ||
		!strings.HasPrefix(issues[0].String(), place) || !strings.Contains(issues[0].Message+"$", ending) {
		t.Errorf("got %v, want one warning like %q", issues, want)
	}
}

func TestWhatHasNoEffectIsSaid(t *testing.T) {
	p := newProject(t, ".", nil)
	for written, want := range map[string]string{
		"checks:\n  test: make":                        "2 … is checks.verify$",
		"checks:\n  tests: make":                       "2 … is checks.verify$",
		"checks:\n  verfy: make":                       "2 … is checks.verify$",
		"checks:\n  Verify: make":                      "2 … is checks.verify$",
		"checks:\n  lint: make":                        "2 … is checks.build$",
		"check:\n  verify: make":                       "1 … is checks$",
		"checks.verify: make":                          "1 … is checks.verify$",
		"verify: make":                                 "1 … is checks.verify$",
		"Approval: workbench":                          "1 … is approval$",
		"classic:\n  approval: workbench":              "2 … is approval$",
		"checks:\n  build: a\n  approval: workbench":   "3 … is approval$",
		"native:\n  language: en\n  approval: x":       "3 … is approval$",
		"knowledge:\n  local:\n    checks: {}":         "3 … is checks$",
		"hook:\n  allow-paths: [a]":                    "2 … is hook.allow_paths$",
		"guard: warn\nreview_mode: off":                "2 … is classic.review_mode$",
		"checks:\n  build: {run: a, cdw: web}":         "2 … is cwd$",
		"checks:\n  build:\n    run: a\n    verify: b": "4 … is checks.verify$",
		"checks:\n  build: {run: a, cwd: }":            "2 … empty",
		"checks:\n  build: {run: a, files: []}":        "2 … empty",
		"checks:\n  verify:":                           "2 … empty",
		"checks:\n  verify: []":                        "2 … empty",
		"checks:\n  verify:\n  - make test\n  -":       "4 … empty",
		"approval: ~":                                  "1 … empty",
		"hook: {allow_paths: [/etc]}":                  "1 … inside the project",
		"guard: warn\n---\napproval: workbench":        "2 … second YAML document",
		"---\n---\napproval: workbench":                "2 … second YAML document",
	} {
		t.Run(written, func(t *testing.T) {
			config, err := p.ParseConfig([]byte(written + "\n"))
			if err != nil {
				t.Fatal(err)
			}
			expectWarning(t, config.Issues, ConfigPath+":"+want)
		})
	}
}

func TestOtherFilesThatHaveNoEffectAreNamed(t *testing.T) {
	for name, want := range map[string]string{
		".comet/config.yml":        ".comet/config.yml: … only .comet/config.yaml",
		".comet/check_policy.json": ".comet/check_policy.json: … only .comet/check-policy.json",
		"home/.comet/config.yaml":  "~/.comet/config.yaml:1 … approval has no effect",
	} {
		config, err := newProject(t, ".", map[string]string{name: "approval: workbench\n"}).Config()
		if err != nil {
			t.Fatal(err)
		}
		expectWarning(t, config.Issues, want)
	}
}

func TestKeysOfRpamisCometDrawNoWarning(t *testing.T) {
	const full = `---
schema: comet.project.v1
default_workflow: native
workflows: [native, classic]
ambient_resume: true
change_walkthrough: false
memory: {learning: true, retrieval: true}
knowledge: {provider: local, local: {include: [], max_file_mb: 1}}
hook: {allow_paths: []}
native: {artifact_root: docs, language: en, finish: {pull_request: {command: [a, b]}}}
classic: {artifact_layout: docs, language: zh-CN, check_timeout_ms: 1000, document_evidence: strict}
---
`
	for _, written := range []string{full, "context_compression: off\nlanguage: zh-CN\n"} {
		config, err := newProject(t, ".",
			map[string]string{ConfigPath: written, "home/" + ConfigPath: written}).Config()
		if err != nil || len(config.Issues) > 0 || config.Classic.Language != "zh-CN" {
			t.Errorf("got %+v, %v", config, err)
		}
	}
}

func TestTheEnvironmentWinsOverTheProjectAndThatOverTheUser(t *testing.T) {
	p := newProject(t, ".", map[string]string{
		ConfigPath: "classic: {language: en, review_mode: THOROUGH}\n",
		"home/" + ConfigPath: "classic: {language: en, review_mode: off, " +
			"context_compression: beta, artifact_layout: docs}\n",
	})
	getenv := p.Getenv
	p.Getenv = func(name string) string {
		if name == "COMET_LANGUAGE" {
			return "zh-cn"
		}
		return getenv(name)
	}
	config, err := p.Config()
	if err != nil {
		t.Fatal(err)
	}
	if want := (Classic{"legacy", "zh-CN", "beta", "thorough", "true"}); config.Classic != want {
		t.Errorf("got %+v", config.Classic)
	}
	if config.Proof != ProofWarn || config.Guard != GuardEnforce || config.Approval != ApprovalAttested {
		t.Errorf("the defaults are %+v", config)
	}
}

func TestKeysOfAPin(t *testing.T) {
	config, err := newProject(t, ".", nil).ParseConfig([]byte(`proof: strict
tests: e2e/
checks:
  verify:
    - make test
    - {run: npm test, report: out/*.xml, cwd: web, files: [web, ./go.mod], parallel: false}
  parallel: true
`))
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"build":null,"verify":[{"argv":["make","test"],"cwd":"."},` +
		`{"argv":["npm","test"],"cwd":"web","files":["web","go.mod"],"report":"web/out/*.xml"}]}`
	if got := text.Encode(config.Checks); got != want {
		t.Errorf("got %s", got)
	}
	if pins := config.Checks.Verify; !pins[0].Parallel || pins[1].Parallel || pins[1].Files[1].Line != 6 {
		t.Errorf("got %#v", pins)
	}
	if config.Proof != ProofStrict || config.Tests[0] != (Pattern{Glob: "e2e", Source: ConfigPath, Line: 2}) {
		t.Errorf("got %+v", config)
	}
}
