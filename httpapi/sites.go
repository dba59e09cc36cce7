package httpapi

import (
	"context"
	"maps"
	"slices"
	"sync"

	"comet/engine/fault"
	"comet/engine/project"
)

// sites are the projects that a server has open.
type sites struct {
	version string
	mu      sync.Mutex
	open    map[string]*site // by project ID
}

// of opens a project at its first request, and again if its database was deleted and made anew.
// One that a later comet has upgraded meanwhile is then refused.
func (s *sites) of(ctx context.Context, p *project.Project) (*site, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.open[p.ID()]; known != nil {
		if !known.DB.Replaced() && !known.outdated(ctx) {
			return known, nil
		}
		known.close()
		delete(s.open, p.ID())
	}
	if !p.HasDatabase() {
		return nil, fault.New("NOT_FOUND", "the project's database is gone").
			Hint("Run `comet workbench` in the project.")
	}
	opened, err := openSite(ctx, p, s.version)
	if err != nil {
		return nil, err
	}
	if s.open == nil {
		s.open = map[string]*site{}
	}
	s.open[p.ID()] = opened
	return opened, nil
}

func (s *sites) all() []*site {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.open))
}

func (s *sites) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, open := range s.open {
		open.close()
	}
	clear(s.open)
}
