package maps

import (
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/text"
)

// Access is a human's change to a Session's grant: a mode, an exact set, or nodes to add.
type Access struct {
	// Mode is all or none, or "" with one of the lists.
	Mode     string   `json:"mode"`
	Nodes    []string `json:"nodes"`
	AddNodes []string `json:"addNodes"`
}

// SetAccess changes the grant of the lineage that a human is looking at. It holds from the next commit on.
func (s *Service) SetAccess(ctx context.Context, access Access) (sessions.Grant, error) {
	return Write(ctx, s, func(m *Map) (sessions.Grant, error) { return m.SetAccess(access) })
}

// SetAccess is Service.SetAccess inside a transaction.
func (m *Map) SetAccess(access Access) (sessions.Grant, error) {
	var none sessions.Grant
	if err := m.Caller.RequireHuman("change a grant"); err != nil {
		return none, err
	}
	lineage := m.Lineage()
	if lineage == nil {
		return none, sessions.Required()
	}
	grant, err := access.grant()
	if err != nil {
		return none, err
	}
	current, err := lineage.Grant(m.tx)
	if err != nil {
		return none, err
	}
	if access.Mode == "" && access.AddNodes != nil {
		if current.Mode == sessions.GrantAll {
			return current, nil
		}
		grant.Nodes = append(grant.Nodes, current.Nodes...)
	}
	if grant.Nodes, err = m.existing(grant.Nodes, current); err != nil {
		return none, err
	}
	grant.Nodes = distinct(grant.Nodes)
	if grant.Mode == sessions.GrantNodes && len(grant.Nodes) == 0 {
		grant.Mode = sessions.GrantNone
	}
	if err := lineage.SetGrant(m.tx, grant); err != nil {
		return none, err
	}
	return grant, Announce(m.tx, m.Caller.Actor, lineage.ID, "grant", describeGrant(grant), grant.Nodes...)
}

// existing drops the nodes that were granted and have since been deleted. It refuses any other that is not there.
func (m *Map) existing(ids []string, current sessions.Grant) (kept []string, err error) {
	for _, id := range ids {
		_, err := m.Require(id)
		switch {
		case err == nil:
			kept = append(kept, id)
		case !fault.Is(err, "NOT_FOUND") || !slices.Contains(current.Nodes, id):
			return nil, err
		}
	}
	return kept, nil
}

// grant returns the mode or the nodes that were asked for.
func (a Access) grant() (sessions.Grant, error) {
	named := slices.Concat(a.Nodes, a.AddNodes)
	wholeMap := a.Mode == sessions.GrantAll || a.Mode == sessions.GrantNone
	oneList := (a.Nodes == nil) != (a.AddNodes == nil)
	switch {
	case wholeMap && len(named) == 0:
		return sessions.Grant{Mode: a.Mode}, nil
	case a.Mode == "" && oneList:
		return sessions.Grant{Mode: sessions.GrantNodes, Nodes: named}, nil
	}
	return sessions.Grant{}, fault.New("INVALID_SCOPE", "give one of mode, nodes and addNodes").
		Hint("mode is all or none.")
}

func describeGrant(grant sessions.Grant) string {
	switch grant.Mode {
	case sessions.GrantAll:
		return "granted every node"
	case sessions.GrantNone:
		return "revoked the grant"
	}
	return "granted " + text.Some(grant.Nodes, 8)
}
