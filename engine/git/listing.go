package git

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// listing is one repository's files below a folder. Clean files take their ID from the index, so
// that only dirty ones are read.
type listing struct {
	files, unseen                         []Blob
	nested, deleted, overlooked, unmerged []string
	uncommitted                           []string
	// unsettled means that git could not identify the files.
	unsettled bool
}

// entry is a path that must be looked at in the worktree.
type entry struct {
	// Blob has the worktree's mode if git status gave one, and at last the worktree's ID.
	Blob
	// indexed is the index's version. Its ID is "" for an untracked file.
	indexed Blob
	// unwatched is marked assume-unchanged or skip-worktree, and sparse the latter.
	unwatched, sparse bool
}

// list looks again if a file goes away before git has read it, as an editor's or a build's temporary files do.
func list(ctx context.Context, repo *Repo, dir string, keep func(string) bool) (*listing, error) {
	const maxLooks = 5
	for looks := 1; ; looks++ {
		found, err := listOnce(ctx, repo, dir, keep)
		if err == nil || found == nil || !found.unsettled || looks == maxLooks {
			return found, err
		}
	}
}

func listOnce(ctx context.Context, repo *Repo, dir string, keep func(string) bool) (*listing, error) {
	var (
		found     listing
		dirty     map[string]string
		statusErr error
		status    sync.WaitGroup
	)
	status.Go(func() { dirty, statusErr = found.worktreeModes(ctx, repo, dir) })
	index, err := Fields(ctx, dir, "ls-files", "--stage", "-v", "-z")
	status.Wait()
	if err != nil {
		return nil, err
	}
	if statusErr != nil {
		return nil, statusErr
	}
	doubtful := map[string]*entry{}
	for path, mode := range dirty {
		if keep(path) {
			doubtful[path] = &entry{Blob: Blob{Path: path, Mode: mode}}
		}
	}
	found.files = make([]Blob, 0, len(index))
	for _, line := range index {
		info, path, _ := strings.Cut(line, "\t") // "<tag> <mode> <id> <stage>"
		tag, blob := info[0], Blob{Path: path, Mode: info[2:8], ID: info[9 : len(info)-2]}
		switch e := doubtful[path]; {
		case e != nil:
			e.indexed = blob
		case !keep(path):
		case tag == 'H' && blob.Mode != modeSubmodule:
			found.files = append(found.files, blob)
		default:
			doubtful[path] = &entry{Blob: blob, indexed: blob, unwatched: tag != 'H', sparse: tag == 'S' || tag == 's'}
		}
	}
	return &found, found.add(ctx, repo, dir, doubtful)
}

// worktreeModes maps each path that differs from the index to its mode in the
// worktree, or to "" where git does not report one. It also notes what is unmerged or uncommitted.
func (l *listing) worktreeModes(ctx context.Context, repo *Repo, dir string) (map[string]string, error) {
	// Submodules are looked at one by one. The settings undo those that hide an edit which kept its time.
	git := call{dir: dir, settings: []string{"core.trustctime=true", "core.checkStat=default"}}
	args := []string{
		"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all",
	}
	prefix := repo.Prefix(dir)
	if prefix != "" {
		args = append(args, "--", ".")
	}
	lines, err := git.fields(ctx, nil, args...)
	modes := map[string]string{}
	for _, line := range lines {
		var path string
		switch line[0] {
		case '?':
			path = strings.TrimPrefix(line[2:], prefix)
			modes[strings.TrimSuffix(path, "/")] = ""
		case 'u':
			fields := strings.SplitN(line, " ", 11)
			path = strings.TrimPrefix(fields[10], prefix)
			modes[path], l.unmerged = fields[6], append(l.unmerged, path)
		case '1':
			fields := strings.SplitN(line, " ", 9)
			path = strings.TrimPrefix(fields[8], prefix)
			if line[3] != '.' {
				modes[path] = fields[5]
			}
		}
		if path != "" && !strings.HasSuffix(path, "/") { // a folder is another repository or worktree
			l.uncommitted = append(l.uncommitted, path)
		}
	}
	return modes, err
}

// add sorts the doubtful paths by what the worktree has there.
func (l *listing) add(ctx context.Context, repo *Repo, dir string, doubtful map[string]*entry) error {
	var present []*entry
	for _, path := range slices.Sorted(maps.Keys(doubtful)) {
		e, abs := doubtful[path], filepath.Join(dir, path)
		info, _ := os.Lstat(abs)
		found := info != nil
		switch {
		case !found && e.sparse:
			l.unseen = append(l.unseen, e.indexed)
		case found && (info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0):
			present = append(present, e)
		case found && Open(abs) != nil:
			if !repo.hasWorktreeAt(abs) {
				l.nested = append(l.nested, path)
			}
		case found && e.indexed.Mode == modeSubmodule:
			l.unseen = append(l.unseen, e.indexed)
		case e.unwatched:
			l.overlooked = append(l.overlooked, path)
		default:
			l.deleted = append(l.deleted, path)
		}
	}
	if err := identify(ctx, repo, dir, present); err != nil {
		l.unsettled = true // the file may be back by now, so its absence is not asked for
		return err
	}
	for _, e := range present {
		l.files = append(l.files, e.Blob)
		if e.unwatched && e.ID != e.indexed.ID {
			l.overlooked = append(l.overlooked, e.Path)
		}
	}
	return nil
}
