package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/state"
)

// worktreeOf returns the top of the worktree that has a branch, or "". It finds one that was moved or copied.
func (w *Workspaces) worktreeOf(ctx context.Context, branch string) (string, error) {
	repo := w.Layout.Project.Repo
	if err := repo.Reconnect(); err != nil {
		return "", err
	}
	return repo.WorktreeOf(ctx, branch)
}

// provideWorktree finds or makes the worktree of result's branch. A new branch starts at commit.
func (w *Workspaces) provideWorktree(ctx context.Context, name, wanted, commit string, result *Prepared) error {
	p := w.Layout.Project
	top, err := w.worktreeOf(ctx, result.ChangeBranch)
	if err != nil {
		return err
	}
	if top != "" && top == p.Repo.MainTop() {
		return fault.New("BRANCH_EXISTS", "the branch %s is checked out in the main worktree", result.ChangeBranch).
			Hint("Switch that to another branch first, or choose another with --change-branch.")
	}
	result.ReusedWorktree = top != ""
	if top == "" {
		top = w.placeFor(name, wanted)
		if err := w.addWorktree(ctx, top, commit, result); err != nil {
			return err
		}
		result.CreatedWorktree = true
	}
	result.Top, result.ProjectRoot = top, filepath.Join(top, p.Prefix())
	return nil
}

func (w *Workspaces) mainTop() files.Dir {
	repo := w.Layout.Project.Repo
	return files.Dir(cmp.Or(repo.MainTop(), repo.Top))
}

func (w *Workspaces) placeFor(name, wanted string) string {
	switch {
	case wanted == "":
		wanted = w.mainTop().Abs(layout.WorktreesDir + "/" + name)
	case !filepath.IsAbs(wanted):
		wanted = filepath.Join(w.Layout.Project.Cwd, wanted)
	}
	return project.Resolve(wanted)
}

func (w *Workspaces) addWorktree(ctx context.Context, top, commit string, result *Prepared) error {
	// Git would refuse too, but only after creating the branch.
	if entries, _ := os.ReadDir(top); len(entries) > 0 {
		return fault.New("FILE_EXISTS", "the worktree's folder is not empty").At(top, 0).
			Hint("Move it away, or choose another with `comet classic workspace prepare NAME --isolation worktree " +
				"--worktree-path DIR`.")
	}
	if err := w.exclude(ctx, top); err != nil {
		return err
	}
	// --force takes over the registration of a worktree whose folder was deleted.
	args := []string{"worktree", "add", "--force", "--", top, result.ChangeBranch}
	if result.CreatedBranch {
		args = []string{"worktree", "add", "-b", result.ChangeBranch, "--", top, commit}
	}
	_, err := git.Run(ctx, w.Layout.Project.Repo.Top, args...)
	return err
}

// exclude keeps a worktree inside the main one out of its status, without touching a tracked file.
func (w *Workspaces) exclude(ctx context.Context, top string) error {
	rel, inside := w.mainTop().Rel(top)
	if !inside {
		return nil
	}
	if files.Within(rel, layout.WorktreesDir) {
		rel = layout.WorktreesDir
	}
	pattern := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(rel) + "/"
	return w.Changes.DB.Write(ctx, func(*store.Tx) error {
		common := files.Dir(w.Layout.Project.Repo.CommonDir)
		existing, err := common.Read("info/exclude", files.MaxSettings)
		if err != nil || slices.Contains(strings.Split(text.LF(string(existing)), "\n"), pattern) {
			return err
		}
		return common.Replace("info/exclude", append(existing, "\n"+pattern+"\n"...))
	})
}

// FindHome returns the worktree of a change that is away, and makes it again if it is gone.
func (w *Workspaces) FindHome(ctx context.Context, c *changes.Change) (home *project.Project, made bool, err error) {
	root, made, err := w.homeRoot(ctx, c)
	if err != nil {
		return nil, false, err
	}
	if home = w.Layout.Project.Worktree(root); home == nil {
		return nil, false, c.Away
	}
	return home, made, nil
}

func (w *Workspaces) homeRoot(ctx context.Context, c *changes.Change) (root string, made bool, err error) {
	if c.InOtherWorktree() {
		return c.Home, false, nil
	}
	p, branch := w.Layout.Project, string(c.BoundBranch)
	top, err := w.worktreeOf(ctx, branch)
	if top != "" || err != nil {
		return filepath.Join(top, p.Prefix()), false, err
	}
	if c.Isolation != state.IsolationWorktree || !w.hasLocalBranch(ctx, branch) || p.Repo.Detour() != nil {
		return "", false, c.Away
	}
	prepared := &Prepared{ChangeBranch: branch}
	err = w.provideWorktree(ctx, c.Name, "", "", prepared)
	return prepared.ProjectRoot, true, err
}
