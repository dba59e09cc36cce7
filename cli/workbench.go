package cli

import (
	"cmp"

	"comet/engine/access"
	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/httpapi/launcher"
)

type workbenchCmd struct {
	NoOpen        bool   `help:"Start it, but leave the browser closed."`
	Login         bool   `help:"Print a link that signs you in, once, instead of opening it. For people only."`
	Name          string `placeholder:"NAME" help:"Serve this project at NAME.localhost."`
	Direct        bool   `help:"Use an address on 127.0.0.1, for a browser that cannot find .localhost names."`
	AgentToken    bool   `help:"Also print a token with which this Session can call the HTTP API."`
	List          bool   `xor:"mode" help:"List the registered projects, and change nothing."`
	Diagnose      bool   `xor:"mode" help:"Report the servers, the address and this Session's binding, and change nothing."`
	BindingStatus bool   `xor:"mode" help:"The same as --diagnose."`
	Stop          bool   `xor:"mode" help:"Stop the server, unless a page has an unsaved edit."`
	Rebind        bool   `help:"Move this Session to this worktree, after the user has agreed."`
	BindMain      string `xor:"main" placeholder:"BRANCH" help:"Make a remote's branch the main branch."`
	Remote        string `default:"origin" help:"The remote for --bind-main."`
	LocalMain     string `xor:"main" placeholder:"BRANCH" help:"Make a local branch the main branch."`
}

func (cmd *workbenchCmd) run(c *call) (*reply, error) {
	c.speakPlainlyOnTerminal()
	if cmd.Login && sessions.Identify("", c.Getenv).ID != "" {
		return nil, fault.New("FORBIDDEN", "a sign-in link is for the user alone, and this is an agent's Session").
			Hint("Run `comet workbench`, which opens the user's browser; or have the user run this in their own terminal.")
	}
	l, err := launcher.New(c.Getenv, version())
	if err != nil {
		return nil, err
	}
	if _, err := c.findProject(); err != nil {
		return nil, err
	}
	switch {
	case cmd.List:
		inventory, err := l.List(c.ctx, c.project)
		return described(inventory, describeInventory), err
	case cmd.Stop:
		wasRunning, err := l.Stop(c.ctx)
		if err != nil {
			return nil, err
		}
		return described(&stopped{wasRunning}, describeStop), nil
	case cmd.Diagnose || cmd.BindingStatus || cmd.Rebind || cmd.BindMain != "" || cmd.LocalMain != "":
		status, err := cmd.diagnose(c, l)
		return described(status, describeBinding), err
	}
	result, err := cmd.launch(c, l)
	if err != nil {
		return nil, err
	}
	return described(result, describeLaunch), nil
}

type stopped struct {
	Stopped bool `json:"stopped"`
}

type launched struct {
	URL      string `json:"url"`
	LoginURL string `json:"loginUrl,omitempty"`
	// Opened means that a browser was sent to sign in.
	Opened      bool   `json:"opened"`
	Hint        string `json:"hint,omitempty"`
	AgentToken  string `json:"agentToken,omitempty"`
	ProjectRoot string `json:"projectRoot"`
	Root        string `json:"root"`
	ProjectID   string `json:"projectId"`
	*launcher.Launched
	Binding *sessions.Binding `json:"binding,omitempty"`
}

func (cmd *workbenchCmd) launch(c *call, l *launcher.Launcher) (*launched, error) {
	session, err := c.session()
	if err != nil {
		return nil, err
	}
	if session == nil && cmd.AgentToken {
		return nil, sessions.Required()
	}
	result := &launched{ProjectRoot: string(c.project.MainRoot()), Root: c.project.Dir(), ProjectID: c.project.ID()}
	if result.Launched, err = l.Launch(c.ctx, c.project, cmd.Name, cmd.Direct); err != nil {
		return nil, err
	}
	result.URL = plainLink(result.Origin, c.Session)
	if session != nil {
		binding, err := sessions.Inspect(c.ctx, c.db, c.project, session.ID)
		if err != nil {
			return nil, err
		}
		result.Binding = &binding
	}
	if cmd.AgentToken {
		if result.AgentToken, err = access.NewAgentToken(c.ctx, c.db, session); err != nil {
			return nil, err
		}
	}
	return result, cmd.signIn(c, result)
}

// signIn adds a sign-in link to the result, or sends the browser to one, or neither, as the flags ask.
func (cmd *workbenchCmd) signIn(c *call, result *launched) error {
	if !cmd.Login && (cmd.NoOpen || cmd.AgentToken) {
		return nil
	}
	login, err := newLoginLink(c.ctx, c.db, result.Origin, c.Session)
	if err != nil {
		return err
	}
	if cmd.Login {
		result.LoginURL = login
		return nil
	}
	result.Opened = launcher.OpenBrowser(c.ctx, c.Getenv, login)
	if !result.Opened {
		result.Hint = "No browser could be opened. " +
			"In your own terminal, run `comet workbench --login` and open its link."
	}
	return nil
}

type bindingStatus struct {
	Project         string               `json:"project"`
	ProjectID       string               `json:"projectId"`
	Kind            string               `json:"kind"`
	Main            *sessions.MainBranch `json:"main"`
	BindingRequired bool                 `json:"bindingRequired"`
	Session         sessions.Binding     `json:"session"`
	*launcher.Diagnosis
}

func (cmd *workbenchCmd) diagnose(c *call, l *launcher.Launcher) (*bindingStatus, error) {
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	if err := cmd.bind(c); err != nil {
		return nil, err
	}
	status := &bindingStatus{Project: c.project.Dir(), ProjectID: c.project.ID(), Kind: "git"}
	if c.project.Repo == nil {
		status.Kind = "folder"
	}
	if status.Main, err = store.View(c.ctx, db, sessions.LoadMainBranch); err != nil {
		return nil, err
	}
	status.BindingRequired = status.Main == nil && c.project.Repo != nil
	if status.Session, err = sessions.Inspect(c.ctx, db, c.project, c.identity().ID); err != nil {
		return nil, err
	}
	if status.Diagnosis, err = l.Diagnose(c.ctx, c.project); err != nil {
		return nil, err
	}
	return status, nil
}

func (cmd *workbenchCmd) bind(c *call) error {
	if branch := cmp.Or(cmd.BindMain, cmd.LocalMain); branch != "" {
		main := &sessions.MainBranch{Branch: branch}
		if cmd.BindMain != "" {
			main.Remote = text.Opt(cmd.Remote)
		}
		if err := sessions.BindMainBranch(c.ctx, c.db, c.project, c.actor(), main); err != nil {
			return err
		}
	}
	if cmd.Rebind {
		return sessions.Rebind(c.ctx, c.db, c.project, c.identity())
	}
	return nil
}

type workbenchMigrateCmd struct {
	Retire []string `required:"" placeholder:"PID:INSTANCE" help:"The keys from 'comet workbench --diagnose'."`
}

type retired struct {
	Retired []string `json:"retired"`
	Backup  string   `json:"backup"`
}

func (cmd *workbenchMigrateCmd) run(c *call) (*reply, error) {
	l, err := launcher.New(c.Getenv, version())
	if err != nil {
		return nil, err
	}
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	backup := c.project.DBPath + ".before-migrate-" + db.Now().UTC().Format("20060102T150405.000")
	backUp := func() error { return db.Backup(c.ctx, backup) }
	if err := l.Retire(c.ctx, cmd.Retire, backUp); err != nil {
		return nil, err
	}
	return &reply{data: retired{Retired: cmd.Retire, Backup: backup}}, nil
}
