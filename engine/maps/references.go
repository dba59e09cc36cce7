package maps

import (
	"cmp"
	"slices"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/engine/tree"
)

func (m *Map) editDocument(op Operation) (string, error) {
	for name, value := range op.Fields {
		validFlows := name == "flows" && is[[]any](value)
		validBootstrap := name == "bootstrap" && oneOf(op.Fields.Text(name), "pending", "proposed", "ready")
		if !validFlows && !validBootstrap {
			return "", invalidFields("document sets flows, an array, and bootstrap, one of pending, proposed and ready")
		}
	}
	document, err := m.Document()
	if err != nil {
		return "", err
	}
	m.Put(document.With(op.Fields))
	return tree.DocumentID, nil
}

func (m *Map) editRelation(op Operation) (string, error) {
	if !oneOf(op.Action, "create", "update", "delete") {
		return "", fault.New("INVALID_OPERATION", "a relation's action cannot be %q", text.Clip(op.Action, 40)).
			Hint("Use create, update or delete.")
	}
	document, err := m.Document()
	if err != nil {
		return "", err
	}
	id := cmp.Or(op.ID, "F"+text.RandomID(10))
	flow := document.Item("flows", id)
	edited := flow.With(op.Fields).With(tree.Object{"id": id})
	switch {
	case op.Action == "create" && flow != nil:
		return "", fault.New("DUPLICATE_ID", "there is already a flow %s", id).Hint("Choose another id.")
	case op.Action == "create":
		m.Put(document.Appending("flows", edited))
	case flow == nil:
		return "", fault.New("NOT_FOUND", "there is no flow %q", text.Clip(op.ID, 80)).
			Hint("Read the document's flows again.")
	case op.Action == "update":
		m.Put(document.Replacing("flows", id, edited))
	default:
		m.Put(document.Replacing("flows", id, nil))
	}
	return id, nil
}

// settleReferences takes deleted nodes out of the items that name them, and refuses a flow that leads nowhere.
func (m *Map) settleReferences() error {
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
		referring, err := m.ByKey(batch...)
		if err != nil {
			return err
		}
		for _, node := range referring {
			m.Put(m.withoutDeleted(node))
		}
	}
	if pruned, err := m.prunedDocument(); err != nil || pruned == nil {
		return err
	}
	return fault.New("INVALID_REFERENCE", "a flow would name a node that is not there").
		Hint("Remove or correct that reference in the same request.")
}

// withoutDeleted returns node with no item's also naming a node whose deletion is staged.
func (m *Map) withoutDeleted(node *tree.Node) *tree.Node {
	isDeleted := func(id string) bool {
		staged, edited := m.pending[id]
		return edited && staged == nil
	}
	for _, list := range tree.ItemLists() {
		items := slices.Clone(node.Fields.List(list))
		for i, value := range items {
			item := tree.AsObject(value)
			if also := item.Strings("also"); slices.ContainsFunc(also, isDeleted) {
				items[i] = item.With(tree.Object{"also": tree.Array(slices.DeleteFunc(also, isDeleted)...)}).Value()
				node = node.With(tree.Object{list: items})
			}
		}
	}
	return node
}

// PruneFlows stages the removal of flows whose end one side of a merge has deleted.
func (m *Map) PruneFlows() error {
	pruned, err := m.prunedDocument()
	if err != nil || pruned == nil {
		return err
	}
	m.Put(pruned)
	return nil
}

// prunedDocument returns the document without its dangling flows, or nil if it has none.
func (m *Map) prunedDocument() (*tree.Node, error) {
	document, err := m.Document()
	if err != nil {
		return nil, err
	}
	pruned, err := tree.WithoutDanglingFlows(document, m.Node)
	if err != nil || pruned == document {
		return nil, err
	}
	return pruned, nil
}
