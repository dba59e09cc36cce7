package workflow

import (
	"cmp"
	"context"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
)

// placement returns why this worktree is not the change's home, or nil if it
// is, or can become it because the old home is gone or has left the branch.
func (s *Service) placement(ctx context.Context, r *row) error {
	bound, branch := string(r.BoundBranch), s.project.Branch(ctx)
	if s.project.Repo == nil {
		bound = ""
	}
	if r.Home != s.project.Dir() {
		if home := s.project.Worktree(r.Home); home != nil && (bound == "" || home.Branch(ctx) == bound) {
			return fault.New("WRONG_WORKTREE", "%s is at home in %s", r.Name, r.Home).Hint("Work there: `%s`.", text.Command("cd", r.Home))
		}
	}
	if bound == "" || bound == branch {
		return nil
	}
	return fault.New("BRANCH_MISMATCH", "%s is bound to the branch %s, and this is %s", r.Name, bound, cmp.Or(branch, "a detached HEAD")).
		Hint("Ask the user: either `%s`, or move the change here with `comet state rebind %s`.", text.Command("git", "switch", bound), r.Name)
}

// branchToBind returns the current branch, which is "" only outside Git.
func (s *Service) branchToBind(ctx context.Context) (text.Opt, error) {
	branch := s.project.Branch(ctx)
	if branch == "" && s.project.Repo != nil {
		return "", fault.New("DETACHED_HEAD", "a change is bound to a branch, and HEAD is detached").Hint("Run `git switch -c BRANCH`, then the command again.")
	}
	return text.Opt(branch), nil
}

// bind gives the current branch to a change that has an isolation and no branch yet.
func (s *Service) bind(ctx context.Context, c *change) error {
	if c.BoundBranch != "" || c.Isolation == "" || s.project.Repo == nil || c.writable() != nil {
		return nil //nolint:nilerr // the caller reports why it cannot be written
	}
	var branch text.Opt
	if branch, c.away = s.branchToBind(ctx); branch == "" {
		return nil
	}
	return s.mutate(ctx, c, func(_ *store.Tx, r *row) (*note, error) {
		if r.BoundBranch != "" {
			return nil, nil
		}
		r.BoundBranch = branch
		return &note{"change.bind", "bound to " + string(branch), nil}, nil
	})
}

// Rebinding is the result of Rebind.
type Rebinding struct {
	Position
	From text.Opt `json:"from"`
	To   text.Opt `json:"to"`
}

// Rebind makes this worktree and its branch the change's home.
func (s *Service) Rebind(ctx context.Context, name string) (*Rebinding, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	if c.away = nil; c.writable() != nil {
		return nil, c.writable()
	}
	branch, err := s.branchToBind(ctx)
	switch {
	case err != nil:
		return nil, err
	case c.BoundBranch == "" && c.Home == s.project.Dir():
		return nil, fault.New("NOT_BOUND", "%s is not bound to a branch", c.Name).Hint("Bind it with `comet state set %s isolation current`.", c.Name)
	case !s.project.Root.Exists(c.Dir):
		return nil, fault.New("ARTIFACT_MISSING", "the change's folder is not on this branch").At(c.Dir, 0).Hint("Merge or copy it here first.")
	}
	result := &Rebinding{From: c.BoundBranch, To: branch}
	err = s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
		if _, err := s.backUpState(tx, r); err != nil {
			return nil, err
		}
		r.BoundBranch, r.Home = branch, s.project.Dir()
		return &note{"change.bind", "rebound from " + string(result.From) + " to " + string(branch), nil}, nil
	})
	if err == nil {
		result.Position, err = s.locate(ctx, c, quick)
	}
	return result, err
}
