package cli

import (
	"fmt"

	"comet/engine/sessions"
	"comet/engine/takeover"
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
	if err != nil {
		return nil, err
	}
	if session == nil {
		return nil, sessions.Required()
	}
	from := ""
	if cmd.None {
		err = c.db.Write(c.ctx, session.StartAfresh)
	} else {
		from, err = takeover.Run(c.ctx, c.mapsOf(session), cmd.From)
	}
	if err != nil {
		return nil, err
	}
	summary := "This Session has a map of its own."
	if from != "" {
		summary = fmt.Sprintf("This Session carries on from %q.", from)
	}
	const next = "Next: see where the work stands.\n  $ comet prime"
	return &reply{data: takenOver{text.Opt(from)}, text: lines(summary, next)}, nil
}
