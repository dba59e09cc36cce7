package maps

import (
	"context"

	"comet/engine/sessions"
	"comet/engine/store"
)

// Peer is the old name of Draft.
//
// Deprecated: use Draft.
type Peer = Draft

// UnpublishedSeats lists the lineages whose maps differ from Main.
//
// Deprecated: use UnpublishedLineages.
func UnpublishedSeats(tx *store.Tx) ([]string, error) { return UnpublishedLineages(tx) }

// TakeOver makes the caller carry on from another Session, and returns that one's label.
//
// Deprecated: use takeover.Run.
func (s *Service) TakeOver(ctx context.Context, from string) (string, error) {
	return Write(ctx, s, func(m *Map) (string, error) {
		session, err := sessions.Require(m.tx, s.Caller.SessionID)
		if err != nil {
			return "", err
		}
		return session.TakeOver(m.tx, from)
	})
}
