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
	if err != nil {
		return err
	}
	if err := trace.PrintUsage(false); err != nil {
		return err
	}
	shape := ""
	if takesJSON, ok := cmd.make().(shaped); ok {
		shape = "\nThe JSON looks like:\n  " + takesJSON.shape() + "\n"
	}
	_, err = fmt.Fprintf(parser.Stdout, "%s\nExample:\n  %s\n", shape, cmd.example)
	return err
}

// below returns the commands whose names start with these words.
func below(words []string) []command {
	if len(words) == 0 {
		return commands()
	}
	prefix := strings.Join(words, " ") + " "
	return slices.DeleteFunc(commands(), func(cmd command) bool { return !strings.HasPrefix(cmd.name, prefix) })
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
		return fault.New(fault.Usage, "%s has no command %q", group, words[known]).
			Hint("%sRun `%s --help` for the list.", suggestion(words[:known], words[known]), group)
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
	for _, section := range sections() {
		if rows := helpRows(section, group); len(rows) > 0 {
			fmt.Fprintf(&out, "\n%s:\n%s\n", section.title, columns(rows))
		}
	}
	example := below(words)[0].example
	fmt.Fprintf(&out, "\nEvery command takes --root DIR, --json and --help.\n\nExample:\n  %s\n", example)
	return out.String()
}

// helpRows lists a section's commands that are in a group, with one row for each folded family.
func helpRows(s section, group string) (rows [][]string) {
	within := func(name string) (string, bool) { return strings.CutPrefix("comet "+name, group+" ") }
	for _, cmd := range s.commands {
		name, inGroup := within(cmd.name)
		if !inGroup {
			continue
		}
		row := []string{"  " + name, firstSentence(cmd.summary)}
		for _, folded := range s.folded {
			family, inGroup := within(folded.prefix)
			if inGroup && strings.HasPrefix(cmd.name, folded.prefix+" ") {
				row = []string{"  " + family + " …", folded.summary}
			}
		}
		if !slices.ContainsFunc(rows, func(other []string) bool { return other[0] == row[0] }) {
			rows = append(rows, row)
		}
	}
	return rows
}

func firstSentence(s string) string {
	if first, _, more := strings.Cut(s, ". "); more {
		return first + "."
	}
	return s
}
