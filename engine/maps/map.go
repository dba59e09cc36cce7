package maps

import (
	"cmp"
	"slices"

	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/tree"
)

// Map is the newest version of a caller's map inside one transaction, with the
// edits that it has not committed yet.
type Map struct {
	*Snapshot
	Caller sessions.Caller
	Seat   *sessions.Lineage // see Lineage

	pending map[string]*tree.Node
	// pendingKeys finds pending nodes by key or parent, as the indexes find stored ones.
	pendingKeys map[string][]string
	// lastPosition is the highest position under each parent that was asked about.
	lastPosition map[string]float64
	// coordinating gives an agent the Coordinator's hand on Main's structure.
	coordinating bool
	// workShared is nil until sharesWork has asked.
	workShared *bool
}

// Lineage returns whose map this is. It is nil on Main, unless that is the one map that all share.
func (m *Map) Lineage() *sessions.Lineage { return m.Seat }

func (m *Map) setLineage(lineage *sessions.Lineage) { m.Seat = lineage }

// Open returns the caller's map as it stands, without following Main.
func Open(tx *store.Tx, caller sessions.Caller) (*Map, error) {
	m := &Map{Caller: caller}
	id := MainID
	if caller.LineageID() != "" {
		lineage, err := sessions.LoadLineage(tx, caller.LineageID())
		if err != nil {
			return nil, err
		}
		m.setLineage(lineage)
		if !caller.Shared {
			id = lineage.ID
		}
	}
	newest, err := head(tx, id)
	if err != nil {
		return nil, err
	}
	m.reset(at(tx, newest))
	return m, nil
}

// OpenMain returns Main, for an operation that has its own gate. Its commits are in the actor's name.
func OpenMain(tx *store.Tx, actor store.Actor) (*Map, error) {
	return Open(tx, sessions.Caller{Actor: actor})
}

func (m *Map) reset(s *Snapshot) {
	m.Snapshot = s
	m.pending = map[string]*tree.Node{}
	m.pendingKeys = map[string][]string{}
	m.lastPosition = map[string]float64{}
}

// Tx returns the transaction that the map was opened in.
func (m *Map) Tx() *store.Tx { return m.tx }

// Overlay reports whether this is a Session's own map rather than Main.
func (m *Map) Overlay() bool { return m.Map != MainID }

// Node returns a node with nothing hidden, or nil.
func (m *Map) Node(id string) (*tree.Node, error) {
	if node, edited := m.pending[id]; edited {
		return node, nil
	}
	return m.Snapshot.Node(id)
}

// Require returns a node that must exist.
func (m *Map) Require(id string) (*tree.Node, error) {
	node, err := m.Node(id)
	if err != nil {
		return nil, err
	}
	if node == nil || id == tree.DocumentID {
		return nil, notFound(id)
	}
	return node, nil
}

// Document returns the node that holds the document's own fields.
func (m *Map) Document() (*tree.Node, error) {
	node, err := m.Node(tree.DocumentID)
	return cmp.Or(node, &tree.Node{ID: tree.DocumentID, Fields: tree.Object{}}), err
}

// Root returns the root node, or nil before there is one.
func (m *Map) Root() (*tree.Node, error) {
	roots, err := m.Children(tree.DocumentID)
	if len(roots) == 0 {
		return nil, err
	}
	return roots[0], nil
}

// Put stages a node. It checks nothing.
func (m *Map) Put(node *tree.Node) {
	m.pending[node.ID] = node
	for _, key := range append(node.Keys(), "parent:"+node.ParentID) {
		m.pendingKeys[key] = append(m.pendingKeys[key], node.ID)
	}
}

// Remove stages the deletion of one node. It checks nothing.
func (m *Map) Remove(id string) { m.pending[id] = nil }

// matching returns, once each, the nodes among ids that are there and that keep accepts.
func (m *Map) matching(ids []string, keep func(*tree.Node) bool) (nodes []*tree.Node, err error) {
	ids = distinct(ids)
	if err := m.Preload(ids); err != nil {
		return nil, err
	}
	for _, id := range ids {
		if node, _ := m.Node(id); node != nil && keep(node) { // it was preloaded
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

// distinct sorts values in place, and returns each once.
func distinct(values []string) []string {
	slices.Sort(values)
	return slices.Compact(values)
}

// Children returns a node's children in order.
func (m *Map) Children(id string) ([]*tree.Node, error) {
	children, err := m.childrenOfAll([]string{id})
	slices.SortFunc(children, tree.Compare)
	return children, err
}

// childrenOfAll returns the children of several nodes, staged ones among them, by ID.
func (m *Map) childrenOfAll(parentIDs []string) ([]*tree.Node, error) {
	stored, err := m.childrenOf(parentIDs...)
	if err != nil {
		return nil, err
	}
	candidates := idsOf(stored)
	isParent := map[string]bool{}
	for _, id := range parentIDs {
		candidates = append(candidates, m.pendingKeys["parent:"+id]...)
		isParent[id] = true
	}
	return m.matching(candidates, func(n *tree.Node) bool { return isParent[n.ParentID] })
}

// ByKey returns the nodes that have any of the keys (see tree.Node.Keys), by ID.
func (m *Map) ByKey(keys ...string) ([]*tree.Node, error) {
	const query = "SELECT node_id FROM node_keys WHERE key IN (SELECT value FROM json_each(?))"
	ids, err := store.All[string](m.tx, query, store.List[string](keys))
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		ids = append(ids, m.pendingKeys[key]...)
	}
	return m.matching(ids, func(n *tree.Node) bool {
		return slices.ContainsFunc(n.Keys(), func(key string) bool { return slices.Contains(keys, key) })
	})
}
