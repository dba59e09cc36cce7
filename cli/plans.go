package cli

import (
	"cmp"

	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/store"
)

type planStartCmd struct {
	Approved bool     `help:"Attest that the user agreed."`
	Summary  string   `placeholder:"TEXT" help:"What is to be done."`
	Node     []string `placeholder:"ID" help:"A node that the work is on."`
	Path     []string `placeholder:"PATH" sep:"none" help:"A file or folder that may be written."`
	Extend   bool     `help:"Add to the active plan."`
	flagsOrJSON
}

func (cmd *planStartCmd) run(c *call) (*reply, error) {
	hasFlags := cmd.Summary != "" || cmd.Node != nil || cmd.Path != nil
	return onRequest(c, cmd.source(hasFlags), func(s *maps.Service, request plans.Request) (*plans.Plan, error) {
		request.Approved = request.Approved || cmd.Approved
		request.Extend = request.Extend || cmd.Extend
		request.Summary = cmp.Or(cmd.Summary, request.Summary)
		request.NodeIDs = append(request.NodeIDs, cmd.Node...)
		request.Paths = append(request.Paths, cmd.Path...)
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
