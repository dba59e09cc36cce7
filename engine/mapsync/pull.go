package mapsync

import (
	"context"
	"slices"

	"comet/engine/store"
	"comet/engine/text"
)

// base returns what this clone and the remote's commit have in common.
func (s *Syncer) base(ctx context.Context, remote string) point {
	for _, known := range append(slices.Clone(s.state.Pushing), s.state.Base) {
		if s.descends(ctx, remote, known.Commit) {
			return known
		}
	}
	// The remote was reset or is new. Everything here counts as an edit, so that nothing is lost.
	return point{Commit: s.commonBase(ctx, s.state.Base.Commit, remote)}
}

// incoming is what a fetch has brought. main and team are each nil if that ref has not moved.
type incoming struct {
	heads heads
	main  *merger
	team  *teamNews
}

func (s *Syncer) incoming(ctx context.Context, remote heads) (in incoming, err error) {
	in.heads = remote
	if remote.team != s.state.TeamBase {
		if in.team, err = s.teamNews(ctx, s.state.TeamBase, remote.team); err != nil {
			return in, err
		}
	}
	if remote.main == s.state.Base.Commit {
		return in, nil
	}
	in.main = &merger{base: s.base(ctx, remote.main)}
	if in.main.base.Commit != remote.main {
		if in.main.incoming, err = s.differences(ctx, in.main.base.Commit, remote.main); err != nil {
			return in, err
		}
		s.say("merging %s", text.Count(len(in.main.incoming), "node"))
	}
	return in, nil
}

func (s *Syncer) pull(ctx context.Context, remote heads) error {
	if remote == s.state.heads() {
		return nil
	}
	in, err := s.incoming(ctx, remote)
	if err != nil {
		return err
	}
	refused := s.takeUp(ctx, in)
	m := in.main
	if m == nil || m.conflicts == nil {
		return refused
	}
	// Only now is the remote's whole map worth reading: bad data must not pass for a conflict.
	if m.theirs, err = s.whole(ctx, remote.main); err != nil {
		return err
	}
	if s.Take != "" {
		m.take, m.except, m.digest = s.Take, s.Except, s.Digest
		m.conflicts = nil
		refused = s.takeUp(ctx, in)
	}
	s.state.setConflicts(m.conflicts)
	return refused
}

// takeUp commits all that has come, or nothing. Assignments go first: an event that
// has lost a race takes its edit of Main back, which would else conflict with the winner's.
func (s *Syncer) takeUp(ctx context.Context, in incoming) error {
	return s.update(ctx, func(tx *store.Tx) error {
		if in.team != nil {
			if err := in.team.receive(tx, &s.state.Status); err != nil {
				return err
			}
			s.state.TeamBase = in.heads.team
		}
		if in.main == nil {
			return nil
		}
		overruled, err := in.main.run(tx)
		if err != nil {
			return err
		}
		s.state.Base = point{Commit: in.heads.main, Rev: in.main.base.Rev, Overruled: overruled}
		s.state.Pushing = nil
		s.state.Pulled += len(in.main.incoming)
		return nil
	})
}
