package cli

import (
	"fmt"
	"time"

	"comet/engine/retention"
	"comet/engine/text"
)

type gcCmd struct {
	Days   uint16 `default:"30" help:"Keep everything that was used within this many days."`
	DryRun bool   `help:"Only count."`
}

func (cmd *gcCmd) run(c *call) (*reply, error) {
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	r, err := retention.Collect(c.ctx, db, c.actor(), time.Duration(cmd.Days)*24*time.Hour, cmd.DryRun)
	if err != nil {
		return nil, err
	}
	verb := "Removed"
	if cmd.DryRun {
		verb = "Would remove"
	}
	return &reply{data: r, text: fmt.Sprintf("%s %s (%d KiB), %s, %s and %s.", verb, text.Count(r.Logs, "log"), r.Bytes>>10,
		text.Count(r.Receipts, "receipt"), text.Count(r.Signals, "signal"), text.Count(r.Sessions, "closed Session"))}, nil
}
