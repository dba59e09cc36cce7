package maps

import (
	"cmp"
	"maps"
	"slices"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/engine/tree"
)

// Conflict is one field that a Session and Main have changed in different ways.
type Conflict struct {
	NodeID  string     `json:"nodeId"`
	Title   string     `json:"title"`
	Field   string     `json:"field"`
	Session tree.Value `json:"session"`
	Main    tree.Value `json:"main"`
}

// PreviewLimit is how many bytes of a value a difference shows.
const PreviewLimit = 1600

// Conflicts lists what keeps the overlay from being published.
func (m *Map) Conflicts() ([]Conflict, error) {
	conflicts := []Conflict{}
	own, err := m.overlayRows("conflicts <> '[]'")
	main := MainAt(m.tx, m.BaseRev)
	for _, id := range slices.Sorted(maps.Keys(own)) {
		_, ours, theirs, err := m.sides(id, own, main)
		if err != nil {
			return nil, err
		}
		for _, field := range own[id].Conflicts {
			conflicts = append(conflicts, Conflict{id, text.Clip(cmp.Or(ours, theirs, &tree.Node{}).Title(), 200), field,
				tree.ValueOf(m.Visible(ours), field, PreviewLimit), tree.ValueOf(m.Visible(theirs), field, PreviewLimit)})
		}
	}
	return conflicts, err
}

func conflictError(conflicts []Conflict) error {
	names := make([]string, len(conflicts))
	for i, c := range conflicts {
		names[i] = c.NodeID + "." + c.Field
	}
	return fault.New("MEMORY_CONFLICT", "this Session and Main disagree on %s", text.Some(names, 5)).With(struct {
		Conflicts []Conflict `json:"conflicts"`
	}{conflicts}).Hint("Ask the user which is right, then run `comet map resolve NODE --take main|session`.")
}

// Settle ends the conflicts of some nodes (all, if none is named) in favour of
// main or session. What did not conflict is merged as usual.
func (m *Map) Settle(take string, ids ...string) error {
	side, valid := map[string]tree.Side{"session": tree.Ours, MainID: tree.Theirs}[take]
	if !valid {
		return fault.New("INVALID_ARGUMENT", "a conflict is settled for main or for session").Hint("Pass one of the two.")
	}
	if err := cmp.Or(m.Follow(), m.Editable(), m.RequireNoDraft()); err != nil {
		return err
	}
	own, err := m.overlayRows("true")
	if len(ids) == 0 {
		ids = slices.DeleteFunc(slices.Collect(maps.Keys(own)), func(id string) bool { return len(own[id].Conflicts) == 0 })
	}
	if len(ids) == 0 || err != nil {
		return err
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	entries, err := m.settled(side, ids, own)
	if err != nil {
		return err
	}
	event, next := eventData{Actions: []string{"resolve"}, FromVersion: m.Name}, m.Version
	for _, e := range entries[:min(len(entries), maxNamed)] {
		event.NodeIDs = append(event.NodeIDs, e.id)
		event.Fields = append(event.Fields, tree.ChangedFields(m.cache[e.id], e.node)...)
	}
	next.Name = newVersionName()
	if err := cmp.Or(m.replaceRows(next, entries), m.rebase()); err != nil { // what was held only for these nodes' sake can follow now
		return err
	}
	event.Version, event.Truncated, event.Fields = m.Name, len(entries) > maxNamed, slices.Compact(slices.Sorted(slices.Values(event.Fields)))
	return m.log(event, "settled "+text.Count(len(ids), "conflict")+" for "+take)
}

// settled returns the rows of the settled nodes, and of those that must move or come back to keep one tree.
func (m *Map) settled(side tree.Side, ids []string, own map[string]overlayRow) (entries []entry, err error) {
	main, all := MainAt(m.tx, m.BaseRev), slices.Sorted(maps.Keys(own))
	if err := cmp.Or(m.Preload(all), main.Preload(all)); err != nil {
		return nil, err
	}
	changes := map[string]*tree.Node{}
	for _, id := range ids {
		if changes[id], err = m.settledNode(side, id, own, main); err != nil {
			return nil, err
		}
	}
	winner := m.Snapshot
	if side == tree.Theirs {
		winner = main
	}
	roots, err1 := winner.childrenOf(tree.DocumentID)
	carried, err2 := m.carriedAlong(changes)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	repair := tree.Repair{Before: m.Snapshot.Node, Winner: winner.Node, Changes: changes}
	if len(roots) > 0 {
		repair.RootID = roots[0].ID
	}
	if err := cmp.Or(repair.Reattach(append(all, carried...)), main.Preload(slices.Collect(maps.Keys(changes)))); err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(changes)) {
		e := entry{id: id, node: changes[id], baseRev: m.BaseRev, drop: tree.Equal(changes[id], main.cache[id])}
		if _, named := slices.BinarySearch(ids, id); !named && len(own[id].Conflicts) > 0 {
			e.baseRev, e.conflicts = own[id].BaseRev, own[id].Conflicts
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func (m *Map) settledNode(side tree.Side, id string, own map[string]overlayRow, main *Snapshot) (*tree.Node, error) {
	if len(own[id].Conflicts) == 0 {
		return nil, fault.New("NOT_FOUND", "%s has no conflict", text.Clip(id, 140)).Hint("List them with `comet map status`.")
	}
	base, ours, theirs, err := m.sides(id, own, main)
	if overruled := cmp.Or(ours, theirs); err == nil && side == tree.Ours && id != tree.DocumentID && overruled != nil {
		err = m.requireGrant(overruled)
	}
	node, clashes := tree.Merge(base, ours, theirs, side)
	switch {
	case side == tree.Theirs || clashes != nil:
		return node, err
	case node == nil || ours == nil: // held for the tree's sake: keep its being there, or its place
		return ours, err
	}
	return &tree.Node{ID: id, Place: ours.Place, Fields: node.Fields}, err
}
