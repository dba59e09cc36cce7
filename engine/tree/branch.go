package tree

import (
	"maps"
	"slices"

	"comet/engine/text"
)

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
	if b.ID != DocumentID {
		out = appendField(out, "id", b.ID)
	}
	for _, name := range b.fieldOrder() {
		if value, present := b.Fields[name]; present {
			out = appendField(out, name, value)
		}
	}
	if b.Cut {
		out = appendField(out, "childrenOmitted", true)
	}
	switch {
	case b.ID != DocumentID:
		out = b.appendChildren(out, "_inbox")
		out = b.appendChildren(out, "children")
	case len(b.Children) == 0:
		out = appendField(out, "root", nil)
	default:
		out = b.Children[0].appendJSON(appendKey(out, "root"))
	}
	return append(out, '}')
}

// fieldOrder puts first what a reader looks for first, and the rest by name.
func (b *Branch) fieldOrder() []string {
	isNode := b.ID != DocumentID
	first := []string{"v", "project"}
	if isNode {
		first = []string{"title", "kind", "state", "purpose"}
	}
	rest := slices.DeleteFunc(slices.Sorted(maps.Keys(b.Fields)), func(name string) bool {
		return slices.Contains(first, name) || isNode && HoldsChildren(name)
	})
	return append(first, rest...)
}

// appendChildren writes the field children or _inbox, if the node has such children or had the field when imported.
func (b *Branch) appendChildren(out []byte, field string) []byte {
	started := false
	for _, child := range b.Children {
		if child.Inbox != (field == "_inbox") {
			continue
		}
		if started {
			out = append(out, ',')
		} else {
			out = append(appendKey(out, field), '[')
		}
		out = child.appendJSON(out)
		started = true
	}
	if started {
		return append(out, ']')
	}
	if empty, present := b.Fields[field]; present {
		return appendField(out, field, empty)
	}
	return out
}

func appendKey(out []byte, name string) []byte {
	if out[len(out)-1] != '{' {
		out = append(out, ',')
	}
	out = append(out, text.Encode(name)...)
	return append(out, ':')
}

func appendField(out []byte, name string, value any) []byte {
	return append(appendKey(out, name), text.Encode(value)...)
}
