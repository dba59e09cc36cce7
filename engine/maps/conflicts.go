package maps

import (
	"cmp"
	"maps"
	"slices"

	"comet/engine/fault"
	"comet/engine/shown"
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
	// Digest is that of all its node's conflicts. Only WholeConflicts gives it.
	Digest string `json:"digest,omitempty"`
}

// PreviewLimit is how many bytes of a value a difference shows.
const PreviewLimit = 1600

// Conflicts lists what keeps the overlay from being published.
func (m *Map) Conflicts() ([]Conflict, error) {
	conflicts, err := m.conflicts()
	for i, c := range conflicts {
		conflicts[i].Session, conflicts[i].Main = c.Session.Clipped(PreviewLimit), c.Main.Clipped(PreviewLimit)
	}
	return conflicts, err
}

// WholeConflicts is Conflicts for the person who settles them: nothing is cut.
func (m *Map) WholeConflicts() ([]Conflict, error) {
	conflicts, err := m.conflicts()
	whole := slices.Clone(conflicts)
	for i, c := range conflicts {
		if i > 0 && c.NodeID == conflicts[i-1].NodeID {
			whole[i].Digest = whole[i-1].Digest
		} else {
			whole[i].Digest = shownOf(conflicts, []string{c.NodeID}).Digest()
		}
	}
	return whole, err
}

// shownOf is what a person sees of some nodes' conflicts.
func shownOf(conflicts []Conflict, ids []string) shown.Parts {
	ofOthers := func(c Conflict) bool { return !slices.Contains(ids, c.NodeID) }
	return shown.Parts{{Name: "the conflicts", Content: slices.DeleteFunc(slices.Clone(conflicts), ofOthers)}}
}

func (m *Map) conflicts() ([]Conflict, error) {
	own, err := m.conflictedRows()
	if err != nil {
		return nil, err
	}
	main := MainAt(m.tx, m.BaseRev)
	conflicts := []Conflict{}
	for _, id := range own.ids() {
		node, err := m.sidesOf(id, own, main)
		if err != nil {
			return nil, err
		}
		title := cmp.Or(node.ours, node.theirs, &tree.Node{}).Title()
		for _, field := range own[id].Conflicts {
			conflicts = append(conflicts, Conflict{
				NodeID:  id,
				Title:   text.Clip(title, 200),
				Field:   field,
				Session: tree.Getter(m.Node).Whole(m.Visible(node.ours), field),
				Main:    tree.Getter(main.Node).Whole(m.Visible(node.theirs), field),
			})
		}
	}
	return conflicts, nil
}

func conflictError(conflicts []Conflict) error {
	names := make([]string, len(conflicts))
	for i, c := range conflicts {
		names[i] = c.NodeID + "." + c.Field
	}
	return fault.New("MEMORY_CONFLICT", "this Session and Main disagree on %s", text.Some(names, 5)).
		With(map[string][]Conflict{"conflicts": conflicts}).
		Hint("Ask the user which is right, then run `comet map resolve NODE --take main|session`.")
}

// Settle ends the conflicts of some nodes (all, if none is named) in favour of
// main or session. What did not conflict is merged as usual.
func (m *Map) Settle(take string, ids ...string) error {
	return m.settle(Settlement{Take: take, Nodes: ids})
}

// Settlement is a decision on the conflicts of some nodes, or of all.
type Settlement struct {
	// Take is main or session.
	Take  string   `json:"take"`
	Nodes []string `json:"nodes"`
	// Except are the fields in which the other side wins.
	Except []tree.FieldOf `json:"except"`
	// Digest is that of the conflicts that were shown, or "".
	Digest string `json:"digest"`
}

func (m *Map) settle(decision Settlement) error {
	take, ids := decision.Take, decision.Nodes
	side := tree.Ours
	if take == MainID {
		side = tree.Theirs
	} else if take != "session" {
		return fault.New("INVALID_ARGUMENT", "a conflict is settled for main or for session").
			Hint("Pass one of the two.")
	}
	if err := m.Follow(); err != nil {
		return err
	}
	if err := m.EditableNow(); err != nil {
		return err
	}
	own, err := m.allOverlayRows()
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		ids = own.conflicted()
	}
	conflicts, err := m.conflicts()
	if err != nil {
		return err
	}
	if err := shownOf(conflicts, ids).Require(decision.Digest, "this node"); err != nil {
		return err
	}
	if len(ids) == 0 {
		return nil
	}
	ids = distinct(slices.Clone(ids))
	entries, err := m.settled(side, decision.Except, ids, own)
	if err != nil {
		return err
	}
	return m.storeSettled(entries, "settled "+text.Count(len(ids), "conflict")+" for "+take)
}

func (m *Map) storeSettled(entries []entry, summary string) error {
	event := eventData{Actions: []string{"resolve"}, FromVersion: m.Name, Truncated: len(entries) > maxNamed}
	for _, e := range entries[:min(len(entries), maxNamed)] {
		event.NodeIDs = append(event.NodeIDs, e.id)
		event.Fields = append(event.Fields, tree.ChangedFields(m.cache[e.id], e.node)...)
	}
	event.Fields = distinct(event.Fields)
	next := m.Version
	next.Name = newVersionName()
	if err := m.replaceRows(next, entries); err != nil {
		return err
	}
	if err := m.rebase(); err != nil { // what was held only for these nodes' sake can follow now
		return err
	}
	event.Version = m.Name
	return event.log(m.tx, m.Caller.Actor, m.Map, summary)
}

// settled returns the rows of the settled nodes, and of those that must move or come back to keep one tree.
func (m *Map) settled(side tree.Side, except []tree.FieldOf, ids []string, own overlayRows) ([]entry, error) {
	main := MainAt(m.tx, m.BaseRev)
	if err := m.preloadWith(main, own.ids()); err != nil {
		return nil, err
	}
	changes := map[string]*tree.Node{}
	for _, id := range ids {
		node, err := m.settledNode(side, except, id, own, main)
		if err != nil {
			return nil, err
		}
		changes[id] = node
	}
	winner := m.Snapshot
	if side == tree.Theirs {
		winner = main
	}
	if err := m.reattach(changes, winner, own); err != nil {
		return nil, err
	}
	changed := slices.Sorted(maps.Keys(changes))
	if err := main.Preload(changed); err != nil {
		return nil, err
	}
	var entries []entry
	for _, id := range changed {
		e := entry{id: id, node: changes[id], baseRev: m.BaseRev, drop: tree.Equal(changes[id], main.cache[id])}
		if _, named := slices.BinarySearch(ids, id); !named && len(own[id].Conflicts) > 0 {
			e.baseRev, e.conflicts = own[id].BaseRev, own[id].Conflicts
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// reattach adds to changes what it takes for the map to be one tree after them.
func (m *Map) reattach(changes map[string]*tree.Node, winner *Snapshot, own overlayRows) error {
	roots, err := winner.childrenOf(tree.DocumentID)
	if err != nil {
		return err
	}
	carried, err := m.carriedAlong(changes)
	if err != nil {
		return err
	}
	repair := tree.Repair{Before: m.Snapshot.Node, Winner: winner.Node, Changes: changes}
	if len(roots) > 0 {
		repair.RootID = roots[0].ID
	}
	return repair.Reattach(append(own.ids(), carried...))
}

func (m *Map) settledNode(
	side tree.Side, except []tree.FieldOf, id string, own overlayRows, main *Snapshot,
) (*tree.Node, error) {
	if len(own[id].Conflicts) == 0 {
		return nil, fault.New("NOT_FOUND", "%s has no conflict", text.Clip(id, 140)).
			Hint("List them with `comet map status`.")
	}
	node, err := m.sidesOf(id, own, main)
	if err != nil {
		return nil, err
	}
	overruled := cmp.Or(node.ours, node.theirs)
	overrulesMain := side == tree.Ours || len(except) > 0
	if overrulesMain && id != tree.DocumentID && overruled != nil {
		if err := m.requireGrant(overruled); err != nil {
			return nil, err
		}
	}
	merged, clashes := tree.MergeExcept(node.base, node.ours, node.theirs, side, except)
	if side == tree.Theirs || clashes != nil {
		return merged, nil
	}
	// It was held for the tree's sake: keep its being there, or its place.
	if merged == nil || node.ours == nil {
		return node.ours, nil
	}
	return &tree.Node{ID: id, Place: node.ours.Place, Fields: merged.Fields}, nil
}
