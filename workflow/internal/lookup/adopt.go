package lookup

import (
	"context"
	"path"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/state"
)

// arrival returns a committed, later state of the same change, or the same
// state in another folder after the layout has changed.
func (f *Finder) arrival(ctx context.Context, r *changes.Row, file stateFile) *stateFile {
	found := []stateFile{file}
	if !file.belongsTo(r.RunID) {
		for _, dir := range append(f.Layout.ArchivedDirs(r.Name), f.Layout.ChangeDir(r.Name)) {
			found = append(found, f.readState(r.Name, dir, nil))
		}
	}
	for _, candidate := range found {
		if !candidate.belongsTo(r.RunID) {
			continue
		}
		same := candidate.driftFrom(r) == nil
		if same || candidate.state.Later(&r.State) && f.Layout.Committed(ctx, candidate.path()) {
			return &candidate
		}
	}
	return nil
}

// discover looks for the files of a change that has no active row. retired may be nil.
func (f *Finder) discover(ctx context.Context, name string, retired *changes.Row) (*changes.Change, error) {
	file := f.readState(name, f.Layout.ChangeDir(name), retired)
	if file.err != nil {
		cause := fault.From(file.err)
		history := text.Command("git", "log", "-p", "--", cause.Path)
		return nil, fault.New(codeMalformed, "%s", cause.Message).At(cause.Path, cause.Line).
			Hint("%s Do not guess the phase: `%s` shows earlier versions.", cause.Hint, history)
	}
	if file.state != nil {
		return f.discoverState(ctx, name, file)
	}
	isNewFolder := retired == nil || retired.Archived && f.Layout.Root.Exists(retired.Dir)
	if isNewFolder && f.Layout.HasArtifacts(file.dir) {
		// A racing `state init` commits its row before it writes any file.
		if r, err := f.Changes.Named(ctx, name); err != nil || r != nil && r.Active() {
			return nil, err
		}
		return nil, fault.New(codeUntracked, "the folder has documents but no %s", state.FileName).At(file.dir, 0).
			Hint("`comet adopt %[1]s` shows the phase that its files have reached, and takes it over there. "+
				"Or start it in Open. Ask the user which workflow it follows, "+
				"then run `comet state init %[1]s full|hotfix|tweak`, which keeps the files.", name)
	}
	if retired != nil {
		return f.retired(ctx, retired)
	}
	for _, dir := range f.Layout.ArchivedDirs(name) {
		if adopted, err := f.adoptArchived(ctx, name, dir); adopted || err != nil {
			return nil, err
		}
	}
	return nil, fault.New(codeNotFound, "there is no change named %s", name).
		Hint("List the changes with `comet status --all`, "+
			"or start it with `comet state init %s full|hotfix|tweak`.", name)
}

func (f *Finder) discoverState(ctx context.Context, name string, file stateFile) (*changes.Change, error) {
	known, err := f.Changes.ByID(ctx, file.state.RunID)
	switch {
	case err != nil || known != nil && known.Active() && known.Name == name:
		return nil, err
	case known == nil:
		return nil, f.adopt(ctx, name, file, nil, "adopted")
	case known.Name != name:
		return nil, fault.New(codeCopied, "the file belongs to the change %s", known.Name).At(file.path(), 0).
			Hint("Delete it, then run `comet state init %s %s`.", name, known.Workflow)
	}
	c, err := f.retired(ctx, known)
	if err != nil {
		return nil, err
	}
	if c.Rewound() {
		return nil, c.Drift
	}
	return c, nil // an older branch still has the folder
}

// adoptArchive takes up every archived folder that has a valid state and no row.
func (f *Finder) adoptArchive(ctx context.Context) error {
	known, err := store.View(ctx, f.Changes.DB, changes.ArchivedDirs)
	if err != nil {
		return err
	}
	entries, err := f.Layout.Root.List(f.Layout.ArchiveRoot())
	for _, entry := range entries {
		name, dir := layout.ArchivedName(entry.Name()), path.Join(f.Layout.ArchiveRoot(), entry.Name())
		if _, found := slices.BinarySearch(known, dir); found || state.CheckName(name) != nil {
			continue
		}
		if _, err := f.adoptArchived(ctx, name, dir); err != nil {
			return err
		}
	}
	return err
}

func (f *Finder) adoptArchived(ctx context.Context, name, dir string) (bool, error) {
	file := f.readState(name, dir, nil)
	if file.state == nil {
		return false, nil
	}
	known, err := f.Changes.ByID(ctx, file.state.RunID)
	if err != nil || known != nil && (known.Dir == dir || known.Name == name && !known.Archived) {
		return false, err
	}
	if known != nil { // old files without a run_id can derive the same one
		file.state.RunID = state.DerivedID(dir)
	}
	return true, f.adopt(ctx, name, file, nil, "adopted")
}

// adopt makes a file's state the row's, without rewriting the file, so that the
// worktree stays clean for the next pull. It does nothing if replaced, the row
// that the decision was made on, has changed meanwhile.
func (f *Finder) adopt(ctx context.Context, name string, file stateFile, replaced *changes.Row, verb string) error {
	return f.Changes.DB.Write(ctx, func(tx *store.Tx) error {
		current, err := changes.ByID(tx, file.state.RunID)
		if err != nil || !sameRow(current, replaced) {
			return err
		}
		rival, err := changes.Named(tx, name)
		if err != nil {
			return err
		}
		if current == nil && file.state.Active() && rival != nil && rival.Active() {
			return nil
		}
		r := &changes.Row{State: *file.state, Name: name, Home: f.Layout.Project.Dir(), Dir: file.dir}
		return f.takeState(tx, r, verb)
	})
}

func sameRow(a, b *changes.Row) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.UpdatedAt == b.UpdatedAt
}

// takeState stores a row that came from files, with what lies beside them. Evidence never comes along.
func (f *Finder) takeState(tx *store.Tx, r *changes.Row, verb string) error {
	earlier, err := changes.ByID(tx, r.RunID)
	if err != nil {
		return err
	}
	if earlier != nil && earlier.Workflow == r.Workflow {
		r.FixTask = earlier.FixTask
	}
	if err := changes.Put(tx, r); err != nil {
		return err
	}
	if r.Phase != state.Archive { // it was reopened, which voids an authorization
		if err := delivery.Withdraw(tx, r.RunID); err != nil {
			return err
		}
	}
	if err := evidence.Void(tx, r.RunID); err != nil {
		return err
	}
	// A fault in tasks.md is for the guards to report.
	if _, err := f.Tasks.Mirror(tx, r); err != nil && fault.From(err).Path != r.TasksPath() {
		return err
	}
	if err := f.Checkpoints.Adopt(tx, r); err != nil {
		return err
	}
	if err := f.Merger.AdoptBases(tx, r); err != nil {
		return err
	}
	return f.Changes.Log(tx, r, KindAdopt, verb+" "+r.StatePath()+": "+r.Status()+", in "+r.Phase)
}

// KindAdopt is the journal's kind for a state that came from files.
const KindAdopt = "change.adopt"
