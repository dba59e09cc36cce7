// Package httpapi serves the workbench: its pages, its JSON API and its live
// events. A route decides who may call, calls one operation, and prints.
package httpapi

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"comet/engine/access"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/oversight"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/ui"
)

// site is one project's workbench.
type site struct {
	oversight.Desk
	*echo.Echo
	version string
	events  *hub
}

func openSite(ctx context.Context, p *project.Project, version string) (*site, error) {
	db, err := store.Open(ctx, p)
	if err != nil {
		return nil, err
	}
	s := &site{Desk: oversight.Desk{DB: db, Project: p}, Echo: echo.New(), version: version, events: newHub(db)}
	s.HTTPErrorHandler = func(err error, c echo.Context) {
		if !c.Response().Committed {
			writeError(c.Response(), routingError(err))
		}
	}
	s.GET("/", s.page)
	s.GET("/login", s.login)
	assets := http.StripPrefix("/assets/", http.FileServerFS(ui.Assets()))
	s.GET("/assets/*", echo.WrapHandler(assets))
	s.GET("/assets/"+ui.Digest()+"/*", lastingAsset)
	for _, r := range s.routes() {
		s.Add(r.method, "/api/"+r.path, s.handler(r))
	}
	return s, nil
}

// lastingAsset serves a file under the digest of them all, so that a browser need never ask for it again.
func lastingAsset(c echo.Context) error {
	c.Response().Header().Set("Cache-Control", "max-age=31536000, immutable")
	return echo.StaticDirectoryHandler(ui.Assets(), false)(c)
}

func routingError(err error) error {
	if _, isRouting := errors.AsType[*echo.HTTPError](err); isRouting {
		return fault.New("NOT_FOUND", "there is no such route").Hint("The routes are listed in docs/http-api.md.")
	}
	return err
}

// cookieName differs for each project, since browsers share cookies between the ports of 127.0.0.1.
func (s *site) cookieName() string { return "comet-" + s.Project.ID() }

func (s *site) checkHuman(c echo.Context) error {
	cookie, err := c.Cookie(s.cookieName())
	if err != nil {
		return access.Unauthorized()
	}
	return s.DB.Read(c.Request().Context(), func(tx *store.Tx) error { return access.CheckHuman(tx, cookie.Value) })
}

func (s *site) page(c echo.Context) error {
	err := s.checkHuman(c)
	if err != nil && !fault.Is(err, "UNAUTHORIZED") {
		return err
	}
	return s.render(c, err == nil)
}

func (s *site) render(c echo.Context, signedIn bool) error {
	c.Response().Header().Set("Content-Type", "text/html; charset=utf-8")
	if !signedIn {
		c.Response().WriteHeader(http.StatusUnauthorized)
	}
	return ui.Render(c.Response(), ui.Page{Project: s.Project.Name(), SignedIn: signedIn})
}

func (s *site) login(c echo.Context) error {
	cookie, err := access.SignIn(c.Request().Context(), s.DB, c.QueryParam("token"))
	switch {
	case err == nil:
		c.SetCookie(&http.Cookie{Name: s.cookieName(), Value: cookie, Path: "/", MaxAge: int(access.HumanLife.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode})
	case !fault.Is(err, "UNAUTHORIZED"):
		return err
	case s.checkHuman(c) != nil: // a used link still leads in a browser that is signed in
		return s.render(c, false)
	}
	target := "/"
	if session := c.QueryParam("session"); session != "" {
		target += "?session=" + url.QueryEscape(session)
	}
	return c.Redirect(http.StatusSeeOther, target)
}

// request is one authenticated call.
type request struct {
	echo.Context
	ctx context.Context
	// maps is the caller's map: an agent's own, or the view that a human chose.
	maps *maps.Service
}

// route is one entry of the API.
type route struct {
	method, path string
	forAgents    bool
	// run returns the JSON answer, or nil if it has written its own.
	run func(*request) (any, error)
}

func (s *site) handler(r route) echo.HandlerFunc {
	return func(c echo.Context) error {
		service, err := s.authenticate(c, r)
		if err != nil {
			return err
		}
		// A closed tab must not cut a write short, and short reads are cheaper without cancellation.
		answer, err := r.run(&request{c, context.WithoutCancel(c.Request().Context()), service})
		if answer != nil && err == nil {
			writeJSON(c.Response(), http.StatusOK, answer)
		}
		return err
	}
}

// authenticate goes by the proof alone. A bearer token is an agent's, even beside a cookie.
func (s *site) authenticate(c echo.Context, r route) (*maps.Service, error) {
	ctx := c.Request().Context()
	header := c.Request().Header.Get("Authorization")
	if header == "" {
		if err := s.checkHuman(c); err != nil {
			return nil, err
		}
		return s.View(ctx, c.QueryParam("view"))
	}
	session, err := store.View(ctx, s.DB, func(tx *store.Tx) (*sessions.Session, error) {
		return access.SessionOf(tx, strings.TrimPrefix(header, "Bearer "))
	})
	if err != nil {
		return nil, err
	}
	caller := sessions.AsAgent(s.Project, session)
	if !r.forAgents {
		return nil, caller.RequireHuman("use this route")
	}
	return &maps.Service{DB: s.DB, Project: cmp.Or(s.Project.Worktree(session.Worktree), s.Project), Caller: caller}, nil
}
