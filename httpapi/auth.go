package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"comet/engine/access"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/ui"
)

// cookieName differs for each project, since browsers share cookies between the ports of 127.0.0.1.
func (s *site) cookieName() string { return "comet-" + s.Project.ID() }

// login trades a link that works once for a cookie.
func (s *site) login(c echo.Context) error {
	secret, err := access.SignIn(c.Request().Context(), s.DB, c.QueryParam("token"))
	if fault.Is(err, "UNAUTHORIZED") {
		if s.checkHuman(c) != nil {
			return s.renderPage(c, ui.Page{SpentLink: true})
		}
		return redirectHome(c) // a used link still leads in a browser that is signed in
	}
	if err != nil {
		return err
	}
	c.SetCookie(&http.Cookie{
		Name:     s.cookieName(),
		Value:    secret,
		Path:     "/",
		MaxAge:   int(access.HumanLife.Seconds()),
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
	})
	return redirectHome(c)
}

// redirectHome keeps the Session that the link pins the tab to.
func redirectHome(c echo.Context) error {
	target := "/"
	if session := c.QueryParam("session"); session != "" {
		target += "?session=" + url.QueryEscape(session)
	}
	return c.Redirect(http.StatusSeeOther, target)
}

func (s *site) checkHuman(c echo.Context) error {
	cookie, err := c.Cookie(s.cookieName())
	if err != nil {
		return access.Unauthorized()
	}
	return s.DB.Read(c.Request().Context(), func(tx *store.Tx) error { return access.CheckHuman(tx, cookie.Value) })
}

// authenticate returns the caller's map. It goes by the proof alone: a bearer token is an agent's, even beside
// a cookie.
func (s *site) authenticate(c echo.Context, r route) (*maps.Service, error) {
	ctx := c.Request().Context()
	if header := c.Request().Header.Get("Authorization"); header != "" {
		return s.authenticateAgent(ctx, strings.TrimPrefix(header, "Bearer "), r)
	}
	if err := s.checkHuman(c); err != nil {
		return nil, err
	}
	return s.View(ctx, c.QueryParam("view"))
}

func (s *site) authenticateAgent(ctx context.Context, token string, r route) (*maps.Service, error) {
	session, err := store.View(ctx, s.DB, func(tx *store.Tx) (*sessions.Session, error) {
		return access.SessionOf(tx, token)
	})
	if err != nil {
		return nil, err
	}
	caller := sessions.AsAgent(s.Project, session)
	if !r.forAgents {
		return nil, caller.RequireHuman("use this route")
	}
	worktree := cmp.Or(s.Project.Worktree(session.Worktree), s.Project)
	return &maps.Service{DB: s.DB, Project: worktree, Caller: caller}, nil
}
