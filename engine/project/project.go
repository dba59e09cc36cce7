// Package project finds a project's root, its database and its configuration.
package project

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/system"
	"comet/engine/text"
)

// Project is one worktree of a project, as seen from one folder.
type Project struct {
	Root   files.Dir
	Cwd    string    // where the caller stands: Root or below
	Repo   *git.Repo // nil outside Git
	DBPath string
	Getenv func(string) string
}

// Find returns the project around start: the nearest folder with a comet
// configuration or a .git, else start itself. It starts no process.
func Find(start string, getenv func(string) string) (*Project, error) {
	cwd, found := realFolder(start)
	if !found {
		return nil, fault.New("INVALID_PATH", "%q is not a folder", start).Hint("Pass the project's folder to --root.")
	}
	p := &Project{Cwd: cwd, Getenv: getenv}
	home, _ := system.RealPath(Home(getenv))
	for dir := cwd; ; dir = filepath.Dir(dir) {
		p.Repo = git.Open(dir)
		if p.Repo == nil && git.IsBroken(dir) && !p.goesWithoutGit(dir) {
			return nil, brokenWorktree(dir)
		}
		// The home folder's .comet holds the user's defaults, not a project.
		if p.Root == "" && (p.Repo != nil || dir != home && marked(dir)) {
			p.Root = files.Dir(dir)
		}
		if p.Repo != nil || dir == filepath.Dir(dir) {
			break
		}
	}
	if p.Root == "" {
		p.Root = files.Dir(cwd)
	}
	p.DBPath = p.defaultDBPath()
	var err error
	if override := getenv("COMET_DB"); override != "" {
		p.DBPath, err = filepath.Abs(override)
	}
	return p, err
}

// goesWithoutGit reports whether a project has a database that needs no repository, as it does in a
// container that mounts the worktree alone.
func (p *Project) goesWithoutGit(top string) bool {
	root := cmp.Or(p.Dir(), top)
	return p.Getenv("COMET_DB") != "" || exists(filepath.Join(root, folderDatabase))
}

// brokenWorktree refuses a worktree that would otherwise pass for a new project, or for a part of the main one.
func brokenWorktree(top string) error {
	refusal := fault.New("WORKTREE_BROKEN", "the worktree's repository has moved or is gone").
		At(filepath.Join(top, ".git"), 0)
	for dir := top; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if repo := git.Open(dir); repo != nil && repo.Registers(top) {
			return refusal.Hint("Run `%s`.", text.Command("git", "-C", dir, "worktree", "repair", top))
		}
	}
	return refusal.Hint("Run `%s` in the repository. If that is not on this machine, set COMET_DB to a database file.",
		text.Command("git", "worktree", "repair", top))
}

func realFolder(name string) (resolved string, found bool) {
	abs, err := filepath.Abs(cmp.Or(system.Current.Abs("", name), name))
	if err != nil {
		return "", false
	}
	if resolved, err = system.RealPath(abs); err != nil {
		return "", false
	}
	info, err := os.Stat(resolved)
	return resolved, err == nil && info.IsDir()
}

// Home returns the user's home folder.
func Home(getenv func(string) string) string {
	if home := getenv("HOME"); home != "" {
		return home
	}
	return getenv("USERPROFILE")
}

func marked(dir string) bool {
	if !exists(filepath.Join(dir, ".comet")) {
		return false
	}
	return slices.ContainsFunc([]string{ConfigPath, folderDatabase, MovedNote}, func(name string) bool {
		return exists(filepath.Join(dir, name))
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Dir returns the root as a plain path.
func (p *Project) Dir() string { return string(p.Root) }

// Prefix returns the root's path below the worktree's top, with a final slash, or "".
func (p *Project) Prefix() string {
	if p.Repo == nil {
		return ""
	}
	return p.Repo.Prefix(p.Dir())
}

// MainRoot returns the project's root in the main worktree, or Root if there is none.
func (p *Project) MainRoot() files.Dir {
	if p.Repo == nil || p.Repo.MainTop() == "" {
		return p.Root
	}
	return files.Dir(filepath.Join(p.Repo.MainTop(), p.Prefix()))
}

// Branch returns the checked-out branch, or "" when detached or outside Git.
func (p *Project) Branch(ctx context.Context) string {
	if p.Repo == nil {
		return ""
	}
	return p.Repo.Branch(ctx)
}

// Worktree returns this project at another root, or nil if that folder is gone
// or belongs elsewhere, as it does after a repository is moved or copied.
func (p *Project) Worktree(root string) *Project {
	if root == p.Dir() {
		return p
	}
	other, err := Find(root, p.Getenv)
	if err != nil || other.Dir() != root || other.defaultDBPath() != p.defaultDBPath() {
		return nil
	}
	return other
}

// Rel returns a path that the caller typed, relative to the root.
func (p *Project) Rel(name string) (string, error) {
	abs := cmp.Or(system.Current.Abs("", name), filepath.Join(p.Cwd, name))
	if rel, inside := p.Root.Rel(Resolve(abs)); inside {
		return rel, nil
	}
	return "", fault.New("INVALID_PATH", "%q is outside the project %s", name, p.Root).
		Hint("Use a path inside the project.")
}

// Resolve follows the symbolic links in an absolute path whose end need not exist.
func Resolve(abs string) string { return resolve(abs, 40) }

func resolve(abs string, linksLeft int) string {
	if resolved, err := system.RealPath(abs); err == nil {
		return resolved
	}
	// Split does not clean, so "link/.." is resolved as the kernel would.
	parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(abs), string(filepath.Separator)))
	if parent == "" {
		return abs
	}
	parent = resolve(parent, linksLeft)
	abs = filepath.Join(parent, name)
	target, err := os.Readlink(abs)
	if err != nil || linksLeft == 0 {
		return abs
	}
	if !filepath.IsAbs(target) {
		target = parent + string(filepath.Separator) + target
	}
	return resolve(target, linksLeft-1)
}
