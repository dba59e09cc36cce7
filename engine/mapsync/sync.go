package mapsync

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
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
	// maxUnseen bounds how many pushes without a result are remembered.
	maxUnseen = 32
)

// Syncer syncs one project's Main.
type Syncer struct {
	DB *store.DB
	// Take settles conflicts for local or remote; "" reports them.
	Take string
	// Except are the fields in which the other side wins.
	Except []tree.FieldOf
	// Digest is that of the conflicts that were shown. With "", Take settles whichever there are.
	Digest string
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
		return nil, fault.New("INVALID_ARGUMENT", "conflicts are settled for local or for remote").
			Hint("Pass one of the two.")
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
		return nil, fault.New("MEMORY_NOT_CONFIGURED", "syncing is off").
			Hint("Turn it on with `comet sync --remote REMOTE`, which first says who could read the map.")
	}
	s.state.Status = Status{
		Configured: true,
		Remote:     s.state.Remote,
		SyncedAt:   s.state.SyncedAt,
	}
	s.state.setConflicts(nil)
	failure := s.rounds(limited)
	s.say("")
	return &s.state.Status, s.conclude(context.WithoutCancel(ctx), failure)
}

// conclude stores how the sync went. It returns the sync's failure rather than its own.
func (s *Syncer) conclude(ctx context.Context, failure error) error {
	err := s.update(ctx, func(tx *store.Tx) error {
		s.state.Confirmed = failure == nil
		if s.state.Confirmed {
			s.state.SyncedAt = text.Opt(tx.Timestamp())
		} else {
			s.state.Error = text.Opt(fault.From(failure).Message)
		}
		return nil
	})
	if failure != nil {
		return failure
	}
	return err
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
		stored, err := loadState(tx)
		if err != nil {
			return err
		}
		if stored.Remote != s.state.Remote {
			return fault.New("CONFLICT", "the remote was changed during the sync").Hint("Run `comet sync` again.")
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

// rounds pulls and pushes until a push succeeds.
func (s *Syncer) rounds(ctx context.Context) (err error) {
	if s.repository, err = openRepository(ctx, s.DB.Dir(), string(s.state.Remote)); err != nil {
		return err
	}
	var lost error
	previous, stuck := "", 0
	for race := range maxRaces {
		s.say("fetching from %s", s.remote)
		remote, err := s.fetch(ctx)
		if err != nil {
			return err
		}
		// A push that fails while the remote stays put has not lost a race: it is refused.
		stuck++
		if remote != previous {
			previous, stuck = remote, 0
		}
		if stuck > 3 {
			break
		}
		if err := s.pull(ctx, remote); err != nil {
			return err
		}
		if lost, err = s.send(ctx, remote); err != nil || lost == nil {
			return err
		}
		time.Sleep(rand.N(time.Duration(race+1) * 40 * time.Millisecond))
	}
	return unavailable(lost)
}

// base returns what this clone and the remote's commit have in common.
func (s *Syncer) base(ctx context.Context, remote string) point {
	for _, known := range append(slices.Clone(s.state.Pushing), s.state.Base) {
		if known.Commit != "" && (known.Commit == remote || s.commonBase(ctx, known.Commit, remote) == known.Commit) {
			return known
		}
	}
	// The remote was reset or is new. Everything here counts as an edit, so that nothing is lost.
	return point{Commit: s.commonBase(ctx, s.state.Base.Commit, remote)}
}

func (s *Syncer) pull(ctx context.Context, remote string) (err error) {
	if remote == s.state.Base.Commit {
		return nil
	}
	m := &merger{base: s.base(ctx, remote)}
	if m.base.Commit != remote {
		if m.incoming, err = s.differences(ctx, m.base.Commit, remote); err != nil {
			return err
		}
		s.say("merging %s", text.Count(len(m.incoming), "node"))
	}
	refused := s.commitMerge(ctx, m, remote)
	if m.conflicts == nil {
		return refused
	}
	// Only now is the remote's whole map worth reading: bad data must not pass for a conflict.
	if m.theirs, err = s.whole(ctx, remote); err != nil {
		return err
	}
	if s.Take == "" {
		s.state.setConflicts(m.conflicts)
		return refused
	}
	m.take, m.except, m.digest, m.conflicts = s.Take, s.Except, s.Digest, nil
	refused = s.commitMerge(ctx, m, remote)
	s.state.setConflicts(m.conflicts)
	return refused
}

func (s *Syncer) commitMerge(ctx context.Context, m *merger, remote string) error {
	return s.update(ctx, func(tx *store.Tx) error {
		overruled, err := m.run(tx)
		if err != nil {
			return err
		}
		s.state.Base = point{Commit: remote, Rev: m.base.Rev, Overruled: overruled}
		s.state.Pushing = nil
		s.state.Pulled += len(m.incoming)
		return nil
	})
}

// outgoing is the nodes that may differ from the remote's, as they are at a revision of Main.
type outgoing struct {
	rev   int64
	at    time.Time
	nodes map[string]*tree.Node
}

func (s *Syncer) outgoing(tx *store.Tx) (*outgoing, error) {
	main, err := maps.OpenMain(tx, store.Actor{})
	if err != nil {
		return nil, err
	}
	ids, err := main.ChangedSince(s.state.Base.Rev)
	if err != nil {
		return nil, err
	}
	ids = append(ids, s.state.Base.Overruled...)
	if err := main.Preload(ids); err != nil {
		return nil, err
	}
	out := &outgoing{rev: main.Rev, at: tx.Now, nodes: map[string]*tree.Node{}}
	for _, id := range ids {
		node, _ := main.Node(id) // it was preloaded
		out.nodes[id] = public(node)
	}
	return out, nil
}

// send pushes what differs from the remote's commit. lost is why the push failed, which may be a race.
func (s *Syncer) send(ctx context.Context, remote string) (lost, err error) {
	out, err := store.View(ctx, s.DB, s.outgoing)
	if err != nil || len(out.nodes) == 0 {
		return nil, err
	}
	commit, err := s.commit(ctx, remote, out)
	if err != nil {
		return nil, err
	}
	changed, err := s.changedFiles(ctx, remote, commit)
	if err != nil {
		return nil, err
	}
	if len(changed) == 0 {
		s.state.Base = point{Commit: remote, Rev: out.rev}
		return nil, nil
	}
	pushed := point{Commit: commit, Rev: out.rev}
	err = s.update(ctx, func(*store.Tx) error {
		unseen := s.state.Pushing[:min(len(s.state.Pushing), maxUnseen)]
		s.state.Pushing = append([]point{pushed}, unseen...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.say("pushing %s", text.Count(len(changed), "node"))
	if lost = s.push(ctx, commit, remote); lost != nil {
		return lost, nil
	}
	s.state.Base, s.state.Pushing, s.state.Pushed = pushed, nil, len(changed)
	return nil, nil
}
