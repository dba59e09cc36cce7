package cli

import "comet/workflow"

func reviewCommands() []command {
	return []command{
		define[reportCmd]("report",
			"Print a change's page for its pull request, in Markdown.",
			"comet report add-login"),
		define[ciCmd]("ci",
			"Judge a pull request's commits by their receipts. It needs no database, and changes no file.",
			"comet ci --base origin/main --rerun"),
	}
}

// orLastArchived is the argument of a command that is of use just after an archive.
type orLastArchived struct {
	Name string `arg:"" optional:"" help:"The change; the selected one, or else the last archived, if omitted."`
}

type reportCmd struct{ orLastArchived }

func (cmd *reportCmd) run(c *call) (*reply, error) {
	review := func(s *workflow.Service) (*workflow.Review, error) { return s.Review(c.ctx, cmd.Name) }
	result, err := onChange(c, review, func(r *workflow.Review) string { return r.Markdown })
	if result != nil {
		result.verbatim = true
	}
	return result, err
}
