package project

import (
	"testing"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

func TestAnAliasIsItsCommandAndNotItsName(t *testing.T) {
	var config Config
	err := text.YAML(ConfigPath, []byte("checks:\n  build: &unit go test\n  verify: [*unit, {run: *unit}]\n"), &config)
	if got := config.Checks.Verify; err != nil || len(got) != 2 || got[0].String() != "go test" || got[1].String() != "go test" {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("guard: warn\nchecks:\n  build: go vet './...'\n  verify:\n    - [go, test]\n    - {run: make test, cwd: web}\n")
	f.Add("checks:\n  build: &all [go, test]\n  verify: *all\n")
	f.Add("checks:\n  build: &a {run: *a}\n")
	f.Fuzz(func(t *testing.T, content string) {
		var config Config
		if err := text.YAML(ConfigPath, []byte(content), &config); fault.Is(err, fault.Internal) {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		for _, command := range append(config.Checks.Build, config.Checks.Verify...) {
			if cwd, err := files.Clean(command.Cwd); len(command.Argv) == 0 || cwd != command.Cwd || err != nil {
				t.Errorf("%+v cannot run: %v", command, err)
			}
		}
	})
}
