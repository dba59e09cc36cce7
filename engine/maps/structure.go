package maps

import (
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
		const message = "initialize needs a project name, and a map whose root is null"
		return "", fault.New("INVALID_INITIALIZATION", message).Hint("On a map that has a root, use create.")
	}
	node, err := m.newNode(op.Node, tree.Place{ParentID: tree.DocumentID, Position: 1})
	if err != nil {
		return "", err
	}
	document, err := m.Document()
	if err != nil {
		return "", err
	}
	m.Put(node)
	m.Put(document.With(tree.Object{"v": json.Number("1"), "project": op.Project}))
	return node.ID, nil
}

// newNode checks what any new node must satisfy, and fills in the defaults.
func (m *Map) newNode(given tree.Object, place tree.Place) (*tree.Node, error) {
	id, fields := given.Text("id"), given.With(nil)
	delete(fields, "id")
	if !tree.ValidID(id) || fields["title"] == nil {
		return nil, invalidFields("a new node needs a title, and an id of up to 128 letters, digits and _ . -")
	}
	existing, err := m.Node(id)
	if err != nil {
		return nil, err
	}
	if existing != nil {
		return nil, fault.New("DUPLICATE_ID", "there is already a node %s", id).
			Hint("Choose another id, or use update.")
	}
	defaults := tree.Object{
		"kind":     "work",
		"state":    "dirty",
		"children": []any{},
		"proposal": tree.Accepted,
		"origin":   m.Caller.Kind,
	}
	return m.withFields(&tree.Node{ID: id, Place: place, Fields: defaults}, fields)
}

func (m *Map) create(op Operation) (string, error) {
	parent, err := m.requireParent(op.ParentID)
	if err != nil {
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

// requireParent is Require, with a better message for a map that has no node at all.
func (m *Map) requireParent(id string) (*tree.Node, error) {
	parent, err := m.Require(id)
	if !fault.Is(err, "NOT_FOUND") {
		return parent, err
	}
	root, err := m.Root()
	if err != nil {
		return nil, err
	}
	if root != nil {
		return nil, notFound(id)
	}
	return nil, fault.New("INITIALIZATION_REQUIRED", "the map has no root yet").
		Hint("Apply an initialize operation first, or run `comet init`.")
}

func (m *Map) update(op Operation) (string, error) {
	node, err := m.Writable(op.ID)
	if err != nil {
		return "", err
	}
	if len(op.Fields) == 0 {
		return "", invalidFields("update needs fields")
	}
	wasProposed := node.Proposal() == tree.Proposed
	if node, err = m.withFields(node, op.Fields); err != nil {
		return "", err
	}
	if !m.Caller.Human() && m.proposedHere(node) { // an edit must not hollow out what the human is asked to accept
		if err := m.checkProposal(node, nil); err != nil {
			return "", err
		}
	}
	m.Put(node)
	if wasProposed && node.Proposal() == tree.Cancelled {
		return node.ID, m.rejectBelow(node.ID)
	}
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
	if err := m.checkMove(node.ID, op.ParentID); err != nil {
		return "", err
	}
	moved := node.With(nil)
	if moved.Place, err = m.placeUnder(op.ParentID, node.ID, op.Order); err != nil {
		return "", err
	}
	m.Put(moved)
	return node.ID, nil
}

// checkMove refuses a cycle, and a map that would be too deep.
func (m *Map) checkMove(id, parentID string) error {
	above, _, err := tree.Getter(m.Node).Chain(parentID)
	if err != nil {
		return err
	}
	if slices.Contains(above, id) {
		return fault.New("INVALID_MOVE", "%s cannot move under itself or its own descendant", id).
			Hint("Choose another parent. The root never moves.")
	}
	_, levels, err := m.descendants(id)
	if err != nil {
		return err
	}
	if len(above)+levels > tree.MaxDepth {
		return fault.New("TOO_LARGE", "the move would make the map deeper than the limit of %d", tree.MaxDepth).
			Hint("Choose a parent nearer to the root.")
	}
	return nil
}

// descendants returns ids with everything below them, and how many levels that is.
func (m *Map) descendants(ids ...string) (all []string, levels int, err error) {
	for level := ids; len(level) > 0; levels++ {
		all = append(all, level...)
		children, err := m.childrenOfAll(level)
		if err != nil {
			return nil, 0, err
		}
		level = idsOf(children)
	}
	return all, levels, nil
}

// placeUnder returns the place at index order among a parent's other children, or after them all.
func (m *Map) placeUnder(parentID, moving string, order *int) (tree.Place, error) {
	place := tree.Place{ParentID: parentID}
	var err error
	if place.Position, err = m.nextPosition(parentID); err != nil || order == nil {
		return place, err
	}
	siblings, err := m.Children(parentID)
	if err != nil {
		return place, err
	}
	siblings = slices.DeleteFunc(siblings, func(n *tree.Node) bool { return n.ID == moving || n.Inbox })
	switch i := *order; {
	case i < 0 || i > len(siblings):
		return place, fault.New("INVALID_ORDER", "order must be from 0 to %d", len(siblings)).
			Hint("Leave it out to put the node last.")
	case i == len(siblings):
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
	return place, nil
}

// nextPosition returns one that is after any that a child of the parent has had, in any map.
func (m *Map) nextPosition(parentID string) (float64, error) {
	last, asked := m.lastPosition[parentID]
	if !asked {
		const query = "SELECT coalesce(max(position), 0) FROM nodes WHERE parent_id = ?"
		if _, err := m.tx.Get(&last, query, parentID); err != nil {
			return 0, err
		}
	}
	m.lastPosition[parentID] = last + 1
	return last + 1, nil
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
