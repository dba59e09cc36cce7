package cli

import (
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

// links returns a workbench's plain address and a new sign-in link, pinned to a Session if one is named.
func (c *call) links(db *store.DB, origin, session string, signIn bool) (plain, login string, err error) {
	query := url.Values{}
	if plain = origin + "/"; session != "" {
		query.Set("session", session)
		plain += "?" + query.Encode()
	}
	if !signIn {
		return plain, "", nil
	}
	token, err := access.NewLogin(c.ctx, db)
	query.Set("token", token)
	return plain, origin + "/login?" + query.Encode(), err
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
	var addresses struct {
		URL      string `json:"url"`
		LoginURL string `json:"loginUrl"`
	}
	if addresses.URL, addresses.LoginURL, err = c.links(db, origin, "", true); err == nil {
		err = c.printJSON(addresses)
	}
	if err == nil && open { // with a link of its own, so that the printed one still works
		var login string
		if _, login, err = c.links(db, origin, "", true); err == nil {
			go launcher.OpenBrowser(c.ctx, c.Getenv, login)
		}
	}
	if err != nil {
		return err
	}
	return httpapi.Serve(c.ctx, listener, p, version())
}
