package httpapi

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"comet/engine/fault"
	"comet/engine/project"
)

// Listen opens a loopback port; 0 takes any that is free.
func Listen(ctx context.Context, port int) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fault.New("START_FAILED", "cannot listen on port %d: %v", port, errors.Unwrap(err)).
			Hint("Choose another with --port. comet never ends the program that has it.")
	}
	return listener, nil
}

// Port returns a listener's port.
func Port(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }

// serve answers on listener until ctx ends, then lets running requests finish.
func serve(ctx context.Context, listener net.Listener, handlerFor hostRouter) error {
	server := &http.Server{
		Handler:           guard{port: Port(listener), handlerFor: handlerFor},
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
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

// directRouter serves one project at the loopback address itself.
func directRouter(ctx context.Context, open *sites, p *project.Project, identity Identity) hostRouter {
	return func(host string) (http.Handler, error) {
		if !isLoopback(host) {
			return nil, unknownHost()
		}
		s, err := open.of(ctx, p)
		if err != nil {
			return nil, err
		}
		return withHealth(identity.of(s), s), nil
	}
}

// Serve serves one project, which has a database, until ctx ends.
func Serve(ctx context.Context, listener net.Listener, p *project.Project, version string) error {
	open := &sites{version: version}
	defer open.close()
	return serve(ctx, listener, directRouter(ctx, open, p, NewIdentity(version)))
}
