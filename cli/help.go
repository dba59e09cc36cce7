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
	list := everydayHelp()
	if len(words) > 0 || slices.Contains(c.Args, "--all") {
		list = groupHelp(group)
	}
	const page = "Usage: %s COMMAND [flags]\n%s\nEvery command takes --root DIR, --json and --help.\n\nExample:\n  %s\n"
	_, err := fmt.Fprintf(c.Stdout, page, group, list, below(words)[0].example)
	return err
}

// guess returns the command that a newcomer means by a word from another tool, or "".
func guess(word string) string {
	switch word {
	case "new", "start", "create", "propose":
		return "state init"
	case "list", "ls":
		return "status"
	case "finish":
		return "done"
	case "review", "ui":
		return "workbench"
	}
	return ""
}

// suggestion names a command that means the same as the mistyped word, or starts or ends like it.
func suggestion(group []string, word string) string {
	if name := guess(word); name != "" && len(group) == 0 {
		return didYouMean(name)
	}
	for _, cmd := range below(group) {
		names := strings.Fields(cmd.name)
		if names[len(names)-1] == word {
			return didYouMean(cmd.name)
		}
	}
	for n := len(word); n >= 3; n-- {
		for _, cmd := range below(group) {
			if names := strings.Fields(cmd.name); strings.HasPrefix(names[len(group)], word[:n]) {
				return didYouMean(strings.Join(names[:len(group)+1], " "))
			}
		}
	}
	return ""
}

func didYouMean(name string) string { return "Did you mean `comet " + name + "`? " }

// everyday names the commands that people type most, in the order in which they come to need them.
func everyday() []string {
	return []string{"init", "fix", "state init", "status", "note", "done", "workbench", "report", "why", "doctor"}
}

// everydayHelp fits on one screen: it describes the everyday commands, and only names the others.
func everydayHelp() string {
	var first, others [][]string
	for _, name := range everyday() {
		cmd, _ := findCommand(strings.Fields(name))
		first = append(first, []string{"  " + name, firstSentence(cmd.summary)})
	}
	for _, section := range sections() {
		var names []string
		for _, row := range helpRows(section, "comet") {
			if name := strings.TrimSpace(row[0]); !slices.Contains(everyday(), name) {
				names = append(names, name)
			}
		}
		title := "  " + section.title
		for _, line := range wrapList(names, 68) {
			others = append(others, []string{title, line})
			title = ""
		}
	}
	return "\ncomet makes a coding agent prove its work, and remembers that work for the next conversation.\n" +
		"\nStart here:\n" + columns(first) + "\n" +
		"\nThe others, which `comet --help --all` describes:\n" + columns(others) + "\n"
}

// wrapList joins names with commas, in lines of about some width.
func wrapList(names []string, width int) (wrapped []string) {
	for _, name := range names {
		switch last := len(wrapped) - 1; {
		case last < 0:
			wrapped = append(wrapped, name)
		case cells(wrapped[last]+", "+name) <= width:
			wrapped[last] += ", " + name
		default:
			wrapped[last] += ","
			wrapped = append(wrapped, name)
		}
	}
	return wrapped
}

// groupHelp describes every command of a group, section by section.
func groupHelp(group string) string {
	var out strings.Builder
	for _, section := range sections() {
		if rows := helpRows(section, group); len(rows) > 0 {
			fmt.Fprintf(&out, "\n%s:\n%s\n", section.title, columns(rows))
		}
	}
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
