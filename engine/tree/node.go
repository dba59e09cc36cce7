// Package tree is the project map as values: nodes, the map.json document, and
// the three-way merge. It knows nothing of storage.
package tree

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"comet/engine/text"
)

// Limits of a map.
const (
	MaxDepth = 128
	MaxNodes = 100_000
)

// DocumentID is the node that holds the document's own fields, such as flows. The root is its child.
const DocumentID = "$"

// The values of a node's proposal field. A node without one is accepted.
const (
	Proposed  = "proposed"
	Accepted  = "accepted"
	Cancelled = "cancelled"
)

// Place is where a node hangs.
type Place struct {
	ParentID string  `db:"parent_id" json:"parentId"`
	Position float64 `db:"position" json:"position"`
	// Inbox means that it is one of its parent's legacy _inbox children.
	Inbox bool `db:"inbox" json:"inbox,omitempty"`
}

// Node is one node, without its children.
type Node struct {
	ID string `json:"id"`
	Place
	Fields Object `json:"fields"`
}

// ItemLists are the fields whose elements are stored, searched and shown one by one.
func ItemLists() []string {
	return []string{"memories", "ideas", "todos", "bugs", "dormant", "messages", "flows", "unassigned_bugs"}
}

// WorkLists are the lists whose items belong to particular Sessions.
func WorkLists() []string { return []string{"todos", "bugs", "unassigned_bugs"} }

// Title returns the node's title.
func (n *Node) Title() string { return n.Fields.Text("title") }

// Proposal returns Proposed, Accepted or Cancelled.
func (n *Node) Proposal() string { return cmp.Or(n.Fields.Text("proposal"), Accepted) }

// Kind returns module or work.
func (n *Node) Kind() string { return cmp.Or(n.Fields.Text("kind"), "work") }

// With returns a copy of n with more fields.
func (n *Node) With(fields Object) *Node {
	return &Node{ID: n.ID, Place: n.Place, Fields: n.Fields.With(fields)}
}

// Appending returns a copy of n with one more item in a list.
func (n *Node) Appending(list string, item Object) *Node {
	return n.With(Object{list: append(slices.Clone(n.Fields.List(list)), item.Value())})
}

// Item returns the item of a list that has this ID, or nil.
func (n *Node) Item(list, id string) Object {
	for _, item := range n.Fields.Objects(list) {
		if ItemID(item) == id {
			return item
		}
	}
	return nil
}

// Replacing returns a copy of n in which item stands for the one with this ID; nil removes it.
func (n *Node) Replacing(list, id string, item Object) *Node {
	items := []any{}
	for _, old := range n.Fields.List(list) {
		if ItemID(AsObject(old)) != id {
			items = append(items, old)
		} else if item != nil {
			items = append(items, item.Value())
		}
	}
	return n.With(Object{list: items})
}

// ItemID returns an item's ID, which old files may write as a number.
func ItemID(item Object) string {
	if id, isText := item["id"].(string); isText || item["id"] == nil {
		return id
	}
	return text.Encode(item["id"])
}

// Open reports whether a bug or TODO still needs work or review.
func Open(item Object) bool {
	return !slices.Contains([]string{"done", "resolved", "unfixable", "wontfix", "dormant"}, item.Text("status"))
}

// OpenItems returns the open items of a work list.
func (n *Node) OpenItems(list string) []Object {
	return slices.DeleteFunc(n.Fields.Objects(list), func(item Object) bool { return !Open(item) })
}

// Assignees returns the Sessions that a work item belongs to.
func Assignees(item Object) []string {
	return append(item.Strings("sessions"), item.Strings("target_session")...)
}

// Equal reports whether two nodes, either of which may be nil, are the same.
func Equal(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Place == b.Place && reflect.DeepEqual(a.Fields, b.Fields)
}

// ChangedFields names the fields that differ. A change of place shows as parentId.
func ChangedFields(before, after *Node) (names []string) {
	if before == nil || after == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(before.Fields.With(after.Fields))) {
		if !reflect.DeepEqual(lookup(before.Fields, name), lookup(after.Fields, name)) {
			names = append(names, name)
		}
	}
	if before.Place != after.Place {
		names = append(names, "parentId")
	}
	return names
}

// ValidID reports whether id may name a node.
func ValidID(id string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return len(id) <= 128 && strings.IndexAny(id, alphanumeric) == 0 && strings.Trim(id, alphanumeric+"_.-") == ""
}

// Owns returns the paths that the node owns, without final slashes.
func (n *Node) Owns() []string {
	paths := n.Fields.Strings("owns")
	for i, owned := range paths {
		paths[i] = path.Clean(strings.ReplaceAll(owned, `\`, "/"))
	}
	return paths
}

// HoldsChildren reports whether a field of map.json lists a node's children. A Node has it only as an empty list.
func HoldsChildren(field string) bool { return field == "children" || field == "_inbox" }

// TitleKey is equal for titles that a reader would take for the same.
func TitleKey(title string) string {
	return "title:" + text.Clip(strings.ToLower(text.OneLine(title)), 200)
}

// Keys are what a node can be looked up by.
func (n *Node) Keys() []string {
	var keys []string
	if n.ID != DocumentID && n.Proposal() != Cancelled {
		keys = append(keys, TitleKey(n.Title()))
	}
	switch n.Proposal() {
	case Proposed:
		keys = append(keys, Proposed)
	case Accepted:
		for _, owned := range n.Owns() {
			keys = append(keys, "owns:"+owned)
		}
	}
	for _, file := range n.Fields.Strings("files") {
		keys = append(keys, "file:"+file)
	}
	for _, list := range ItemLists() {
		for _, item := range n.Fields.Objects(list) {
			if id := ItemID(item); id != "" && slices.Contains(WorkLists(), list) {
				keys = append(keys, "item:"+id)
			}
			for _, other := range item.Strings("also") {
				keys = append(keys, "also:"+other)
			}
			for _, file := range item.Strings("files") {
				keys = append(keys, "file:"+file)
			}
		}
	}
	return keys
}

// Compare orders siblings.
func Compare(a, b *Node) int {
	return cmp.Or(cmp.Compare(a.Position, b.Position), cmp.Compare(a.ID, b.ID))
}
