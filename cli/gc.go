package cli

import (
	"fmt"
	"time"

	"comet/engine/retention"
	"comet/engine/text"
	"comet/workflow"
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
	age := time.Duration(cmd.Days) * 24 * time.Hour
	var r collected
	if r.Removed, err = retention.Collect(c.ctx, db, c.actor(), age, cmd.DryRun); err != nil {
		return nil, err
	}
	if r.Tidied, err = workflow.Tidy(c.ctx, db, age, cmd.DryRun); err != nil {
		return nil, err
	}
	verb := "Removed"
	if cmd.DryRun {
		verb = "Would remove"
	}
	summary := fmt.Sprintf("%s %s (%d KiB), %s, %s and %s.", verb, text.Count(r.Logs, "log"), r.Bytes>>10,
		text.Count(r.Receipts, "stored request"), text.Count(r.Signals, "signal"), text.Count(r.Sessions, "closed Session"))
	if r.ScratchCopies+r.TestRuns > 0 {
		folders, runs := text.Count(r.ScratchCopies, "scratch folder"), text.Count(r.TestRuns, "test run")
		summary += fmt.Sprintf(" Also %s and %s.", folders, runs)
	}
	return &reply{data: r, text: summary}, nil
}

type collected struct {
	*retention.Removed
	workflow.Tidied
}
