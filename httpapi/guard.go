package httpapi

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"comet/engine/fault"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; " +
	"connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// hostRouter returns the handler for a host name, or unknownHost's error.
type hostRouter func(host string) (http.Handler, error)

func unknownHost() error {
	return fault.New("HOST_REJECTED", "this workbench is not served under that host").
		Hint("Use the URL that `comet workbench` prints.")
}

func isLoopback(host string) bool { return host == "127.0.0.1" || host == "localhost" }

// guard passes on only requests for a host that it knows, from a page of that
// same host. That stops DNS rebinding, and other sites' scripts.
type guard struct {
	port       int
	handlerFor hostRouter
}

func (g guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	handler, err := g.admit(r)
	if err != nil {
		writeError(w, err)
		return
	}
	handler.ServeHTTP(w, r)
}

func (g guard) admit(r *http.Request) (http.Handler, error) {
	address := url.URL{Host: r.Host}
	if cmp.Or(address.Port(), "80") != strconv.Itoa(g.port) {
		return nil, unknownHost()
	}
	handler, err := g.handlerFor(strings.ToLower(address.Hostname()))
	if err != nil {
		return nil, err
	}
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return nil, fault.New("ORIGIN_REJECTED", "requests from other sites are refused").
			Hint("Use the workbench's own page.")
	}
	return handler, nil
}
