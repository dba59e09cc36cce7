package scratch

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/git"
)

// An ignored folder up to this size is copied, so that a test which writes there writes into the copy.
const (
	smallFiles = 2000
	smallBytes = 32 << 20
)

// isDerived tells what builds and test runs make of the source. Borrowed, it would bring the change
// into the base, or take the base's output back to the real tree.
func isDerived(name string) bool {
	derived := []string{
		"target", "build", "dist", "out", "coverage", "htmlcov", ".gradle", ".next", ".nuxt", ".turbo", ".cache",
		".vite", ".vite-temp", ".vitest", ".nyc_output", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache",
		".comet", ".worktrees",
	}
	return slices.Contains(derived, name) || strings.HasSuffix(name, ".pyc") || strings.HasSuffix(name, ".tsbuildinfo")
}

// borrowIgnored gives the copy what the repository at top ignores: libraries, settings, generated files.
func (c *Copy) borrowIgnored(ctx context.Context, top string) error {
	ignored, err := git.Fields(ctx, top, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
	if err != nil {
		return err
	}
	for _, name := range ignored {
		if slices.ContainsFunc(strings.Split(name, "/"), isDerived) {
			continue
		}
		if err := c.borrow(filepath.Join(top, name)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copy) borrow(origin string) error {
	twin, _ := c.twin(origin)
	info, err := os.Lstat(origin)
	if _, taken := os.Lstat(twin); err != nil || taken == nil {
		return nil //nolint:nilerr // it has vanished, or came with its folder
	}
	switch {
	case info.IsDir() && git.Open(origin) != nil:
		return nil // another worktree, or a repository of its own
	case filepath.Base(origin) == "node_modules":
		return c.mirrorPackages(origin)
	case info.IsDir() && isSmall(origin) && !isVirtualEnv(origin):
		return c.borrowEach(origin)
	case info.Mode().IsRegular() && info.Size() <= smallBytes || info.Mode()&fs.ModeSymlink != 0:
		return c.copyFile(origin)
	}
	return c.link(origin)
}

func (c *Copy) link(origin string) error {
	twin, _ := c.twin(origin)
	if err := os.MkdirAll(filepath.Dir(twin), 0o777); err != nil {
		return err
	}
	return os.Symlink(origin, twin)
}

func (c *Copy) borrowEach(folder string) error {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if isDerived(entry.Name()) {
			continue
		}
		if err := c.borrow(filepath.Join(folder, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// mirrorPackages links each package by itself, so that a workspace's link to its own package leads
// into the copy, and the runners' caches stay there.
func (c *Copy) mirrorPackages(folder string) error {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		origin := filepath.Join(folder, entry.Name())
		mirror := c.link
		switch {
		case strings.HasPrefix(entry.Name(), ".") && isDerived(entry.Name()):
			continue
		case strings.HasPrefix(entry.Name(), "@") || entry.Name() == ".bin":
			mirror = c.mirrorPackages
		case entry.Type()&fs.ModeSymlink != 0 && c.leadsToSource(origin):
			mirror = c.linkToTwin
		}
		if err := mirror(origin); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copy) leadsToSource(link string) bool {
	target, err := filepath.EvalSymlinks(link)
	twin, inside := c.twin(target)
	return err == nil && inside && !strings.Contains(twin[len(c.top):], "node_modules")
}

func (c *Copy) linkToTwin(link string) error {
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return err
	}
	from, _ := c.twin(link)
	to, _ := c.twin(target)
	if err := os.MkdirAll(filepath.Dir(from), 0o777); err != nil {
		return err
	}
	return os.Symlink(to, from)
}

func isVirtualEnv(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "pyvenv.cfg"))
	return err == nil
}

func isSmall(folder string) bool {
	count, size := 0, int64(0)
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || count > smallFiles || size > smallBytes {
			return fs.SkipAll
		}
		if info, _ := entry.Info(); info != nil {
			count, size = count+1, size+info.Size()
		}
		return nil
	})
	return count <= smallFiles && size <= smallBytes
}
