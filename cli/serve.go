package cli

import (
	"context"
	"fmt"
	"net/url"

	"comet/engine/access"
	"comet/engine/project"
	"comet/engine/store"
	"comet/httpapi"
	"comet/httpapi/launcher"
)

type serveCmd struct {
	Port uint16 `xor:"all" placeholder:"N" help:"The port; any free one if omitted."`
	All  bool   `xor:"all" help:"Be the shared server of all registered projects, as 'comet workbench' starts it."`
}

func (cmd *serveCmd) run(c *call) (*reply, error) {
	defer c.interruptible()()
	if cmd.All {
		l, err := launcher.New(c.Getenv, version())
		if err != nil {
			return nil, err
		}
		return nil, l.ServeAll(c.ctx)
	}
	if _, err := c.database(); err != nil {
		return nil, err
	}
	return nil, c.serve(c.project, int(cmd.Port), false)
}

// plainLink returns a workbench's address, pinned to a Session if one is named.
func plainLink(origin, session string) string {
	if session == "" {
		return origin + "/"
	}
	return origin + "/?" + url.Values{"session": {session}}.Encode()
}

// newLoginLink is plainLink with a token that signs its reader in, once.
func newLoginLink(ctx context.Context, db *store.DB, origin, session string) (string, error) {
	token, err := access.NewLogin(ctx, db)
	if err != nil {
		return "", err
	}
	query := url.Values{"token": {token}}
	if session != "" {
		query.Set("session", session)
	}
	return origin + "/login?" + query.Encode(), nil
}

type addresses struct {
	URL      string `json:"url"`
	LoginURL string `json:"loginUrl"`
}

// serve prints a project's addresses, then serves it until the call's context ends.
func (c *call) serve(p *project.Project, port int, open bool) error {
	listener, err := httpapi.Listen(c.ctx, port)
	if err != nil {
		return err
	}
	defer listener.Close()
	db, err := store.Open(c.ctx, p)
	if err != nil {
		return err
	}
	defer db.Close()
	origin := fmt.Sprintf("http://127.0.0.1:%d", httpapi.Port(listener))
	login, err := newLoginLink(c.ctx, db, origin, "")
	if err != nil {
		return err
	}
	if err := c.printJSON(addresses{URL: plainLink(origin, ""), LoginURL: login}); err != nil {
		return err
	}
	if open { // with a link of its own, so that the printed one still works
		browserLogin, err := newLoginLink(c.ctx, db, origin, "")
		if err != nil {
			return err
		}
		go launcher.OpenBrowser(c.ctx, c.Getenv, browserLogin)
	}
	return httpapi.Serve(c.ctx, listener, p, version())
}
