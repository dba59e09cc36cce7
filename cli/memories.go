package cli

import (
	"cmp"

	"comet/engine/archives"
	"comet/engine/maps"
	"comet/engine/plans"
)

type archiveSessionCmd struct {
	Summary      string   `placeholder:"TEXT" help:"What the next agent should know."`
	Decisions    string   `placeholder:"TEXT" help:"What was decided, and why."`
	Next         string   `placeholder:"TEXT" help:"What remains."`
	Files        []string `placeholder:"PATH" help:"The files that you changed, relative to the project root."`
	Verification string   `placeholder:"TEXT" help:"The command that checked the work, and its real result."`
	Reuse        string   `placeholder:"REASON" help:"Why the work needs no new module."`
	Input        string   `placeholder:"FILE" help:"JSON with assignments, a proposal and the reviews; - for standard input."`
}

func (cmd *archiveSessionCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, work archives.Work) (*archives.Reconciled, error) {
		work.Summary = cmp.Or(cmd.Summary, work.Summary)
		work.Decisions = cmp.Or(cmd.Decisions, work.Decisions)
		work.Next = cmp.Or(cmd.Next, work.Next)
		work.Verification = cmp.Or(cmd.Verification, work.Verification)
		if cmd.Reuse != "" {
			work.Assessment = &archives.Assessment{Decision: "reuse", Reason: cmd.Reuse}
		}
		work.Files = append(work.Files, cmd.Files...)
		return plans.Archive(c.ctx, s, work)
	})
}

type mapReconcileCmd struct{ jsonInput }

func (cmd *mapReconcileCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, work archives.Work) (*archives.Reconciled, error) {
		return maps.Write(c.ctx, s, func(m *maps.Map) (*archives.Reconciled, error) {
			if err := m.RequireNoDraft(); err != nil {
				return nil, err
			}
			return archives.Reconcile(m, work, archives.Terms{})
		})
	})
}

type mapPublishCmd struct{}

func (*mapPublishCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*archives.Published, error) { return archives.Publish(c.ctx, s) })
}
