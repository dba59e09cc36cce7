package sessions

import (
	"comet/engine/store"
	"comet/engine/text"
)

// The modes of a Grant.
const (
	GrantAll   = "all"
	GrantNodes = "nodes"
	GrantNone  = "none"
)

// Grant is the nodes that a Session may write: all, those listed, or none.
type Grant struct {
	Mode  string
	Nodes []string
}

// MarshalJSON writes a full grant as "all", and any other as its list.
func (g Grant) MarshalJSON() ([]byte, error) {
	if g.Mode == GrantAll {
		return []byte(`"all"`), nil
	}
	return []byte(text.Encode(text.List(g.Nodes))), nil
}

// Grant returns the lineage's grant.
func (l *Lineage) Grant(tx *store.Tx) (Grant, error) {
	if l.GrantMode != GrantNodes {
		return Grant{Mode: l.GrantMode}, nil
	}
	nodes, err := store.All[string](tx, "SELECT node_id FROM grants WHERE seat = ? ORDER BY 1", l.ID)
	return Grant{Mode: GrantNodes, Nodes: nodes}, err
}

// Granted reports whether the grant names a node. A grant for a child says nothing of its ancestors.
func (l *Lineage) Granted(tx *store.Tx, nodeID string, accepted bool) (bool, error) {
	if l.GrantMode != GrantNodes {
		return l.GrantMode == GrantAll && accepted, nil
	}
	return tx.Exists("SELECT 1 FROM grants WHERE seat = ? AND node_id = ?", l.ID, nodeID)
}

// SetGrant replaces the grant. The caller has checked who asks, and journals it.
func (l *Lineage) SetGrant(tx *store.Tx, grant Grant) error {
	l.GrantMode = grant.Mode
	if err := l.Save(tx); err != nil {
		return err
	}
	if err := tx.Exec("DELETE FROM grants WHERE seat = ?", l.ID); err != nil {
		return err
	}
	const insert = "INSERT OR IGNORE INTO grants SELECT ?, value FROM json_each(?)"
	return tx.Exec(insert, l.ID, store.List[string](grant.Nodes))
}
