package maps

import (
	"cmp"
	"reflect"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// shareWork carries an overlay's edits of bugs and TODOs straight into Main: they
// describe work, not merged code. Those of a node that Main lacks wait for the node.
func (m *Map) shareWork(edits []edit, event eventData) error {
	if !slices.ContainsFunc(edits, func(e edit) bool { return e.changedWork() != nil }) {
		return nil
	}
	main, err := OpenMain(m.tx, m.Caller.Actor)
	if err != nil {
		return err
	}
	for _, e := range edits {
		for _, list := range e.changedWork() {
			if err := m.shareList(main, e, list); err != nil {
				return err
			}
		}
	}
	// The overlay may be behind Main, and not know that an ID has been taken since.
	for _, node := range main.pending {
		if err := main.checkWorkIDs(main.cache[node.ID], node); err != nil {
			return err
		}
	}
	event.From = m.Map
	_, err = main.commit(event)
	return err
}

// changedWork names the work lists that an edit of an existing node changes.
func (e edit) changedWork() (lists []string) {
	if e.before == nil || e.after == nil {
		return nil
	}
	for _, list := range tree.WorkLists() {
		if !sameItems(e.before.Fields.List(list), e.after.Fields.List(list)) {
			lists = append(lists, list)
		}
	}
	return lists
}

func sameItems(a, b []any) bool { return slices.EqualFunc(a, b, reflect.DeepEqual) }

func (m *Map) shareList(main *Map, e edit, list string) error {
	theirs, err := main.Node(e.id)
	if err != nil || theirs == nil {
		return err
	}
	own, err := m.overlayRowsWhere("id = ?", e.id)
	if err != nil {
		return err
	}
	before, _, err := m.splitShared(e.before, theirs, list, cmp.Or(own[e.id].BaseRev, m.BaseRev))
	if err != nil {
		return err
	}
	items, inMain := e.after.Fields.List(list), theirs.Fields.List(list)
	if !sameItems(before, inMain) {
		if err := m.checkAgainstMain(e, theirs, list); err != nil {
			return err
		}
		merged, conflict := tree.MergeList(before, inMain, items, tree.Ours)
		if conflict {
			return fault.New("VERSION_CONFLICT", "the %s of %s have changed in Main", list, e.id).
				Hint("Run `comet map read --node %s`, then resubmit with a new operationId.", e.id)
		}
		items = merged
	}
	main.Put(theirs.With(tree.Object{list: text.List(items)}))
	return nil
}

// checkAgainstMain refuses to touch an item that Main has since given to another Session, or to reuse its ID.
func (m *Map) checkAgainstMain(e edit, theirs *tree.Node, list string) error {
	before, after := itemsByID(e.before, list), itemsByID(e.after, list)
	for id, item := range itemsByID(theirs, list) {
		switch {
		case reflect.DeepEqual(before[id], after[id]):
		case !m.Sees(item):
			return hiddenWork(id)
		case before[id] == nil:
			return duplicateWork(id)
		}
	}
	return nil
}

func itemsByID(node *tree.Node, list string) map[string]tree.Object {
	items := map[string]tree.Object{}
	for _, item := range node.Fields.Objects(list) {
		items[tree.ItemID(item)] = item
	}
	return items
}

// splitShared divides an overlay's work list into the items that Main's node has
// listed since a revision, and those recorded while Main had no such node.
// Without the history, one of the latter would look as if Main had deleted it.
func (m *Map) splitShared(ours, theirs *tree.Node, list string, since int64) (shared, unshared []any, err error) {
	listed := map[string]bool{"": true} // an item without an ID cannot be traced, and counts as shared
	for _, item := range theirs.Fields.Objects(list) {
		listed[tree.ItemID(item)] = true
	}
	unlisted := func(value any) bool { return !listed[tree.ItemID(tree.AsObject(value))] }
	items := ours.Fields.List(list)
	if slices.ContainsFunc(items, unlisted) {
		const listedSince = `SELECT body FROM items WHERE id IN (
			SELECT e.value FROM nodes n, json_each(n.lists, '$.' || ?) e
			WHERE map = 'main' AND n.id = ? AND to_rev > ?)`
		err := store.Each(m.tx, func(it *item) error {
			earlier, err := it.value()
			listed[tree.ItemID(tree.AsObject(earlier))] = true
			return err
		}, listedSince, list, ours.ID, since)
		if err != nil {
			return nil, nil, err
		}
	}
	for _, value := range items {
		if unlisted(value) {
			unshared = append(unshared, value)
		} else {
			shared = append(shared, value)
		}
	}
	return shared, unshared, nil
}

func withWorkOf(source, node *tree.Node) *tree.Node {
	node = node.With(nil)
	for _, list := range tree.WorkLists() {
		if items, present := source.Fields[list]; present {
			node.Fields[list] = items
		} else {
			delete(node.Fields, list)
		}
	}
	return node
}

// withMainsWork gives a node that an overlay has deleted, and now creates again, the work items that Main has on it.
func (m *Map) withMainsWork(node *tree.Node) (*tree.Node, error) {
	if !m.Overlay() {
		return node, nil
	}
	theirs, err := MainAt(m.tx, m.BaseRev).Node(node.ID)
	if err != nil || theirs == nil {
		return node, err
	}
	for _, list := range tree.WorkLists() {
		if items := theirs.Fields.List(list); len(items) > 0 {
			merged, _ := tree.MergeList(nil, items, node.Fields.List(list), tree.Ours)
			node = node.With(tree.Object{list: merged})
		}
	}
	return node, nil
}
