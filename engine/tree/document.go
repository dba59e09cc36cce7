package tree

import (
	"maps"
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
	if !document.Has("root") {
		return nil, r.invalid("INVALID_MAP", `it has no "root", so it is not a map.json`)
	}
	if version := text.Encode(document["v"]); document.Has("v") && version != "1" {
		return nil, r.invalid("INVALID_MAP", `"v" is %s, and must be 1`, text.Clip(version, 40))
	}
	fields := maps.Clone(document)
	delete(fields, "root")
	r.nodes = []*Node{{ID: DocumentID, Fields: fields}}
	if root := document["root"]; root != nil {
		if err := r.read(root, Place{ParentID: DocumentID, Position: 1}, 1); err != nil {
			return nil, err
		}
	}
	for _, flow := range fields.Objects("flows") {
		from, to := flow.Text("from"), flow.Text("to")
		if !r.seen[from] || !r.seen[to] {
			const message = "the flow from %q to %q names a node that is not there"
			return nil, r.invalid("INVALID_REFERENCE", message, from, to)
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
	if err := r.check(node, depth); err != nil {
		return err
	}
	delete(fields, "id")
	r.seen[node.ID] = true
	r.nodes = append(r.nodes, node)
	for _, key := range []string{"children", "_inbox"} {
		children, isList := fields[key].([]any)
		if !isList && fields[key] != nil {
			return r.invalid("INVALID_MAP", "%s of node %s is not an array", key, node.ID)
		}
		if isList {
			fields[key] = []any{} // stays, so that an export has the key where the import had it
		}
		for i, child := range children {
			below := Place{ParentID: node.ID, Position: float64(i + 1), Inbox: key == "_inbox"}
			if err := r.read(child, below, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) check(node *Node, depth int) error {
	switch {
	case !ValidID(node.ID):
		const message = "a child of %s has the ID %q; an ID is up to 128 letters, digits and _ . -"
		return r.invalid("INVALID_MAP", message, node.ParentID, text.Clip(node.ID, 140))
	case r.seen[node.ID]:
		return r.invalid("DUPLICATE_ID", "two nodes have the ID %s", node.ID)
	case !ValidTitle(node.Title()):
		return r.invalid("INVALID_MAP", "node %s needs a title of at most %d characters", node.ID, maxTitle)
	case depth > MaxDepth:
		return r.invalid("TOO_LARGE", "the map is deeper than the limit of %d", MaxDepth)
	case len(r.nodes) > MaxNodes:
		return r.invalid("TOO_LARGE", "the map has more than the limit of %d nodes", MaxNodes)
	}
	return nil
}

// ValidTitle reports whether a node may have this title.
func ValidTitle(title string) bool {
	return strings.TrimSpace(title) != "" && utf8.RuneCountInString(title) <= maxTitle
}
