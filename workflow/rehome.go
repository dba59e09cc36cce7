package workflow

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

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
		if carried, untracked, err = s.filesToCarry(ctx, c); err == nil {
			err = s.checkRoom(ctx, home, carried)
		}
		if err != nil {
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
	if c, err = there.find(ctx, c.Name); err != nil {
		return err
	}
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

// checkRoom refuses to carry files over someone's uncommitted edits.
func (s *Service) checkRoom(ctx context.Context, home *project.Project, names []string) error {
	dirty, err := git.Dirty(ctx, home.Repo, home.Dir(), names...)
	for _, name := range dirty {
		ours, _ := s.project.Root.Read(name, files.MaxRequest)
		if theirs, _ := home.Root.Read(name, files.MaxRequest); theirs != nil && !bytes.Equal(ours, theirs) {
			return fault.New("WORKTREE_DIRTY", "moving the change would replace uncommitted edits").At(home.Root.Abs(name), 0).
				Hint("Ask the user whose they are; commit or remove them, then prepare again.")
		}
	}
	return err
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
