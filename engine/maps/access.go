package maps

import (
	"slices"

	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/tree"
)

// Sees reports whether a work item is the caller's to see and change. An agent with no Session
// reads Main as it is; a Session has only its own items.
func (m *Map) Sees(item tree.Object) bool {
	return m.seesAll() || m.Lineage().Includes(tree.Assignees(item)...)
}

func (m *Map) seesAll() bool { return m.Caller.Human() || m.Lineage() == nil }

// Visible returns a node, which may be nil, without the work items that are hidden from the caller.
func (m *Map) Visible(node *tree.Node) *tree.Node {
	if node == nil || m.seesAll() {
		return node
	}
	hidden := func(item any) bool { return !m.reads(tree.AsObject(item)) }
	for _, list := range tree.WorkLists() {
		items := node.Fields.List(list)
		if slices.ContainsFunc(items, hidden) {
			node = node.With(tree.Object{list: slices.DeleteFunc(slices.Clone(items), hidden)})
		}
	}
	return node
}

// MayWrite reports whether the caller's grant, as it is in this transaction, covers a node.
func (m *Map) MayWrite(node *tree.Node) (bool, error) {
	if m.Caller.Human() || m.coordinating {
		return true, nil
	}
	if m.Lineage() == nil {
		return false, nil
	}
	if barred, err := m.barred(node); err != nil || barred {
		return false, err
	}
	if m.proposedHere(node) {
		return true, nil
	}
	return m.Lineage().Granted(m.tx, node.ID, node.Proposal() == tree.Accepted)
}

// barred reports whether a node's access list shuts the lineage out, here or in a Main that it has not followed yet.
func (m *Map) barred(node *tree.Node) (bool, error) {
	if m.shutOutBy(node.Fields) {
		return true, nil
	}
	if !m.Overlay() {
		return false, nil
	}
	const query = "SELECT fields FROM nodes WHERE map = 'main' AND id = ? AND to_rev = ?"
	var encoded string
	found, err := m.tx.Get(&encoded, query, node.ID, int64(live))
	if err != nil || !found {
		return false, err
	}
	var inMain tree.Object
	if err := decodeJSON(encoded, &inMain); err != nil {
		return false, err
	}
	return m.shutOutBy(inMain), nil
}

func (m *Map) shutOutBy(fields tree.Object) bool {
	entries := append(fields.Objects("access"), tree.AsObject(fields["access"])) // old files have one, not a list
	return slices.ContainsFunc(entries, func(entry tree.Object) bool {
		return m.Lineage().Includes(entry.Text("agentId")) && entry.Text("allow") != "write"
	})
}

func (m *Map) proposedHere(node *tree.Node) bool {
	if m.Lineage() == nil || node.Proposal() != tree.Proposed {
		return false
	}
	return m.Lineage().Includes(node.Fields.Text("proposedBy"))
}

// Writable returns a node that exists and that the caller may write.
func (m *Map) Writable(id string) (*tree.Node, error) {
	node, err := m.Require(id)
	if err != nil {
		return nil, err
	}
	if err := m.requireGrant(node); err != nil {
		return nil, err
	}
	return node, nil
}

func (m *Map) requireGrant(node *tree.Node) error {
	if allowed, err := m.MayWrite(node); err != nil || allowed {
		return err
	}
	return fault.New("FORBIDDEN", "this Session has no grant for %s", node.ID).
		Hint("Ask the user to grant it under Sessions in `comet workbench`.")
}

// Editable refuses a caller who may not write this map at all just now.
func (m *Map) Editable() error {
	if m.Caller.Human() || m.coordinating {
		return nil
	}
	lineage := m.Lineage()
	if lineage == nil {
		return sessions.Required()
	}
	if err := lineage.HeldBy(m.Caller.SessionID); err != nil {
		return err
	}
	if lineage.Published {
		return fault.New("SESSION_REOPEN_REQUIRED", "this Session's map was published, which closed it").
			Hint("Run `comet map read`: it opens the next generation from the new Main. " +
				"Then resubmit on that version, with a new operationId.")
	}
	return nil
}

// EditableNow is Editable, and also keeps an agent off a map on which a human has a draft.
func (m *Map) EditableNow() error {
	if err := m.Editable(); err != nil {
		return err
	}
	return m.RequireNoDraft()
}
