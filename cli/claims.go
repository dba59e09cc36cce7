package cli

import (
	"fmt"
	"time"

	"comet/workflow"
)

// claimHolder is the flag of the commands that can speak for a claim.
type claimHolder struct {
	Token string `placeholder:"TOKEN" help:"Your claim's token, from 'comet state task-claim'."`
}

type taskClaimCmd struct {
	named
	ID      string `arg:"" optional:"" name:"task-id" help:"The task; the first that is ready if omitted."`
	LeaseMS int    `name:"lease-ms" default:"1800000" help:"How long the claim lasts unless it is renewed, from 1 to 86400000."`
	claimHolder
}

func (cmd *taskClaimCmd) run(c *call) (*reply, error) {
	if cmd.LeaseMS < 1 || cmd.LeaseMS > 86_400_000 {
		return nil, c.usage("--lease-ms must be from 1 to 86400000")
	}
	return onChange(c, func(s *workflow.Service) (*workflow.Claimed, error) {
		return s.Holding(cmd.Token).ClaimTask(c.ctx, cmd.Name, cmd.ID, time.Duration(cmd.LeaseMS)*time.Millisecond)
	}, func(claimed *workflow.Claimed) string {
		held := fmt.Sprintf("You hold %s until %s: %s", claimed.Task.ID, claimed.ExpiresAt, claimed.Task.Text)
		return lines(held, "Token: "+claimed.Token)
	})
}

type taskReleaseCmd struct {
	named
	ID string `arg:"" optional:"" name:"task-id" help:"The task; the token's if omitted."`
	claimHolder
}

func (cmd *taskReleaseCmd) run(c *call) (*reply, error) {
	if cmd.ID == "" && cmd.Token == "" {
		return nil, c.usage("give the task's ID or --token")
	}
	return onChange(c, func(s *workflow.Service) (*workflow.Position, error) {
		return s.Holding(cmd.Token).ReleaseTask(c.ctx, cmd.Name, cmd.ID)
	},
		func(*workflow.Position) string {
			return "The task is free again. Its checkpoint stays for whoever claims it."
		})
}
