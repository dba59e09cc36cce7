package conversation

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/shell"
	"comet/workflow"
)

// target is what a write would change.
type target struct {
	abs string
	// project is the worktree that abs is in, or nil for a path outside this project.
	project *project.Project
	workflow.Edit
}

// isFile reports whether the write is to one path of the project, which is known.
func (t target) isFile() bool { return t.project != nil && !t.Some }

func pathsOf(targets []target) (paths []string) {
	for _, t := range targets {
		paths = append(paths, t.Path)
	}
	return paths
}

// locate resolves a write's links, and finds its worktree from its own path.
func (c *Conversation) locate(w shell.Write) target {
	t := target{abs: resolve(w), Edit: workflow.Edit{Tree: w.Tree, Some: w.Some}}
	found, err := project.Find(nearestFolder(t.abs), c.project.Getenv)
	if err != nil {
		return t
	}
	// A nested repository or a plain folder counts as this worktree, if it is inside at all.
	p := cmp.Or(c.project.Worktree(found.Dir()), c.project)
	if rel, inside := p.Root.Rel(t.abs); inside && !files.Within(rel, ".git") {
		t.project, t.Path = p, rel
	}
	return t
}

// resolve follows the links in a write's path, but for the last if the write is to the folder's entry itself.
func resolve(w shell.Write) string {
	if parent, name := filepath.Split(w.Path); w.Entry && name != "" && name != "." && name != ".." {
		return filepath.Join(project.Resolve(parent), name)
	}
	return project.Resolve(w.Path)
}

// nearestFolder returns a path, or its nearest ancestor, that is an existing folder.
func nearestFolder(path string) string {
	for path != filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			break
		}
		path = filepath.Dir(path)
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// protected reports whether a write would reach the database, its logs, or the user's own settings.
func (c *Conversation) protected(t target) bool {
	database := project.Resolve(c.project.DBPath)
	if strings.HasPrefix(strings.ToLower(t.abs), strings.ToLower(database)) {
		return true
	}
	if _, holdsDatabase := files.Dir(t.abs).Rel(database); holdsDatabase && t.Tree {
		return true
	}
	if rel, beside := files.Dir(filepath.Dir(database)).Rel(t.abs); beside {
		if top, _, _ := strings.Cut(rel, "/"); top == "logs" || top == "inputs" {
			return true
		}
	}
	home := project.Home(c.project.Getenv)
	if home == "" {
		return false
	}
	settings := files.Dir(project.Resolve(filepath.Join(home, ".comet")))
	_, inSettings := settings.Rel(t.abs)
	return inSettings
}
