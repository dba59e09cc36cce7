package workflow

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
	"comet/workflow/internal/state"
)

const (
	worktreesDir = ".worktrees"
	branchPrefix = "comet/"
)

// WorkspaceOptions say where a change is to be worked on. All but Isolation may be "".
type WorkspaceOptions struct {
	Isolation, ChangeBranch, TargetBranch, WorktreePath string
}

// Prepared is the result of PrepareWorkspace.
type Prepared struct {
	Change          string   `json:"change"`
	ProjectRoot     string   `json:"projectRoot"`
	Isolation       string   `json:"isolation"`
	ChangeBranch    text.Opt `json:"changeBranch"`
	TargetBranch    text.Opt `json:"targetBranch"`
	WorktreePath    text.Opt `json:"worktreePath"`
	CreatedBranch   bool     `json:"createdBranch"`
	CreatedWorktree bool     `json:"createdWorktree"`
	ReusedWorktree  bool     `json:"reusedWorktree"`
	// Position is nil until the change is opened with `state init`.
	Position *Position `json:"-"`
}

// preparedIsolation is the default isolation: current, unless PrepareWorkspace made this branch.
func (s *Service) preparedIsolation(r *row) string {
	switch {
	case string(r.BoundBranch) != branchPrefix+r.Name:
		return "current"
	case s.project.Repo.Linked():
		return "worktree"
	}
	return "branch"
}

// PrepareWorkspace makes the branch or worktree for a change. A change that
// already exists moves there with its files.
func (s *Service) PrepareWorkspace(ctx context.Context, name string, options WorkspaceOptions) (*Prepared, error) {
	if err := state.CheckName(name); err != nil {
		return nil, err
	}
	c, err := s.find(ctx, name)
	if fault.Is(err, "CHANGE_NOT_FOUND") || fault.Is(err, "STATE_NOT_INITIALIZED") || err == nil && !c.Active() {
		c, err = nil, nil
	}
	if err != nil {
		return nil, err
	}
	current := s.project.Branch(ctx)
	result := &Prepared{Change: name, ProjectRoot: s.project.Dir(), Isolation: options.Isolation, ChangeBranch: text.Opt(current), TargetBranch: text.Opt(cmp.Or(options.TargetBranch, current))}
	if options.Isolation != "current" {
		result.ChangeBranch = text.Opt(cmp.Or(options.ChangeBranch, branchPrefix+name))
	}
	repeated := c != nil && options.Isolation == "worktree" && c.BoundBranch == result.ChangeBranch && c.drift == nil
	if c != nil && !repeated && c.writable() != nil {
		return nil, c.writable()
	}
	if c != nil && options.Isolation == "branch" && s.leavesFilesBehind(ctx, c, options.TargetBranch) {
		return nil, fault.New("INVALID_ARGUMENT", "%s lacks the committed files of %s", options.TargetBranch, name).
			Hint("Leave out --target-branch, or use --isolation worktree, which carries them along.")
	}
	if c != nil && options.Isolation == "worktree" && !repeated && c.Phase != state.Open && c.Phase != state.Design {
		if dirty, err := s.dirtySource(ctx); len(dirty) > 0 || err != nil {
			return nil, cmp.Or(err, fault.New("WORKTREE_DIRTY", "these edits would stay behind: %s", text.Some(dirty, 5)).Hint("If they belong to %s, commit them first; otherwise stash them.", name))
		}
	}
	if options.Isolation == "current" {
		_, err = s.branchToBind(ctx)
	} else {
		err = s.isolate(ctx, result, options)
	}
	if c == nil || err != nil {
		return result, err
	}
	return result, s.moveHome(ctx, c, result)
}

// leavesFilesBehind reports whether switching to target would replace the change's committed files.
func (s *Service) leavesFilesBehind(ctx context.Context, c *change, target string) bool {
	if target == "" || s.project.Repo == nil {
		return false
	}
	commit := git.Commit(ctx, s.project.Dir(), target)
	return commit != "" && !git.Succeeds(ctx, s.project.Dir(), "diff", "--quiet", "HEAD", commit, "--", c.Dir)
}

func (s *Service) isolate(ctx context.Context, result *Prepared, options WorkspaceOptions) error {
	if s.project.Repo == nil {
		return notGit()
	}
	dir, branch, start := s.project.Dir(), string(result.ChangeBranch), cmp.Or(options.TargetBranch, "HEAD")
	if err := git.CheckBranch(ctx, dir, branch); err != nil {
		return err
	}
	commit := git.Commit(ctx, dir, start)
	if commit == "" {
		return fault.New("INVALID_ARGUMENT", "%s has no commit to branch from", start).Hint("Make a first commit, or name an existing branch with --target-branch.")
	}
	result.CreatedBranch = git.Commit(ctx, dir, "refs/heads/"+branch) == ""
	if options.Isolation == "worktree" {
		return s.addWorktree(ctx, result, options.WorktreePath, commit)
	}
	if s.project.Branch(ctx) == branch {
		return nil
	}
	if !result.CreatedBranch {
		return fault.New("BRANCH_EXISTS", "the branch %s already exists", branch).Hint("Run `%s` and prepare again, or choose another with --change-branch.", text.Command("git", "switch", branch))
	}
	dirty, err := s.dirtySource(ctx)
	if err != nil {
		return err
	}
	if len(dirty) > 0 {
		return fault.New("WORKTREE_DIRTY", "there are uncommitted edits: %s", text.Some(dirty, 5)).Hint("Ask the user whose they are; commit or stash them, or use --isolation worktree.")
	}
	_, err = git.Run(ctx, dir, "switch", "--create", branch, commit)
	return err
}

// dirtySource returns the uncommitted files outside the workflow's own folders.
func (s *Service) dirtySource(ctx context.Context) ([]string, error) {
	if s.project.Repo == nil {
		return nil, nil
	}
	dirty, err := git.Dirty(ctx, s.project.Repo, s.project.Dir())
	return slices.DeleteFunc(dirty, s.isOwn), err
}

func (s *Service) isOwn(name string) bool {
	return slices.ContainsFunc(s.ownFolders(), func(folder string) bool { return files.Within(name, folder) })
}

// addWorktree finds or makes the worktree of result's branch. A new branch starts at commit.
func (s *Service) addWorktree(ctx context.Context, result *Prepared, wanted, commit string) error {
	repo, branch := s.project.Repo, string(result.ChangeBranch)
	top, err := repo.WorktreeOf(ctx, branch)
	if err != nil {
		return err
	}
	if top != "" && top == repo.MainTop() {
		return fault.New("BRANCH_EXISTS", "the branch %s is checked out in the main worktree", branch).
			Hint("Switch that to another branch first, or choose another with --change-branch.")
	}
	if result.ReusedWorktree = top != ""; top == "" {
		main := files.Dir(cmp.Or(repo.MainTop(), repo.Top))
		if top = main.Abs(worktreesDir + "/" + result.Change); wanted != "" {
			if top = wanted; !filepath.IsAbs(top) {
				top = filepath.Join(s.project.Cwd, top)
			}
		}
		top = project.Resolve(top)
		// Git would refuse too, but only after creating the branch.
		if entries, _ := os.ReadDir(top); len(entries) > 0 {
			return fault.New("FILE_EXISTS", "the worktree's folder is not empty").At(top, 0).Hint("Move it away, or choose another with --worktree-path.")
		}
		if err := s.exclude(ctx, main, top); err != nil {
			return err
		}
		// --force takes over the registration of a worktree whose folder was deleted.
		args := []string{"worktree", "add", "--force", "--", top, branch}
		if result.CreatedBranch {
			args = []string{"worktree", "add", "-b", branch, "--", top, commit}
		}
		if _, err := git.Run(ctx, repo.Top, args...); err != nil {
			return err
		}
		result.CreatedWorktree = true
	}
	result.WorktreePath, result.ProjectRoot = text.Opt(top), filepath.Join(top, s.project.Prefix())
	return nil
}

// exclude keeps a worktree inside the main one out of its status, without touching a tracked file.
func (s *Service) exclude(ctx context.Context, main files.Dir, top string) error {
	rel, inside := main.Rel(top)
	if !inside {
		return nil
	}
	if files.Within(rel, worktreesDir) {
		rel = worktreesDir
	}
	pattern := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(rel) + "/"
	return s.db.Write(ctx, func(*store.Tx) error {
		common := files.Dir(s.project.Repo.CommonDir)
		existing, err := common.Read("info/exclude", files.MaxSettings)
		if err != nil || slices.Contains(strings.Split(text.LF(string(existing)), "\n"), pattern) {
			return err
		}
		return common.Replace("info/exclude", append(existing, "\n"+pattern+"\n"...))
	})
}

// Resolved is the result of ResolveWorkspace.
type Resolved struct {
	Position
	ProjectRoot       string   `json:"projectRoot"`
	Branch            text.Opt `json:"branch"`
	Isolation         text.Opt `json:"isolation"`
	Routed            bool     `json:"routed"`
	RecreatedWorktree bool     `json:"recreatedWorktree"`
}

// ResolveWorkspace finds the worktree in which a change is at home, and makes it again if it is gone.
func (s *Service) ResolveWorkspace(ctx context.Context, name string) (*Resolved, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	result, there := &Resolved{ProjectRoot: s.project.Dir(), Branch: c.BoundBranch, Isolation: c.Isolation}, s
	if c.away != nil {
		if result.ProjectRoot, result.RecreatedWorktree, err = s.findHome(ctx, c); err != nil {
			return nil, err
		}
		home := s.project.Worktree(result.ProjectRoot)
		if home == nil {
			return nil, c.away
		}
		if there, err = s.in(home); err == nil {
			c, err = there.find(ctx, c.Name)
		}
		if err != nil {
			return nil, err
		}
		result.Routed = true
	}
	result.Position, err = there.locate(ctx, c, quick)
	return result, err
}

func (s *Service) findHome(ctx context.Context, c *change) (root string, recreated bool, err error) {
	if fault.Is(c.away, "WRONG_WORKTREE") {
		return c.Home, false, nil
	}
	top, err := s.project.Repo.WorktreeOf(ctx, string(c.BoundBranch))
	if top != "" || err != nil {
		return filepath.Join(top, s.project.Prefix()), false, err
	}
	if c.Isolation != "worktree" || git.Commit(ctx, s.project.Dir(), "refs/heads/"+string(c.BoundBranch)) == "" {
		return "", false, c.away
	}
	prepared := &Prepared{Change: c.Name, ChangeBranch: c.BoundBranch}
	err = s.addWorktree(ctx, prepared, "", "")
	return prepared.ProjectRoot, true, err
}
