package cli

import (
	"regexp"
	"strings"
	"testing"

	"comet/engine/fault"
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
			named, _ := findCommand(process.Args[1:])
			if runner, err := parsed(t, process.Args[1:]...); runner == nil || named.name != cmd.name {
				t.Errorf("%s does not parse as %s: %v", cmd.example, cmd.name, err)
			}
		})
	}
}

func helpOf(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	process := Process{Args: args, Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }}
	if status := Run(t.Context(), process); status != 0 {
		t.Fatalf("status %d:\n%s", status, &out)
	}
	return out.String()
}

func TestHelpLeadsWithTenCommandsAndFitsOnAScreen(t *testing.T) {
	help := helpOf(t, "--help")
	if !regexp.MustCompile(`\nStart here:\n(  [a-z][a-z ]+  [A-Z].+\.\n){10}\n`).MatchString(help) {
		t.Errorf("it does not lead with ten commands:\n%s", help)
	}
	if strings.Count(help, "\n") > 40 || regexp.MustCompile(`.{101}`).MatchString(help) {
		t.Errorf("it takes more than 40 lines of 100 columns:\n%s", help)
	}
}

func TestHelpLeadsToEveryCommand(t *testing.T) {
	short, all := helpOf(t, "--help"), helpOf(t, "--help", "--all")
	for _, cmd := range commands() {
		family, _, _ := strings.Cut(cmd.name, " ")
		listed := "(" + cmd.name + "|" + family + " …)"
		if !regexp.MustCompile(`(  |, )` + listed + `(  |,|\n)`).MatchString(short) {
			t.Errorf("the help does not name %s", cmd.name)
		}
		if !regexp.MustCompile(`\n  ` + listed + `  +[A-Z]`).MatchString(all) {
			t.Errorf("the whole help does not describe %s", cmd.name)
		}
	}
}

func TestAWordFromAnotherToolLeadsToOurs(t *testing.T) {
	for typed, want := range map[string]string{
		"start": "state init", "list": "status", "finish": "done", "review": "workbench", "map start": "map task start",
	} {
		_, err := (&call{Process: Process{Args: strings.Fields(typed)}}).parse()
		if hint := fault.From(err).Hint; !strings.HasPrefix(hint, didYouMean(want)) {
			t.Errorf("comet %s: %s", typed, hint)
		}
	}
}
