package cli

import (
	"fmt"
	"slices"
	"strings"

	"comet/cli/hooks"
	"comet/workflow/conversation"
)

type hookCmd struct {
	Event    string `arg:"" help:"The host's event, such as session-start or pre-tool-use."`
	Platform string `required:"" enum:"${hosts}" placeholder:"HOST" help:"${hostsInWords}."`
}

func (cmd *hookCmd) run(c *call) (*reply, error) {
	if !slices.Contains(hooks.Events(), cmd.Event) {
		return nil, c.usage("the event is one of %s", strings.Join(hooks.Events(), ", "))
	}
	c.JSON = false // the host's protocol is the only output
	output, failure := (&hooks.Call{Event: cmd.Event, Platform: cmd.Platform, Root: c.Root, Stdin: c.Stdin, Getenv: c.Getenv}).Handle(c.ctx)
	if failure != nil {
		fmt.Fprintln(c.Stderr, c.styled(c.Stderr, "comet: "+failure.Error()))
	}
	return &reply{text: output, verbatim: true}, nil
}

type primeCmd struct{}

func (*primeCmd) run(c *call) (*reply, error) {
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	talk, err := conversation.Join(c.ctx, db, c.project, c.claim())
	if err != nil {
		return nil, err
	}
	context, err := talk.Prime(c.ctx)
	if err != nil {
		return nil, err
	}
	return &reply{text: context, data: struct {
		Context string `json:"context"`
	}{context}}, nil
}
