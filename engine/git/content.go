package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/text"
)

// Blob identifies one file's content as Git would commit it.
type Blob struct{ Path, Mode, ID string }

const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"
)

func sortByPath(blobs []Blob) {
	slices.SortFunc(blobs, func(a, b Blob) int { return strings.Compare(a.Path, b.Path) })
}

// Content returns what a commit of everything would hold below dir, as far as keep accepts it,
// by path. Committing a file does not change its entry.
func Content(ctx context.Context, repo *Repo, dir string, keep func(path string) bool) ([]Blob, error) {
	found, err := list(ctx, repo, dir, keep)
	if err != nil {
		return nil, err
	}
	blobs := append(found.files, found.unseen...)
	for _, path := range found.nested {
		id, err := nestedID(ctx, filepath.Join(dir, path))
		if err != nil {
			return nil, err
		}
		blobs = append(blobs, Blob{path, modeSubmodule, id})
	}
	sortByPath(blobs)
	return blobs, nil
}

// nestedID is a clean submodule's commit, or a hash of a dirty one's content.
func nestedID(ctx context.Context, top string) (string, error) {
	repo := Open(top)
	dirty, err := Dirty(ctx, repo, top)
	if len(dirty) == 0 || err != nil {
		return Head(ctx, top), err
	}
	blobs, err := Content(ctx, repo, top, func(string) bool { return true })
	return text.Hash(text.Encode(blobs)), err
}

// Snapshot is what a program can read in a worktree, less what Git ignores. Paths start at the top.
type Snapshot struct {
	// Files include those of submodules and nested repositories, so that no commit alters the list.
	Files []Blob
	// Deleted are in the index and no longer in the worktree.
	Deleted []string
	// Unseen are tracked, but a sparse checkout or a submodule that is not checked out keeps them away.
	Unseen []string
	// Overlooked differ from the index, but Git was told not to look, so a commit would leave them out.
	Overlooked []string
	// Unmerged have a conflict that is not resolved.
	Unmerged []string
	// Uncommitted differ from HEAD, staged or not.
	Uncommitted []string
	// Nested are the tops of the submodules and nested repositories.
	Nested []string
}

// Snapshot looks at the whole worktree. Its other worktrees are no part of it, wherever they lie.
func (r *Repo) Snapshot(ctx context.Context) (*Snapshot, error) {
	found, err := list(ctx, r, r.Top, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Files: found.files, Deleted: found.deleted, Overlooked: found.overlooked, Unmerged: found.unmerged}
	s.Uncommitted = found.uncommitted
	for _, blob := range found.unseen {
		s.Unseen = append(s.Unseen, blob.Path)
	}
	for _, path := range found.nested {
		inner, err := Open(filepath.Join(r.Top, path)).Snapshot(ctx)
		if err != nil {
			return nil, err
		}
		s.include(path, inner)
	}
	sortByPath(s.Files)
	return s, nil
}

func (s *Snapshot) include(folder string, inner *Snapshot) {
	for _, blob := range inner.Files {
		s.Files = append(s.Files, Blob{folder + "/" + blob.Path, blob.Mode, blob.ID})
	}
	below := func(outer, paths []string) []string {
		for _, path := range paths {
			outer = append(outer, folder+"/"+path)
		}
		return outer
	}
	s.Deleted = below(s.Deleted, inner.Deleted)
	s.Unseen = below(s.Unseen, inner.Unseen)
	s.Overlooked = below(s.Overlooked, inner.Overlooked)
	s.Unmerged = below(s.Unmerged, inner.Unmerged)
	s.Uncommitted = below(s.Uncommitted, inner.Uncommitted)
	s.Nested = below(append(s.Nested, folder), inner.Nested)
}
