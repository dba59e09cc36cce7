package oversight

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Comparison is how an outside document differs from a map. Nothing is applied until a human commits a choice of it.
type Comparison struct {
	BaseVersion string `json:"baseVersion"`
	// Backup is the folder that keeps both documents.
	Backup      string       `json:"backup"`
	Differences []Difference `json:"differences"`
	// Unsupported names the fields that differ and that no operation can write. They stay in the backup.
	Unsupported []string `json:"unsupported"`
}

// Difference is one choice, with the operation that takes the imported side.
type Difference struct {
	ID        string         `json:"id"`
	Title     string         `json:"title"`
	Type      string         `json:"type"`
	Field     string         `json:"field,omitempty"`
	Before    tree.Value     `json:"before"`
	After     tree.Value     `json:"after"`
	Operation maps.Operation `json:"operation"`
}

// unwrap returns the map inside an export of the old workbench's browser cache, or document itself.
func unwrap(document tree.Object) (tree.Object, error) {
	repos := tree.AsObject(document["repos"])
	if _, isMap := document["root"]; isMap || repos == nil {
		return document, nil
	}
	repo := tree.AsObject(repos[document.Text("repoId")])
	for _, only := range repos {
		if repo == nil && len(repos) == 1 {
			repo = tree.AsObject(only)
		}
	}
	root := tree.AsObject(repo["live"])
	if root == nil {
		return nil, fault.New("INVALID_MAP", "the cache export has no map under its repoId").Hint("Open the wanted project in the old page, then export again.")
	}
	unwrapped := tree.Object{"root": root.Value()}
	if flows, present := repo["flows"]; present {
		unwrapped["flows"] = flows
	}
	return unwrapped, nil
}

// Compare previews an import, after saving both documents.
func Compare(ctx context.Context, s *maps.Service, supplied tree.Object) (*Comparison, error) {
	document, err := unwrap(supplied)
	if err != nil {
		return nil, err
	}
	imported, err := tree.FromDocument("the imported document", document)
	if err != nil {
		return nil, err
	}
	if len(imported) < 2 {
		return nil, fault.New("INVALID_MAP", "the imported map has no root").Hint("Choose another file.")
	}
	var current []*tree.Node
	c, err := maps.Read(ctx, s, func(m *maps.Map) (*Comparison, error) {
		if current, err = m.Subtree(tree.DocumentID, -1); err != nil {
			return nil, err
		}
		r := &rehearsal{Comparison: &Comparison{m.Name, "", []Difference{}, []string{}}, m: m}
		return r.Comparison, r.list(current, imported)
	})
	if err != nil {
		return nil, err
	}
	folder := "recovery/import-" + s.DB.Now().UTC().Format("20060102T150405.000")
	c.Backup = s.DB.Dir().Abs(folder)
	before, after := []byte(text.Indent(tree.Assemble(current))), []byte(text.Indent(supplied))
	return c, s.DB.Write(ctx, func(*store.Tx) error {
		return cmp.Or(s.DB.Dir().Replace(folder+"/current.json", before), s.DB.Dir().Replace(folder+"/imported.json", after))
	})
}

// rehearsal stages each operation on a map that is never committed, so that only what a commit would take is offered.
type rehearsal struct {
	*Comparison
	m *maps.Map
	// refused may work once the rest is there, as an item does whose also names a later node.
	refused []Difference
	err     error
}

// list orders the differences so that they can be applied in turn: parents first, deletions late.
func (r *rehearsal) list(current, imported []*tree.Node) error {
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
			r.offer(difference(node, nil, "delete", tree.Existence, maps.Operation{Type: "delete", ID: node.ID}))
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
	theirs := imported[1].ID
	for _, node := range imported[2:] {
		if node.ID == ours {
			return fault.New("DUPLICATE_ID", "%s is this map's root, and another node in the imported one", ours).Hint("Give that node another ID in the file.")
		}
		if node.ParentID == theirs {
			node.ParentID = ours
		}
	}
	imported[1].ID = ours
	if flows := imported[0].Fields.Objects("flows"); len(flows) > 0 {
		renamed := make([]any, len(flows))
		for i, flow := range flows {
			for _, end := range []string{"from", "to"} {
				if flow.Text(end) == theirs {
					flow = flow.With(tree.Object{end: ours})
				}
			}
			renamed[i] = flow.Value()
		}
		imported[0].Fields["flows"] = renamed
	}
	return nil
}

func (r *rehearsal) compareDocuments(old, document *tree.Node, kept map[string]bool) {
	flows, stated := document.Fields["flows"].([]any)
	if !stated { // then ours stay, but for those that would dangle
		flows = slices.DeleteFunc(slices.Clone(text.List(old.Fields.List("flows"))), func(flow any) bool {
			return !kept[tree.AsObject(flow).Text("from")] || !kept[tree.AsObject(flow).Text("to")]
		})
	}
	if fields := (tree.Object{"flows": flows}); text.Encode(flows) != text.Encode(text.List(old.Fields.List("flows"))) {
		r.offer(difference(old, document.With(fields), "document", "flows", maps.Operation{Type: "document", Fields: fields}))
	}
	for _, name := range tree.ChangedFields(old, document) {
		if _, present := document.Fields[name]; present && !slices.Contains([]string{"v", "project", "bootstrap", "updated", "flows"}, name) {
			r.unsupported(tree.DocumentID, name)
		}
	}
}

func (r *rehearsal) compareNode(old, node *tree.Node) {
	created := tree.Object{"id": node.ID, "title": node.Title()}
	switch {
	case old == nil && node.ParentID == tree.DocumentID:
		r.offer(difference(nil, node, "create", tree.Existence, maps.Operation{Type: "initialize", Project: node.Title(), Node: created}))
	case old == nil:
		r.offer(difference(nil, node, "create", tree.Existence, maps.Operation{Type: "create", ParentID: node.ParentID, Node: created}))
	case old.ParentID != node.ParentID:
		r.offer(difference(old, node, "move", "parentId", maps.Operation{Type: "move", ID: node.ID, ParentID: node.ParentID}))
	}
	for _, name := range tree.ChangedFields(cmp.Or(old, &tree.Node{Place: node.Place}), node) {
		value, present := node.Fields[name]
		if !present || name == "children" || name == "_inbox" {
			continue
		}
		update := difference(old, node, "update", name, maps.Operation{Type: "update", ID: node.ID, Fields: tree.Object{name: value}})
		switch {
		case old != nil:
			r.offer(update)
		case r.works(update.Operation):
			created[name] = value
		default:
			r.refused = append(r.refused, update)
		}
	}
}

func (r *rehearsal) works(operation maps.Operation) bool {
	_, err := r.m.Stage(operation)
	if fault.Is(err, fault.Internal) {
		r.err = err
	}
	return err == nil
}

func (r *rehearsal) offer(d Difference) {
	if r.works(d.Operation) {
		r.Differences = append(r.Differences, d)
	} else {
		r.refused = append(r.refused, d)
	}
}

func (r *rehearsal) unsupported(id, field string) {
	if len(r.Unsupported) < 200 {
		r.Unsupported = append(r.Unsupported, id+"."+cmp.Or(field, tree.Existence))
	}
}

func difference(old, node *tree.Node, kind, field string, operation maps.Operation) Difference {
	shown := cmp.Or(old, node)
	d := Difference{shown.ID, shown.Title(), kind, field, tree.ValueOf(old, field, maps.PreviewLimit), tree.ValueOf(node, field, maps.PreviewLimit), operation}
	if field == tree.Existence {
		d.Field = ""
	}
	return d
}
