package cli

import (
	"time"

	"comet/engine/inbox"
	"comet/engine/maps"
)

type mapInboxCmd struct {
	Start bool `help:"Take the present map as the baseline, if there is none yet."`
}

func (cmd *mapInboxCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*inbox.Inbox, error) { return inbox.Fetch(c.ctx, s, cmd.Start) })
}

type mapAckCmd struct {
	Receipt string `placeholder:"RECEIPT" help:"The batch's receipt."`
}

func (cmd *mapAckCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*inbox.Acknowledgement, error) { return inbox.Ack(c.ctx, s, cmd.Receipt) })
}

type mapWatchCmd struct {
	WaitMS int32 `name:"wait-ms" default:"40000" help:"How long to wait, from 0 to 60000."`
}

func (cmd *mapWatchCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*inbox.Inbox, error) {
		return inbox.Watch(c.ctx, s, time.Duration(cmd.WaitMS)*time.Millisecond)
	})
}
