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
	r.compareOrders(current, imported)
	for _, node := range imported[1:] {
		kept[node.ID] = true
		r.compareNode(have[node.ID], node)
	}
	r.compareDocuments(current[0], imported[0], kept)
	for _, node := range current[1:] {
		if !kept[node.ID] && kept[node.ParentID] {
			r.offer(r.difference(node, nil, tree.Existence, maps.Operation{Type: "delete", ID: node.ID}))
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
	if !stated && len(flows) > 0 {
		r.unsupported(tree.DocumentID, "flows")
	}
	if text.Encode(flows) != text.Encode(oldFlows) {
		fields := tree.Object{"flows": flows}
		r.offer(r.difference(old, document.With(fields), "flows", maps.Operation{Type: "document", Fields: fields}))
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
		d := r.difference(nil, node, tree.Existence, initialize)
		d.Type = "create"
		r.offer(d)
	case old == nil:
		create := maps.Operation{Type: "create", ParentID: node.ParentID, Node: created}
		r.offer(r.difference(nil, node, tree.Existence, create))
	case old.ParentID != node.ParentID:
		r.offer(r.difference(old, node, "parentId", maps.Operation{Type: "move", ID: node.ID, ParentID: node.ParentID}))
	}
	for _, name := range tree.ChangedFields(cmp.Or(old, &tree.Node{Place: node.Place}), node) {
		value, present := node.Fields[name]
		if name == "parentId" || tree.HoldsChildren(name) {
			continue
		}
		if !present {
			r.compareLacking(old, node, name)
			continue
		}
		update := maps.Operation{Type: "update", ID: node.ID, Fields: tree.Object{name: value}}
		switch {
		case old != nil:
			r.offer(r.difference(old, node, name, update))
		case r.works(update):
			created[name] = value
		default:
			r.refused = append(r.refused, r.difference(nil, node, name, update))
		}
	}
}

// compareLacking offers to empty a list or a text that the imported node lacks. No operation removes a field.
func (r *dryRun) compareLacking(old, node *tree.Node, name string) {
	var emptied any
	switch old.Fields[name].(type) {
	case nil:
		return
	case []any:
		emptied = []any{}
	case string:
		emptied = ""
	default:
		r.unsupported(node.ID, name)
		return
	}
	if text.Encode(emptied) != text.Encode(old.Fields[name]) {
		update := maps.Operation{Type: "update", ID: node.ID, Fields: tree.Object{name: emptied}}
		r.offer(r.difference(old, node, name, update))
	}
}

// compareOrders offers moves among the siblings that both maps have. They come first, so that no other choice
// shifts the places that they name.
func (r *dryRun) compareOrders(current, imported []*tree.Node) {
	ours, theirs := childrenByParent(current), childrenByParent(imported)
	for _, parent := range current {
		original := ours[parent.ID]
		placed := slices.Clone(original)
		for place, id := range inOrderOf(original, theirs[parent.ID]) {
			if placed[place] == id {
				continue
			}
			from := slices.Index(placed, id)
			placed = slices.Insert(slices.Delete(placed, from, from+1), place, id)
			node, _ := r.m.Node(id) // it was loaded with the rest
			move := maps.Operation{Type: "move", ID: id, ParentID: parent.ID, Order: &place}
			d := r.difference(node, node, "order", move)
			d.Before = tree.Value{Present: true, Value: slices.Index(original, id) + 1}
			d.After = tree.Value{Present: true, Value: place + 1}
			r.offer(d)
		}
	}
}

func childrenByParent(nodes []*tree.Node) map[string][]string {
	children := map[string][]string{}
	for _, node := range nodes {
		if node.ID != tree.DocumentID && !node.Inbox {
			children[node.ParentID] = append(children[node.ParentID], node.ID)
		}
	}
	return children
}

// inOrderOf returns ids with those that model also has in model's order. The others keep their places.
func inOrderOf(ids, model []string) []string {
	places := make(map[string]int, len(ids))
	for place, id := range ids {
		places[id] = place
	}
	var shared []string
	var free []int
	for _, id := range model {
		if place, isShared := places[id]; isShared {
			shared, free = append(shared, id), append(free, place)
		}
	}
	slices.Sort(free)
	ordered := slices.Clone(ids)
	for i, id := range shared {
		ordered[free[i]] = id
	}
	return ordered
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

func (r *dryRun) difference(old, node *tree.Node, field string, operation maps.Operation) Difference {
	shown := cmp.Or(old, node)
	d := Difference{
		ID:        shown.ID,
		Title:     shown.Title(),
		Type:      operation.Type,
		Before:    tree.Getter(r.m.Snapshot.Node).Whole(old, field),
		After:     tree.Getter(r.m.Node).Whole(node, field),
		Operation: operation,
	}
	if field != tree.Existence {
		d.Field = field
	}
	return d
}
