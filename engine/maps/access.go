package maps

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/text"
	"comet/engine/tree"
)

// Sees reports whether the caller may see a work item. An agent with no Session
// reads Main as it is; a Session sees only its own items.
func (m *Map) Sees(item tree.Object) bool {
	return m.Caller.Human() || m.Seat == nil || m.Seat.Includes(tree.Assignees(item)...)
}

// Visible returns a node, which may be nil, without the work items that are hidden from the caller.
func (m *Map) Visible(node *tree.Node) *tree.Node {
	if node == nil || m.Caller.Human() || m.Seat == nil {
		return node
	}
	for _, list := range tree.WorkLists() {
		items := node.Fields.List(list)
		if shown := slices.DeleteFunc(slices.Clone(items), func(item any) bool { return !m.Sees(tree.AsObject(item)) }); len(shown) < len(items) {
			node = node.With(tree.Object{list: shown})
		}
	}
	return node
}

// MayWrite reports whether the caller's grant, as it is in this transaction, covers a node.
func (m *Map) MayWrite(node *tree.Node) (bool, error) {
	switch {
	case m.Caller.Human() || m.coordinating:
		return true, nil
	case m.Seat == nil:
		return false, nil
	}
	if barred, err := m.barred(node); barred || err != nil {
		return false, err
	}
	if m.proposedHere(node) {
		return true, nil
	}
	return m.Seat.Granted(m.tx, node.ID, node.Proposal() == tree.Accepted)
}

// barred reports whether a node's access list shuts the seat out, here or in a Main that it has not followed yet.
func (m *Map) barred(node *tree.Node) (bool, error) {
	versions := []tree.Object{node.Fields, nil}
	if m.Overlay() {
		var newer string
		found, err := m.tx.Get(&newer, "SELECT fields FROM nodes WHERE map = 'main' AND id = ? AND to_rev = ?", node.ID, int64(live))
		if found {
			err = decodeJSON(newer, &versions[1])
		}
		if err != nil {
			return false, err
		}
	}
	for _, fields := range versions {
		for _, access := range append(fields.Objects("access"), tree.AsObject(fields["access"])) {
			if m.Seat.Includes(access.Text("agentId")) && access.Text("allow") != "write" {
				return true, nil
			}
		}
	}
	return false, nil
}

func (m *Map) proposedHere(node *tree.Node) bool {
	return m.Seat != nil && node.Proposal() == tree.Proposed && m.Seat.Includes(node.Fields.Text("proposedBy"))
}

// Writable returns a node that exists and that the caller may write.
func (m *Map) Writable(id string) (*tree.Node, error) {
	node, err := m.Require(id)
	if err == nil {
		err = m.requireGrant(node)
	}
	if err != nil {
		return nil, err
	}
	return node, nil
}

func (m *Map) requireGrant(node *tree.Node) error {
	if allowed, err := m.MayWrite(node); allowed || err != nil {
		return err
	}
	return fault.New("FORBIDDEN", "this Session has no grant for %s", node.ID).Hint("Ask the user to grant it under Sessions in `comet workbench`.")
}

// Editable refuses a caller who may not write this map at all just now.
func (m *Map) Editable() error {
	if m.Caller.Human() || m.coordinating {
		return nil
	}
	if m.Seat == nil {
		return sessions.Required()
	}
	if err := m.Seat.HeldBy(m.Caller.SessionID); err != nil {
		return err
	}
	if m.Seat.Published {
		return fault.New("SESSION_REOPEN_REQUIRED", "this Session's map was published, which closed it").
			Hint("Run `comet map read`: it opens the next generation from the new Main. Then resubmit on that version, with a new operationId.")
	}
	return nil
}

// Access is a human's change to a Session's grant: a mode, an exact set, or nodes to add.
type Access struct {
	// Mode is all or none, or "" with one of the lists.
	Mode     string   `json:"mode"`
	Nodes    []string `json:"nodes"`
	AddNodes []string `json:"addNodes"`
}

// SetAccess changes the grant of the seat that a human is looking at. It holds from the next commit on.
func (s *Service) SetAccess(ctx context.Context, access Access) (sessions.Grant, error) {
	return Write(ctx, s, func(m *Map) (sessions.Grant, error) { return m.SetAccess(access) })
}

// SetAccess is Service.SetAccess inside a transaction.
func (m *Map) SetAccess(access Access) (grant sessions.Grant, err error) {
	if err := m.Caller.RequireHuman("change a grant"); err != nil || m.Seat == nil {
		return grant, cmp.Or(err, sessions.Required())
	}
	named := slices.Concat(access.Nodes, access.AddNodes)
	switch {
	case (access.Mode == "all" || access.Mode == "none") && len(named) == 0:
		grant.Mode = access.Mode
	case access.Mode != "" || (access.Nodes == nil) == (access.AddNodes == nil):
		return grant, fault.New("INVALID_SCOPE", "give one of mode, nodes and addNodes").Hint("mode is all or none.")
	case access.Nodes != nil:
		grant = sessions.Grant{Mode: "nodes", Nodes: access.Nodes}
	default:
		if grant, err = m.Seat.Grant(m.tx); err != nil || grant.Mode == "all" {
			return grant, err
		}
		grant = sessions.Grant{Mode: "nodes", Nodes: append(grant.Nodes, access.AddNodes...)}
	}
	for _, id := range named {
		if _, err := m.Require(id); err != nil {
			return grant, err
		}
	}
	if grant.Nodes = slices.Compact(slices.Sorted(slices.Values(grant.Nodes))); grant.Mode == "nodes" && len(grant.Nodes) == 0 {
		grant.Mode = "none"
	}
	summary := cmp.Or(map[string]string{"all": "granted every node", "none": "revoked the grant"}[grant.Mode], "granted "+text.Some(grant.Nodes, 8))
	return grant, cmp.Or(m.Seat.SetGrant(m.tx, grant), Announce(m.tx, m.Caller.Actor, m.Seat.ID, "grant", summary, grant.Nodes...))
}
