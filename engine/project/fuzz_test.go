package project

import (
	"slices"
	"testing"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

func TestAnAliasIsItsCommandAndNotItsName(t *testing.T) {
	var config Config
	err := text.YAML(ConfigPath, []byte("checks:\n  build: &unit go test\n  verify: [*unit, {run: *unit}]\n"), &config)
	if got := listPins(config.Checks.Verify); err != nil || got != "go test | go test" {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("guard: warn\nchecks:\n  build: go vet './...'\n  verify:\n    - [go, test]\n    - {run: make, cwd: web}\n")
	f.Add("checks:\n  build: &all [go, test]\n  verify: *all\n")
	f.Add("checks:\n  build: &a {run: *a}\n")
	f.Add("checks:\n  build: >\n    a b\n    ./c.sh\n  verify:\n  - ./a.sh\n  - b c\n---\nnative: &n {<<: *n}\n")
	p := newProject(f, ".", nil)
	f.Fuzz(func(t *testing.T, content string) {
		config, err := p.ParseConfig([]byte(content))
		if fault.Is(err, fault.Internal) {
			t.Fatal(err)
		}
		if err != nil {
			return
		}
		for _, command := range slices.Concat(config.Checks.Build, config.Checks.Verify) {
			if cwd, err := files.Clean(command.Cwd); len(command.Argv) == 0 || cwd != command.Cwd || err != nil {
				t.Errorf("%+v cannot run: %v", command, err)
			}
		}
	})
}
