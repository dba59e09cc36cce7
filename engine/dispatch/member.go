package dispatch

import (
	"comet/engine/clones"
	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// member is the Session that holds a lineage, in this clone or another.
type member struct {
	lineageID, id, label string
	// clone is "" for this one.
	clone string
}

func memberHere(s *sessions.Session) member {
	return member{lineageID: s.LineageID(), id: s.ID, label: s.Label()}
}

func memberElsewhere(s *clones.Session) member {
	return member{lineageID: s.LineageID, id: s.ID, label: s.Label, clone: s.Clone}
}

// memberOf has no id for a lineage that was given up, or is no longer announced.
func memberOf(tx *store.Tx, lineageID string) (member, error) {
	here, err := sessions.Holder(tx, lineageID)
	if err != nil {
		return member{}, err
	}
	if here != nil {
		return memberHere(here), nil
	}
	elsewhere, err := clones.Holder(tx, lineageID)
	if err != nil || elsewhere == nil {
		return member{label: "A former Session"}, err
	}
	return memberElsewhere(elsewhere), nil
}

// memberNamed returns the Session with an ID or an address. One of this clone comes first.
func memberNamed(tx *store.Tx, name string) (member, error) {
	here, err := sessions.Load(tx, name)
	if err != nil {
		return member{}, err
	}
	if here != nil {
		return memberHere(here), nil
	}
	elsewhere, err := clones.Find(tx, name)
	if err != nil {
		return member{}, err
	}
	if elsewhere == nil {
		return member{}, fault.New("UNKNOWN_SESSION", "no Session %q is registered or announced", text.Clip(name, 80)).
			Hint("`comet sql \"SELECT id, name FROM v_sessions\"` lists this clone's. " +
				"Another clone's appear in `comet sync --status`, once both clones have synced.")
	}
	return memberElsewhere(elsewhere), nil
}

// isExecutor reports whether a Session is, or was, the one that has the assignment.
func (r *Record) isExecutor(tx *store.Tx, sessionID string) (bool, error) {
	executor, err := memberOf(tx, r.lineageID())
	if err != nil {
		return false, err
	}
	if sessionID == r.Assignee || sessionID == executor.id {
		return true, nil
	}
	earlier, err := sessions.Load(tx, sessionID)
	return earlier != nil && earlier.LineageID() == r.lineageID(), err
}
