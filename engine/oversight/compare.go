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
	c := &Comparison{Differences: []Difference{}, Unsupported: []string{}}
	current, err := maps.Read(ctx, s, func(m *maps.Map) ([]*tree.Node, error) {
		c.BaseVersion = m.Name
		return m.Subtree(tree.DocumentID, -1)
	})
	if err != nil {
		return nil, err
	}
	c.list(current, imported)
	folder := "recovery/import-" + s.DB.Now().UTC().Format("20060102T150405.000")
	c.Backup = s.DB.Dir().Abs(folder)
	before, after := []byte(text.Indent(tree.Assemble(current))), []byte(text.Indent(supplied))
	return c, s.DB.Write(ctx, func(*store.Tx) error {
		return cmp.Or(s.DB.Dir().Replace(folder+"/current.json", before), s.DB.Dir().Replace(folder+"/imported.json", after))
	})
}

// list orders the differences so that any prefix of them can be applied: parents first, deletions last.
func (c *Comparison) list(current, imported []*tree.Node) {
	have, kept := map[string]*tree.Node{}, map[string]bool{}
	for _, node := range current {
		have[node.ID] = node
	}
	if len(current) > 1 { // the roots are the same node, whatever their IDs
		theirs, ours := imported[1].ID, current[1].ID
		for _, node := range imported[1:] {
			if node.ID == theirs {
				node.ID = ours
			} else if node.ParentID == theirs {
				node.ParentID = ours
			}
		}
	}
	for _, node := range imported[1:] {
		kept[node.ID] = true
		c.compareNode(have[node.ID], node)
	}
	if flows, isList := imported[0].Fields["flows"].([]any); isList && text.Encode(flows) != text.Encode(text.List(current[0].Fields.List("flows"))) {
		c.add(current[0], imported[0], "document", "flows", maps.Operation{Type: "document", Fields: tree.Object{"flows": flows}})
	}
	for _, node := range current[1:] {
		if !kept[node.ID] && kept[node.ParentID] {
			c.add(node, nil, "delete", tree.Existence, maps.Operation{Type: "delete", ID: node.ID})
		}
	}
}

func (c *Comparison) compareNode(old, node *tree.Node) {
	writable := tree.Object{}
	for _, name := range tree.ChangedFields(cmp.Or(old, &tree.Node{Place: node.Place}), node) {
		value, present := node.Fields[name]
		switch {
		case !present || name == "children" || name == "_inbox":
		case !maps.Accepts(name, value):
			if len(c.Unsupported) < 200 {
				c.Unsupported = append(c.Unsupported, node.ID+"."+name)
			}
		case old == nil:
			writable[name] = value
		default:
			c.add(old, node, "update", name, maps.Operation{Type: "update", ID: node.ID, Fields: tree.Object{name: value}})
		}
	}
	switch writable["id"] = node.ID; {
	case old == nil && node.ParentID == tree.DocumentID:
		c.add(nil, node, "create", tree.Existence, maps.Operation{Type: "initialize", Project: node.Title(), Node: writable})
	case old == nil:
		c.add(nil, node, "create", tree.Existence, maps.Operation{Type: "create", ParentID: node.ParentID, Node: writable})
	case old.ParentID != node.ParentID:
		c.add(old, node, "move", "parentId", maps.Operation{Type: "move", ID: node.ID, ParentID: node.ParentID})
	}
}

func (c *Comparison) add(old, node *tree.Node, kind, field string, operation maps.Operation) {
	shown := cmp.Or(old, node)
	d := Difference{shown.ID, shown.Title(), kind, field, tree.ValueOf(old, field, maps.PreviewLimit), tree.ValueOf(node, field, maps.PreviewLimit), operation}
	if slices.Contains([]string{"create", "delete"}, kind) {
		d.Field = ""
	}
	c.Differences = append(c.Differences, d)
}
