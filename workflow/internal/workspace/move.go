package workspace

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
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
)

// moveHome binds an existing change to the prepared workspace.
func (w *Workspaces) moveHome(ctx context.Context, c *changes.Change, isolation string, result *Prepared) error {
	home := w.Layout.Project.Worktree(result.ProjectRoot)
	if home == nil {
		return fault.New("CONFIG_INVALID", "%s is not a root of this project", result.ProjectRoot).
			Hint("Commit %s first, so that the worktree has it.", project.ConfigPath)
	}
	result.Home = home
	var carried cargo
	if c.Home != home.Dir() && c.Away == nil {
		var err error
		if carried, err = w.cargoOf(ctx, c); err != nil {
			return err
		}
		if err := w.requireRoom(ctx, home, carried.all); err != nil {
			return err
		}
	}
	return w.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := w.carry(tx, home.Root, carried); err != nil {
			return err
		}
		r.Isolation, r.BoundBranch, r.Home = text.Opt(isolation), text.Opt(result.ChangeBranch), home.Dir()
		if err := sessions.DeselectElsewhere(tx, r.RunID, r.Home); err != nil {
			return err
		}
		if err := sessions.Select(tx, r.Home, w.Changes.Actor.SessionID, r.RunID); err != nil {
			return err
		}
		return w.Changes.Log(tx, r, "change.bind", "isolation "+isolation+", on "+result.ChangeBranch)
	})
}

// cargo is a change's files, and among them those that Git does not know.
type cargo struct{ all, untracked []string }

func (w *Workspaces) cargoOf(ctx context.Context, c *changes.Change) (carried cargo, err error) {
	dir := w.Layout.Project.Dir()
	err = fs.WalkDir(os.DirFS(dir), c.Dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			carried.all = append(carried.all, name)
		}
		return err
	})
	if err != nil {
		return cargo{}, err
	}
	for _, name := range c.RecordedDocuments() {
		if w.Layout.Root.Exists(name) && !slices.Contains(carried.all, name) {
			carried.all = append(carried.all, name)
		}
	}
	others := append([]string{"ls-files", "--others", "-z", "--"}, carried.all...)
	carried.untracked, err = git.Fields(ctx, dir, others...)
	return carried, err
}

// requireRoom refuses to carry files over someone's uncommitted edits.
func (w *Workspaces) requireRoom(ctx context.Context, home *project.Project, names []string) error {
	dirty, err := git.Dirty(ctx, home.Repo, home.Dir(), names...)
	for _, name := range dirty {
		ours, _ := w.Layout.Root.Read(name, files.MaxRequest)
		theirs, _ := home.Root.Read(name, files.MaxRequest)
		if theirs != nil && !bytes.Equal(ours, theirs) {
			return fault.New("WORKTREE_DIRTY", "moving the change would replace uncommitted edits").
				At(home.Root.Abs(name), 0).
				Hint("Ask the user whose they are; commit or remove them, then prepare again.")
		}
	}
	return err
}

// carry copies files to another worktree, then removes the untracked originals.
func (w *Workspaces) carry(tx *store.Tx, to files.Dir, carried cargo) error {
	for _, name := range carried.all {
		content, err := w.Layout.Root.Read(name, files.MaxRequest)
		if err != nil {
			return err
		}
		if err := tx.WriteFile(to, name, content); err != nil {
			return err
		}
		if !slices.Contains(carried.untracked, name) {
			continue
		}
		if err := tx.EditFile(w.Layout.Root, name, content, nil); err != nil {
			return err
		}
	}
	return nil
}
