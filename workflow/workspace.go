package workflow

import (
	"cmp"
	"context"
	"io/fs"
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
	if result.ReusedWorktree = top != ""; top == "" {
		main := files.Dir(cmp.Or(repo.MainTop(), repo.Top))
		if top = main.Abs(worktreesDir + "/" + result.Change); wanted != "" {
			if top = wanted; !filepath.IsAbs(top) {
				top = filepath.Join(s.project.Cwd, top)
			}
		}
		top = project.Resolve(top)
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

// moveHome binds an existing change to the prepared workspace.
func (s *Service) moveHome(ctx context.Context, c *change, result *Prepared) error {
	home := s.project.Worktree(result.ProjectRoot)
	if home == nil {
		return fault.New("CONFIG_INVALID", "%s is not a root of this project", result.ProjectRoot).Hint("Commit %s first, so that the worktree has it.", project.ConfigPath)
	}
	there, err := s.in(home)
	if err != nil {
		return err
	}
	var carried, untracked []string
	if c.Home != home.Dir() && c.away == nil {
		if carried, untracked, err = s.filesToCarry(ctx, c); err != nil {
			return err
		}
	}
	err = s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
		if err := s.carry(tx, home.Root, carried, untracked); err != nil {
			return nil, err
		}
		r.Isolation, r.BoundBranch, r.Home = text.Opt(result.Isolation), result.ChangeBranch, home.Dir()
		if err := tx.Exec("DELETE FROM selections WHERE run_id = ? AND worktree <> ?", r.RunID, r.Home); err != nil {
			return nil, err
		}
		return &note{"change.bind", "isolation " + result.Isolation + ", on " + string(result.ChangeBranch), nil}, s.choose(tx, r)
	})
	if err != nil {
		return err
	}
	c.away = nil
	position, err := there.locate(ctx, c, quick)
	result.Position = &position
	return err
}

// filesToCarry lists the change's files, and among them those that Git does not know.
func (s *Service) filesToCarry(ctx context.Context, c *change) (all, untracked []string, err error) {
	err = fs.WalkDir(os.DirFS(s.project.Dir()), c.Dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			all = append(all, name)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	for _, ref := range []text.Opt{c.DesignDoc, c.Plan, c.VerificationReport} {
		if ref != "" && s.project.Root.Exists(string(ref)) && !slices.Contains(all, string(ref)) {
			all = append(all, string(ref))
		}
	}
	untracked, err = git.Fields(ctx, s.project.Dir(), append([]string{"ls-files", "--others", "-z", "--"}, all...)...)
	return all, untracked, err
}

// carry copies files to another worktree, then removes the untracked originals.
func (s *Service) carry(tx *store.Tx, to files.Dir, all, untracked []string) error {
	for _, name := range all {
		content, err := s.project.Root.Read(name, files.MaxRequest)
		if err == nil {
			err = tx.WriteFile(to, name, content)
		}
		if err == nil && slices.Contains(untracked, name) {
			err = tx.EditFile(s.project.Root, name, content, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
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
