package receipt

import (
	"context"
	"maps"
	"path"
	"slices"

	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/gitrange"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/testcode"
)

// addFiles takes the project's source that differs from the base. Submodules have their own history.
func (d Drafter) addFiles(ctx context.Context, c *changes.Change, r *Receipt) error {
	inputs := d.Prover.Checker.Inputs
	base, err := d.Prover.Bases.Resolve(ctx, &c.Row)
	if err != nil {
		return err
	}
	if base == nil {
		r.Unchecked = append(r.Unchecked, "this change has no base in Git, so its files are not known")
		return nil
	}
	content, err := inputs.Content(ctx)
	if err != nil {
		return err
	}
	r.Base = text.Opt(base.Commit)
	present := testcode.TreeOf(content.Files)
	worktree := evidence.Worktree{Reader: inputs, Change: &c.Row}
	for _, name := range slices.Concat(present.Differences(base.Tree), base.Blended) {
		if isInside(name) && !layout.WithinAny(name, content.Nested) && !worktree.IsDocument(ctx, name) {
			r.Files[name] = text.Opt(present[name].ID)
		}
	}
	origins := []string{base.Commit}
	if branch := gitrange.OnBranch(ctx, d.Prover.Layout.Project); branch != nil {
		origins = append(origins, branch.Base)
		if err := d.addRechecked(ctx, branch, present, r); err != nil {
			return err
		}
	}
	r.Edits = map[string][]Edit{}
	for _, commit := range slices.Compact(origins) {
		if commit != "" {
			d.addEdits(ctx, commit, r)
		}
	}
	return nil
}

// addRechecked takes over the files that have left an earlier receipt of this branch behind. The checks
// have passed on them as they are, and nothing else could make that receipt good again.
func (d Drafter) addRechecked(ctx context.Context, branch *gitrange.Range, present testcode.Tree, r *Receipt) error {
	earlier, err := earlierOn(ctx, d.Prover.Layout, branch)
	if err != nil {
		return err
	}
	r.Rechecked = editedSince(earlier, present)
	for name := range r.Files {
		delete(r.Rechecked, name)
	}
	return nil
}

// AddedIn lists, in order, the archived folders that gain a receipt. One that only moved gains none.
func AddedIn(l *layout.Layout, changed map[string]gitrange.File) (dirs []string) {
	removed := map[string]bool{}
	for _, file := range changed {
		if file.After.ID == "" {
			removed[file.Before.ID] = true
		}
	}
	for name, file := range changed {
		isReceipt := path.Base(name) == FileName && path.Dir(path.Dir(name)) == l.ArchiveRoot()
		if isReceipt && file.Before.ID == "" && !removed[file.After.ID] {
			dirs = append(dirs, path.Dir(name))
		}
	}
	slices.Sort(dirs)
	return dirs
}

// addEdits says how each file differs from its version in a commit. An edit that cannot be told, as in a
// partial clone without a network, is left out: that only makes `comet ci` stricter.
func (d Drafter) addEdits(ctx context.Context, commit string, r *Receipt) {
	l, named := d.Prover.Layout, r.Named()
	ids, _ := gitrange.IDs(ctx, l.Project.Dir(), commit, slices.Collect(maps.Keys(named)))
	maps.DeleteFunc(ids, func(name, id string) bool {
		if named[name] == "" || id == string(named[name]) {
			return true
		}
		info := l.Root.Stat(name)
		return info == nil || info.Size() > files.MaxDocument
	})
	earlier, _ := gitrange.Contents(ctx, l.Project.Dir(), slices.Collect(maps.Values(ids)))
	for name, id := range ids {
		present, err := baseline.ReadPresent(l.Root.Abs(name))
		before, known := earlier[id]
		edit := Edit{Before: id, Lines: LinesBetween(before, present)}
		if err == nil && known && !slices.Contains(r.Edits[name], edit) {
			r.Edits[name] = append(r.Edits[name], edit)
		}
	}
}
