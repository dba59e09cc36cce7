// Package workspace makes the branch or worktree in which a change is worked on, and moves it there.
package workspace

import (
	"cmp"
	"context"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/state"
)

const branchPrefix = "comet/"

// Workspaces prepares workspaces from one worktree.
type Workspaces struct {
	Changes changes.Table
	Layout  *layout.Layout
	Finder  *lookup.Finder
}

// Options say where a change is to be worked on. All but Isolation may be "".
type Options struct {
	Isolation, ChangeBranch, TargetBranch, WorktreePath string
}

// Prepared is a workspace that is ready.
type Prepared struct {
	// ProjectRoot is the project's root there, and Top the worktree's, if it is a worktree.
	ProjectRoot, Top                               string
	ChangeBranch, TargetBranch                     string
	CreatedBranch, CreatedWorktree, ReusedWorktree bool
	// Home is where an existing change has moved. It is nil if there is no change yet.
	Home *project.Project
}

// PreparedIsolation is the default isolation of a new change: current, unless Prepare made its branch.
func PreparedIsolation(p *project.Project, r *changes.Row) string {
	switch {
	case string(r.BoundBranch) != branchPrefix+r.Name:
		return state.IsolationCurrent
	case p.Repo.Linked():
		return state.IsolationWorktree
	}
	return state.IsolationBranch
}

// Prepare makes the branch or worktree for a change. One that already exists moves there with its files.
func (w *Workspaces) Prepare(ctx context.Context, name string, options Options) (*Prepared, error) {
	c, err := w.existing(ctx, name)
	if err != nil {
		return nil, err
	}
	current := w.Layout.Project.Branch(ctx)
	result := &Prepared{
		ProjectRoot: w.Layout.Project.Dir(), ChangeBranch: current, TargetBranch: cmp.Or(options.TargetBranch, current),
	}
	if options.Isolation != state.IsolationCurrent {
		result.ChangeBranch = cmp.Or(options.ChangeBranch, branchPrefix+name)
	}
	if c != nil {
		if err := w.mayMove(ctx, c, options, result.ChangeBranch); err != nil {
			return nil, err
		}
	}
	if err := w.isolate(ctx, name, options, result); err != nil || c == nil {
		return result, err
	}
	return result, w.moveHome(ctx, c, options.Isolation, result)
}

// existing returns the active change of that name, or nil.
func (w *Workspaces) existing(ctx context.Context, name string) (*changes.Change, error) {
	if err := state.CheckName(name); err != nil {
		return nil, err
	}
	c, err := w.Finder.Find(ctx, name)
	if lookup.IsFree(err) {
		return nil, nil
	}
	if err != nil || !c.Active() {
		return nil, err
	}
	return c, nil
}

func (w *Workspaces) mayMove(ctx context.Context, c *changes.Change, options Options, branch string) error {
	toWorktree := options.Isolation == state.IsolationWorktree
	if repeated := toWorktree && string(c.BoundBranch) == branch && c.Drift == nil; repeated {
		return nil
	}
	if err := c.RequireWorkable(); err != nil {
		return err
	}
	if options.Isolation == state.IsolationBranch && w.leavesFilesBehind(ctx, c, options.TargetBranch) {
		return fault.New("INVALID_ARGUMENT", "%s lacks the committed files of %s", options.TargetBranch, c.Name).
			Hint("Leave out --target-branch, or use --isolation worktree, which carries them along.")
	}
	if !toWorktree || c.Phase == state.Open || c.Phase == state.Design {
		return nil
	}
	dirty, err := w.Layout.DirtySource(ctx)
	if len(dirty) == 0 || err != nil {
		return err
	}
	return fault.New("WORKTREE_DIRTY", "these edits would stay behind: %s", text.Some(dirty, 5)).
		Hint("If they belong to %s, commit them first; otherwise stash them.", c.Name)
}

// leavesFilesBehind reports whether switching to target would replace the change's committed files.
func (w *Workspaces) leavesFilesBehind(ctx context.Context, c *changes.Change, target string) bool {
	p := w.Layout.Project
	if target == "" || p.Repo == nil {
		return false
	}
	commit := git.Commit(ctx, p.Dir(), target)
	return commit != "" && !git.Succeeds(ctx, p.Dir(), "diff", "--quiet", "HEAD", commit, "--", c.Dir)
}

func (w *Workspaces) isolate(ctx context.Context, name string, options Options, result *Prepared) error {
	p := w.Layout.Project
	if options.Isolation == state.IsolationCurrent {
		_, err := w.Finder.BranchToBind(ctx)
		return err
	}
	if p.Repo == nil {
		return fault.New("NOT_A_REPOSITORY", "this needs a Git repository").Hint("Run `git init` first.")
	}
	if err := git.CheckBranch(ctx, p.Dir(), result.ChangeBranch); err != nil {
		return err
	}
	start := cmp.Or(options.TargetBranch, "HEAD")
	commit := git.Commit(ctx, p.Dir(), start)
	if commit == "" {
		return fault.New("INVALID_ARGUMENT", "%s has no commit to branch from", start).
			Hint("Make a first commit, or name an existing branch with --target-branch.")
	}
	result.CreatedBranch = !w.hasLocalBranch(ctx, result.ChangeBranch)
	if options.Isolation == state.IsolationWorktree {
		return w.provideWorktree(ctx, name, options.WorktreePath, commit, result)
	}
	return w.switchToNewBranch(ctx, commit, result)
}

func (w *Workspaces) hasLocalBranch(ctx context.Context, branch string) bool {
	return git.Commit(ctx, w.Layout.Project.Dir(), "refs/heads/"+branch) != ""
}

func (w *Workspaces) switchToNewBranch(ctx context.Context, commit string, result *Prepared) error {
	p, branch := w.Layout.Project, result.ChangeBranch
	if p.Branch(ctx) == branch {
		return nil
	}
	if !result.CreatedBranch {
		return fault.New("BRANCH_EXISTS", "the branch %s already exists", branch).
			Hint("Run `%s` and prepare again, or choose another with --change-branch.",
				text.Command("git", "switch", branch))
	}
	dirty, err := w.Layout.DirtySource(ctx)
	if err != nil {
		return err
	}
	if len(dirty) > 0 {
		return fault.New("WORKTREE_DIRTY", "there are uncommitted edits: %s", text.Some(dirty, 5)).
			Hint("Ask the user whose they are; commit or stash them, or use --isolation worktree.")
	}
	_, err = git.Run(ctx, p.Dir(), "switch", "--create", branch, commit)
	return err
}
