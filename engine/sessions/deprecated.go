package sessions

import (
	"context"

	"comet/engine/project"
	"comet/engine/store"
)

// Seat is the old name of Lineage.
//
// Deprecated: use Lineage.
type Seat = Lineage

// LoadSeat returns a lineage that exists.
//
// Deprecated: use LoadLineage.
func LoadSeat(tx *store.Tx, id string) (*Lineage, error) { return LoadLineage(tx, id) }

// OwnSeat returns the lineage that an agent holds.
//
// Deprecated: use OwnLineage.
func (c Caller) OwnSeat(tx *store.Tx) (*Lineage, error) { return c.OwnLineage(tx) }

// Meet returns the caller's Session, wherever it is bound.
//
// Deprecated: use Register.
func Meet(ctx context.Context, db *store.DB, p *project.Project, who Identity) (*Session, error) {
	return Register(ctx, db, p, who)
}

// TakeOver makes a Session carry on from another, and returns that one's label.
//
// Deprecated: use takeover.Run.
func (s *Session) TakeOver(tx *store.Tx, from string) (string, error) {
	return s.Succeed(tx, from, leaveBySQL)
}

// leaveBySQL stands in for the package takeover, which imports this one.
func leaveBySQL(tx *store.Tx, oldLineageID, newLineageID string) (bool, error) {
	const unfinished = `SELECT 1 FROM v_nodes WHERE map = ?1
		UNION ALL SELECT 1 FROM plans WHERE seat = ?1 AND status = 'working'
		UNION ALL SELECT 1 FROM dispatches WHERE seat = ?1 AND stage NOT IN ('accepted', 'cancelled', 'closed')`
	busy, err := tx.Exists(unfinished, oldLineageID)
	if err != nil || busy {
		return busy, err
	}
	return false, tx.Exec("UPDATE signals SET seat = ? WHERE seat = ?", newLineageID, oldLineageID)
}

// Claim is who a caller says it is.
//
// Deprecated: use Identity.
type Claim = Identity

// Claimed returns the Session that a command speaks for.
//
// Deprecated: use Identify.
func Claimed(flag string, getenv func(string) string) Identity { return Identify(flag, getenv) }
