package maps

import (
	"slices"

	"comet/engine/store"
	"comet/engine/tree"
)

// refreshBootstrap keeps the document's bootstrap true to the root's children.
func (m *Map) refreshBootstrap() error {
	if reshaped, err := m.reshaped(); err != nil || !reshaped {
		return err
	}
	root, err := m.Root()
	if err != nil || root == nil {
		return err
	}
	proposals, err := m.proposalsUnder(root.ID)
	if err != nil {
		return err
	}
	var status string
	switch {
	case slices.Contains(proposals, tree.Proposed):
		status = "proposed"
	case slices.ContainsFunc(proposals, func(proposal string) bool { return proposal != tree.Cancelled }):
		status = "ready"
	default:
		return nil
	}
	document, err := m.Document()
	if err != nil {
		return err
	}
	if document.Fields.Text("bootstrap") != status {
		m.Put(document.With(tree.Object{"bootstrap": status}))
	}
	return nil
}

// reshaped reports whether the staged edits add, remove, move, accept or cancel a node.
func (m *Map) reshaped() (bool, error) {
	for id, after := range m.pending {
		before, err := m.Snapshot.Node(id)
		if err != nil {
			return false, err
		}
		if before == nil || after == nil || before.ParentID != after.ParentID || before.Proposal() != after.Proposal() {
			return true, nil
		}
	}
	return false, nil
}

// proposalsUnder returns the proposal field of each child of a node, without loading their items.
func (m *Map) proposalsUnder(parentID string) (proposals []string, err error) {
	query, args := m.query("id, proposal", byParent, "parent_id = :arg", parentID)
	stored, err := store.All[Outline](m.tx, query, args...)
	if err != nil {
		return nil, err
	}
	for _, child := range stored {
		if _, edited := m.pending[child.ID]; !edited {
			proposals = append(proposals, child.Proposal)
		}
	}
	for _, node := range m.pending {
		if node != nil && node.ParentID == parentID {
			proposals = append(proposals, node.Proposal())
		}
	}
	return proposals, nil
}
