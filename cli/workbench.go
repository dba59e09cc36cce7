package cli

import (
	"cmp"

	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

type workbenchCmd struct {
	BindingStatus bool   `help:"Report this Session's binding and the main branch, and change nothing."`
	Rebind        bool   `help:"Move this Session to this worktree, after the user has agreed."`
	BindMain      string `xor:"main" placeholder:"BRANCH" help:"Make a remote's branch the main branch."`
	Remote        string `default:"origin" help:"The remote for --bind-main."`
	LocalMain     string `xor:"main" placeholder:"BRANCH" help:"Make a local branch the main branch."`
}

type bindingStatus struct {
	Project         string               `json:"project"`
	Main            *sessions.MainBranch `json:"main"`
	BindingRequired bool                 `json:"bindingRequired"`
	Session         sessions.Binding     `json:"session"`
}

func (cmd *workbenchCmd) run(c *call) (*reply, error) {
	db, err := c.database()
	if err == nil {
		err = cmd.bind(c)
	}
	if err != nil {
		return nil, err
	}
	status := bindingStatus{Project: c.project.Dir()}
	if status.Main, err = store.View(c.ctx, db, sessions.LoadMainBranch); err != nil {
		return nil, err
	}
	status.BindingRequired = status.Main == nil && c.project.Repo != nil
	status.Session, err = sessions.Inspect(c.ctx, db, c.project, c.claim().ID)
	return &reply{data: status}, err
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
		return sessions.Rebind(c.ctx, c.db, c.project, c.claim())
	}
	return nil
}
