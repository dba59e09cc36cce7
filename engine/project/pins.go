package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"comet/engine/files"
	"comet/engine/shell"
	"comet/engine/system"
	"comet/engine/text"
)

// pins reads a command line, a list of words, a mapping with run, or a list of those.
func pins(field *Commands, parallel *bool) func(value) error {
	return func(v value) (err error) {
		if v.node == nil {
			return nil
		}
		if *field, err = readPins(v, Command{Cwd: ".", Parallel: *parallel}); err != nil {
			return err
		}
		if len(*field) == 0 {
			v.warnEmpty()
		}
		return nil
	}
}

// readPins returns a copy of base for each command in v.
func readPins(v value, base Command) (Commands, error) {
	items, err := v.items()
	if err != nil {
		return nil, err
	}
	if v.node.Kind == yaml.SequenceNode {
		oneCommand, err := isOneCommand(v, items, base.Cwd)
		if err != nil {
			return nil, err
		}
		if oneCommand {
			return withWords(base, v, textsOf(items))
		}
	}
	var commands Commands
	for _, item := range items {
		read, err := readPin(item, base)
		if err != nil {
			return nil, err
		}
		commands = append(commands, read...)
	}
	return commands, nil
}

func readPin(v value, base Command) (Commands, error) {
	switch v.node.Kind {
	case yaml.MappingNode:
		return readPinKeys(v, base)
	case yaml.SequenceNode:
		words, err := v.texts()
		if err != nil {
			return nil, err
		}
		return withWords(base, v, textsOf(words))
	}
	if err := refuseFoldedCommands(v, base.Cwd); err != nil {
		return nil, err
	}
	words, err := shell.SplitWritten(system.Current, v.node.Value)
	if err != nil {
		return nil, v.malformed("%v", err).Hint(hintList)
	}
	return withWords(base, v, words)
}

const hintList = "Give each command a line of its own that starts with `- `, or pin a script."

func withWords(command Command, v value, words []string) (Commands, error) {
	if len(words) == 0 {
		return nil, v.malformed("the command is empty").Hint("Write the command, or delete the pin.")
	}
	if v.node.Kind == yaml.SequenceNode && slices.ContainsFunc(words, isOperator) {
		return nil, v.malformed("%s needs a shell, and comet runs none", quote(strings.Join(words, " "))).Hint(hintList)
	}
	command.Argv = words
	return Commands{command}, nil
}

// pinKeys lists the keys of a pin, with what they fill. They are read in this order.
func pinKeys(pin *Command, commands *Commands) []key {
	return []key{
		{name: "cwd", read: folder(&pin.Cwd)},
		{name: "files", read: patterns(&pin.Files)},
		{name: "report", read: report(pin)},
		{name: "parallel", read: flag(&pin.Parallel)},
		{name: "run", read: run(pin, commands)},
	}
}

func readPinKeys(v value, pin Command) (Commands, error) {
	entries, err := v.entries()
	if err != nil {
		return nil, err
	}
	var commands Commands
	var names []string
	for _, k := range pinKeys(&pin, &commands) {
		names = append(names, k.name)
		i := slices.IndexFunc(entries, func(e entry) bool { return e.name == k.name })
		if i < 0 {
			continue
		}
		given := entries[i].value
		given.key = k.name
		if given.empty() {
			given.warnEmpty()
		} else if err := k.read(given); err != nil {
			return nil, err
		}
	}
	if len(commands) == 0 {
		return nil, v.malformed("the pin has no command under run").
			Hint("Write it as `{run: COMMAND, cwd: FOLDER}`. Put quotes around a command that has `: ` in it.")
	}
	for _, e := range entries {
		if !slices.Contains(names, e.name) {
			v.file.warnUnknown(v.key+".", e, names...)
		}
	}
	return commands, nil
}

func run(pin *Command, commands *Commands) func(value) error {
	return func(v value) error {
		items, err := v.items()
		if err != nil {
			return err
		}
		if slices.ContainsFunc(items, func(item value) bool { return item.node.Kind == yaml.MappingNode }) {
			return v.malformed("run is a command line or a list of words").
				Hint("Put quotes around a command that has `: ` in it.")
		}
		*commands, err = readPins(v, *pin)
		return err
	}
}

func folder(field *string) func(value) error {
	return func(v value) error {
		name, err := v.text()
		if err != nil {
			return err
		}
		if *field, err = files.Clean(name); err != nil {
			return v.malformed("%s is not a path inside the project", quote(name)).
				Hint("Give a path relative to the project root, without `..`.")
		}
		return nil
	}
}

func report(pin *Command) func(value) error {
	return func(v value) error {
		name, err := v.text()
		if err != nil {
			return err
		}
		name = strings.ReplaceAll(name, `\`, "/")
		pin.Report, err = files.Clean(path.Join(pin.Cwd, name))
		if err != nil || path.IsAbs(name) || strings.Contains(name, ":") || !doublestar.ValidatePattern(name) {
			return v.invalid("%s is not a path or pattern inside the project", quote(name)).
				Hint("Give the report's path relative to the folder in which the pin runs.")
		}
		return nil
	}
}

// refuseFoldedCommands catches commands on lines of their own, which YAML joins into one.
func refuseFoldedCommands(v value, cwd string) error {
	lines := foldedLines(v)
	programs := programFinder{v.file.project, cwd}
	for i := 1; i < len(lines); i++ {
		before := strings.Fields(lines[i-1])
		if last := before[len(before)-1]; isFlag(last) || isLauncher(last) || last == "run" || last == "exec" {
			continue // the line before is not complete
		}
		first := strings.Fields(lines[i])[0]
		if first == "-" || programs.isProgram(first, before[0]) {
			joined := text.Clip(text.OneLine(v.node.Value), 200)
			return v.invalid("YAML joins the lines of %s into one command, `%s`", v.key, joined).
				Hint("For several commands, start each line with `- `, at the same indent. For one, use one line.")
		}
	}
	return nil
}

// foldedLines returns the lines of the file that one scalar was joined from.
func foldedLines(v value) []string {
	rest := strings.TrimSpace(v.node.Value)
	if v.node.Style&yaml.LiteralStyle != 0 || !strings.Contains(rest, " ") {
		return nil
	}
	source := v.file.linesFrom(v.node.Line)
	if len(source) == 0 || strings.Contains(source[0], rest) {
		return nil
	}
	if v.node.Style&yaml.FoldedStyle != 0 {
		source = source[1:]
	}
	var lines []string
	for _, line := range source {
		if len(lines) == 0 && v.node.Style&yaml.FoldedStyle == 0 {
			line = string([]rune(line)[min(v.node.Column-1, len([]rune(line))):])
			line = strings.TrimLeft(line, `"'`)
		}
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, rest) { // the last, which a quote or a comment may follow
			return append(lines, rest)
		}
		after, found := strings.CutPrefix(rest, line)
		if !found {
			break
		}
		if rest = strings.TrimSpace(after); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
