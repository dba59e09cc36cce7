package httpapi

import (
	"cmp"
	"context"
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
	"sync"

	"comet/engine/access"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/store"
)

// Shared is the one process that serves all of a user's projects, each at NAME.localhost.
type Shared struct {
	Identity
	// Secret lets the launcher stop the server. It gives no access to a project.
	Secret string
	// Find returns the project that is registered under a name, or nil.
	Find func(name string) (*project.Project, error)

	sites  sites
	mu     sync.Mutex
	direct map[string]int // the port of each project that has been asked for directly
	extra  sync.WaitGroup
}

// Serve runs until ctx ends or the launcher stops it.
func (s *Shared) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	s.sites.version, s.direct = s.BuildID, map[string]int{}
	admin := http.NewServeMux()
	admin.HandleFunc("POST "+StopPath, s.forLauncher(func(*http.Request) (any, error) { return s.stop(ctx, stop) }))
	admin.HandleFunc("POST "+DirectPath, s.forLauncher(func(r *http.Request) (any, error) { return s.openDirect(ctx, r.URL.Query().Get("name")) }))
	err := serve(ctx, listener, func(host string) (http.Handler, error) {
		if isLoopback(host) {
			return withHealth(s.Identity, admin), nil
		}
		name, named := strings.CutSuffix(host, ".localhost")
		if !named {
			return nil, nil
		}
		found, err := s.site(ctx, name)
		if found == nil {
			return nil, err
		}
		return withHealth(s.of(found), found), nil
	})
	stop()
	s.extra.Wait()
	s.sites.close()
	return err
}

// site looks the name up each time, since it may be given to another.
func (s *Shared) site(ctx context.Context, name string) (*site, error) {
	p, err := s.Find(name)
	if p == nil {
		return nil, err
	}
	return s.sites.of(ctx, p)
}

func (s *Shared) forLauncher(run func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.Secret)) != 1 {
			writeError(w, access.Unauthorized())
		} else if answer, err := run(r); err != nil {
			writeError(w, err)
		} else {
			writeJSON(w, http.StatusOK, answer)
		}
	}
}

// stop refuses while a page has an unsaved draft. A project that cannot be read has no page to lose.
func (s *Shared) stop(ctx context.Context, stop func()) (any, error) {
	for _, open := range s.sites.all() {
		if drafting, _ := store.View(ctx, open.DB, maps.AnyDraft); drafting {
			return nil, fault.New("UI_PENDING", "a page of %s has an unsaved edit", open.Project.Name()).Hint("Save or discard it, then stop again.")
		}
	}
	stop()
	return nothing{}, nil
}

// Direct is the port on which one project is served without a name.
type Direct struct {
	Port int `json:"port"`
}

func (s *Shared) openDirect(ctx context.Context, name string) (any, error) {
	found, err := s.site(ctx, name)
	if found == nil {
		return nil, cmp.Or(err, fault.New("NOT_FOUND", "no project has that name").Hint("Run `comet workbench` in it."))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.direct[found.Project.ID()] == 0 {
		listener, err := Listen(ctx, 0)
		if err != nil {
			return nil, err
		}
		s.direct[found.Project.ID()] = Port(listener)
		s.extra.Go(func() { _ = serveDirect(ctx, listener, &s.sites, found.Project, s.Identity) })
	}
	return Direct{s.direct[found.Project.ID()]}, nil
}
