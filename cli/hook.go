package cli

import (
	"fmt"
	"slices"
	"strings"

	"comet/cli/hooks"
	"comet/engine/host"
)

type hookCmd struct {
	Event    string `arg:"" help:"The host's event, such as session-start or pre-tool-use."`
	Platform string `required:"" enum:"${hosts}" placeholder:"HOST" help:"${hostsInWords}."`
}

// installedHook reads the one form that `comet init` installs, and returns nil for any other arguments. A host starts
// it before every tool call, and building a grammar would take as long as the rest of its work.
func installedHook(args []string) *hookCmd {
	if len(args) != 4 || args[0] != "hook" || args[2] != "--platform" {
		return nil
	}
	event, platform := args[1], args[3]
	if !slices.Contains(hooks.Events(), event) || !slices.Contains(host.Names(), platform) {
		return nil
	}
	return &hookCmd{Event: event, Platform: platform}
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
