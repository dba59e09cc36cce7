package mapsync

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gofrs/flock"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

const (
	timeLimit   = 10 * time.Minute
	maxRaces    = 20
	maxRefusals = 3
	// maxUnseen bounds how many pushes without a result are remembered.
	maxUnseen = 32
)

// Syncer syncs one project's Main, and its Sessions and assignments if it shares those.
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
		return nil, notConfigured()
	}
	s.state.Status = Status{
		Configured: true,
		Remote:     s.state.Remote,
		Team:       s.state.Team,
		Clone:      s.state.Clone,
		SyncedAt:   s.state.SyncedAt,
		Conflicts:  s.state.Conflicts, // they stand until the remote is reached
	}
	failure := s.rounds(limited)
	s.say("")
	return &s.state.Status, s.conclude(context.WithoutCancel(ctx), failure)
}

// conclude stores how the sync went. It returns the sync's failure rather than its own.
func (s *Syncer) conclude(ctx context.Context, failure error) error {
	err := s.update(ctx, func(tx *store.Tx) (err error) {
		s.state.Confirmed = failure == nil
		if s.state.Confirmed {
			s.state.SyncedAt = text.Opt(tx.Timestamp())
		} else {
			cause := fault.From(failure)
			s.state.Error, s.state.ErrorCode = text.Opt(cause.Message), text.Opt(cause.Code)
		}
		s.state.Unpushed, err = s.state.countUnpushed(tx)
		return err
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

// update saves the state that fn leaves, unless the settings have been changed meanwhile.
func (s *Syncer) update(ctx context.Context, fn func(*store.Tx) error) error {
	before := *s.state
	err := s.DB.Write(ctx, func(tx *store.Tx) error {
		stored, err := loadState(tx)
		if err != nil {
			return err
		}
		if stored.settings() != s.state.settings() {
			return fault.New("CONFLICT", "the settings were changed during the sync").Hint("Run `comet sync` again.")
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
func (s *Syncer) rounds(ctx context.Context) error {
	s.repository = repositoryOf(s.DB.Dir(), s.state)
	if err := s.prepare(ctx, s.state.Base.Commit); err != nil {
		return err
	}
	var lost error
	var previous heads
	stuck := 0
	for attempt := range maxRaces {
		s.say("fetching from %s", s.remote)
		remote, err := s.fetch(ctx)
		if err != nil {
			return err
		}
		s.state.setConflicts(nil)
		// A push that fails while the remote stays put has not lost a race: it is refused.
		switch {
		case lost == nil:
		case remote == previous:
			stuck++
		default:
			stuck = 0
			s.state.Races++
		}
		if stuck > maxRefusals {
			break
		}
		previous = remote
		if err := s.pull(ctx, remote); err != nil {
			return err
		}
		// Not every server takes two refs as one, so the last attempt does without.
		if lost, err = s.send(ctx, remote, stuck < maxRefusals); err != nil || lost == nil {
			return err
		}
		sleep(ctx, rand.N(time.Duration(attempt+1)*40*time.Millisecond))
	}
	return unavailable(lost)
}
