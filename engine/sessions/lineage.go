package sessions

import (
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
)

// Lineage is a Session and those that carried on from it. It holds their map, grant, inbox, signals and plan.
// Its table is called seats, and other tables refer to it by a column called seat.
type Lineage struct {
	ID string `db:"id"`
	// Holder is the Session that does its work now.
	Holder string `db:"holder"`
	// Aliases are all the Sessions that have held it. Their work items are its own.
	Aliases    store.List[string] `db:"aliases"`
	GrantMode  string             `db:"grant_mode"`
	Generation int                `db:"generation"`
	// Published means that this generation of its map has gone into Main and is closed.
	Published bool `db:"published"`
}

// LoadLineage returns a lineage that exists.
func LoadLineage(tx *store.Tx, id string) (*Lineage, error) {
	lineage, err := store.One[Lineage](tx, "SELECT * FROM seats WHERE id = ?", id)
	if err != nil {
		return nil, err
	}
	if lineage == nil {
		return nil, fault.New("UNKNOWN_VIEW", "that Session's map no longer exists").Hint("Run the command again.")
	}
	return lineage, nil
}

// Save stores a lineage.
func (l *Lineage) Save(tx *store.Tx) error { return tx.Put("seats", "id", l) }

// Includes reports whether any of the Sessions has held the lineage.
func (l *Lineage) Includes(sessionIDs ...string) bool {
	return slices.ContainsFunc(sessionIDs, func(id string) bool { return slices.Contains(l.Aliases, id) })
}

// HeldBy refuses a Session whose work another has taken over.
func (l *Lineage) HeldBy(sessionID string) error {
	if l.Holder == sessionID {
		return nil
	}
	return fault.New("STALE_SESSION", "another Session has taken over this one's work").
		Hint("Ask the user. Take it back with `comet takeover`, or start afresh with `comet takeover --none`.")
}

// Subject is what the journal files a lineage's records under.
func Subject(lineageID string) string { return "seat:" + lineageID }

// Holder returns the Session that holds a lineage, or nil.
func Holder(tx *store.Tx, lineageID string) (*Session, error) {
	const query = "SELECT s.* FROM seats JOIN sessions s ON s.id = holder WHERE seats.id = ?"
	return store.One[Session](tx, query, lineageID)
}

// holders selects the Sessions from which no other has carried on.
const holders = "SELECT s.* FROM sessions s JOIN seats ON seats.id = seat AND holder = s.id"

// Holders returns the Sessions that hold a lineage, live ones first and then the newest, so that activity
// moves no row under a person's pointer. A limit keeps the most recently seen; a negative one keeps all.
func Holders(tx *store.Tx, limit int) ([]Session, error) {
	const query = "SELECT * FROM (" + holders + ` ORDER BY ended_at <> '', seen_at DESC LIMIT ?)
		ORDER BY ended_at <> '', started_at DESC, id`
	return store.All[Session](tx, query, limit)
}

// LineagesWithRole returns the IDs of the lineages that a live Session with one of the roles holds.
func LineagesWithRole(tx *store.Tx, roles ...string) ([]string, error) {
	const query = "SELECT seat FROM (" + holders + ") WHERE ended_at = '' AND role IN (SELECT value FROM json_each(?))"
	return store.All[string](tx, query, store.List[string](roles))
}

// Predecessor returns the other Session last seen on this worktree and branch that still holds its lineage, or nil.
func (s *Session) Predecessor(tx *store.Tx) (*Session, error) {
	const query = holders + " WHERE worktree = ? AND branch = ? AND s.id <> ? ORDER BY seen_at DESC LIMIT 1"
	return store.One[Session](tx, query, s.Worktree, s.Branch, s.ID)
}

// startLineage makes s the first of a new lineage.
func (s *Session) startLineage(tx *store.Tx) (*Lineage, error) {
	lineage := &Lineage{
		ID:         text.RandomID(12),
		Holder:     s.ID,
		Aliases:    []string{s.ID},
		GrantMode:  GrantAll,
		Generation: 1,
	}
	if err := lineage.Save(tx); err != nil {
		return nil, err
	}
	s.setLineageID(lineage.ID)
	return lineage, s.Save(tx)
}
