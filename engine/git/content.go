package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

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

// Content returns the tracked and unignored files below dir that keep accepts,
// by path. Clean files take their ID from the index, so only dirty ones are read,
// and committing a file does not change its entry.
func Content(ctx context.Context, repo *Repo, dir string, keep func(path string) bool) ([]Blob, error) {
	var (
		dirty     map[string]string
		statusErr error
		status    sync.WaitGroup
	)
	status.Go(func() { dirty, statusErr = worktreeModes(ctx, repo, dir) })
	blobs, unwatched, err := indexed(ctx, dir, keep)
	status.Wait()
	if err != nil {
		return nil, err
	}
	if statusErr != nil {
		return nil, statusErr
	}
	for _, blob := range unwatched {
		dirty[blob.Path] = blob.Mode
	}
	if len(dirty) == 0 {
		return blobs, nil
	}
	blobs = slices.DeleteFunc(blobs, func(b Blob) bool { _, isDirty := dirty[b.Path]; return isDirty })
	var changed []Blob
	for path, mode := range dirty {
		if keep(path) {
			changed = append(changed, Blob{Path: path, Mode: mode})
		}
	}
	if changed, err = identify(ctx, dir, changed); err != nil {
		return nil, err
	}
	blobs = append(blobs, changed...)
	slices.SortFunc(blobs, func(a, b Blob) int { return strings.Compare(a.Path, b.Path) })
	return blobs, nil
}

// indexed lists the index. unwatched are the present files that git status does
// not look at, because they are marked assume-unchanged or skip-worktree.
func indexed(ctx context.Context, dir string, keep func(string) bool) (blobs, unwatched []Blob, err error) {
	entries, err := Fields(ctx, dir, "ls-files", "--stage", "-v", "-z")
	blobs = make([]Blob, 0, len(entries))
	for _, entry := range entries {
		info, path, _ := strings.Cut(entry, "\t") // "H <mode> <id> <stage>"
		if !keep(path) {
			continue
		}
		blob := Blob{Path: path, Mode: info[2:8], ID: info[9 : len(info)-2]}
		blobs = append(blobs, blob)
		if tag := info[0]; tag != 'H' && blob.Mode != modeSubmodule {
			if _, err := os.Lstat(filepath.Join(dir, path)); err == nil || tag == 'h' {
				unwatched = append(unwatched, blob)
			}
		}
	}
	return blobs, unwatched, err
}

// worktreeModes maps each path that differs from the index to its mode in the
// worktree, or to "" where git does not report one.
func worktreeModes(ctx context.Context, repo *Repo, dir string) (map[string]string, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"}
	prefix := repo.Prefix(dir)
	if prefix != "" {
		args = append(args, "--", ".")
	}
	entries, err := Fields(ctx, dir, args...)
	modes := map[string]string{}
	for _, entry := range entries {
		switch {
		case entry[0] == '?':
			modes[strings.TrimSuffix(strings.TrimPrefix(entry[2:], prefix), "/")] = ""
		case entry[0] == 'u':
			fields := strings.SplitN(entry, " ", 11)
			modes[strings.TrimPrefix(fields[10], prefix)] = fields[6]
		case entry[0] == '1' && entry[3] != '.':
			fields := strings.SplitN(entry, " ", 9)
			modes[strings.TrimPrefix(fields[8], prefix)] = fields[5]
		}
	}
	return modes, err
}

// identify fills in the IDs of files in the worktree and drops those that are gone.
func identify(ctx context.Context, dir string, candidates []Blob) ([]Blob, error) {
	var regular, others []Blob
	for _, blob := range candidates {
		abs := filepath.Join(dir, blob.Path)
		info, err := os.Lstat(abs)
		switch {
		case err != nil:
			continue
		case info.Mode().IsRegular():
			if blob.Mode == "" {
				blob.Mode = modeFile
				if info.Mode()&0o100 != 0 {
					blob.Mode = modeExecutable
				}
			}
			regular = append(regular, blob)
			continue
		case info.Mode()&fs.ModeSymlink != 0:
			blob.Mode = modeSymlink
			blob.ID, err = linkID(ctx, dir, abs)
		case info.IsDir() && Open(abs) != nil:
			blob.Mode = modeSubmodule
			blob.ID, err = nestedID(ctx, abs)
		default:
			continue
		}
		if err != nil {
			return nil, err
		}
		others = append(others, blob)
	}
	if err := hashFiles(ctx, dir, regular); err != nil {
		return nil, err
	}
	return append(others, regular...), nil
}

func linkID(ctx context.Context, dir, abs string) (string, error) {
	target, err := os.Readlink(abs)
	if err != nil {
		return "", err
	}
	id, err := Pipe(ctx, dir, []byte(target), "hash-object", "--stdin")
	return strings.TrimSpace(string(id)), err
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

// hashFiles sets each ID with one git process, which applies the same filters as a commit.
func hashFiles(ctx context.Context, dir string, blobs []Blob) error {
	if len(blobs) == 0 {
		return nil
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var paths strings.Builder
	for _, blob := range blobs {
		paths.WriteString(`"` + quote.Replace(filepath.Join(dir, blob.Path)) + "\"\n")
	}
	out, err := Pipe(ctx, dir, []byte(paths.String()), "hash-object", "--stdin-paths")
	if err != nil {
		return err
	}
	for i, id := range strings.Fields(string(out)) {
		blobs[i].ID = id
	}
	return nil
}
