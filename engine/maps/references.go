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

// PruneFlows stages the removal of flows whose end one side of a merge has deleted.
func (m *Map) PruneFlows() error {
	document, err := m.Document()
	if err != nil {
		return err
	}
	pruned, err := tree.WithoutDanglingFlows(document, m.Node)
	if err == nil && pruned != document {
		m.Put(pruned)
	}
	return err
}
