package cli

import (
	"slices"
	"strings"

	"comet/engine/fault"
)

// parse finds the command and fills in its flags. It returns no runner if it has printed help instead.
func (c *call) parse() (runner, error) {
	if hook := installedHook(c.Args); hook != nil {
		return hook, nil
	}
	before, after := c.Args, []string(nil)
	if i := slices.Index(c.Args, "--"); i >= 0 {
		before, after = c.Args[:i], c.Args[i:]
	}
	c.JSON = slices.Contains(before, "--json")
	wantsHelp := slices.Contains(before, "--help") || slices.Contains(before, "-h")
	if len(before) > 0 && before[0] == "help" {
		wantsHelp, before = true, before[1:]
	} else if len(before) == 1 && (before[0] == "--version" || before[0] == "-v") {
		before = []string{"version"}
	}
	var args []string
	if c.command, args = findCommand(before); c.command == nil {
		words, _ := leadingWords(before)
		return nil, c.noSuchCommand(words, wantsHelp)
	}
	// Only this command's grammar is built: reflecting over all of them would cost more than most commands' work.
	runner := c.command.make()
	parser, err := c.command.parser(runner, &c.globals, c.Stdout)
	if err != nil {
		return nil, err
	}
	if wantsHelp {
		return nil, c.command.printHelp(parser)
	}
	if c.command.takesProgram && len(after) > 0 {
		c.program, after = after[1:], nil
	}
	if _, err := parser.Parse(append(args, after...)); err != nil {
		return nil, c.usage("%v", err)
	}
	if c.program != nil && len(c.program) == 0 {
		return nil, c.usage("nothing follows --")
	}
	return runner, nil
}

func (c *call) usage(format string, args ...any) error {
	return fault.New(fault.Usage, format, args...).
		Hint("Run `comet %s --help`. For example: %s", c.command.name, c.command.example)
}

// findCommand returns the command with the longest name that starts the arguments, or nil; and the other arguments.
func findCommand(args []string) (*command, []string) {
	words, positions := leadingWords(args)
	all := commands()
	for n := len(words); n > 0; n-- {
		name := strings.Join(words[:n], " ")
		i := slices.IndexFunc(all, func(cmd command) bool { return cmd.name == name })
		if i < 0 {
			continue
		}
		rest := slices.Clone(args)
		for _, position := range slices.Backward(positions[:n]) {
			rest = slices.Delete(rest, position, position+1)
		}
		return &all[i], rest
	}
	return nil, nil
}

// leadingWords returns the arguments that may be a command's name, and where each is. Global flags may come between.
func leadingWords(args []string) (words []string, positions []int) {
	const longestName = 3
	for i := 0; i < len(args) && len(words) < longestName; i++ {
		switch arg := args[i]; {
		case arg == "--root" || arg == "--session":
			i++ // its value
		case !strings.HasPrefix(arg, "-"):
			words = append(words, arg)
			positions = append(positions, i)
		case !isGlobalFlag(arg):
			return words, positions
		}
	}
	return words, positions
}

func isGlobalFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return slices.Contains([]string{"--json", "--root", "--session", "--help", "-h"}, name)
}
