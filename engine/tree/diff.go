package tree

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"comet/engine/text"
)

// Change is the net difference between two versions of one node.
type Change struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Type is created, deleted, moved, updated or document.
	Type         string                 `json:"type"`
	Fields       map[string]FieldChange `json:"fields"`
	ParentBefore string                 `json:"parentBefore,omitempty"`
	ParentAfter  string                 `json:"parentAfter,omitempty"`
}

// FieldChange is one field's value before and after.
type FieldChange struct {
	Before Value `json:"before"`
	After  Value `json:"after"`
}

// Value is a field's value, or the start of a long one.
type Value struct {
	Present   bool   `json:"present"`
	Value     any    `json:"value,omitempty"`
	Preview   string `json:"preview,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
	// Title is that of the node which Value names, if it names one.
	Title string `json:"title,omitempty"`
}

// Clipped returns the value as an agent is told it: cut short above limit bytes of JSON, and with no title.
func (v Value) Clipped(limit int) Value {
	if encoded := text.Encode(v.Value); len(encoded) > limit {
		return Value{Present: true, Preview: text.Clip(encoded, limit), Truncated: true}
	}
	v.Title = ""
	return v
}

// Whole returns a field of a node that may be nil, as a person is shown it: uncut, and a parent with its title.
func (get Getter) Whole(n *Node, field string) Value {
	value := ValueOf(n, field, math.MaxInt)
	if n == nil || field != "parentId" {
		return value
	}
	if parent, _ := get(n.ParentID); parent != nil { // without it, the ID still says where
		value.Title = parent.Title()
	}
	return value
}

// ValueOf returns a field of a node that may be nil, cut short above limit bytes of JSON.
func ValueOf(n *Node, field string, limit int) Value {
	switch {
	case n == nil:
		return Value{}
	case field == "parentId":
		return Value{Present: true, Value: n.ParentID}
	case field == Existence:
		return Value{Present: true, Value: n.Title()}
	}
	value, present := n.Fields[field]
	return Value{Present: present, Value: value}.Clipped(limit)
}

// Diff describes how a node changed, or returns nil if it did not.
func Diff(before, after *Node, limit int) *Change {
	if Equal(before, after) {
		return nil
	}
	shown := cmp.Or(after, before)
	change := &Change{
		ID:     shown.ID,
		Title:  text.Clip(shown.Title(), 200),
		Type:   "updated",
		Fields: map[string]FieldChange{},
	}
	names := ChangedFields(before, after)
	switch {
	case before == nil:
		change.Type, change.ParentAfter = "created", after.ParentID
		names = slices.Collect(maps.Keys(after.Fields))
	case after == nil:
		change.Type, change.ParentBefore = "deleted", before.ParentID
	case before.Place != after.Place:
		change.Type, change.ParentBefore, change.ParentAfter = "moved", before.ParentID, after.ParentID
	}
	if shown.ID == DocumentID {
		change.Type = "document"
	}
	for _, name := range names {
		if name != "parentId" && !HoldsChildren(name) {
			change.Fields[name] = FieldChange{Before: ValueOf(before, name, limit), After: ValueOf(after, name, limit)}
		}
	}
	return change
}
