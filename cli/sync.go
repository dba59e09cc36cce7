package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"comet/engine/clones"
	"comet/engine/dispatch"
	"comet/engine/fault"
	"comet/engine/mapsync"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

type syncCmd struct {
	Remote  string `xor:"mode" placeholder:"REMOTE" help:"Turn syncing on: a remote's name, or the URL or path of a separate repository."`
	Team    string `enum:",on,off" default:"" placeholder:"on|off" help:"Whether Sessions and assignments travel too. With a new remote they do."`
	Name    string `placeholder:"NAME" help:"What other clones call this one. At first it is the machine's name."`
	Confirm bool   `help:"With --remote or --team on, attest that the user accepts who can read what travels."`
	Off     bool   `xor:"mode" help:"Turn syncing off. The remote keeps what it has."`
	Status  bool   `xor:"mode" help:"Show the last result and other clones' Sessions, without using the network."`
	Watch   bool   `xor:"mode" help:"Sync every 30 seconds, or every COMET_SYNC_INTERVAL, until interrupted."`
	Take    string `enum:",local,remote" default:"" placeholder:"SIDE" help:"Settle the conflicts for local or remote, as the user decided."`
}

// syncStatus is the answer of `comet sync --status`.
type syncStatus struct {
	*mapsync.Status
	Sessions []*clones.Session `json:"sessions"`
	// Unsent counts the assignments of which the remote lacks an event.
	Unsent int `json:"unsent"`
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
	if _, err := c.database(); err != nil {
		return nil, err
	}
	if cmd.Watch && cmd.Take != "" {
		return nil, fault.New("INVALID_ARGUMENT", "--watch settles no conflict").
			Hint("Run `comet sync --take %s` by itself.", cmd.Take)
	}
	notice, err := cmd.configure(c)
	if err != nil {
		return nil, err
	}
	if cmd.Off || cmd.Status {
		return showSyncStatus(c)
	}
	defer c.interruptible()()
	if cmd.Watch {
		return watchSync(c)
	}
	status, err := c.syncer(cmd.Take).Sync(c.ctx)
	if status == nil {
		return nil, err
	}
	return &reply{data: status, text: lines(describeSync(status), notice, teamOffer(status))}, err
}

func (cmd *syncCmd) configure(c *call) (notice string, err error) {
	if cmd.Off {
		return "", mapsync.Configure(c.ctx, c.db, c.actor(), "")
	}
	change := mapsync.Settings{Remote: cmd.Remote, Team: cmd.Team, Clone: cmd.Name}
	if change == (mapsync.Settings{}) {
		return "", nil
	}
	if cmd.Remote != "" {
		if change.Remote, err = mapsync.Address(c.ctx, c.project, cmd.Remote); err != nil {
			return "", err
		}
	}
	status, err := store.View(c.ctx, c.db, mapsync.StatusOf)
	if err != nil {
		return "", err
	}
	if cmd.Remote != "" || cmd.Team == mapsync.TeamOn && status.Configured {
		next := status.With(change)
		next.Team = cmp.Or(next.Team, mapsync.TeamOff)
		notice = next.Audience()
	}
	if notice != "" && !cmd.Confirm {
		const hint = "If the user accepts that, run `%s`. For a public project, give a separate private repository."
		return "", fault.New("CONFIRMATION_REQUIRED", "%s", notice).Hint(hint, cmd.confirmed())
	}
	return notice, mapsync.Change(c.ctx, c.db, c.actor(), change)
}

// confirmed is the same change of the settings, with --confirm.
func (cmd *syncCmd) confirmed() string {
	argv := []string{"comet", "sync"}
	for _, flag := range [][2]string{{"--remote", cmd.Remote}, {"--team", cmd.Team}, {"--name", cmd.Name}} {
		if flag[1] != "" {
			argv = append(argv, flag[0], flag[1])
		}
	}
	return text.Command(append(argv, "--confirm")...)
}

func loadSyncStatus(tx *store.Tx) (s syncStatus, err error) {
	if s.Status, err = mapsync.StatusOf(tx); err != nil {
		return s, err
	}
	if s.Sessions, err = clones.Sessions(tx); err != nil || s.Team != mapsync.TeamOn {
		return s, err
	}
	unsent, err := dispatch.Unsent(tx, s.Clone)
	s.Unsent = len(unsent)
	return s, err
}

func showSyncStatus(c *call) (*reply, error) {
	status, err := store.View(c.ctx, c.db, loadSyncStatus)
	if err != nil {
		return nil, err
	}
	return &reply{data: status, text: lines(describeSync(status.Status), describeTeam(status))}, nil
}

func describeTeam(status syncStatus) string {
	if status.Team == mapsync.TeamOff {
		return "Sessions and assignments stay in this clone."
	}
	if status.Team != mapsync.TeamOn {
		return teamOffer(status.Status)
	}
	var out []string
	if status.Unsent > 0 {
		out = append(out, "The next sync will send "+text.Count(status.Unsent, "assignment")+".")
	}
	count := text.Count(len(status.Sessions), "Session")
	out = append(out, fmt.Sprintf("This clone is called %q. Other clones have announced %s.", status.Clone, count))
	for _, s := range status.Sessions {
		state := "ended"
		if s.Live {
			state = "live"
		}
		out = append(out, fmt.Sprintf("  %s: %s, %s, last heard from at %s (%s)",
			s.Address, s.Role, state, s.HeardAt, s.Label))
	}
	return lines(out...)
}

// watchSync prints each round that was not idle, and ends with the status.
func watchSync(c *call) (*reply, error) {
	interval, err := mapsync.Interval(c.Getenv)
	if err != nil {
		return nil, err
	}
	err = mapsync.Watch(c.ctx, c.db, interval, func(status *mapsync.Status, failure error) {
		var news string
		if status != nil {
			news = lines(describeSync(status), teamOffer(status))
		}
		if failure != nil {
			news = lines(news, failure.Error())
		}
		fmt.Fprintln(c.childOutput(), text.Printable(news))
	})
	if err != nil {
		return nil, err
	}
	c.ctx = context.WithoutCancel(c.ctx)
	return showSyncStatus(c)
}

// teamOffer tells a project that synced before Sessions could travel that they now can.
func teamOffer(s *mapsync.Status) string {
	if !s.Configured || s.Team != "" {
		return ""
	}
	return "Sessions and assignments can travel too, and do not yet. " +
		"`comet sync --team on` says what would leave this machine; `comet sync --team off` ends this notice."
}

func describeSync(s *mapsync.Status) string {
	if !s.Configured {
		return "Syncing is off.\nNext: to turn it on, run `comet sync --remote REMOTE`."
	}
	out := []string{describeMain(s)}
	if s.Received+s.Sent > 0 {
		out = append(out, fmt.Sprintf("Assignments: %d received, %d sent.", s.Received, s.Sent))
	}
	for _, lost := range s.Lost {
		out = append(out, "  ✗ "+lost)
	}
	return lines(out...)
}

func describeMain(s *mapsync.Status) string {
	if s.Confirmed {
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
