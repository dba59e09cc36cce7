package sessions

import (
	"slices"
	"time"

	"comet/engine/store"
)

// lateEnd bounds the time between a conversation's replacement and the host's report of its end.
const lateEnd = 3 * time.Minute

// Replaced returns the Session that a new one has replaced, if no other of its host is live here, or nil.
func (s *Session) Replaced(tx *store.Tx) (*Session, error) {
	if inherited, err := s.hasInherited(tx); err != nil || inherited {
		return nil, err
	}
	others, err := s.liveNeighbours(tx)
	if err != nil || len(others) != 1 {
		return nil, err
	}
	return &others[0], nil
}

// Replacement returns the one Session that has just started here, since s was last seen, or nil.
func (s *Session) Replacement(tx *store.Tx) (*Session, error) {
	others, err := s.liveNeighbours(tx)
	if err != nil {
		return nil, err
	}
	now, _ := time.Parse(time.RFC3339, tx.Timestamp())
	others = slices.DeleteFunc(others, func(other Session) bool {
		started, _ := time.Parse(time.RFC3339, other.StartedAt)
		return other.StartedAt < s.SeenAt || now.Sub(started) > lateEnd
	})
	if len(others) != 1 {
		return nil, nil
	}
	if inherited, err := others[0].hasInherited(tx); err != nil || inherited {
		return nil, err
	}
	return &others[0], nil
}

func (s *Session) liveNeighbours(tx *store.Tx) ([]Session, error) {
	const query = holders + " WHERE worktree = ? AND branch = ? AND platform = ? AND s.id <> ? AND ended_at = ''"
	return store.All[Session](tx, query, s.Worktree, s.Branch, s.Platform, s.ID)
}

func (s *Session) hasInherited(tx *store.Tx) (bool, error) {
	lineage, err := LoadLineage(tx, s.LineageID())
	if err != nil {
		return false, err
	}
	return len(lineage.Aliases) > 1, nil
}
