package cli

import (
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/store"
)

type planStartCmd struct{ jsonInput }

func (cmd *planStartCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, request plans.Request) (*plans.Plan, error) {
		return plans.Start(c.ctx, s, request, c.syncer(""))
	})
}

type planStatusCmd struct{}

func (*planStatusCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*plans.Status, error) {
		return store.View(c.ctx, s.DB, func(tx *store.Tx) (*plans.Status, error) {
			return plans.StatusOf(tx, s.Caller)
		})
	})
}

type planFinishCmd struct {
	Cancel bool `help:"Drop the plan instead, because the user has. Its edits stay, and no memory is made."`
}

func (cmd *planFinishCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*plans.Plan, error) {
		if cmd.Cancel {
			return plans.Cancel(c.ctx, s)
		}
		return plans.Finish(c.ctx, s, c.syncer(""))
	})
}
