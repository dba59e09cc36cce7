package workflow

import (
	"context"
	"path"
	"slices"
	"time"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
)

// reconcile compares the row of that name, which may be nil, with this
// worktree's files. It returns neither change nor error if the row has changed
// and must be read again.
func (s *Service) reconcile(ctx context.Context, name string, r *row) (*change, error) {
	if r == nil || !r.Active() {
		return s.discover(ctx, name, r)
	}
	c := &change{row: *r, away: s.placement(ctx, r)}
	file := s.readState(name, r.Dir, r)
	drift := file.driftFrom(r)
	if drift != nil {
		// The file may only look wrong because another comet has just written it.
		again, err := store.View(ctx, s.db, func(tx *store.Tx) (*row, error) { return rowByID(tx, r.RunID) })
		if err != nil || again == nil || again.Version != r.Version {
			return nil, err
		}
		// A change that is at home in another worktree follows there, until it is retired.
		if later := s.arrival(ctx, r, file); later != nil && (!later.state.Active() || !fault.Is(c.away, "WRONG_WORKTREE")) {
			return nil, s.adopt(ctx, name, *later, r, "followed")
		}
	}
	if c.away != nil {
		return c, nil //nolint:nilerr // away from home, the row answers
	}
	if r.Home != s.project.Dir() {
		return nil, s.db.Write(ctx, func(tx *store.Tx) error {
			return tx.Exec("UPDATE changes SET home = ? WHERE run_id = ? AND home = ?", s.project.Dir(), r.RunID, r.Home)
		})
	}
	c.drift = drift
	return c, nil
}

// arrival returns a committed, later state of the same change, or the same
// state in another folder after the layout has changed.
func (s *Service) arrival(ctx context.Context, r *row, file stateFile) *stateFile {
	found := []stateFile{file}
	if file.state == nil || file.state.RunID != r.RunID {
		for _, dir := range append(s.archivedDirs(r.Name), s.changeDir(r.Name)) {
			found = append(found, s.readState(r.Name, dir, nil))
		}
	}
	for _, f := range found {
		if f.state == nil || f.state.RunID != r.RunID {
			continue
		}
		if f.driftFrom(r) == nil || f.state.Later(&r.State) && s.committed(ctx, path.Join(f.dir, state.FileName)) {
			return &f
		}
	}
	return nil
}

func (s *Service) committed(ctx context.Context, name string) bool {
	if s.project.Repo == nil || !git.Succeeds(ctx, s.project.Dir(), "cat-file", "-e", "HEAD:./"+name) {
		return false
	}
	dirty, err := git.Dirty(ctx, s.project.Repo, s.project.Dir(), name)
	return err == nil && len(dirty) == 0
}

// archivedName returns the change's name in a folder name such as 2026-01-31-name, or "".
func archivedName(folder string) string {
	n := len(time.DateOnly)
	if len(folder) < n+2 || folder[n] != '-' {
		return ""
	}
	if _, err := time.Parse(time.DateOnly, folder[:n]); err != nil {
		return ""
	}
	return folder[n+1:]
}

// archivedDirs returns the archive's folders for a name, newest first.
func (s *Service) archivedDirs(name string) (dirs []string) {
	entries, _ := s.project.Root.List(s.archiveRoot())
	for _, entry := range slices.Backward(entries) {
		if archivedName(entry.Name()) == name {
			dirs = append(dirs, path.Join(s.archiveRoot(), entry.Name()))
		}
	}
	return dirs
}

// discover looks for the files of a change that has no active row. retired may be nil.
func (s *Service) discover(ctx context.Context, name string, retired *row) (*change, error) {
	file := s.readState(name, s.changeDir(name), retired)
	if file.err != nil {
		cause := fault.From(file.err)
		return nil, fault.New("STATE_MALFORMED", "%s", cause.Message).At(cause.Path, cause.Line).
			Hint("%s Do not guess the phase: `%s` shows earlier versions.", cause.Hint, text.Command("git", "log", "-p", "--", cause.Path))
	}
	if file.state != nil {
		known, err := store.View(ctx, s.db, func(tx *store.Tx) (*row, error) { return rowByID(tx, file.state.RunID) })
		switch {
		case err != nil || known != nil && known.Active() && known.Name == name:
			return nil, err
		case known == nil:
			return nil, s.adopt(ctx, name, file, nil, "adopted")
		case known.Name != name:
			return nil, fault.New("STATE_COPIED", "the file belongs to the change %s", known.Name).At(path.Join(file.dir, state.FileName), 0).
				Hint("Delete it, then run `comet state init %s %s`.", name, known.Workflow)
		case s.undone(ctx, known):
			return nil, fault.New("STATE_REWOUND", "%s was archived, but its archive is gone and its folder is back", name).At(file.dir, 0).
				Hint("To go on with it from this file, run `comet state adopt %s`. If the archive is in a stash or a commit, bring that back instead.", name)
		}
		return &change{row: *known}, nil // an older branch still has the folder
	}
	if s.hasArtifacts(file.dir) && (retired == nil || s.project.Root.Exists(retired.Dir) && retired.Archived) {
		// A racing `state init` commits its row before it writes any file.
		if r, err := store.View(ctx, s.db, func(tx *store.Tx) (*row, error) { return rowNamed(tx, name) }); err != nil || r != nil && r.Active() {
			return nil, err
		}
		return nil, fault.New("STATE_NOT_INITIALIZED", "the folder has artifacts but no %s", state.FileName).At(file.dir, 0).
			Hint("Ask the user which workflow it follows, then run `comet state init %s full|hotfix|tweak`, which keeps the files.", name)
	}
	if retired != nil {
		return &change{row: *retired}, nil
	}
	for _, dir := range s.archivedDirs(name) {
		if adopted, err := s.adoptArchived(ctx, name, dir); adopted || err != nil {
			return nil, err
		}
	}
	return nil, fault.New("CHANGE_NOT_FOUND", "there is no change named %s", name).Hint("List the changes with `comet status --all`, or start it with `comet state init %s full|hotfix|tweak`.", name)
}

// undone reports whether Git has taken an archive back, on the very branch and worktree where it was made.
func (s *Service) undone(ctx context.Context, r *row) bool {
	return r.Archived && r.Home == s.project.Dir() && string(r.BoundBranch) == s.project.Branch(ctx) && !s.project.Root.Exists(r.Dir)
}

func (s *Service) hasArtifacts(dir string) bool {
	return slices.ContainsFunc([]string{docs.Proposal, docs.Design, docs.Tasks, "specs", ".openspec.yaml"}, func(name string) bool {
		return s.project.Root.Exists(path.Join(dir, name))
	})
}

// adoptArchived takes up an archived folder that has a valid state and no row.
func (s *Service) adoptArchived(ctx context.Context, name, dir string) (bool, error) {
	file := s.readState(name, dir, nil)
	if file.state == nil {
		return false, nil
	}
	known, err := store.View(ctx, s.db, func(tx *store.Tx) (*row, error) { return rowByID(tx, file.state.RunID) })
	if err != nil || known != nil && known.Name == name && (known.Dir == dir || !known.Archived) {
		return false, err
	}
	if known != nil { // old files without a run_id can derive the same one
		file.state.RunID = state.DerivedID(dir)
	}
	return true, s.adopt(ctx, name, file, nil, "adopted")
}

// adopt makes a file's state the row's, without rewriting the file, so that the
// worktree stays clean for the next pull. It does nothing if replaced, the row
// that the decision was made on, has changed meanwhile.
func (s *Service) adopt(ctx context.Context, name string, file stateFile, replaced *row, verb string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		current, err := rowByID(tx, file.state.RunID)
		if err != nil || (current == nil) != (replaced == nil) || current != nil && current.UpdatedAt != replaced.UpdatedAt {
			return err
		}
		if rival, err := rowNamed(tx, name); err != nil || current == nil && file.state.Active() && rival != nil && rival.Active() {
			return err
		}
		return s.takeState(tx, &row{State: *file.state, Name: name, Home: s.project.Dir(), Dir: file.dir}, verb)
	})
}

// takeState stores a row that came from files, with what lies beside them. Evidence never comes along.
func (s *Service) takeState(tx *store.Tx, r *row, verb string) error {
	if _, err := tx.Get(&r.FixTask, "SELECT fix_task FROM changes WHERE run_id = ? AND workflow = ?", r.RunID, r.Workflow); err != nil {
		return err
	}
	if err := put(tx, r); err != nil {
		return err
	}
	if r.Phase != state.Archive { // it was reopened, which voids an authorization
		if err := tx.Exec("DELETE FROM deliveries WHERE run_id = ?", r.RunID); err != nil {
			return err
		}
	}
	if err := tx.Exec("UPDATE evidence SET consumed = 0, voided = 1 WHERE run_id = ?", r.RunID); err != nil {
		return err
	}
	if _, err := s.mirror(tx, r); err != nil && !isFileFault(err) {
		return err
	}
	if err := s.adoptCheckpoint(tx, r, s.projectedCheckpoint(r)); err != nil {
		return err
	}
	if err := s.adoptBases(tx, r); err != nil {
		return err
	}
	return s.log(tx, r, &note{"change.adopt", verb + " " + r.statePath() + ": " + r.Status() + ", in " + r.Phase, nil})
}

// isFileFault tells a fault in a user's file from one of the database.
func isFileFault(err error) bool { return fault.From(err).Path != "" }
