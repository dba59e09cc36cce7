package tree

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"comet/engine/fault"
	"comet/engine/text"
)

const maxTitle = 10_000

// Parse reads a Context Guard map.json into nodes, parents first. source names it in errors.
func Parse(source string, raw []byte) ([]*Node, error) {
	var document Object
	if err := text.JSON(source, raw, &document); err != nil {
		return nil, err
	}
	return FromDocument(source, document)
}

// FromDocument is Parse for decoded JSON.
func FromDocument(source string, document Object) ([]*Node, error) {
	r := &reader{source: source, seen: map[string]bool{}}
	root, hasRoot := document["root"]
	if !hasRoot {
		return nil, r.invalid("INVALID_MAP", `it has no "root", so it is not a map.json`)
	}
	if version, stated := document["v"]; stated && text.Encode(version) != "1" {
		return nil, r.invalid("INVALID_MAP", `"v" is %s, and must be 1`, text.Clip(text.Encode(version), 40))
	}
	fields := maps.Clone(document)
	delete(fields, "root")
	r.nodes = []*Node{{ID: DocumentID, Fields: fields}}
	if root != nil {
		if err := r.read(root, Place{ParentID: DocumentID, Position: 1}, 1); err != nil {
			return nil, err
		}
	}
	for _, flow := range fields.Objects("flows") {
		if !r.seen[flow.Text("from")] || !r.seen[flow.Text("to")] {
			return nil, r.invalid("INVALID_REFERENCE", "the flow from %q to %q names a node that is not there", flow.Text("from"), flow.Text("to"))
		}
	}
	return r.nodes, nil
}

type reader struct {
	source string
	nodes  []*Node
	seen   map[string]bool
}

func (r *reader) invalid(code, format string, args ...any) error {
	return fault.New(code, format, args...).At(r.source, 0).Hint("Correct the file; nothing was changed.")
}

func (r *reader) read(value any, place Place, depth int) error {
	fields := maps.Clone(AsObject(value))
	node := &Node{ID: fields.Text("id"), Place: place, Fields: fields}
	switch {
	case !ValidID(node.ID):
		return r.invalid("INVALID_MAP", "a child of %s has the ID %q; an ID is up to 128 letters, digits and _ . -", place.ParentID, text.Clip(node.ID, 140))
	case r.seen[node.ID]:
		return r.invalid("DUPLICATE_ID", "two nodes have the ID %s", node.ID)
	case !ValidTitle(node.Title()):
		return r.invalid("INVALID_MAP", "node %s needs a title of at most %d characters", node.ID, maxTitle)
	case depth > MaxDepth:
		return r.invalid("TOO_LARGE", "the map is deeper than the limit of %d", MaxDepth)
	case len(r.nodes) > MaxNodes:
		return r.invalid("TOO_LARGE", "the map has more than the limit of %d nodes", MaxNodes)
	}
	delete(fields, "id")
	r.seen[node.ID], r.nodes = true, append(r.nodes, node)
	for _, key := range []string{"children", "_inbox"} {
		children, isList := fields[key].([]any)
		if !isList && fields[key] != nil {
			return r.invalid("INVALID_MAP", "%s of node %s is not an array", key, node.ID)
		}
		if isList {
			fields[key] = []any{} // stays, so that an export has the key where the import had it
		}
		for i, child := range children {
			if err := r.read(child, Place{node.ID, float64(i + 1), key == "_inbox"}, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// ValidTitle reports whether a node may have this title.
func ValidTitle(title string) bool {
	return strings.TrimSpace(title) != "" && utf8.RuneCountInString(title) <= maxTitle
}

// Branch is a node with its descendants. As JSON it has the shape of map.json.
type Branch struct {
	*Node
	Children []*Branch
	// Cut means that it has children which were not asked for.
	Cut bool
}

// Assemble hangs nodes under the first of them, in sibling order. Parents come before their children.
func Assemble(nodes []*Node) *Branch {
	branches := make(map[string]*Branch, len(nodes))
	for i, node := range nodes {
		branches[node.ID] = &Branch{Node: node}
		if parent := branches[node.ParentID]; i > 0 {
			parent.Children = append(parent.Children, branches[node.ID])
		}
	}
	for _, branch := range branches {
		slices.SortFunc(branch.Children, func(a, b *Branch) int { return Compare(a.Node, b.Node) })
	}
	return branches[nodes[0].ID]
}

// Walk visits b and then its descendants, with each one's ancestors below b.
func (b *Branch) Walk(visit func(branch *Branch, ancestors []*Node)) { b.walk(nil, visit) }

func (b *Branch) walk(ancestors []*Node, visit func(*Branch, []*Node)) {
	visit(b, ancestors)
	for _, child := range b.Children {
		child.walk(append(ancestors, b.Node), visit)
	}
}

// MarshalJSON implements json.Marshaler.
func (b *Branch) MarshalJSON() ([]byte, error) { return b.appendJSON(nil), nil }

func (b *Branch) appendJSON(out []byte) []byte {
	out = append(out, '{')
	key := func(name string) {
		if out[len(out)-1] != '{' {
			out = append(out, ',')
		}
		out = append(append(out, text.Encode(name)...), ':')
	}
	first := []string{"v", "project"}
	if b.ID != DocumentID {
		first = []string{"title", "kind", "state", "purpose"}
		key("id")
		out = append(out, text.Encode(b.ID)...)
	}
	rest := slices.DeleteFunc(slices.Sorted(maps.Keys(b.Fields)), func(name string) bool {
		return slices.Contains(first, name) || b.ID != DocumentID && (name == "children" || name == "_inbox")
	})
	for _, name := range append(first, rest...) {
		if value, present := b.Fields[name]; present {
			key(name)
			out = append(out, text.Encode(value)...)
		}
	}
	if b.Cut {
		key("childrenOmitted")
		out = append(out, "true"...)
	}
	if b.ID == DocumentID {
		if key("root"); len(b.Children) == 0 {
			return append(out, "null}"...)
		}
		return append(b.Children[0].appendJSON(out), '}')
	}
	for _, name := range []string{"_inbox", "children"} {
		children := slices.DeleteFunc(slices.Clone(b.Children), func(child *Branch) bool { return child.Inbox != (name == "_inbox") })
		if empty, present := b.Fields[name]; len(children) > 0 {
			key(name)
			out = appendBranches(out, children)
		} else if present {
			key(name)
			out = append(out, text.Encode(empty)...)
		}
	}
	return append(out, '}')
}

func appendBranches(out []byte, branches []*Branch) []byte {
	separator := byte('[')
	for _, branch := range branches {
		out, separator = branch.appendJSON(append(out, separator)), ','
	}
	return append(out, ']')
}
