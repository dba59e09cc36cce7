package sessions

import (
	"cmp"
	"fmt"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
)

// carryOnFrom gives s the lineage, the selection and the given name of another Session, which ends.
func (s *Session) carryOnFrom(tx *store.Tx, other *Session) error {
	lineage, err := LoadLineage(tx, other.LineageID())
	if err != nil {
		return err
	}
	lineage.Holder = s.ID
	if !lineage.Includes(s.ID) {
		lineage.Aliases = append(lineage.Aliases, s.ID)
	}
	if err := lineage.Save(tx); err != nil {
		return err
	}
	other.EndedAt = cmp.Or(other.EndedAt, tx.Timestamp())
	if err := other.Save(tx); err != nil {
		return err
	}
	s.setLineageID(lineage.ID)
	if other.Renamed && !s.Renamed {
		s.Name, s.Renamed = other.Name, true
	}
	if err := s.Save(tx); err != nil {
		return err
	}
	if err := passSelections(tx, other.ID, s.ID); err != nil {
		return err
	}
	return s.Log(tx, "session.inherit", fmt.Sprintf("carries on from %q", other.Label()))
}

// Leave deals with what other packages keep for a lineage that its Session is leaving for another.
// It reports busy, and does nothing, if there is unfinished work.
type Leave func(tx *store.Tx, oldLineageID, newLineageID string) (busy bool, err error)

// Succeed makes a Session carry on from the one before it here, or from the one named by from, although no end
// was recorded. It returns that one's label. The package takeover supplies leave.
func (s *Session) Succeed(tx *store.Tx, from string, leave Leave) (string, error) {
	own, err := LoadLineage(tx, s.LineageID())
	if err != nil {
		return "", err
	}
	holdsOwn := own.Holder == s.ID
	if from == "" && !holdsOwn { // it takes its own work back
		from = own.Holder
	}
	other, err := s.otherHolder(tx, from)
	if err != nil {
		return "", err
	}
	if other == nil {
		return "", fault.New("NOT_FOUND", "no other Session has work on this worktree and branch").
			Hint("Go on with your own; `comet status` shows the changes.")
	}
	if holdsOwn {
		if err := own.mergeInto(tx, other.LineageID(), leave); err != nil {
			return "", err
		}
	}
	return other.Label(), s.carryOnFrom(tx, other)
}

// otherHolder returns the named Session, or else the predecessor, if it holds a lineage in this worktree.
func (s *Session) otherHolder(tx *store.Tx, id string) (*Session, error) {
	if id == "" {
		return s.Predecessor(tx)
	}
	return store.One[Session](tx, holders+" WHERE s.id = ? AND s.id <> ? AND worktree = ?", id, s.ID, s.Worktree)
}

// mergeInto gives up a lineage that has no unfinished work. Its work items go along to the other one.
func (l *Lineage) mergeInto(tx *store.Tx, otherID string, leave Leave) error {
	if l.GrantMode != GrantAll {
		return fault.New("FORBIDDEN", "the user has narrowed this Session's grant, and a takeover would replace it").
			Hint("Ask the user to restore it in `comet workbench`.")
	}
	busy, err := leave(tx, l.ID, otherID)
	if err != nil {
		return err
	}
	if busy {
		return fault.New("CONFLICT", "this Session already has unfinished work of its own").
			Hint("Finish and publish that first, or take over from a new Session.")
	}
	other, err := LoadLineage(tx, otherID)
	if err != nil {
		return err
	}
	aliases := slices.Concat(other.Aliases, l.Aliases)
	slices.Sort(aliases)
	other.Aliases = slices.Compact(aliases)
	if err := other.Save(tx); err != nil {
		return err
	}
	l.Holder = ""
	return l.Save(tx)
}

// StartAfresh gives a Session that was taken over a new, empty lineage. It keeps the grant, which only a human widens.
func (s *Session) StartAfresh(tx *store.Tx) error {
	old, err := LoadLineage(tx, s.LineageID())
	if err != nil || old.Holder == s.ID {
		return err
	}
	grant, err := old.Grant(tx)
	if err != nil {
		return err
	}
	fresh, err := s.startLineage(tx)
	if err != nil {
		return err
	}
	if err := fresh.SetGrant(tx, grant); err != nil {
		return err
	}
	return s.Log(tx, "session.start", "started afresh")
}
