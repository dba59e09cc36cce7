package cli

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

const referencePath = "../docs/commands.md"

func TestCommandReferenceMatchesTheGrammar(t *testing.T) {
	want := reference(t)
	if *update {
		if err := os.WriteFile(referencePath, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("docs/commands.md is out of date; run `task docs`:\n%s", diff)
	}
}

func reference(t *testing.T) string {
	var out strings.Builder
	out.WriteString("# Commands\n\n`task docs` writes this page from the command line's grammar.\n\n" +
		"A command marked JSON prints bare JSON, " +
		"although `workbench` and `map task` give a person at a terminal text. " +
		"The others print text, or with `--json` an envelope whose `data` is the result. " +
		"A failure has `error.code`, `error.message` and `error.hint`; see [Errors](errors.md).\n\n" +
		"Every command takes:\n")
	first := true
	for _, section := range sections() {
		for i, cmd := range section.commands {
			parser, err := cmd.parser(cmd.make(), &globals{}, io.Discard)
			if err != nil {
				t.Fatal(err)
			}
			if first {
				out.WriteString(table(parser.Model.Node, true))
				first = false
			}
			if i == 0 {
				fmt.Fprintf(&out, "\n## %s\n", section.title)
			}
			mark := ""
			if cmd.bare {
				mark = " JSON."
			}
			fmt.Fprintf(&out, "\n### %s\n\n%s%s\n\n```sh\n%s\n```\n", cmd.name, cmd.summary, mark, cmd.example)
			out.WriteString(table(parser.Model.Node, false))
		}
	}
	return out.String()
}

func table(node *kong.Node, global bool) string {
	var rows []string
	row := func(name, help string) {
		rows = append(rows, fmt.Sprintf("| `%s` | %s |\n", name, strings.ReplaceAll(help, "|", `\|`)))
	}
	for _, argument := range node.Positional {
		if !global {
			row(argument.Summary(), argument.Help)
		}
	}
	for _, f := range node.Flags {
		if help := f.Help; (f.Group != nil) == global {
			if f.Required && len(f.Xor) == 0 {
				help += " Required."
			}
			row(f.String(), help)
		}
	}
	if rows == nil {
		return ""
	}
	return "\n| Argument | Meaning |\n|---|---|\n" + strings.Join(rows, "")
}
