package cli

import (
	"fmt"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/sessions"
	"comet/engine/text"
	"comet/workflow"
)

type prepareCmd struct {
	named
	Isolation    string `required:"" enum:"current,branch,worktree" placeholder:"MODE" help:"current, branch or worktree."`
	ChangeBranch string `placeholder:"BRANCH" help:"The change's branch; comet/NAME if omitted."`
	TargetBranch string `placeholder:"BRANCH" help:"The branch to start from; the current one if omitted."`
	WorktreePath string `placeholder:"DIR" help:"Where the worktree goes; .worktrees/NAME if omitted."`
}

func (cmd *prepareCmd) run(c *call) (*reply, error) {
	s, err := c.workflow()
	if err != nil {
		return nil, err
	}
	p, err := s.PrepareWorkspace(c.ctx, cmd.Name, workflow.WorkspaceOptions{
		Isolation: cmd.Isolation, ChangeBranch: cmd.ChangeBranch, TargetBranch: cmd.TargetBranch,
		WorktreePath: cmd.WorktreePath,
	})
	if err != nil {
		return nil, err
	}
	if there := c.project.Worktree(p.ProjectRoot); there != nil && there != c.project && c.identity().ID != "" {
		if err := sessions.Rebind(c.ctx, c.db, there, c.identity()); err != nil {
			return nil, err
		}
	}
	described := describeWorkspace(p.Change, p.ProjectRoot, p.ChangeBranch)
	result := &reply{data: p, position: p.Position, text: lines(described, goThere(c, p.ProjectRoot))}
	if p.Position == nil {
		open := fmt.Sprintf("comet state init %s full --isolation %s", p.Change, p.Isolation)
		result.text += "\nNext: open the change.\n  $ " + open
	}
	return result, nil
}

func describeWorkspace(change, root string, branch text.Opt) string {
	if branch == "" {
		return fmt.Sprintf("The workspace of %s is %s.", change, root)
	}
	return fmt.Sprintf("The workspace of %s is %s, on the branch %s.", change, root, branch)
}

func goThere(c *call, root string) string {
	if root == c.project.Dir() {
		return ""
	}
	return "  $ " + text.Command("cd", root)
}

type resolveCmd struct{ named }

func (cmd *resolveCmd) run(c *call) (*reply, error) {
	describe := func(r *workflow.Resolved) string {
		return lines(describeWorkspace(r.Change, r.ProjectRoot, r.Branch), goThere(c, r.ProjectRoot))
	}
	return onChange(c, func(s *workflow.Service) (*workflow.Resolved, error) {
		return s.ResolveWorkspace(c.ctx, cmd.Name)
	}, describe)
}

type probeCmd struct {
	Path               string `arg:"" optional:"" help:"The project's folder."`
	Stdin              bool   `xor:"request" help:"Read the user's request, as plain text, from standard input."`
	Utterance          string `xor:"request" placeholder:"TEXT" help:"The user's request."`
	AlreadyInCometFlow bool   `help:"The conversation already follows a change."`
	NonTrivialWork     bool   `default:"true" negatable:"" help:"The request asks for real work, not just an answer."`
}

func (cmd *probeCmd) run(c *call) (*reply, error) {
	if cmd.Path != "" && (cmd.Path != "." || c.Root == "") {
		c.Root = cmd.Path
	}
	request := workflow.ProbeRequest{Text: cmd.Utterance, InFlow: cmd.AlreadyInCometFlow, NonTrivial: cmd.NonTrivialWork}
	if cmd.Stdin {
		raw, err := files.ReadAll("standard input", c.Stdin, files.MaxRequest)
		if err == nil {
			raw, err = text.Decode("standard input", raw)
		}
		if err != nil {
			return nil, err
		}
		request.Text = string(raw)
	}
	db, err := c.database()
	if err != nil && !fault.Is(err, "NOT_A_PROJECT") {
		return nil, err
	}
	result, err := workflow.Probe(c.ctx, db, c.project, c.actor(), request)
	return &reply{data: result}, err
}
