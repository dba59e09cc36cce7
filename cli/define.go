package cli

import (
	"io"

	"github.com/alecthomas/kong"
)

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
	return kong.New(flags,
		kong.Name("comet "+cmd.name),
		kong.Description(cmd.summary),
		kong.Embed(shared),
		hostVars(),
		kong.NoDefaultHelp(),
		kong.Writers(out, out),
		kong.ConfigureHelp(kong.HelpOptions{WrapUpperBound: 100}),
	)
}
