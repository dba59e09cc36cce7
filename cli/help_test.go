package cli

import (
	"strings"
	"testing"

	"comet/engine/shell"
)

func TestEveryCommandHasHelpWithAnExampleThatParses(t *testing.T) {
	for _, cmd := range commands() {
		t.Run(cmd.name, func(t *testing.T) {
			var out strings.Builder
			process := Process{Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }}
			process.Args = append(strings.Fields(cmd.name), "--help")
			status := Run(t.Context(), process)
			if status != 0 || !strings.HasSuffix(out.String(), "Example:\n  "+cmd.example+"\n") {
				t.Errorf("status %d:\n%s", status, &out)
			}
			// An example may be fed from a pipe or a file.
			_, line, _ := strings.Cut(cmd.example, "comet ")
			line, _, _ = strings.Cut(line, " < ")
			var err error
			if process.Args, err = shell.Split("comet " + line); err != nil {
				t.Fatal(err)
			}
			process.Args = process.Args[1:]
			c := &call{Process: process, ctx: t.Context()}
			if runner, err := c.parse(); runner == nil || c.command.name != cmd.name {
				t.Errorf("%s does not parse as %s: %v", cmd.example, cmd.name, err)
			}
		})
	}
}
