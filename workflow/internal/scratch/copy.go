package scratch

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/workflow/internal/testcode"
)

// Copy is a scratch copy of a worktree that can take on any version of the source.
type Copy struct {
	*Folder
	// Root is the project's root in the copy.
	Root files.Dir

	project *project.Project
	// top is the copy of the repository's top.
	top     string
	current testcode.Tree
}

// Original is what a copy is made of. Paths are relative to the project root.
type Original struct {
	Project *project.Project
	Source  testcode.Tree
	// Documents are the workflow's files that a test could read, and Nested the submodules.
	Documents []git.Blob
	Nested    []string
}

// NewCopy copies a worktree's files, and borrows its ignored ones.
func NewCopy(ctx context.Context, store files.Dir, original Original) (*Copy, error) {
	folder, err := NewFolder(store)
	if err != nil {
		return nil, err
	}
	p := original.Project
	c := &Copy{Folder: folder, project: p, current: maps.Clone(original.Source)}
	c.top = filepath.Join(folder.Path, "copy", filepath.Base(p.Repo.Top)) // some tools go by the folder's name
	c.Root = files.Dir(filepath.Join(c.top, p.Prefix()))
	if err := c.fill(ctx, original); err != nil {
		folder.Remove()
		return nil, err
	}
	return c, nil
}

func (c *Copy) fill(ctx context.Context, original Original) error {
	if err := os.MkdirAll(string(c.Root), 0o700); err != nil {
		return err
	}
	for _, tree := range []testcode.Tree{original.Source, testcode.TreeOf(original.Documents)} {
		for name := range tree {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := c.copyFile(c.project.Root.Abs(name)); err != nil {
				return err
			}
		}
	}
	tops := []string{c.project.Repo.Top}
	for _, nested := range original.Nested {
		tops = append(tops, c.project.Root.Abs(nested))
	}
	for _, top := range tops {
		if err := c.borrowIgnored(ctx, top); err != nil {
			return err
		}
	}
	return nil
}

// twin returns the copy's path for one in the real tree, and whether it lies there.
func (c *Copy) twin(origin string) (string, bool) {
	rel, inside := files.Dir(c.project.Repo.Top).Rel(origin)
	return filepath.Join(c.top, rel), inside
}

func (c *Copy) copyFile(origin string) error {
	twin, _ := c.twin(origin)
	if err := os.MkdirAll(filepath.Dir(twin), 0o777); err != nil {
		return err
	}
	if target, err := os.Readlink(origin); err == nil {
		return os.Symlink(c.retarget(origin, target), twin)
	}
	source, err := os.Open(origin)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	copied, err := os.OpenFile(twin, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	defer copied.Close()
	_, err = io.Copy(copied, source)
	return err
}

// retarget makes a link of the real tree lead within the copy, or to the same place outside both.
func (c *Copy) retarget(link, target string) string {
	abs := target
	if !filepath.IsAbs(target) {
		abs = filepath.Join(filepath.Dir(link), target)
	}
	switch twin, inside := c.twin(abs); {
	case !inside:
		return abs
	case filepath.IsAbs(target):
		return twin
	}
	return target
}

// Become rewrites the files in which the copy differs from tree. read gives a file's content in that version.
func (c *Copy) Become(tree testcode.Tree, read func(git.Blob) ([]byte, error)) error {
	// os.Root keeps each write inside the copy, although some of its folders are links to the real tree.
	top, err := os.OpenRoot(c.top)
	if err != nil {
		return err
	}
	defer top.Close()
	differing := tree.Differences(c.current)
	for _, name := range differing {
		if err := top.RemoveAll(c.fromTop(name)); err != nil {
			return err
		}
		delete(c.current, name)
		for folder := filepath.Dir(c.fromTop(name)); folder != "." && top.Remove(folder) == nil; {
			folder = filepath.Dir(folder)
		}
	}
	for _, name := range differing {
		blob, present := tree[name]
		if !present {
			continue
		}
		content, err := read(blob)
		if err != nil {
			return err
		}
		if err := c.write(top, blob, content); err != nil {
			return err
		}
		c.current[name] = blob
	}
	return nil
}

func (c *Copy) fromTop(name string) string { return filepath.Join(c.project.Prefix(), name) }

func (c *Copy) write(top *os.Root, blob git.Blob, content []byte) error {
	name := c.fromTop(blob.Path)
	if err := top.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if blob.IsLink() {
		return top.Symlink(c.retarget(c.project.Root.Abs(blob.Path), string(content)), name)
	}
	mode := fs.FileMode(0o666)
	if blob.IsExecutable() {
		mode = 0o777
	}
	return top.WriteFile(name, content, mode)
}

// Redirect returns words, such as arguments or variables, with the copy in place of the real tree.
func (c *Copy) Redirect(words []string) []string {
	origin := c.project.Repo.Top
	pairs := []string{}
	for _, end := range []string{string(filepath.Separator), string(filepath.ListSeparator), "\x00"} {
		pairs = append(pairs, origin+end, c.top+end)
	}
	replacer := strings.NewReplacer(pairs...)
	redirected := make([]string, len(words))
	for i, word := range words {
		redirected[i] = strings.TrimSuffix(replacer.Replace(word+"\x00"), "\x00")
	}
	return redirected
}

// Environ returns the variables for a run in the copy. Its builds share no output with the real tree's.
func (c *Copy) Environ() []string {
	return append(c.Redirect(git.Environ()),
		"CARGO_TARGET_DIR="+filepath.Join(c.slot.cache(), "cargo"),
		"PYTHONDONTWRITEBYTECODE=1", // a .pyc is trusted by the second, and versions follow each other faster
		"COMET_REAL_TREE="+c.project.Repo.Top, "COMET_COPY="+c.top, "COMET_LEAK_NOTE="+c.leakNote(),
		"GIT_CEILING_DIRECTORIES="+c.Path)
}

// NewReportDir makes an empty folder for one run's report.
func (f *Folder) NewReportDir() (string, error) { return os.MkdirTemp(f.Path, "report-") }

// RequireSelfContained fails if one of the settings files leads to the real tree by its full path.
func (c *Copy) RequireSelfContained(settings []string) error {
	for _, name := range settings {
		if content, _ := os.ReadFile(c.Root.Abs(name)); c.mentionsRealTree(content) {
			return fmt.Errorf("%s leads to the real tree", name)
		}
	}
	return nil
}

func (c *Copy) mentionsRealTree(content []byte) bool {
	_, after, found := strings.Cut(string(content), c.project.Repo.Top)
	return found && (after == "" || strings.ContainsAny(after[:1], "/\\\"' \r\n"))
}
