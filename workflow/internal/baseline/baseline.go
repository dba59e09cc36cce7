// Package baseline knows a change's base: the content when it began, uncommitted work included, moved
// forward by the merges and rebases since.
package baseline

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/testcode"
)

// Dir lies beside the database. For each change it keeps the files that were uncommitted when it began.
const Dir = "baselines"

// maxKept bounds the bytes kept for one change. A base that needs more cannot be run.
const maxKept = 256 << 20

// Start is how a worktree stood when a change began.
type Start struct {
	RunID string `db:"run_id"`
	// Head is "" before the first commit.
	Head string `db:"head"`
	Home string `db:"home"`
	// Uncommitted are the files that differed from Head. A deleted one has no ID.
	Uncommitted store.List[git.Blob]        `db:"uncommitted"`
	Pins        store.List[project.Command] `db:"pins"`
}

// Keeper takes and gives the bases of one worktree's changes.
type Keeper struct {
	DB     *store.DB
	Inputs *evidence.Reader
}

func (k *Keeper) repo() *git.Repo { return k.Inputs.Layout.Project.Repo }

// Take looks at the worktree for a change that is being opened. It returns nil outside Git.
func (k *Keeper) Take(ctx context.Context, r *changes.Row) (*Start, error) {
	repo := k.repo()
	if repo == nil {
		return nil, nil
	}
	pins := store.List[project.Command](k.Inputs.Pins())
	start := &Start{RunID: r.RunID, Head: string(r.BaseRef), Home: r.Home, Pins: pins}
	dirty, err := git.Dirty(ctx, repo, repo.Top)
	isSource := func(name string) bool { return k.Inputs.IsSource(k.Inputs.FromTop(name)) }
	if err != nil || !slices.ContainsFunc(dirty, isSource) {
		return start, err
	}
	content, err := k.Inputs.Content(ctx)
	if err != nil {
		return nil, err
	}
	committed, err := k.treeOf(ctx, start.Head, content)
	if err != nil {
		return nil, err
	}
	present, room := testcode.TreeOf(content.Files), int64(maxKept)
	for _, name := range present.Differences(committed) {
		blob := present[name]
		blob.Path = name
		start.Uncommitted = append(start.Uncommitted, blob)
		if err := k.keep(r.RunID, blob, &room); err != nil {
			return nil, err
		}
	}
	return start, nil
}

func (k *Keeper) keptPath(runID, id string) string { return k.DB.Dir().Abs(path.Join(Dir, runID, id)) }

// keep copies a file while there is room. It is not synced: a copy that is lost only leaves the proof unsure.
func (k *Keeper) keep(runID string, blob git.Blob, room *int64) error {
	abs := k.Inputs.Layout.Root.Abs(blob.Path)
	info, _ := os.Lstat(abs)
	if blob.ID == "" || info == nil || info.Size() > *room {
		return nil
	}
	*room -= info.Size()
	content, err := ReadPresent(abs)
	if err != nil {
		return err
	}
	kept := k.keptPath(runID, blob.ID)
	if err := os.MkdirAll(filepath.Dir(kept), 0o700); err != nil {
		return err
	}
	return os.WriteFile(kept, content, 0o600)
}

// ReadPresent returns a file's content as Git sees it: for a link, its target.
func ReadPresent(abs string) ([]byte, error) {
	if target, err := os.Readlink(abs); err == nil {
		return []byte(target), nil
	}
	return os.ReadFile(abs)
}

// Save stores the start. s may be nil.
func (s *Start) Save(tx *store.Tx) error {
	if s == nil {
		return nil
	}
	return tx.Put("baselines", "run_id", s)
}

// Base is the content that a change's work is measured against.
type Base struct {
	Tree testcode.Tree
	// Commit is the last commit that it takes in, or "".
	Commit string
	// Pins are those of the change's beginning. They are empty if unknown.
	Pins project.Commands
	// Blended are the files that both the base and a merge had altered. They are taken as they are now.
	Blended []string
	// HasOwnWork means that commits of the change came back among other people's, and could not be left out.
	HasOwnWork bool

	keeper *Keeper
	runID  string
	nested []string
}

// Resolve returns a change's base, or nil if it has none: outside Git, or in a clone that lacks its commit.
func (k *Keeper) Resolve(ctx context.Context, r *changes.Row) (*Base, error) {
	if k.repo() == nil {
		return nil, nil
	}
	start, err := k.start(ctx, r)
	if start == nil {
		return nil, err
	}
	content, err := k.Inputs.Content(ctx)
	if err != nil {
		return nil, err
	}
	base := &Base{
		Commit: start.Head, Pins: project.Commands(start.Pins), keeper: k, runID: r.RunID, nested: content.Nested,
	}
	if base.Tree, err = k.treeOf(ctx, start.Head, content); err != nil {
		return nil, err
	}
	for _, blob := range start.Uncommitted {
		if base.Tree[blob.Path] = blob; blob.ID == "" {
			delete(base.Tree, blob.Path)
		}
	}
	return base, base.moveForward(ctx, content, r.Dir)
}

// Commit returns the last commit that a change's base takes in, or "". It lists no files.
func (k *Keeper) Commit(ctx context.Context, r *changes.Row) (string, error) {
	if k.repo() == nil {
		return "", nil
	}
	start, err := k.start(ctx, r)
	if start == nil {
		return "", err
	}
	if arrived := k.arrivals(ctx, start.Head, r.Dir); len(arrived) > 0 {
		return arrived[len(arrived)-1].tip, nil
	}
	return start.Head, nil
}

// start returns where the change began, as far as that bears on this worktree.
func (k *Keeper) start(ctx context.Context, r *changes.Row) (*Start, error) {
	start, err := store.View(ctx, k.DB, func(tx *store.Tx) (*Start, error) {
		return store.One[Start](tx, "SELECT * FROM baselines WHERE run_id = ?", r.RunID)
	})
	switch {
	case err != nil:
		return nil, err
	case start == nil || start.Home != r.Home && k.Inputs.Layout.Project.Worktree(start.Home) != nil:
		// It began in another clone or worktree, and nothing uncommitted came along.
		if head := k.forkPoint(ctx, r); head != "" {
			return &Start{Head: head}, nil
		}
		return nil, nil
	case start.Head != "" && git.Commit(ctx, k.repo().Top, start.Head) == "":
		return nil, nil
	}
	return start, nil
}

// treeOf lists a commit's source, with that of its submodules, less what is not checked out here.
func (k *Keeper) treeOf(ctx context.Context, commit string, content *evidence.Content) (testcode.Tree, error) {
	tree := testcode.Tree{}
	if commit == "" {
		return tree, nil
	}
	err := k.addCommit(ctx, tree, "", commit)
	for _, name := range content.Unseen {
		delete(tree, name)
	}
	return tree, err
}

// addCommit adds the files of the repository at folder, which is a path from the top.
func (k *Keeper) addCommit(ctx context.Context, tree testcode.Tree, folder, commit string) error {
	lines, err := git.Fields(ctx, filepath.Join(k.repo().Top, folder), "ls-tree", "-r", "-z", commit)
	for _, line := range lines {
		info, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(info) // mode, type and ID
		name = path.Join(folder, name)
		if fields[1] == "commit" {
			if top := filepath.Join(k.repo().Top, name); git.Open(top) != nil && git.Commit(ctx, top, fields[2]) != "" {
				if err := k.addCommit(ctx, tree, name, fields[2]); err != nil {
					return err
				}
			}
		} else if name = k.Inputs.FromTop(name); k.Inputs.IsSource(name) {
			tree[name] = git.Blob{Path: name, Mode: fields[0], ID: fields[2]}
		}
	}
	return err
}

// Read returns a file of the base, as a checkout would write it.
func (b *Base) Read(ctx context.Context, blob git.Blob) ([]byte, error) {
	if kept, err := os.ReadFile(b.keeper.keptPath(b.runID, blob.ID)); err == nil {
		return kept, nil
	}
	root := b.keeper.Inputs.Layout.Root
	top := b.keeper.repo().Top
	for _, nested := range b.nested { // an inner one comes after its outer one
		if files.Within(blob.Path, nested) {
			top = root.Abs(nested)
		}
	}
	args := []string{"cat-file", "blob", blob.ID}
	if inRepo, _ := files.Dir(top).Rel(root.Abs(blob.Path)); !blob.IsLink() {
		args = []string{"cat-file", "--filters", "--path=" + inRepo, blob.ID}
	}
	content, err := git.Pipe(ctx, top, nil, args...)
	if err != nil {
		return nil, errors.New("the base's version of " + text.Clip(blob.Path, 200) + " is gone")
	}
	return content, nil
}

// Forget removes the files kept for changes that are over.
func Forget(store files.Dir, runIDs []string) error {
	for _, runID := range runIDs {
		if err := os.RemoveAll(store.Abs(path.Join(Dir, runID))); err != nil {
			return err
		}
	}
	return nil
}
