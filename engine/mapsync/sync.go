package mapsync

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gofrs/flock"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

const (
	timeLimit = 10 * time.Minute
	maxRaces  = 20
)

// Syncer syncs one project's Main.
type Syncer struct {
	DB *store.DB
	// Take settles conflicts for local or remote; "" reports them.
	Take string
	// Progress, unless nil, is told of each step, and "" at the end.
	Progress func(step string)

	repository
	state *state
}

// IfConfigured syncs a project that has a remote, and does nothing for any other.
func (s *Syncer) IfConfigured(ctx context.Context) error {
	if status, err := store.View(ctx, s.DB, StatusOf); err != nil || !status.Configured {
		return err
	}
	_, err := s.Sync(ctx)
	return err
}

// Sync merges the remote's Main into this one, and pushes the result. After a
// failure Main is as it was, or has the remote's edits whole, and is marked unconfirmed.
func (s *Syncer) Sync(ctx context.Context) (*Status, error) {
	if s.Take != "" && s.Take != "local" && s.Take != "remote" {
		return nil, fault.New("INVALID_ARGUMENT", "conflicts are settled for local or for remote").Hint("Pass one of the two.")
	}
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	lock := flock.New(s.DB.Dir().Abs("sync.lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(limited, 20*time.Millisecond); err != nil {
		return nil, unavailable(fmt.Errorf("another sync is still running: %w", err))
	}
	var err error
	if s.state, err = store.View(ctx, s.DB, loadState); err != nil {
		return nil, err
	}
	if !s.state.Configured {
		return nil, fault.New("MEMORY_NOT_CONFIGURED", "syncing is off").Hint("Turn it on with `comet sync --remote REMOTE`, which first says who could read the map.")
	}
	s.state.Status = Status{Configured: true, Remote: s.state.Remote, SyncedAt: s.state.SyncedAt, Conflicts: []Conflict{}}
	failure := s.rounds(limited)
	s.say("")
	err = s.update(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		if s.state.Confirmed = failure == nil; failure == nil {
			s.state.SyncedAt = text.Opt(tx.Timestamp())
		} else {
			s.state.Error = text.Opt(fault.From(failure).Message)
		}
		return nil
	})
	return &s.state.Status, cmp.Or(failure, err)
}

func (s *Syncer) say(format string, args ...any) {
	if s.Progress != nil {
		s.Progress(fmt.Sprintf(format, args...))
	}
}

// update saves the state that fn leaves, unless the remote has been changed meanwhile.
func (s *Syncer) update(ctx context.Context, fn func(*store.Tx) error) error {
	before := *s.state
	err := s.DB.Write(ctx, func(tx *store.Tx) error {
		if stored, err := loadState(tx); err != nil || stored.Remote != s.state.Remote {
			return cmp.Or(err, fault.New("CONFLICT", "the remote was changed during the sync").Hint("Run `comet sync` again."))
		}
		if err := fn(tx); err != nil {
			return err
		}
		return s.state.save(tx)
	})
	if err != nil {
		*s.state = before
	}
	return err
}

func (s *Syncer) rounds(ctx context.Context) (err error) {
	if s.repository, err = openRepository(ctx, s.DB.Dir(), string(s.state.Remote)); err != nil {
		return err
	}
	var lost error
	for race, previous, stuck := 0, "", 0; race < maxRaces; race++ {
		s.say("fetching from %s", s.remote)
		remote, err := s.fetch(ctx)
		if err != nil {
			return err
		}
		// A push that fails while the remote stays put has not lost a race: it is refused.
		if stuck++; remote != previous {
			previous, stuck = remote, 0
		}
		if stuck > 3 {
			break
		}
		if err := s.pull(ctx, remote); err != nil {
			return err
		}
		if lost, err = s.send(ctx, remote); lost == nil || err != nil {
			return err
		}
		time.Sleep(rand.N(time.Duration(race+1) * 40 * time.Millisecond))
	}
	return unavailable(lost)
}

// base returns what this clone and the remote's commit have in common.
func (s *Syncer) base(ctx context.Context, remote string) point {
	for _, known := range []point{s.state.Pushing, s.state.Base} {
		if known.Commit != "" && (known.Commit == remote || s.commonBase(ctx, known.Commit, remote) == known.Commit) {
			return known
		}
	}
	// The remote was reset or is new. Everything here counts as an edit, so that nothing is lost.
	return point{Commit: s.commonBase(ctx, s.state.Base.Commit, remote)}
}

func (s *Syncer) pull(ctx context.Context, remote string) (err error) {
	base := s.base(ctx, remote)
	var incoming []difference
	if base.Commit != remote {
		if incoming, err = s.differences(ctx, base.Commit, remote); err != nil {
			return err
		}
		s.say("merging %s", text.Count(len(incoming), "node"))
	}
	var conflicts []Conflict
	err = s.update(ctx, func(tx *store.Tx) (err error) {
		s.state.Base, s.state.Pushing = point{remote, base.Rev}, point{}
		if len(incoming) == 0 {
			return nil
		}
		if conflicts, err = s.mergeInto(tx, incoming, base); conflicts != nil {
			return conflictError(conflicts)
		}
		s.state.Pulled += len(incoming)
		return err
	})
	s.state.Conflicts = text.List(conflicts)
	return err
}

func (s *Syncer) mergeInto(tx *store.Tx, incoming []difference, base point) ([]Conflict, error) {
	main, err := maps.OpenMain(tx, store.Actor{Kind: store.System})
	if err != nil {
		return nil, err
	}
	edited, err1 := main.ChangedSince(base.Rev)
	untouched, err2 := maps.Untouched(tx)
	seededRev, err3 := maps.SeededRev(tx)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	m := merger{main: main, seed: maps.MainAt(tx, seededRev).Node, take: s.Take}
	var conflicts []Conflict
	if untouched && base.Commit == "" { // a fresh clone simply takes the team's map
		ids := edited
		for _, id := range edited {
			main.Remove(id)
		}
		for _, d := range incoming {
			main.Put(d.after)
			ids = append(ids, d.id)
		}
		err = m.checkTree(ids)
	} else {
		conflicts, err = m.merge(incoming, edited)
	}
	if conflicts != nil || err != nil {
		return conflicts, err
	}
	_, err = main.Commit("", "sync")
	return nil, err
}

// send pushes what differs from the remote's commit. lost is why the push failed, which may be a race.
func (s *Syncer) send(ctx context.Context, remote string) (lost, err error) {
	var rev int64
	nodes := map[string]*tree.Node{}
	err = s.DB.Read(ctx, func(tx *store.Tx) error {
		main, err := maps.OpenMain(tx, store.Actor{})
		if err != nil {
			return err
		}
		ids, err := main.ChangedSince(s.state.Base.Rev)
		err = cmp.Or(err, main.Preload(ids))
		for _, id := range ids {
			node, _ := main.Node(id)
			nodes[id] = public(node)
		}
		rev = main.Rev
		return err
	})
	if len(nodes) == 0 || err != nil {
		return nil, err
	}
	commit, changed, err := s.commit(ctx, remote, nodes, s.DB.Now().Unix())
	if err != nil {
		return nil, err
	}
	if changed == 0 {
		s.state.Base.Rev = rev
		return nil, nil
	}
	if err := s.update(ctx, func(*store.Tx) error { s.state.Pushing = point{commit, rev}; return nil }); err != nil {
		return nil, err
	}
	s.say("pushing %s", text.Count(changed, "node"))
	if lost = s.push(ctx, commit, remote); lost == nil {
		s.state.Base, s.state.Pushing, s.state.Pushed = s.state.Pushing, point{}, changed
	}
	return lost, nil
}
