package cli

import (
	"io"
	"slices"
	"testing"

	"comet/engine/host"
)

// A host's rule sees only the first words of a command, so nothing that may follow them can be a risk.
func TestAllowedCommandsRunAndAttestNothing(t *testing.T) {
	all := commands()
	for _, name := range host.Bookkeeping() {
		i := slices.IndexFunc(all, func(cmd command) bool { return cmd.name == name })
		if i < 0 || all[i].takesProgram {
			t.Errorf("%s is no command, or runs a program", name)
			continue
		}
		parser, err := all[i].parser(all[i].make(), &globals{}, io.Discard)
		if err != nil {
			t.Fatal(err)
		}
		for _, flag := range parser.Model.Flags {
			if host.Attests([]string{"--" + flag.Name}) {
				t.Errorf("%s takes --%s", name, flag.Name)
			}
		}
	}
}
