package maps

import (
	"cmp"
	"encoding/json"
	"slices"

	"comet/engine/fault"
	"comet/engine/tree"
)

func (m *Map) initialize(op Operation) (string, error) {
	root, err := m.Root()
	if err != nil {
		return "", err
	}
	if root != nil || op.Project == "" {
		return "", fault.New("INVALID_INITIALIZATION", "initialize needs a project name, and a map whose root is null").Hint("On a map that has a root, use create.")
	}
	node, err := m.newNode(op.Node, tree.Place{ParentID: tree.DocumentID, Position: 1})
	if err != nil {
		return "", err
	}
	document, err := m.Document()
	m.Put(node)
	m.Put(document.With(tree.Object{"v": json.Number("1"), "project": op.Project}))
	return node.ID, err
}

// newNode checks what any new node must satisfy, and fills in the defaults.
func (m *Map) newNode(given tree.Object, place tree.Place) (*tree.Node, error) {
	id, fields := given.Text("id"), given.With(nil)
	delete(fields, "id")
	if !tree.ValidID(id) || fields["title"] == nil {
		return nil, invalidFields("a new node needs a title, and an id of up to 128 letters, digits and _ . -")
	}
	if existing, err := m.Node(id); existing != nil || err != nil {
		return nil, cmp.Or(err, fault.New("DUPLICATE_ID", "there is already a node %s", id).Hint("Choose another id, or use update."))
	}
	node := &tree.Node{ID: id, Place: place, Fields: tree.Object{"kind": "work", "state": "dirty", "children": []any{}, "proposal": tree.Accepted, "origin": m.Caller.Kind}}
	return m.withFields(node, fields)
}

func (m *Map) create(op Operation) (string, error) {
	parent, err := m.Require(op.ParentID)
	if err != nil {
		if root, _ := m.Root(); root == nil {
			err = fault.New("INITIALIZATION_REQUIRED", "the map has no root yet").Hint("Apply an initialize operation first, or run `comet init`.")
		}
		return "", err
	}
	place, err := m.placeUnder(parent.ID, "", op.Order)
	if err != nil {
		return "", err
	}
	node, err := m.newNode(op.Node, place)
	if err != nil {
		return "", err
	}
	if !m.Caller.Human() && !m.coordinating {
		node = node.With(tree.Object{"proposal": tree.Proposed, "proposedBy": m.Caller.SessionID, "isNew": true})
		if err := m.checkProposal(node, parent); err != nil {
			return "", err
		}
	}
	if node, err = m.withMainsWork(node); err != nil {
		return "", err
	}
	m.Put(node)
	return node.ID, tree.Getter(m.Node).CheckRooted(node.ID)
}

func (m *Map) update(op Operation) (string, error) {
	node, err := m.Writable(op.ID)
	if err != nil {
		return "", err
	}
	if len(op.Fields) == 0 {
		return "", invalidFields("update needs fields")
	}
	if node, err = m.withFields(node, op.Fields); err != nil {
		return "", err
	}
	if !m.Caller.Human() && m.proposedHere(node) { // an edit must not hollow out what the human is asked to accept
		if err := m.checkProposal(node, nil); err != nil {
			return "", err
		}
	}
	m.Put(node)
	return node.ID, nil
}

func (m *Map) move(op Operation) (string, error) {
	node, err := m.Writable(op.ID)
	if err != nil {
		return "", err
	}
	if _, err := m.Writable(op.ParentID); err != nil {
		return "", err
	}
	above, _, err := tree.Getter(m.Node).Chain(op.ParentID)
	if err != nil {
		return "", err
	}
	if slices.Contains(above, node.ID) {
		return "", fault.New("INVALID_MOVE", "%s cannot move under itself or its own descendant", node.ID).Hint("Choose another parent. The root never moves.")
	}
	if _, levels, err := m.descendants(node.ID); err != nil || len(above)+levels > tree.MaxDepth {
		return "", cmp.Or(err, fault.New("TOO_LARGE", "the move would make the map deeper than the limit of %d", tree.MaxDepth).Hint("Choose a parent nearer to the root."))
	}
	moved := node.With(nil)
	if moved.Place, err = m.placeUnder(op.ParentID, node.ID, op.Order); err == nil {
		m.Put(moved)
	}
	return node.ID, err
}

// descendants returns ids with everything below them, and how many levels that is.
func (m *Map) descendants(ids ...string) (all []string, levels int, err error) {
	for level := ids; len(level) > 0; levels++ {
		all = append(all, level...)
		stored, err := m.childrenOf(level...)
		if err != nil {
			return nil, 0, err
		}
		candidates, parents := idsOf(stored), map[string]bool{}
		for _, parent := range level {
			candidates, parents[parent] = append(candidates, m.pendingKeys["parent:"+parent]...), true
		}
		children, err := m.matching(candidates, func(n *tree.Node) bool { return parents[n.ParentID] })
		if err != nil {
			return nil, 0, err
		}
		level = idsOf(children)
	}
	return all, levels, nil
}

// placeUnder returns the place at index order among a parent's other children, or after them all.
func (m *Map) placeUnder(parentID, moving string, order *int) (place tree.Place, err error) {
	last, asked := m.lastPosition[parentID]
	if !asked {
		if _, err := m.tx.Get(&last, "SELECT coalesce(max(position), 0) FROM nodes WHERE parent_id = ?", parentID); err != nil {
			return place, err
		}
	}
	m.lastPosition[parentID] = last + 1
	if place = (tree.Place{ParentID: parentID, Position: last + 1}); order == nil {
		return place, nil
	}
	siblings, err := m.Children(parentID)
	siblings = slices.DeleteFunc(siblings, func(n *tree.Node) bool { return n.ID == moving || n.Inbox })
	switch i := *order; {
	case err != nil || i == len(siblings):
	case i < 0 || i > len(siblings):
		err = fault.New("INVALID_ORDER", "order must be from 0 to %d", len(siblings)).Hint("Leave it out to put the node last.")
	case i == 0:
		place.Position = siblings[0].Position - 1
	case siblings[i].Position-siblings[i-1].Position > 1e-6:
		place.Position = (siblings[i-1].Position + siblings[i].Position) / 2
	default: // no room between the two, so the rest move behind the new place
		for _, sibling := range siblings[i:] {
			m.lastPosition[parentID]++
			shifted := sibling.With(nil)
			shifted.Position = m.lastPosition[parentID]
			m.Put(shifted)
		}
	}
	return place, err
}

func (m *Map) delete(op Operation) (string, error) {
	node, err := m.Require(op.ID)
	if err != nil {
		return "", err
	}
	if node.ParentID == tree.DocumentID {
		return "", fault.New("INVALID_OPERATION", "the root cannot be deleted").Hint("Delete its children instead.")
	}
	all, _, err := m.descendants(node.ID)
	for _, id := range all {
		m.Remove(id)
	}
	return node.ID, err
}
