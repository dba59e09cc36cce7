package hookcall

import (
	"bytes"
	"cmp"
	"path/filepath"

	"comet/engine/files"
	"comet/engine/host"
	"comet/engine/project"
)

// findProject returns the comet project of the host's folder, else of a file to
// be written, else of another folder that the host has open; or nil.
func (c *Call) findProject(cwd string) *project.Project {
	const maxWrites = 8
	starts := []string{cmp.Or(c.Root, cwd)}
	for _, write := range c.Effects.Writes[:min(len(c.Effects.Writes), maxWrites)] {
		starts = append(starts, project.Resolve(write.Path))
	}
	for _, start := range append(starts, c.Payload.Roots...) {
		if p := projectAround(start, c.Getenv); p != nil && p.InUse() {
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

func hasOwnHooks(p *project.Project, h host.Description) bool {
	installed, _ := p.Root.Read(h.HookFile.Path, files.MaxSettings) // a file that cannot be read runs no hook
	return bytes.Contains(installed, []byte("--platform "+h.Name))
}
