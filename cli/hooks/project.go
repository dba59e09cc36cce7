package hooks

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"

	"comet/engine/files"
	"comet/engine/host"
	"comet/engine/project"
	"comet/engine/store"
)

// findProject returns the comet project of the host's folder, else of a file to
// be written, else of another folder that the host has open; or nil.
func (h *hook) findProject(cwd string) *project.Project {
	const maxWrites = 8
	starts := []string{cmp.Or(h.Root, cwd)}
	for _, write := range h.effects.Writes[:min(len(h.effects.Writes), maxWrites)] {
		starts = append(starts, project.Resolve(write.Path))
	}
	for _, start := range append(starts, h.payload.Roots...) {
		if p := projectAround(start, h.Getenv); p != nil && p.InUse() {
			return p
		}
	}
	return nil
}

// projectAround climbs from a path that may be a file, or may not exist yet.
func projectAround(path string, getenv func(string) string) *project.Project {
	for {
		if p, err := project.Find(path, getenv); err == nil {
			return p
		}
		parent := filepath.Dir(path)
		if parent == path {
			return nil
		}
		path = parent
	}
}

// inUse tells a comet project from a repository in which someone merely ran a command that reads.
func inUse(ctx context.Context, db *store.DB, p *project.Project) (bool, error) {
	if p.Root.Exists(project.ConfigPath) {
		return true, nil
	}
	return store.View(ctx, db, (*store.Tx).HasJournal)
}

func hasOwnHooks(p *project.Project, h host.Description) bool {
	installed, _ := p.Root.Read(h.HookFile.Path, files.MaxSettings) // a file that cannot be read runs no hook
	return bytes.Contains(installed, []byte("--platform "+h.Name))
}
