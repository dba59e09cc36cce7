package project

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"

	"comet/engine/fault"
	"comet/engine/git"
)

// Content identifies each of the project's files that keep accepts: in Git the
// tracked and unignored ones, elsewhere all but the usual caches.
func (p *Project) Content(ctx context.Context, keep func(path string) bool) ([]git.Blob, error) {
	if p.Repo != nil {
		return git.Content(ctx, p.Repo, p.Dir(), keep)
	}
	var blobs []git.Blob
	err := fs.WalkDir(os.DirFS(p.Dir()), ".", func(path string, entry fs.DirEntry, err error) error {
		blob := git.Blob{Path: path}
		switch {
		case err != nil:
		case entry.IsDir() && p.isCache(path):
			return fs.SkipDir
		case entry.IsDir() || !keep(path):
			return nil
		case entry.Type().IsRegular():
			blob.ID, err = hashFile(p.Root.Abs(path))
		default:
			blob.ID, _ = os.Readlink(p.Root.Abs(path))
		}
		if err != nil {
			return fault.New("FILE_UNREADABLE", "cannot read: %v", err).At(path, 0).
				Hint("Check its permissions, or run `git init` and ignore it.")
		}
		blobs = append(blobs, blob)
		return nil
	})
	return blobs, err
}

// isCache tells the folders that tools fill. target is one only beside the build file of a tool that fills it.
func (p *Project) isCache(folder string) bool {
	name := path.Base(folder)
	if name == "target" {
		return p.Root.Exists(path.Dir(folder)+"/Cargo.toml") || p.Root.Exists(path.Dir(folder)+"/pom.xml")
	}
	return slices.Contains([]string{".git", "node_modules", "__pycache__", ".pytest_cache", ".venv"}, name)
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}
