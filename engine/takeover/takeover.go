// Package takeover lets a Session carry on from one whose end was never recorded.
package takeover

import (
	"context"

	"comet/engine/dispatch"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
)

// Run makes the caller carry on from the Session before it here, or from the one named by from, and returns that
// one's label. It follows Main first: work items that have gone there are not unfinished work.
func Run(ctx context.Context, s *maps.Service, from string) (string, error) {
	return maps.Write(ctx, s, func(m *maps.Map) (string, error) {
		session, err := sessions.Require(m.Tx(), s.Caller.SessionID)
		if err != nil {
			return "", err
		}
		return session.Succeed(m.Tx(), from, leave)
	})
}

// Unfinished reports whether a lineage has a working plan, or edits of the map that are not published.
func Unfinished(tx *store.Tx, lineageID string) (bool, error) {
	plan, err := plans.Active(tx, lineageID)
	if err != nil {
		return false, err
	}
	if plan != nil {
		return true, nil
	}
	return maps.HasOwnNodes(tx, lineageID)
}

// Worthwhile reports whether a takeover would bring anything: unfinished work, or open bugs and TODOs.
func Worthwhile(tx *store.Tx, caller sessions.Caller, lineageID string) (bool, error) {
	if unfinished, err := Unfinished(tx, lineageID); err != nil || unfinished {
		return unfinished, err
	}
	theirs, err := maps.Open(tx, caller.WithLineage(lineageID))
	if err != nil {
		return false, err
	}
	nodeIDs, err := theirs.WithOwnWork()
	return len(nodeIDs) > 0, err
}

// leave takes a Session's prompts along to its new lineage, unless it has work of its own.
func leave(tx *store.Tx, oldLineageID, newLineageID string) (busy bool, err error) {
	if busy, err = Unfinished(tx, oldLineageID); err != nil || busy {
		return busy, err
	}
	if busy, err = dispatch.AnyOpen(tx, oldLineageID); err != nil || busy {
		return busy, err
	}
	return false, signals.Move(tx, oldLineageID, newLineageID)
}
