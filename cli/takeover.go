package cli

import (
	"cmp"
	"fmt"

	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/text"
)

type takeoverCmd struct {
	From string `xor:"source" placeholder:"ID" help:"Take over from this Session of the worktree instead of the last one."`
	None bool   `xor:"source" help:"After being taken over yourself, start afresh instead."`
}

type takenOver struct {
	From text.Opt `json:"from"`
}

func (cmd *takeoverCmd) run(c *call) (*reply, error) {
	session, err := c.session()
	if session == nil {
		return nil, cmp.Or(err, sessions.Required())
	}
	from := ""
	if cmd.None {
		err = c.db.Write(c.ctx, session.StartAfresh)
	} else {
		from, err = (&maps.Service{DB: c.db, Project: c.project, Caller: sessions.AsAgent(c.project, session)}).TakeOver(c.ctx, cmd.From)
	}
	if err != nil {
		return nil, err
	}
	summary := "This Session has a map of its own."
	if from != "" {
		summary = fmt.Sprintf("This Session carries on from %q.", from)
	}
	return &reply{data: takenOver{text.Opt(from)}, text: summary + "\nNext: see where the work stands.\n  $ comet prime"}, nil
}
