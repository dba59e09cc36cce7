package evidence

import "slices"

// watch notices files that were written while a check ran, even if they end as they began.
type watch struct {
	inputs map[string]stamp
	// head has the files that Git writes when it moves a worktree, as stash, reset and switch do.
	head map[string]stamp
	// deleted are files that such a move would have brought back for a while.
	deleted []string
	abs     func(string) string
}

func newWatch(reader *Reader, content *Content, in *Inputs) *watch {
	w := &watch{
		inputs: map[string]stamp{}, head: map[string]stamp{},
		deleted: content.Deleted, abs: reader.Layout.Root.Abs,
	}
	for _, blob := range in.Files {
		w.inputs[blob.Path] = stampOf(w.abs(blob.Path))
	}
	if repo := reader.Layout.Project.Repo; repo != nil {
		for _, path := range repo.HeadFiles() {
			w.head[path] = stampOf(path)
		}
	}
	return w
}

// written names the inputs that were written since, and says whether Git moved the worktree.
func (w *watch) written() (paths []string, byGit bool) {
	for path, before := range w.head {
		byGit = byGit || stampOf(path) != before
	}
	for name, before := range w.inputs {
		if stampOf(w.abs(name)) != before {
			paths = append(paths, name)
		}
	}
	if byGit {
		paths = append(paths, w.deleted...)
	}
	slices.Sort(paths)
	return paths, byGit
}
