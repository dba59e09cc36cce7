package httpapi

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"comet/engine/store"
)

const pingInterval = 15 * time.Second

// hub watches the database once for all of a project's pages, and only while there is one.
type hub struct {
	db    *store.DB
	mu    sync.Mutex
	pages map[chan struct{}]bool
	stop  context.CancelFunc
	// closed ends the streams, so that their pages connect again.
	closed chan struct{}
}

func newHub(db *store.DB) *hub {
	return &hub{db: db, pages: map[chan struct{}]bool{}, closed: make(chan struct{})}
}

// subscribe returns a channel that is ready at once, and again after each commit. A slow page skips some.
func (h *hub) subscribe() (changed chan struct{}, leave func()) {
	changed = make(chan struct{}, 1)
	changed <- struct{}{}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pages[changed] = true
	if len(h.pages) == 1 {
		var ctx context.Context
		ctx, h.stop = context.WithCancel(context.Background())
		go h.watch(ctx)
	}
	return changed, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.pages, changed)
		if len(h.pages) == 0 {
			h.stop()
		}
	}
}

func (h *hub) watch(ctx context.Context) {
	// After a failure the pages are told as well: their next request shows the cause.
	for h.db.Watch(ctx, h.broadcast) != nil {
		_, _ = h.broadcast()
		select {
		case <-ctx.Done():
			return
		case <-time.After(5 * time.Second):
		}
	}
}

func (h *hub) broadcast() (done bool, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for page := range h.pages {
		select {
		case page <- struct{}{}:
		default:
		}
	}
	return false, nil
}

func (s *site) streamEvents(r *request) (any, error) {
	changed, leave := s.events.subscribe()
	defer leave()
	w := r.Response()
	w.Header().Set("Content-Type", "text/event-stream")
	w.WriteHeader(http.StatusOK)
	ping := time.NewTicker(pingInterval)
	defer ping.Stop()
	for {
		event := "ping"
		select {
		case <-r.Request().Context().Done():
			return nil, nil
		case <-s.events.closed:
			return nil, nil
		case <-changed:
			event = "state"
		case <-ping.C:
		}
		if _, err := fmt.Fprintf(w, "retry: 1000\nevent: %s\ndata: {}\n\n", event); err != nil {
			return nil, err
		}
		w.Flush()
	}
}
