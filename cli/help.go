package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"comet/engine/fault"
)

func (cmd *command) printHelp(parser *kong.Kong) error {
	trace, err := kong.Trace(parser, nil)
	if err == nil {
		err = trace.PrintUsage(false)
	}
	if err == nil {
		_, err = fmt.Fprintf(parser.Stdout, "\nExample:\n  %s\n", cmd.example)
	}
	return err
}

// below returns the commands whose names start with these words.
func below(words []string) []command {
	prefix := strings.Join(words, " ") + " "
	return slices.DeleteFunc(commands(), func(cmd command) bool { return len(words) > 0 && !strings.HasPrefix(cmd.name, prefix) })
}

// noSuchCommand prints the help of a group such as `state`, or says that there is no such command.
func (c *call) noSuchCommand(words []string, wantsHelp bool) error {
	known := len(words)
	for len(below(words[:known])) == 0 {
		known--
	}
	group := strings.Join(append([]string{"comet"}, words[:known]...), " ")
	switch {
	case known < len(words):
		return fault.New(fault.Usage, "%s has no command %q", group, words[known]).Hint("%sRun `%s --help` for the list.", suggestion(words[:known], words[known]), group)
	case !wantsHelp && len(c.Args) > 0:
		return fault.New(fault.Usage, "%s needs a command", group).Hint("Run `%s --help` for the list.", group)
	}
	_, err := fmt.Fprint(c.Stdout, groupHelp(group, words))
	return err
}

// suggestion names a command that starts or ends like the mistyped word.
func suggestion(group []string, word string) string {
	for _, cmd := range below(group) {
		names := strings.Fields(cmd.name)
		if names[len(names)-1] == word {
			return "Did you mean `comet " + cmd.name + "`? "
		}
	}
	for n := len(word); n >= 3; n-- {
		for _, cmd := range below(group) {
			if names := strings.Fields(cmd.name); strings.HasPrefix(names[len(group)], word[:n]) {
				return "Did you mean `comet " + strings.Join(names[:len(group)+1], " ") + "`? "
			}
		}
	}
	return ""
}

func groupHelp(group string, words []string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Usage: %s COMMAND [flags]\n", group)
	if len(words) == 0 {
		out.WriteString("\ncomet keeps coding agents' changes, evidence and project map in one SQLite database.\n")
	}
	example := ""
	for _, section := range sections() {
		var rows [][]string
		for _, cmd := range section.commands {
			rest, inGroup := strings.CutPrefix("comet "+cmd.name, group+" ")
			if !inGroup {
				continue
			}
			if example == "" {
				example = cmd.example
			}
			row := []string{"  " + rest, cmd.summary[:strings.Index(cmd.summary+" ", ". ")+1]}
			for _, folded := range section.folded {
				if short, isBelow := strings.CutPrefix("comet "+folded.prefix, group+" "); isBelow && strings.HasPrefix(cmd.name, folded.prefix+" ") {
					row = []string{"  " + short + " …", folded.summary}
				}
			}
			if !slices.ContainsFunc(rows, func(other []string) bool { return other[0] == row[0] }) {
				rows = append(rows, row)
			}
		}
		if len(rows) > 0 {
			fmt.Fprintf(&out, "\n%s:\n%s\n", section.title, columns(rows))
		}
	}
	fmt.Fprintf(&out, "\nEvery command takes --root DIR, --json and --help.\n\nExample:\n  %s\n", example)
	return out.String()
}
