package cli

import (
	"fmt"

	"comet/engine/project"
	"comet/engine/text"
	"comet/fixtures/demo"
)

type demoCmd struct {
	Keep   bool `help:"Keep the sample repository, to look around in it."`
	Serve  bool `help:"Open the workbench on a sample project with several agents at work, until interrupted."`
	NoOpen bool `help:"With --serve, only print the addresses."`
	// SampleTests is how the sample's pin runs its tests.
	SampleTests bool `hidden:""`
}

type toured struct {
	Repository text.Opt `json:"repository"`
}

func (cmd *demoCmd) run(c *call) (*reply, error) {
	if cmd.SampleTests {
		return nil, demo.RunTests(c.childOutput())
	}
	defer c.interruptible()()
	if cmd.Serve {
		fmt.Fprintln(c.Stderr, "Setting four agents to work in a sample project. Ctrl-C stops the server.")
		return nil, demo.LivedIn(c.ctx, cmd.Keep, func(p *project.Project) error {
			if cmd.Keep {
				fmt.Fprintln(c.Stderr, "The sample repository is", p.Dir())
			}
			return c.serve(p, 0, !cmd.NoOpen)
		})
	}
	dir, err := demo.Tour(c.ctx, c.childOutput(), cmd.Keep)
	if err != nil {
		return nil, err
	}
	result := &reply{text: "Next: in a repository of your own, run `comet init`.", data: toured{text.Opt(dir)}}
	if cmd.Keep {
		result.text = lines("The sample repository is "+dir, result.text)
	}
	return result, nil
}
