package cli

import (
	"cmp"
	"fmt"
	"time"

	"comet/engine/fault"
	"comet/engine/mapsync"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

type syncCmd struct {
	Remote  string `xor:"mode" placeholder:"REMOTE" help:"Turn syncing on: a remote's name, or the URL or path of a separate repository."`
	Confirm bool   `help:"With --remote, attest that the user accepts who can read the map."`
	Off     bool   `xor:"mode" help:"Turn syncing off. The remote keeps what it has."`
	Status  bool   `xor:"mode" help:"Show the last result, without using the network."`
	Take    string `enum:",local,remote" default:"" placeholder:"SIDE" help:"Settle the conflicts for local or remote, as the user decided."`
}

// syncer shows its steps on standard error, once a sync has taken a second.
func (c *call) syncer(take string) *mapsync.Syncer {
	started := time.Now()
	var pending *time.Timer
	return &mapsync.Syncer{DB: c.db, Take: take, Progress: func(step string) {
		if pending != nil {
			pending.Stop()
		}
		if step != "" {
			show := func() { fmt.Fprintln(c.Stderr, c.styled(c.Stderr, "sync: "+step+"…")) }
			pending = time.AfterFunc(time.Second-time.Since(started), show)
		}
	}}
}

func (cmd *syncCmd) run(c *call) (*reply, error) {
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	notice, err := cmd.configure(c)
	if err != nil {
		return nil, err
	}
	var status *mapsync.Status
	if cmd.Off || cmd.Status {
		status, err = store.View(c.ctx, db, mapsync.StatusOf)
	} else {
		defer c.interruptible()()
		status, err = c.syncer(cmd.Take).Sync(c.ctx)
	}
	if status == nil {
		return nil, err
	}
	return &reply{data: status, text: lines(describeSync(status), notice)}, err
}

func (cmd *syncCmd) configure(c *call) (notice string, err error) {
	if cmd.Off {
		return "", mapsync.Configure(c.ctx, c.db, c.actor(), "")
	}
	if cmd.Remote == "" {
		return "", nil
	}
	address, err := mapsync.Address(c.ctx, c.project, cmd.Remote)
	if err != nil {
		return "", err
	}
	audience := mapsync.Audience(address)
	if !cmd.Confirm {
		again := text.Command("comet", "sync", "--remote", cmd.Remote, "--confirm")
		return "", fault.New("CONFIRMATION_REQUIRED", "%s", audience).
			Hint("If the user accepts that, run `%s`. For a public project, give a separate private repository.", again)
	}
	return audience, mapsync.Configure(c.ctx, c.db, c.actor(), address)
}

func describeSync(s *mapsync.Status) string {
	switch {
	case !s.Configured:
		return "Syncing is off.\nNext: to turn it on, run `comet sync --remote REMOTE`."
	case s.Confirmed:
		pulled := text.Count(s.Pulled, "node")
		return fmt.Sprintf("Main agreed with %s at %s: %s pulled, %d pushed.", s.Remote, s.SyncedAt, pulled, s.Pushed)
	}
	lastGood := cmp.Or(s.SyncedAt, "never")
	out := []string{fmt.Sprintf("Main is not confirmed by %s; the last good sync was: %s.", s.Remote, lastGood)}
	for _, conflict := range s.Conflicts {
		out = append(out,
			fmt.Sprintf("  ✗ %s of %s (%s)", conflict.Field, conflict.Title, conflict.NodeID),
			"    local:  "+describeValue(conflict.Local),
			"    remote: "+describeValue(conflict.Remote),
		)
	}
	return lines(out...)
}

func describeValue(v tree.Value) string {
	if !v.Present {
		return "(absent)"
	}
	return text.Clip(cmp.Or(v.Preview, text.Encode(v.Value)), 200)
}
