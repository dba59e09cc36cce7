package cli

import (
	"fmt"
	"slices"
	"strings"

	"comet/cli/hooks"
	"comet/cli/internal/hookcall"
	"comet/engine/host"
)

type hookCmd struct {
	Event    string `arg:"" help:"The host's event, such as session-start or pre-tool-use."`
	Platform string `required:"" enum:"${hosts}" placeholder:"HOST" help:"${hostsInWords}."`
}

// installedHook spares a hook the cost of a grammar. It returns nil for arguments that need one.
func installedHook(args []string) *hookCmd {
	request, installed := hookcall.Installed(args)
	if !installed {
		return nil
	}
	return &hookCmd{Event: string(request.Event), Platform: request.Host.Name}
}

func (cmd *hookCmd) run(c *call) (*reply, error) {
	if events := hooks.Events(); !slices.Contains(events, cmd.Event) {
		return nil, c.usage("the event is one of %s", strings.Join(events, ", "))
	}
	c.JSON = false // the host's protocol is the only output

	description, _ := host.Named(cmd.Platform) // the flag takes no other name
	output, failure := hooks.Run(c.ctx, hooks.Request{
		Event:  host.Event(cmd.Event),
		Host:   description,
		Root:   c.Root,
		Stdin:  c.Stdin,
		Getenv: c.Getenv,
	})
	if failure != nil {
		fmt.Fprintln(c.Stderr, c.styled(c.Stderr, "comet: "+failure.Error()))
	}
	return &reply{text: output, verbatim: true}, nil
}
