package sessions

import (
	"cmp"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
)

const grantAll = "all"

// Seat is what outlives a conversation: its map, grant, inbox, signals and plan all hang on it.
type Seat struct {
	ID     string `db:"id"`
	Holder string `db:"holder"`
	// Aliases are all the Sessions that have held it. Their work items are its own.
	Aliases    store.List[string] `db:"aliases"`
	GrantMode  string             `db:"grant_mode"`
	Generation int                `db:"generation"`
	// Published means that this generation of its map has gone into Main and is closed.
	Published bool `db:"published"`
}

// LoadSeat returns a seat that exists.
func LoadSeat(tx *store.Tx, id string) (*Seat, error) {
	seat, err := store.One[Seat](tx, "SELECT * FROM seats WHERE id = ?", id)
	if seat == nil && err == nil {
		err = fault.New("UNKNOWN_VIEW", "that Session's map no longer exists").Hint("Run the command again.")
	}
	return seat, err
}

// Save stores a seat.
func (s *Seat) Save(tx *store.Tx) error { return tx.Put("seats", "id", s) }

// Includes reports whether any of ids has held the seat.
func (s *Seat) Includes(ids ...string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(s.Aliases, id) })
}

// HeldBy refuses a Session whose work another has taken over.
func (s *Seat) HeldBy(sessionID string) error {
	if s.Holder == sessionID {
		return nil
	}
	return fault.New("STALE_SESSION", "another Session has taken over this one's work").
		Hint("Ask the user. Take it back with `comet takeover`, or start afresh with `comet takeover --none`.")
}

// Grant is the nodes that a Session may write: all, those listed, or none.
type Grant struct {
	Mode  string
	Nodes []string
}

// MarshalJSON writes a full grant as "all", and any other as its list.
func (g Grant) MarshalJSON() ([]byte, error) {
	if g.Mode == grantAll {
		return []byte(`"all"`), nil
	}
	return []byte(text.Encode(text.List(g.Nodes))), nil
}

// Grant returns the seat's grant.
func (s *Seat) Grant(tx *store.Tx) (grant Grant, err error) {
	if grant.Mode = s.GrantMode; grant.Mode == "nodes" {
		grant.Nodes, err = store.All[string](tx, "SELECT node_id FROM grants WHERE seat = ? ORDER BY 1", s.ID)
	}
	return grant, err
}

// Granted reports whether the grant names a node. A grant for a child says nothing of its ancestors.
func (s *Seat) Granted(tx *store.Tx, nodeID string, accepted bool) (bool, error) {
	if s.GrantMode != "nodes" {
		return s.GrantMode == grantAll && accepted, nil
	}
	return tx.Exists("SELECT 1 FROM grants WHERE seat = ? AND node_id = ?", s.ID, nodeID)
}

// SetGrant replaces the grant. The caller has checked who asks, and journals it.
func (s *Seat) SetGrant(tx *store.Tx, grant Grant) error {
	s.GrantMode = grant.Mode
	if err := cmp.Or(s.Save(tx), tx.Exec("DELETE FROM grants WHERE seat = ?", s.ID)); err != nil {
		return err
	}
	return tx.Exec("INSERT OR IGNORE INTO grants SELECT ?, value FROM json_each(?)", s.ID, store.List[string](grant.Nodes))
}

// Caller is who works on a map, and on which.
type Caller struct {
	store.Actor
	// Seat is the caller's own, or for a human the one being looked at. "" means Main alone.
	Seat string
	// Shared means that there is one map for all, as there is outside Git.
	Shared bool
}

// Human reports whether the caller is a person in the workbench.
func (c Caller) Human() bool { return c.Kind == store.Human }

// RequireHuman refuses an agent.
func (c Caller) RequireHuman(what string) error {
	if c.Human() {
		return nil
	}
	return fault.New("FORBIDDEN", "only a human can %s", what).Hint("Ask the user to do it in `comet workbench`.")
}

// OwnSeat returns the seat that an agent holds.
func (c Caller) OwnSeat(tx *store.Tx) (*Seat, error) {
	if c.Seat == "" || c.Human() {
		return nil, Required()
	}
	seat, err := LoadSeat(tx, c.Seat)
	if err != nil {
		return nil, err
	}
	return seat, seat.HeldBy(c.SessionID)
}
