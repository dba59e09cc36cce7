package project

import (
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/text"
)

// inMonorepo returns the project apps/web of a repository.
func inMonorepo(t *testing.T, policy string) *Project {
	return newProject(t, "apps/web", map[string]string{
		".git/HEAD": "ref: refs/heads/main\n", ".git/objects/keep": "", ".git/refs/keep": "",
		"apps/web/" + ConfigPath: "checks: {build: make, verify: {run: npm test, cwd: ui, files: ui}}\n",
		"apps/web/" + PolicyPath: policy,
	})
}

func TestPatternsMatchFromTheProjectRoot(t *testing.T) {
	p := inMonorepo(t, "")
	for glob, names := range map[string]struct{ in, out string }{
		"src":            {"src src/a/b.go", "srcs/a ../src/a"},
		"**":             {"a a/b", "../api/a ../../go.mod"},
		".":              {"a", "../api/a"},
		"**/*.go":        {"a.go a/b.go", "a.js ../api/a.go"},
		"packages/*/src": {"packages/a/src/b/c.js", "packages/a/b.js"},
		`ui\*.js`:        {"ui/a.js", "ui/b/a.js"},
		"../../libs/**":  {"../../libs/x/a.go", "libs/a ../libs/a ../../go.mod"},
		"../*/go.mod":    {"../api/go.mod go.mod", "../../libs/go.mod"},
		"../..":          {"a ../api/a ../../go.mod", ""},
	} {
		pattern, err := p.pattern(glob, PolicyPath, 1)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range strings.Fields(names.in) {
			if !pattern.Matches(name) {
				t.Errorf("%s does not match %s", glob, name)
			}
		}
		for _, name := range strings.Fields(names.out) {
			if pattern.Matches(name) {
				t.Errorf("%s matches %s", glob, name)
			}
		}
	}
}

// Stored evidence holds only while these texts stay as they are.
func TestThePolicyDigestIsStable(t *testing.T) {
	const unset = `"argv":null,"cwd":"","files":null,"env":null,"git":"","taskCheckboxes":""`
	const rule = `"argv":["make"],"cwd":"./","files":["src"],"env":[],"git":"all","taskCheckboxes":""`
	const written = `"Argv": ["make"], "git": "all", "cwd": "./", "files": ["./src/"], "env": []`
	for file, encoded := range map[string]string{
		``:                                `{"version":0,` + unset + `,"commands":null}`,
		`{"version": 1, ` + written + `}`: `{"version":1,` + rule + `,"commands":[{` + rule + `}]}`,
		`{"version": 2, "commands": [{` + written + `}]}`: `{"version":2,` + unset + `,"commands":[{` + rule + `}]}`,
	} {
		p := inMonorepo(t, file)
		if file == "" {
			p = newProject(t, ".", nil)
		}
		policy, err := p.Policy()
		if err != nil || policy.Digest() != text.Hash(encoded) || len(policy.Issues) > 0 {
			t.Errorf("%s: got %+v, %v", file, policy, err)
		}
	}
}

func TestRuleForJoinsThePolicyAndThePin(t *testing.T) {
	p := inMonorepo(t, `{"version": 2, "commands": [
		{"argv": ["npm", "test"], "cwd": "ui/", "env": ["CI"], "files": [
			"../../libs"]}]}`)
	config, _ := p.Config()
	policy, err := p.Policy()
	if err != nil {
		t.Fatal(err)
	}
	rule := policy.RuleFor(config.Checks.Verify[0])
	if text.Encode(rule) != `{"Files":["../../libs","ui"],"Env":["CI"]}` || rule.Files[0].Line != 3 {
		t.Errorf("got %+v", rule)
	}
	if rule := policy.RuleFor(Command{Argv: []string{"npm", "test"}, Cwd: "."}); len(rule.Files)+len(rule.Env) > 0 {
		t.Errorf("another folder has %+v", rule)
	}
}

func TestWhatThePolicySaysInVainIsSaid(t *testing.T) {
	const list = `{"version": 2, "commands": [`
	for file, want := range map[string]string{
		"{\"version\": 1, \"files\": [\"a\"],\n\"Files\": [\"b\"]}": "2 … replaces the one on line 1",
		"{\"version\": 2,\n\"files\": [\"a\"]}":                     "2 … no effect here in version 2",
		"{\"version\": 1,\n\"commands\": []}":                       "2 … no effect here in version 1",
		"{\"version\": 1,\n\"cwd\": \"ui\"}":                        "2 … applies to every command",
		"{\"version\": 1,\n\"env\": [\"$CI\"]}":                     "2 … not the name of a variable",
		list + "\n{\"argv\": [\"npm\", \"test\"]}]}":                "2 … the nearest is `npm test (in ui)`",
		list + "\n{\"argv\": [\"npm test\"], \"cwd\": \"ui\"}]}":    "2 … matches no pin",
		list + "{},\n{\"argv\": [\"make\"]}]}":                      "2 … line 1 applies first",
		list + "{\"argv\": [\"make\"]},\n{\"argv\": [\"make\"]}]}":  "2 … line 1 applies first",
	} {
		policy, err := inMonorepo(t, file).Policy()
		if err != nil {
			t.Fatal(err)
		}
		expectWarning(t, policy.Issues, PolicyPath+":"+want)
	}
}

func TestAPolicyThatCannotBeReadIsRefusedByLine(t *testing.T) {
	for file, want := range map[string]string{
		"{\"version\": 2,\n\"comands\": []}":                    "the nearest is commands",
		"{\"version\": 2, \"commands\": [{\n\"file\": []}]}":    "the nearest is files",
		"{\n\"version\": 3}":                                    "1 or 2",
		"{\"version\": 1, \"files\": [\n\"../../../outside\"]}": "inside the repository",
		"{\"version\": 1, \"files\": [\n\"/etc\"]}":             "inside the repository",
		"{\"version\": 1,\n\"files\": \"src\"}":                 "cannot be a JSON string",
	} {
		_, err := inMonorepo(t, file).Policy()
		if err == nil || fault.From(err).Line != 2 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", file, err)
		}
	}
}
