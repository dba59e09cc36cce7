package lookup

import (
	"context"
	"io/fs"
	"os"
	"path"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/state"
)

// Adopt makes the files win over the database. No evidence comes with them.
func (f *Finder) Adopt(ctx context.Context, c *changes.Change) error {
	switch {
	case c.Active() && c.Away != nil:
		return c.Away
	case c.Drift == nil:
		return nil
	case c.Rewound():
		return f.unarchive(ctx, c)
	}
	return f.Changes.DB.Write(ctx, func(tx *store.Tx) error { return f.adoptEdited(tx, c) })
}

func (f *Finder) adoptEdited(tx *store.Tx, c *changes.Change) error {
	file := f.readState(c.Name, c.Dir, nil)
	for _, dir := range f.Layout.ArchivedDirs(c.Name) {
		if archived := f.readState(c.Name, dir, nil); file.raw == nil && archived.belongsTo(c.RunID) {
			file = archived
		}
	}
	if file.err != nil {
		return file.err
	}
	if file.state == nil {
		return fault.New("STATE_MISSING", "there is no file to adopt").At(c.StatePath(), 0).
			Hint("Run `comet state restore %s`.", c.Name)
	}
	r := &changes.Row{State: *file.state, Name: c.Name, Home: c.Home, Dir: file.dir}
	if r.RunID != c.RunID {
		if err := yieldName(tx, c, r.RunID); err != nil {
			return err
		}
	}
	return f.takeOnRequest(tx, c, r)
}

// yieldName abandons c for the change whose file has taken its folder.
func yieldName(tx *store.Tx, c *changes.Change, runID string) error {
	known, err := changes.ByID(tx, runID)
	if err != nil {
		return err
	}
	if known != nil && known.Name != c.Name {
		return c.Drift
	}
	replaced := c.Row
	replaced.Abandoned = true
	return changes.Put(tx, &replaced)
}

func (f *Finder) takeOnRequest(tx *store.Tx, c *changes.Change, r *changes.Row) error {
	// Confirming is the user's act, which an edit cannot stand in for.
	wasConfirmed := !c.Archived && c.ArchiveConfirmation == state.Confirmed
	if r.Active() && r.ArchiveConfirmation == state.Confirmed && !wasConfirmed {
		r.ArchiveConfirmation = state.Pending
	}
	r.Version = max(r.Version, c.Version)
	if err := f.takeState(tx, r, "adopted on request"); err != nil {
		return err
	}
	return changes.Save(tx, r)
}

// unarchive makes a rewound change active on this branch: as its folder has come back, or else from its archive.
func (f *Finder) unarchive(ctx context.Context, c *changes.Change) error {
	l := f.Layout
	branch, err := f.BranchToBind(ctx)
	if err != nil {
		return err
	}
	file := f.readState(c.Name, l.ChangeDir(c.Name), nil)
	if file.belongsTo(c.RunID) {
		r := &changes.Row{State: *file.state, Name: c.Name, Home: l.Project.Dir(), Dir: file.dir}
		r.BoundBranch = branch
		return f.Changes.DB.Write(ctx, func(tx *store.Tx) error {
			if err := f.takeOnRequest(tx, c, r); err != nil {
				return err
			}
			return f.clearLeftover(tx, c, r)
		})
	}
	if l.Root.Exists(file.dir) {
		return fault.New("FILE_EXISTS", "the change's folder is taken").At(file.dir, 0).Hint("Move it away first.")
	}
	if err := f.restoreArchive(ctx, c); err != nil {
		return err
	}
	return f.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		tx.MoveFile(l.Root, r.Dir, file.dir)
		r.MoveTo(file.dir)
		r.Unarchive()
		r.Home, r.BoundBranch = l.Project.Dir(), branch
		if err := delivery.Withdraw(tx, r.RunID); err != nil {
			return err
		}
		if err := evidence.Void(tx, r.RunID); err != nil {
			return err
		}
		return f.Changes.Log(tx, r, KindAdopt, "taken out of the archive on request, into "+r.Phase)
	})
}

// restoreArchive brings a missing archive folder back from a commit that had it.
func (f *Finder) restoreArchive(ctx context.Context, c *changes.Change) error {
	if f.Layout.Root.Exists(c.Dir) {
		return nil
	}
	commit := rewind{Finder: f, row: &c.Row}.lastHolder(ctx)
	if commit == "" {
		return c.Drift
	}
	_, err := git.Run(ctx, f.Layout.Project.Dir(), "restore", "--source="+commit, "--worktree", "--", c.Dir)
	return err
}

// clearLeftover removes the uncommitted archive of a change whose folder is back. Files that the folder
// lacks go there, and all are backed up.
func (f *Finder) clearLeftover(tx *store.Tx, archived *changes.Change, active *changes.Row) error {
	root := f.Layout.Root
	if !root.Exists(archived.Dir) {
		return nil
	}
	return fs.WalkDir(os.DirFS(string(root)), archived.Dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := root.Read(name, files.MaxRequest)
		if err != nil {
			return err
		}
		backup := path.Join(backupName(tx, active), name[len(archived.Dir):])
		if err := f.Changes.DB.Dir().Replace(backup, content); err != nil {
			return err
		}
		if err := tx.CreateFile(root, archived.AfterMove(name, active.Dir), content); err != nil {
			return err
		}
		return tx.EditFile(root, name, content, nil)
	})
}

// Restore rewrites .comet.yaml from the database, and returns where it saved the file that was there.
func (f *Finder) Restore(ctx context.Context, c *changes.Change) (backup string, err error) {
	switch {
	case c.Active() && c.Away != nil:
		return "", c.Away
	case c.Drift == nil || c.Rewound():
		return "", c.Drift
	}
	err = f.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) (err error) {
		if backup, err = f.backUpState(tx, r); err != nil {
			return err
		}
		if err := changes.Save(tx, r); err != nil {
			return err
		}
		return f.Changes.Log(tx, r, "change.restore", "rewrote "+r.StatePath()+" from the database")
	})
	return backup, err
}

func backupName(tx *store.Tx, r *changes.Row) string {
	return "backups/" + r.Name + "-" + tx.Now.UTC().Format("20060102T150405.000")
}

// backUpState saves a .comet.yaml that differs from r, and returns where.
func (f *Finder) backUpState(tx *store.Tx, r *changes.Row) (string, error) {
	file := f.readState(r.Name, r.Dir, r)
	if file.raw == nil || file.driftFrom(r) == nil {
		return "", nil
	}
	name, dir := backupName(tx, r)+state.FileName, f.Changes.DB.Dir()
	return dir.Abs(name), dir.Replace(name, file.raw)
}

// DanglingPaths finds recorded paths that lead nowhere. It only warns for a retired change, whose
// documents may have been tidied away.
func (f *Finder) DanglingPaths(r *changes.Row) []fault.Issue {
	issues := []fault.Issue{}
	for _, key := range []string{"design_doc", "plan", "verification_report", "handoff_context"} {
		ref, _ := r.Get(key)
		if ref == state.Null || f.Layout.Root.Exists(ref) {
			continue
		}
		unset := text.Command("comet", "state", "set", r.Name, key, state.Null)
		issues = append(issues, fault.Issue{
			Code: "PATH_DANGLING", Field: key, Path: ref, Warning: !r.Active(),
			Message: key + " points to a missing file", Remediation: "Restore the file, or run `" + unset + "`.",
		})
	}
	return issues
}
