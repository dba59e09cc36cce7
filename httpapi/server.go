package httpapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/project"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; worker-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Listen opens a loopback port; 0 takes any that is free.
func Listen(ctx context.Context, port int) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fault.New("START_FAILED", "cannot listen on port %d: %v", port, errors.Unwrap(err)).Hint("Choose another with --port. comet never ends the program that has it.")
	}
	return listener, nil
}

// Port returns a listener's port.
func Port(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }

// guarded passes on only requests for a host that route knows, from a page of
// that same host. That stops DNS rebinding, and other sites' scripts.
func guarded(port int, route func(host string) (http.Handler, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{"Content-Security-Policy": contentPolicy, "X-Content-Type-Options": "nosniff",
			"Referrer-Policy": "same-origin", "Cache-Control": "no-store", "Cross-Origin-Resource-Policy": "same-origin"} {
			w.Header().Set(name, value)
		}
		address := url.URL{Host: r.Host}
		var handler http.Handler
		var err error
		if cmp.Or(address.Port(), "80") == strconv.Itoa(port) {
			handler, err = route(strings.ToLower(address.Hostname()))
		}
		switch origin := r.Header.Get("Origin"); {
		case err != nil:
			writeError(w, err)
		case handler == nil:
			writeError(w, fault.New("HOST_REJECTED", "this workbench is not served under that host").Hint("Use the URL that `comet workbench` prints."))
		case origin != "" && origin != "http://"+r.Host:
			writeError(w, fault.New("ORIGIN_REJECTED", "requests from other sites are refused").Hint("Use the workbench's own page."))
		default:
			handler.ServeHTTP(w, r)
		}
	})
}

func isLoopback(host string) bool { return host == "127.0.0.1" || host == "localhost" }

// serve answers on listener until ctx ends, then lets running requests finish.
func serve(ctx context.Context, listener net.Listener, route func(host string) (http.Handler, error)) error {
	server := &http.Server{Handler: guarded(Port(listener), route), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx }}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("the server stopped: %w", err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil { // a browser may hold a connection that it never uses
		return server.Close()
	}
	return nil
}

// serveDirect serves one project at the loopback address itself.
func serveDirect(ctx context.Context, listener net.Listener, open *sites, p *project.Project, identity Identity) error {
	return serve(ctx, listener, func(host string) (http.Handler, error) {
		if !isLoopback(host) {
			return nil, nil
		}
		s, err := open.of(ctx, p)
		if err != nil {
			return nil, err
		}
		return withHealth(identity.of(s), s), nil
	})
}

// Serve serves one project, which has a database, until ctx ends.
func Serve(ctx context.Context, listener net.Listener, p *project.Project, version string) error {
	open := &sites{version: version}
	defer open.close()
	return serveDirect(ctx, listener, open, p, NewIdentity(version))
}
