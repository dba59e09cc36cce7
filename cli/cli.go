// Package cli is comet's command line. A command parses its arguments, calls
// one operation and says how to print the result; it holds no rules.
package cli

import (
	"context"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"comet/engine/fault"
)

// Process is what a run of comet gets from the operating system.
type Process struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// globals are the flags that every command takes.
type globals struct {
	Root    string `group:"Global flags" placeholder:"DIR" help:"Run as if started in this folder."`
	JSON    bool   `group:"Global flags" name:"json" help:"Print JSON."`
	Session string `group:"Global flags" placeholder:"ID" help:"Speak for this registered Session instead of the host's."`
}

// Run runs one command and returns its exit status.
func Run(ctx context.Context, process Process) int {
	c := &call{Process: process, ctx: ctx}
	defer c.close()
	result, err := c.dispatch()
	return c.finish(result, err)
}

func (c *call) dispatch() (result *reply, err error) {
	// An unrecovered panic exits with 2, which an agent's host takes for a denial.
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, fault.New(fault.Internal, "panic: %v", cause).With(string(debug.Stack())).Hint("Report this as a bug, with the output of the same command under --json.")
		}
	}()
	runner, err := c.parse()
	if runner == nil || err != nil {
		return nil, err
	}
	return runner.run(c)
}

// parse finds the command and fills in its flags. It returns no runner if it has printed help instead.
func (c *call) parse() (runner, error) {
	before, after := c.Args, []string(nil)
	if i := slices.Index(c.Args, "--"); i >= 0 {
		before, after = c.Args[:i], c.Args[i:]
	}
	c.JSON = slices.Contains(before, "--json")
	wantsHelp := slices.Contains(before, "--help") || slices.Contains(before, "-h")
	if len(before) > 0 && before[0] == "help" {
		wantsHelp, before = true, before[1:]
	} else if slices.Equal(before, []string{"--version"}) {
		before = []string{"version"}
	}
	words, args := c.lookUp(before)
	if c.command == nil {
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
	return fault.New(fault.Usage, format, args...).Hint("Run `comet %s --help`. For example: %s", c.command.name, c.command.example)
}

// lookUp sets the command with the longest name that starts the arguments, and
// returns the words that it tried and the arguments without that name.
func (c *call) lookUp(args []string) (words, rest []string) {
	var positions []int
	for i := 0; i < len(args) && len(words) < 3; i++ {
		if args[i] == "--root" || args[i] == "--session" {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			words, positions = append(words, args[i]), append(positions, i)
		} else if name, _, _ := strings.Cut(args[i], "="); !slices.Contains([]string{"--json", "--root", "--session", "--help", "-h"}, name) {
			break
		}
	}
	all := commands()
	for n := len(words); n > 0; n-- {
		name := strings.Join(words[:n], " ")
		if i := slices.IndexFunc(all, func(cmd command) bool { return cmd.name == name }); i >= 0 {
			c.command, rest = &all[i], slices.Clone(args)
			for _, position := range slices.Backward(positions[:n]) {
				rest = slices.Delete(rest, position, position+1)
			}
			break
		}
	}
	return words, rest
}

// runner is a command's flags, as a kong grammar, and its work.
type runner interface {
	run(*call) (*reply, error)
}

// command is one entry of the command table.
type command struct {
	name, summary, example string
	make                   func() runner
	// bare commands always print their result as JSON, with no envelope.
	bare bool
	// takesProgram commands run whatever follows --.
	takesProgram bool
}

func define[T any, R interface {
	*T
	runner
}](name, summary, example string) command {
	return command{name: name, summary: summary, example: example, make: func() runner { return R(new(T)) }}
}

func (cmd command) printingJSON() command {
	cmd.bare = true
	return cmd
}

func (cmd command) withProgram() command {
	cmd.takesProgram = true
	return cmd
}

func (cmd *command) parser(flags runner, shared *globals, out io.Writer) (*kong.Kong, error) {
	return kong.New(flags, kong.Name("comet "+cmd.name), kong.Description(cmd.summary), kong.Embed(shared), hostVars(),
		kong.NoDefaultHelp(), kong.Writers(out, out), kong.ConfigureHelp(kong.HelpOptions{WrapUpperBound: 100}))
}
