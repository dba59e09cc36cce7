package lookup

import (
	"context"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
)

// BranchToBind returns the current branch, which is "" only outside Git.
func (f *Finder) BranchToBind(ctx context.Context) (text.Opt, error) {
	p := f.Layout.Project
	if branch := p.Branch(ctx); branch != "" || p.Repo == nil {
		return text.Opt(branch), nil
	}
	if detour := p.Repo.Detour(); detour != nil {
		return "", fault.New("DETACHED_HEAD", "a change is bound to a branch, and %s has detached HEAD", detour.Name).
			Hint("%s", detourHint(detour))
	}
	return "", fault.New("DETACHED_HEAD", "a change is bound to a branch, and HEAD is detached").
		Hint("Run `git switch -c BRANCH`, then the command again.")
}

// Bind gives the current branch to a change that has an isolation and no branch yet.
func (f *Finder) Bind(ctx context.Context, c *changes.Change) error {
	if c.BoundBranch != "" || c.Isolation == "" || f.Layout.Project.Repo == nil || !c.Workable() {
		return nil
	}
	var branch text.Opt
	if branch, c.Away = f.BranchToBind(ctx); branch == "" {
		return nil
	}
	return f.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if r.BoundBranch != "" {
			return nil
		}
		r.BoundBranch = branch
		return f.Changes.Log(tx, r, "change.bind", "bound to "+string(branch))
	})
}

// Rebind makes this worktree and its branch the change's home.
func (f *Finder) Rebind(ctx context.Context, c *changes.Change) error {
	c.Away = nil
	if err := c.RequireWorkable(); err != nil {
		return err
	}
	here := f.Layout.Project.Dir()
	branch, err := f.BranchToBind(ctx)
	switch {
	case err != nil:
		return err
	case c.BoundBranch == "" && c.Home == here:
		return fault.New("NOT_BOUND", "%s is not bound to a branch", c.Name).
			Hint("Bind it with `comet state set %s isolation current`.", c.Name)
	case !f.Layout.Root.Exists(c.Dir):
		return fault.New("ARTIFACT_MISSING", "the change's folder is not on this branch").At(c.Dir, 0).
			Hint("Merge or copy it here first.")
	}
	return f.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if _, err := f.backUpState(tx, r); err != nil {
			return err
		}
		summary := "rebound from " + string(r.BoundBranch) + " to " + string(branch)
		r.BoundBranch, r.Home = branch, here
		return f.Changes.Log(tx, r, "change.bind", summary)
	})
}
