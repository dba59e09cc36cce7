package dispatch

import (
	"context"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/text"
)

// checkout is the caller's worktree, as it was before the write lock was taken.
type checkout struct {
	dir, commit, branch string
	// unclean is why the worktree does not hold exactly that commit, or nil.
	unclean error
}

func checkoutOf(ctx context.Context, p *project.Project) checkout {
	c := checkout{dir: p.Dir()}
	if p.Repo == nil {
		c.unclean = fault.New("NOT_A_REPOSITORY", "a reviewed task is tested by its commit").
			Hint("Use the mode session outside Git.")
		return c
	}
	var dirty []string
	dirty, c.unclean = git.Dirty(ctx, p.Repo, c.dir)
	c.commit = git.Head(ctx, c.dir)
	if branch := p.Repo.Branch(ctx); isPlainBranch(branch) {
		c.branch = branch
	}
	if len(dirty) > 0 || c.commit == "" {
		c.unclean = fault.New("WORKTREE_DIRTY", "not committed: %s", text.Some(dirty, 5)).
			Hint("Commit the work, keep the report's JSON outside the worktree or pass it on standard input, " +
				"then run this again.")
	}
	return c
}

// pushed reports whether a remote-tracking branch has the commit.
func (c checkout) pushed(ctx context.Context) bool {
	unpushed, err := git.Run(ctx, c.dir, "rev-list", "--max-count=1", c.commit, "--not", "--remotes")
	return err == nil && unpushed == ""
}
