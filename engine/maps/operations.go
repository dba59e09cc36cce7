package maps

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

const maxOperations = 2000

// Request is a versioned write: all its operations take effect, or none.
type Request struct {
	OperationID string      `json:"operationId"`
	BaseVersion string      `json:"baseVersion"`
	Operations  []Operation `json:"operations"`
}

// Operation is one edit. Which fields it uses depends on Type.
type Operation struct {
	Type     string      `json:"type"`
	ID       string      `json:"id,omitempty"`
	ParentID string      `json:"parentId,omitempty"`
	Order    *int        `json:"order,omitempty"`
	Node     tree.Object `json:"node,omitempty"`
	Fields   tree.Object `json:"fields,omitempty"`
	Bug      tree.Object `json:"bug,omitempty"`
	Project  string      `json:"project,omitempty"`
	Action   string      `json:"action,omitempty"`
	Kind     string      `json:"kind,omitempty"`
	ItemID   string      `json:"itemId,omitempty"`
	NodeID   string      `json:"nodeId,omitempty"`
}

// operationType says who may use an operation. run returns the ID of what it wrote.
type operationType struct {
	name      string
	humanOnly bool
	run       func(*Map, Operation) (string, error)
}

func operationTypes() []operationType {
	return []operationType{
		{"initialize", false, (*Map).initialize},
		{"create", false, (*Map).create},
		{"update", false, (*Map).update},
		{"move", false, (*Map).move},
		{"attach-bug", false, (*Map).attachBug},
		{"update-bug", false, (*Map).updateBug},
		{"delete", true, (*Map).delete},
		{"document", true, (*Map).editDocument},
		{"relation", true, (*Map).editRelation},
		{"delete-work-item", true, (*Map).deleteWork},
	}
}

// receiptScope keeps different callers' operation IDs apart.
func (m *Map) receiptScope() string { return m.Caller.Kind + ":" + m.Caller.Seat }

// Apply runs a request. An identical retry returns the first result.
func (m *Map) Apply(request Request) (*Result, error) {
	if err := store.CheckOperationID(request.OperationID); err != nil {
		return nil, err
	}
	if n := len(request.Operations); n == 0 || n > maxOperations {
		return nil, fault.New("INVALID_OPERATIONS", "a request has from 1 to %d operations, not %d", maxOperations, n).Hint("Split it into several requests.")
	}
	result, duplicate, err := store.Once(m.tx, m.receiptScope(), request.OperationID, request, func() (*Result, error) {
		if err := cmp.Or(m.Editable(), m.RequireNoDraft(), m.requireVersion(request.BaseVersion)); err != nil {
			return nil, err
		}
		return m.Run(request.OperationID, request.Operations...)
	})
	if err != nil {
		return nil, err
	}
	result.Duplicate = duplicate
	return result, nil
}

func (m *Map) requireVersion(version string) error {
	if version == m.Name {
		return nil
	}
	return fault.New("VERSION_CONFLICT", "the map is not at the version %q", text.Clip(version, 80)).With(struct {
		CurrentVersion string `json:"currentVersion"`
	}{m.Name}).Hint("Keep your draft, run `comet map read` for the nodes in it, reconcile, and resubmit with a new operationId.")
}

// Run stages operations with the caller's authority and commits them, together with anything already staged.
func (m *Map) Run(operationID string, operations ...Operation) (*Result, error) {
	ids, actions := []string{}, []string{}
	for i, operation := range operations {
		id, err := m.Stage(operation)
		if err != nil {
			if refused := fault.From(err); len(operations) > 1 && refused.Code != fault.Internal {
				refused.Message = fmt.Sprintf("operation %d: %s", i+1, refused.Message)
			}
			return nil, err
		}
		if ids = append(ids, id); !slices.Contains(actions, operation.Type) {
			actions = append(actions, operation.Type)
		}
	}
	if err := m.checkReferences(); err != nil {
		return nil, err
	}
	result, err := m.Commit(operationID, actions...)
	if err != nil {
		return nil, err
	}
	result.ResultIDs = ids
	return result, nil
}

// Stage runs one operation with the caller's authority, and returns the ID of what it wrote.
func (m *Map) Stage(operation Operation) (string, error) {
	var names []string
	for _, t := range operationTypes() {
		if names = append(names, t.name); t.name != operation.Type {
			continue
		}
		if t.humanOnly && !m.Caller.Human() && (!m.coordinating || t.name != "delete") {
			return "", m.Caller.RequireHuman("use the operation " + t.name)
		}
		return t.run(m, operation)
	}
	return "", fault.New("INVALID_OPERATION", "there is no operation type %q", text.Clip(operation.Type, 40)).Hint("Use one of: %s.", text.Some(names, len(names)))
}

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

// descendants returns id with everything below it, and how many levels that is.
func (m *Map) descendants(id string) (all []string, levels int, err error) {
	for level := []string{id}; len(level) > 0; levels++ {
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

func (m *Map) editDocument(op Operation) (string, error) {
	for name, value := range op.Fields {
		_, isList := value.([]any)
		if (name != "flows" || !isList) && (name != "bootstrap" || !slices.Contains([]string{"pending", "proposed", "ready"}, op.Fields.Text(name))) {
			return "", invalidFields("document sets flows, an array, and bootstrap, one of pending, proposed and ready")
		}
	}
	document, err := m.Document()
	m.Put(document.With(op.Fields))
	return tree.DocumentID, err
}

func (m *Map) editRelation(op Operation) (string, error) {
	document, err := m.Document()
	if err != nil {
		return "", err
	}
	id := cmp.Or(op.ID, "F"+text.RandomID(10))
	switch flow := document.Item("flows", id); {
	case op.Action == "create" && flow != nil:
		return "", fault.New("DUPLICATE_ID", "there is already a flow %s", id).Hint("Choose another id.")
	case op.Action == "create":
		m.Put(document.Appending("flows", op.Fields.With(tree.Object{"id": id})))
	case op.Action != "update" && op.Action != "delete":
		return "", fault.New("INVALID_OPERATION", "a relation's action cannot be %q", text.Clip(op.Action, 40)).Hint("Use create, update or delete.")
	case flow == nil:
		return "", fault.New("NOT_FOUND", "there is no flow %q", text.Clip(op.ID, 80)).Hint("Read the document's flows again.")
	case op.Action == "update":
		m.Put(document.Replacing("flows", id, flow.With(op.Fields).With(tree.Object{"id": id})))
	default:
		m.Put(document.Replacing("flows", id, nil))
	}
	return id, nil
}

// checkReferences refuses a request that leaves a flow or an item's also pointing at nothing.
func (m *Map) checkReferences() error {
	dangling := func(what string) error {
		return fault.New("INVALID_REFERENCE", "%s would name a node that is not there", what).Hint("Remove or correct that reference in the same request.")
	}
	var deleted []string
	for id, node := range m.pending {
		if node == nil {
			deleted = append(deleted, "also:"+id)
		}
	}
	if _, edited := m.pending[tree.DocumentID]; !edited && deleted == nil {
		return nil
	}
	for batch := range slices.Chunk(deleted, 500) {
		if referring, err := m.ByKey(batch...); len(referring) > 0 || err != nil {
			return cmp.Or(err, dangling("an item of "+text.Some(idsOf(referring), 5)))
		}
	}
	document, err := m.Document()
	if err != nil {
		return err
	}
	if pruned, err := tree.WithoutDanglingFlows(document, m.Node); pruned != document {
		return cmp.Or(err, dangling("a flow"))
	}
	return nil
}
