// Package httpapi serves the workbench: its pages, its JSON API and its live
// events. A route decides who may call, calls one operation, and prints.
package httpapi

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"comet/engine/fault"
	"comet/engine/oversight"
	"comet/engine/project"
	"comet/engine/store"
	"comet/schema"
	"comet/ui"
)

// site is one project's workbench.
type site struct {
	oversight.Service
	*echo.Echo
	version string
	events  *hub
	// stopSyncing returns when the sync at an interval has ended.
	stopSyncing func()
}

func openSite(ctx context.Context, p *project.Project, version string) (*site, error) {
	db, err := store.Open(ctx, p)
	if err != nil {
		return nil, err
	}
	s := &site{Service: oversight.Service{DB: db, Project: p}, Echo: echo.New(), version: version, events: newHub(db)}
	s.HTTPErrorHandler = handleError
	s.GET("/", s.page)
	s.GET("/login", s.login)
	assets := http.StripPrefix("/assets/", http.FileServerFS(ui.Assets()))
	s.GET("/assets/*", echo.WrapHandler(assets))
	s.GET("/assets/"+ui.Digest()+"/*", lastingAsset)
	for _, r := range s.routes() {
		s.Add(r.method, "/api/"+r.path, s.handler(r))
	}
	s.stopSyncing = s.keepSyncing(ctx)
	return s, nil
}

func (s *site) close() {
	close(s.events.closed)
	s.stopSyncing()
	_ = s.DB.Close() // what was committed is already durable
}

// outdated reports whether a later comet has upgraded the database. Any failure shows in the request itself.
func (s *site) outdated(ctx context.Context) bool {
	var version int
	_ = s.DB.Read(ctx, func(tx *store.Tx) error {
		_, err := tx.Get(&version, "PRAGMA user_version")
		return err
	})
	return version > schema.Version
}

func handleError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	if _, isRouting := errors.AsType[*echo.HTTPError](err); isRouting {
		err = fault.New("NOT_FOUND", "there is no such route").Hint("The routes are listed in docs/http-api.md.")
	}
	writeError(c.Response(), err)
}

// lastingAsset serves a file under the digest of them all, so that a browser need never ask for it again.
func lastingAsset(c echo.Context) error {
	c.Response().Header().Set("Cache-Control", "max-age=31536000, immutable")
	return echo.StaticDirectoryHandler(ui.Assets(), false)(c)
}

func (s *site) page(c echo.Context) error {
	err := s.checkHuman(c)
	if fault.Is(err, "UNAUTHORIZED") {
		return s.renderPage(c, ui.Page{})
	}
	if err != nil {
		return err
	}
	return s.renderPage(c, ui.Page{Project: s.Project.Name(), SignedIn: true})
}

func (s *site) renderPage(c echo.Context, page ui.Page) error {
	c.Response().Header().Set("Content-Type", "text/html; charset=utf-8")
	if !page.SignedIn {
		c.Response().WriteHeader(http.StatusUnauthorized)
	}
	return ui.Render(c.Response(), page)
}
