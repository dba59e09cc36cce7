package maps

import "comet/engine/tree"

// Hidden reports whether a node is cancelled, or lies below one that is. Restoring that one brings all of them back.
func (m *Map) Hidden(node *tree.Node) (hidden bool, err error) {
	for depth := 0; node != nil && depth <= tree.MaxDepth; depth++ {
		if node.Proposal() == tree.Cancelled {
			return true, nil
		}
		if node.ID == tree.DocumentID || node.ParentID == tree.DocumentID {
			break
		}
		if node, err = m.Node(node.ParentID); err != nil {
			return false, err
		}
	}
	return false, nil
}

// WithoutHidden returns the nodes that are not Hidden.
func (m *Map) WithoutHidden(nodes []*tree.Node) (shown []*tree.Node, err error) {
	for _, node := range nodes {
		hidden, err := m.Hidden(node)
		if err != nil {
			return nil, err
		}
		if !hidden {
			shown = append(shown, node)
		}
	}
	return shown, nil
}

// shownByKey is ByKey without the Hidden nodes.
func (m *Map) shownByKey(keys ...string) ([]*tree.Node, error) {
	nodes, err := m.ByKey(keys...)
	if err != nil {
		return nil, err
	}
	return m.WithoutHidden(nodes)
}

// shownIDs leaves out the nodes that are Hidden, or not in this map.
func (m *Map) shownIDs(ids []string) ([]string, error) {
	var nodes []*tree.Node
	for _, id := range ids {
		node, err := m.Node(id)
		if err != nil {
			return nil, err
		}
		if node != nil {
			nodes = append(nodes, node)
		}
	}
	shown, err := m.WithoutHidden(nodes)
	return idsOf(shown), err
}

// rejectBelow stages the rejection of the proposals under one that is rejected.
func (m *Map) rejectBelow(id string) error {
	ids, _, err := m.descendants(id)
	if err != nil {
		return err
	}
	proposed, err := m.matching(ids, func(n *tree.Node) bool { return n.Proposal() == tree.Proposed })
	for _, node := range proposed {
		m.Put(node.With(tree.Object{"proposal": tree.Cancelled, "isNew": false}))
	}
	return err
}
