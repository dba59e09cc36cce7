package tree

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"comet/engine/text"
)

// Side says whose value stands where two edits conflict.
type Side int

// The sides of a merge.
const (
	Ours Side = iota
	Theirs
)

// Existence is the field named by a conflict between an edit and a deletion.
const Existence = "(node)"

// absent stands for a key that is not there, which differs from null.
type absent struct{}

func lookup(o Object, key string) any {
	if value, present := o[key]; present {
		return value
	}
	return absent{}
}

// Merge combines two versions of a node that come from base. Any may be nil, for
// no node. It names the fields in conflict, and gives those the value of prefer.
func Merge(base, ours, theirs *Node, prefer Side) (merged *Node, conflicts []string) {
	switch {
	case Equal(base, ours) || Equal(ours, theirs):
		return theirs, nil
	case Equal(base, theirs):
		return ours, nil
	case ours == nil || theirs == nil:
		return pick(prefer, ours, theirs), []string{Existence}
	case base == nil:
		base = &Node{}
	}
	place, placeConflicts := mergePlace(base.Place, ours.Place, theirs.Place, prefer)
	if placeConflicts {
		conflicts = []string{"parentId"}
	}
	fields, fieldConflicts := mergeFields(base.Fields, ours.Fields, theirs.Fields, prefer)
	return &Node{ID: ours.ID, Place: place, Fields: fields}, append(conflicts, fieldConflicts...)
}

func mergePlace(base, ours, theirs Place, prefer Side) (merged Place, conflict bool) {
	switch {
	case ours == base:
		return theirs, false
	case theirs == base:
		return ours, false
	case ours.ParentID == theirs.ParentID: // two reorderings lose nothing worth a question
		return theirs, false
	}
	return pick(prefer, ours, theirs), true
}

func mergeFields(base, ours, theirs Object, prefer Side) (merged Object, conflicts []string) {
	merged = Object{}
	for _, name := range slices.Sorted(maps.Keys(ours.With(theirs))) {
		value, conflict := mergeField(name, lookup(base, name), lookup(ours, name), lookup(theirs, name), prefer)
		if value != (absent{}) {
			merged[name] = value
		}
		if conflict {
			conflicts = append(conflicts, name)
		}
	}
	return merged, conflicts
}

func pick[T any](prefer Side, ours, theirs T) T {
	if prefer == Ours {
		return ours
	}
	return theirs
}

func mergeField(name string, base, ours, theirs any, prefer Side) (any, bool) {
	// These record how something came about, and are never worth a conflict.
	if slices.Contains([]string{"origin", "proposedBy", "isNew", "bootstrap", "updated", "updated_at"}, name) {
		value, _ := mergeValue(base, ours, theirs, Theirs)
		return value, false
	}
	return mergeValue(base, ours, theirs, prefer)
}

func mergeValue(base, ours, theirs any, prefer Side) (merged any, conflict bool) {
	switch {
	case reflect.DeepEqual(base, ours) || reflect.DeepEqual(ours, theirs):
		return theirs, false
	case reflect.DeepEqual(base, theirs):
		return ours, false
	}
	if ourObject, theirObject := AsObject(ours), AsObject(theirs); ourObject != nil && theirObject != nil {
		fields, conflicts := mergeFields(AsObject(base), ourObject, theirObject, prefer)
		return fields.Value(), conflicts != nil
	}
	baseList, _ := base.([]any)
	ourList, oursIsList := ours.([]any)
	theirList, theirsIsList := theirs.([]any)
	if oursIsList && theirsIsList {
		return MergeList(baseList, ourList, theirList, prefer)
	}
	return pick(prefer, ours, theirs), true
}

// MergeList merges arrays item by item, ours first.
func MergeList(base, ours, theirs []any, prefer Side) (merged []any, conflict bool) {
	_, baseItems, baseOK := keyed(base)
	ourKeys, ourItems, oursOK := keyed(ours)
	theirKeys, theirItems, theirsOK := keyed(theirs)
	if !baseOK || !oursOK || !theirsOK {
		return pick(prefer, ours, theirs), true
	}
	merged = []any{}
	onlyTheirs := slices.DeleteFunc(theirKeys, ourItems.Has)
	for _, key := range append(ourKeys, onlyTheirs...) {
		value, clash := mergeValue(lookup(baseItems, key), lookup(ourItems, key), lookup(theirItems, key), prefer)
		conflict = conflict || clash
		if value != (absent{}) {
			merged = append(merged, value)
		}
	}
	return merged, conflict
}

// keyed identifies each item by its ID if it has one, else by its value. Two items with one ID cannot be told apart.
func keyed(list []any) (keys []string, items Object, ok bool) {
	items = make(Object, len(list))
	repeats := map[string]int{}
	for _, item := range list {
		object := AsObject(item)
		key := cmp.Or(ItemID(object), object.Text("archiveKey"), object.Text("operationId"))
		if key == "" {
			value := text.Encode(item)
			repeats[value]++
			key = fmt.Sprintf("\x00%d%s", repeats[value], value)
		} else if items.Has(key) {
			return nil, nil, false
		}
		keys = append(keys, key)
		items[key] = item
	}
	return keys, items, true
}
