package httpapi

import (
	"context"
	"crypto/subtle"
	"hash/crc32"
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

	sites         sites
	mu            sync.Mutex
	directPorts   map[string]int // by the ID of each project that has been asked for directly
	directServers sync.WaitGroup
}

// Serve runs until ctx ends or the launcher stops it.
func (s *Shared) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	s.sites.version = s.BuildID
	s.directPorts = map[string]int{}
	launcherRoutes := s.launcherRoutes(ctx, stop)
	err := serve(ctx, listener, func(host string) (http.Handler, error) {
		if isLoopback(host) {
			return launcherRoutes, nil
		}
		return s.projectAt(ctx, host)
	})
	stop()
	s.directServers.Wait()
	s.sites.close()
	return err
}

// projectAt looks the name up each time, since it may be given to another project.
func (s *Shared) projectAt(ctx context.Context, host string) (http.Handler, error) {
	name, isNamed := strings.CutSuffix(host, ".localhost")
	if !isNamed {
		return nil, unknownHost()
	}
	p, err := s.Find(name)
	if err != nil {
		return nil, err
	}
	if p == nil {
		return nil, unknownHost()
	}
	found, err := s.sites.of(ctx, p)
	if err != nil {
		return nil, err
	}
	return withHealth(s.of(found), found), nil
}

func (s *Shared) launcherRoutes(ctx context.Context, stop func()) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST "+StopPath, s.forLauncher(func(*http.Request) (any, error) {
		if err := s.requireNoDraft(ctx); err != nil {
			return nil, err
		}
		stop()
		return nothing{}, nil
	}))
	routes.HandleFunc("POST "+DirectPath, s.forLauncher(func(r *http.Request) (any, error) {
		return s.openDirect(ctx, r.URL.Query().Get("name"))
	}))
	return withHealth(s.Identity, routes)
}

func (s *Shared) forLauncher(run func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.Secret)) != 1 {
			writeError(w, access.Unauthorized())
			return
		}
		answer, err := run(r)
		if err != nil {
			writeError(w, err)
			return
		}
		writeJSON(w, http.StatusOK, answer)
	}
}

// requireNoDraft fails while a page has an unsaved draft. A project that cannot be read has no page to lose.
func (s *Shared) requireNoDraft(ctx context.Context) error {
	for _, open := range s.sites.all() {
		if drafting, _ := store.View(ctx, open.DB, maps.AnyDraft); drafting {
			return fault.New("UI_PENDING", "a page of %s has an unsaved edit", open.Project.Name()).
				Hint("Save or discard it, then stop again.")
		}
	}
	return nil
}

// Direct is the port on which one project is served without a name.
type Direct struct {
	Port int `json:"port"`
}

func (s *Shared) openDirect(ctx context.Context, name string) (*Direct, error) {
	p, err := s.Find(name)
	if err != nil {
		return nil, err
	}
	if p == nil {
		return nil, fault.New("NOT_FOUND", "no project has that name").Hint("Run `comet workbench` in it.")
	}
	found, err := s.sites.of(ctx, p)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if port, isOpen := s.directPorts[p.ID()]; isOpen {
		return &Direct{Port: port}, nil
	}
	listener, err := Listen(ctx, usualPort(p))
	if err != nil { // another program has it
		listener, err = Listen(ctx, 0)
	}
	if err != nil {
		return nil, err
	}
	s.directPorts[p.ID()] = Port(listener)
	router := directRouter(ctx, &s.sites, found.Project, s.Identity)
	s.directServers.Go(func() { _ = serve(ctx, listener, router) })
	return &Direct{Port: Port(listener)}, nil
}

// usualPort is the same at each start, since a browser keeps drafts and preferences by port. It lies below the range
// from which systems hand out free ports.
func usualPort(p *project.Project) int {
	const first, count = 20_000, 10_000
	return first + int(crc32.ChecksumIEEE([]byte(p.ID()))%count)
}
