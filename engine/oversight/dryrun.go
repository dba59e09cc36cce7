package oversight

import (
	"cmp"
	"slices"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
)

// dryRun stages each operation on a map that is never committed, so that only what a commit would take is offered.
type dryRun struct {
	*Comparison
	m *maps.Map
	// refused may work once the rest is there, as an item does whose also names a later node.
	refused []Difference
	// err is a failure that was no refusal.
	err error
}

// list orders the differences so that they can be applied in turn: parents first, deletions late.
// Both lists start with the document, and then the root.
func (r *dryRun) list(current, imported []*tree.Node) error {
	have, kept := map[string]*tree.Node{}, map[string]bool{}
	for _, node := range current {
		have[node.ID] = node
	}
	if len(current) > 1 {
		if err := renameRoot(imported, current[1].ID); err != nil {
			return err
		}
	}
	for _, node := range imported[1:] {
		kept[node.ID] = true
		r.compareNode(have[node.ID], node)
	}
	r.compareDocuments(current[0], imported[0], kept)
	for _, node := range current[1:] {
		if !kept[node.ID] && kept[node.ParentID] {
			r.offer(difference(node, nil, tree.Existence, maps.Operation{Type: "delete", ID: node.ID}))
		}
	}
	for _, d := range r.refused {
		if r.works(d.Operation) {
			r.Differences = append(r.Differences, d)
		} else {
			r.unsupported(d.ID, d.Field)
		}
	}
	return r.err
}

// renameRoot makes the imported root the map's own, whatever its ID was.
func renameRoot(imported []*tree.Node, ours string) error {
	document, root := imported[0], imported[1]
	theirs := root.ID
	for _, node := range imported[2:] {
		if node.ID == ours {
			return fault.New("DUPLICATE_ID", "%s is this map's root, and another node in the imported one", ours).
				Hint("Give that node another ID in the file.")
		}
		if node.ParentID == theirs {
			node.ParentID = ours
		}
	}
	root.ID = ours
	var renamed []any
	for _, flow := range document.Fields.Objects("flows") {
		for _, end := range []string{"from", "to"} {
			if flow.Text(end) == theirs {
				flow = flow.With(tree.Object{end: ours})
			}
		}
		renamed = append(renamed, flow.Value())
	}
	if renamed != nil {
		document.Fields["flows"] = renamed
	}
	return nil
}

func (r *dryRun) compareDocuments(old, document *tree.Node, kept map[string]bool) {
	oldFlows := text.List(old.Fields.List("flows"))
	flows, stated := document.Fields["flows"].([]any)
	if !stated { // then ours stay, but for those that would dangle
		flows = slices.DeleteFunc(slices.Clone(oldFlows), func(flow any) bool {
			return !kept[tree.AsObject(flow).Text("from")] || !kept[tree.AsObject(flow).Text("to")]
		})
	}
	if text.Encode(flows) != text.Encode(oldFlows) {
		fields := tree.Object{"flows": flows}
		r.offer(difference(old, document.With(fields), "flows", maps.Operation{Type: "document", Fields: fields}))
	}
	handled := []string{"v", "project", "bootstrap", "updated", "flows"}
	for _, name := range tree.ChangedFields(old, document) {
		if document.Fields.Has(name) && !slices.Contains(handled, name) {
			r.unsupported(tree.DocumentID, name)
		}
	}
}

func (r *dryRun) compareNode(old, node *tree.Node) {
	created := tree.Object{"id": node.ID, "title": node.Title()} // gains each field that works
	switch {
	case old == nil && node.ParentID == tree.DocumentID:
		initialize := maps.Operation{Type: "initialize", Project: node.Title(), Node: created}
		d := difference(nil, node, tree.Existence, initialize)
		d.Type = "create"
		r.offer(d)
	case old == nil:
		create := maps.Operation{Type: "create", ParentID: node.ParentID, Node: created}
		r.offer(difference(nil, node, tree.Existence, create))
	case old.ParentID != node.ParentID:
		r.offer(difference(old, node, "parentId", maps.Operation{Type: "move", ID: node.ID, ParentID: node.ParentID}))
	}
	for _, name := range tree.ChangedFields(cmp.Or(old, &tree.Node{Place: node.Place}), node) {
		value, present := node.Fields[name]
		if !present || tree.HoldsChildren(name) {
			continue
		}
		update := maps.Operation{Type: "update", ID: node.ID, Fields: tree.Object{name: value}}
		switch {
		case old != nil:
			r.offer(difference(old, node, name, update))
		case r.works(update):
			created[name] = value
		default:
			r.refused = append(r.refused, difference(nil, node, name, update))
		}
	}
}

func (r *dryRun) works(operation maps.Operation) bool {
	_, err := r.m.Stage(operation)
	if fault.Is(err, fault.Internal) {
		r.err = err
	}
	return err == nil
}

func (r *dryRun) offer(d Difference) {
	if r.works(d.Operation) {
		r.Differences = append(r.Differences, d)
	} else {
		r.refused = append(r.refused, d)
	}
}

func (r *dryRun) unsupported(id, field string) {
	if len(r.Unsupported) < 200 {
		r.Unsupported = append(r.Unsupported, id+"."+cmp.Or(field, tree.Existence))
	}
}

func difference(old, node *tree.Node, field string, operation maps.Operation) Difference {
	shown := cmp.Or(old, node)
	d := Difference{
		ID:        shown.ID,
		Title:     shown.Title(),
		Type:      operation.Type,
		Before:    tree.ValueOf(old, field, maps.PreviewLimit),
		After:     tree.ValueOf(node, field, maps.PreviewLimit),
		Operation: operation,
	}
	if field != tree.Existence {
		d.Field = field
	}
	return d
}
