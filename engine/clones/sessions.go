package clones

import (
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/store"
)

// Session is one of another clone, as it was last announced.
type Session struct {
	Announcement
	// Address names it in an assignment, even if a Session elsewhere has the same ID.
	Address string `json:"address"`
	Label   string `json:"label"`
	// HeardAt is when it last gave a sign of life, by this machine's clock.
	HeardAt string `json:"heardAt"`
}

func (r *row) session() *Session {
	a := r.Body
	named := sessions.Session{Name: a.Name, Platform: a.Platform, StartedAt: a.StartedAt, Branch: a.Clone}
	if a.Branch != "" {
		named.Branch = a.Branch + " · " + a.Clone
	}
	return &Session{Announcement: a, Address: a.ID + "@" + a.Clone, Label: named.Label(), HeardAt: r.HeardAt}
}

func sessionsOf(rows []row) []*Session {
	listed := make([]*Session, len(rows))
	for i := range rows {
		listed[i] = rows[i].session()
	}
	return listed
}

// Sessions lists those of other clones that were heard from lately: by clone, live ones first and then the newest.
func Sessions(tx *store.Tx) ([]*Session, error) {
	const query = `SELECT * FROM (
			SELECT * FROM announcements WHERE NOT own AND heard_at >= ? ORDER BY heard_at DESC LIMIT ?)
		ORDER BY body ->> 'clone', body ->> 'live' DESC, body ->> 'startedAt' DESC, seat`
	rows, err := store.All[row](tx, query, quietSince(tx), maxListed)
	return sessionsOf(rows), err
}

// Holder returns the Session that holds a lineage of another clone, or nil.
func Holder(tx *store.Tx, lineageID string) (*Session, error) {
	r, err := store.One[row](tx, "SELECT * FROM announcements WHERE seat = ? AND NOT own", lineageID)
	if err != nil || r == nil {
		return nil, err
	}
	return r.session(), nil
}

// answersTo takes an ID or an address, also that of a Session from which s has carried on.
func (s *Session) answersTo(name string) bool {
	matches := func(id string) bool { return name == id || name == id+"@"+s.Clone }
	return matches(s.ID) || slices.ContainsFunc(s.Aliases, matches)
}

// Find returns the Session of another clone that has an ID or an address, or nil.
func Find(tx *store.Tx, name string) (*Session, error) {
	all, err := Sessions(tx)
	if err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(all, func(s *Session) bool { return !s.answersTo(name) })
	switch len(found) {
	case 0:
		return nil, nil
	case 1:
		return found[0], nil
	}
	addresses := make([]string, len(found))
	for i, s := range found {
		addresses[i] = s.Address
	}
	return nil, fault.New("CONFLICT", "several Sessions answer to that: %s", strings.Join(addresses, ", ")).
		Hint("Name one by its address. Clones with the same name each need their own: `comet sync --name NAME`.")
}
