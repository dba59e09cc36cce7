package maps

import (
	"cmp"
	"maps"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Behind reports whether Follow has something to write.
func (m *Map) Behind() (bool, error) {
	main, err := head(m.tx, MainID)
	return m.Overlay() && (m.Rev == 0 || m.BaseRev != main.Rev || m.Seat.Published), err
}

// Follow brings an overlay up to Main, node by node. A node whose merge is not
// clean stays as the Session has it, marked with its conflicts. A published map
// opens its next generation.
func (m *Map) Follow() error {
	if behind, err := m.Behind(); !behind {
		return err
	}
	return cmp.Or(m.reopen(), m.rebase())
}

func (m *Map) reopen() error {
	if !m.Seat.Published {
		return nil
	}
	m.Seat.Published = false
	m.Seat.Generation++
	return m.Seat.Save(m.tx)
}

func (m *Map) rebase() error {
	mainHead, err := head(m.tx, MainID)
	if err != nil {
		return err
	}
	own, err := m.overlayRows("true")
	if err != nil {
		return err
	}
	next := mainHead
	next.Map = m.Map
	var entries []entry
	if len(own) > 0 {
		var same bool
		if entries, same, err = m.combine(at(m.tx, mainHead), own); err != nil {
			return err
		}
		if next.Name = m.Name; !same {
			next.Name = newVersionName()
		}
	}
	return m.replaceRows(next, entries)
}

// replaceRows stores a version that follows Main. It is not journalled: Main's own events tell the story.
func (m *Map) replaceRows(next Version, entries []entry) error {
	if err := addVersion(m.tx, &next); err != nil {
		return err
	}
	m.reset(at(m.tx, next))
	if len(entries) == 0 {
		return nil
	}
	return write(m.tx, m.Map, next.Rev, entries)
}

// sides returns the three versions of a node. Work lists are left out of the
// question: every edit of them went to Main at once, so Main's are the truth.
func (m *Map) sides(id string, own map[string]overlayRow, main *Snapshot) (base, ours, theirs *tree.Node, err error) {
	ours, err = m.Snapshot.Node(id)
	base = ours
	if r, changed := own[id]; changed && err == nil {
		base, err = MainAt(m.tx, r.BaseRev).Node(id)
	}
	if err == nil {
		theirs, err = main.Node(id)
	}
	if base != nil && ours != nil && theirs != nil {
		base, ours = withWorkOf(theirs, base), withWorkOf(theirs, ours)
	}
	return base, ours, theirs, err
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

// combine returns the overlay's rows over the new Main, and whether the map looks the same as before.
func (m *Map) combine(main *Snapshot, own map[string]overlayRow) (entries []entry, same bool, err error) {
	ids, err := main.ChangedSince(m.BaseRev)
	for id, r := range own {
		if len(r.Conflicts) > 0 {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if err := cmp.Or(err, m.Preload(ids), main.Preload(ids)); err != nil {
		return nil, false, err
	}
	var c tree.Combination
	held := map[string]*tree.Node{}
	for _, id := range ids {
		base, ours, theirs, err := m.sides(id, own, main)
		if err != nil {
			return nil, false, err
		}
		c.Add(id, base, ours, theirs)
		held[id] = ours
	}
	if err := c.KeepRooted(m.Snapshot.Node, slices.Sorted(maps.Keys(own))); err != nil {
		return nil, false, err
	}
	same = true
	for _, id := range ids {
		e := entry{id: id, node: c.Merged[id], baseRev: main.Rev}
		r, isOwn := own[id]
		if conflicts := c.Held[id]; conflicts != nil {
			if e = (entry{id: id, node: held[id], baseRev: m.BaseRev, conflicts: conflicts}); isOwn {
				e.baseRev = r.BaseRev
			}
		}
		same = same && tree.Equal(e.node, m.cache[id])
		e.drop = e.conflicts == nil && tree.Equal(e.node, main.cache[id])
		unchanged := isOwn && e.conflicts != nil && slices.Equal(e.conflicts, r.Conflicts) && tree.Equal(e.node, m.cache[id])
		if !unchanged && (isOwn || !e.drop) {
			entries = append(entries, e)
		}
	}
	return entries, same, nil
}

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

// Settle ends the conflicts of some nodes (all, if none is named) in favour of
// main or session. What did not conflict is merged as usual.
func (m *Map) Settle(take string, ids ...string) error {
	side, valid := map[string]tree.Side{"session": tree.Ours, MainID: tree.Theirs}[take]
	if !valid {
		return fault.New("INVALID_ARGUMENT", "a conflict is settled for main or for session").Hint("Pass one of the two.")
	}
	if err := cmp.Or(m.Follow(), m.Editable()); err != nil {
		return err
	}
	own, err := m.overlayRows("true")
	if len(ids) == 0 {
		ids = slices.DeleteFunc(slices.Sorted(maps.Keys(own)), func(id string) bool { return len(own[id].Conflicts) == 0 })
	}
	if len(ids) == 0 || err != nil {
		return err
	}
	entries, err := m.settled(side, slices.Compact(slices.Sorted(slices.Values(ids))), own)
	if err != nil {
		return err
	}
	for id := range own {
		if err := tree.Getter(m.Node).CheckRooted(id); err != nil {
			return err
		}
	}
	if err := m.checkNoOrphans(); err != nil {
		return err
	}
	event, next := eventData{Actions: []string{"resolve"}, NodeIDs: ids, FromVersion: m.Name}, m.Version
	next.Name = newVersionName()
	event.Version = next.Name
	if err := cmp.Or(m.replaceRows(next, entries), m.rebase()); err != nil { // what was held only for these nodes' sake can follow now
		return err
	}
	return m.log(event, "settled "+text.Count(len(ids), "conflict")+" for "+take)
}

func (m *Map) settled(side tree.Side, ids []string, own map[string]overlayRow) (entries []entry, err error) {
	main := MainAt(m.tx, m.BaseRev)
	for _, id := range ids {
		if len(own[id].Conflicts) == 0 {
			return nil, fault.New("NOT_FOUND", "%s has no conflict", text.Clip(id, 140)).Hint("List them with `comet map status`.")
		}
		base, ours, theirs, err := m.sides(id, own, main)
		if err != nil {
			return nil, err
		}
		node, clashes := tree.Merge(base, ours, theirs, side)
		if side == tree.Ours && clashes == nil { // held for the tree's sake: keep its place, or its being there
			if node != nil && ours != nil {
				node = &tree.Node{ID: id, Place: ours.Place, Fields: node.Fields}
			} else {
				node = ours
			}
		}
		if side == tree.Ours && id != tree.DocumentID && ours != nil {
			if _, err := m.Writable(id); err != nil {
				return nil, err
			}
		}
		m.pending[id] = node
		entries = append(entries, entry{id: id, node: node, baseRev: m.BaseRev, drop: tree.Equal(node, theirs)})
	}
	return entries, nil
}

// checkNoOrphans refuses staged deletions that leave a child behind.
func (m *Map) checkNoOrphans() error {
	for id, node := range m.pending {
		if node != nil {
			continue
		}
		if children, err := m.Children(id); len(children) > 0 || err != nil {
			return cmp.Or(err, fault.New("INVALID_MOVE", "%s still has children: %s", id, text.Some(idsOf(children), 5)).Hint("Move them first, or settle them together with it."))
		}
	}
	return nil
}

// Unpublished returns how the overlay differs from the Main that it follows.
func (m *Map) Unpublished() ([]tree.Change, error) {
	changes := []tree.Change{}
	own, err := m.overlayRows("true")
	ids, main := slices.Sorted(maps.Keys(own)), MainAt(m.tx, m.BaseRev)
	if err := cmp.Or(err, m.Preload(ids), main.Preload(ids)); err != nil {
		return nil, err
	}
	for _, id := range ids {
		if change := tree.Diff(m.Visible(main.cache[id]), m.Visible(m.cache[id]), 100*PreviewLimit); change != nil {
			changes = append(changes, *change)
		}
	}
	return changes, nil
}

// Publication is the result of Publish.
type Publication struct {
	MainVersion string `json:"mainVersion"`
	Generation  int    `json:"generation"`
	Nodes       int    `json:"nodes"`
}

// Publish moves the overlay's work into Main and closes its generation. Proposals
// stay proposals. The caller has passed the gate that decides whether it may.
func (m *Map) Publish() (*Publication, error) {
	if err := m.Follow(); err != nil {
		return nil, err
	}
	if conflicts, err := m.Conflicts(); len(conflicts) > 0 || err != nil {
		return nil, cmp.Or(err, conflictError(conflicts))
	}
	own, err := m.overlayRows("true")
	if err != nil {
		return nil, err
	}
	main, err := OpenMain(m.tx, m.Caller.Actor)
	ids := slices.Sorted(maps.Keys(own))
	if err := cmp.Or(err, m.Preload(ids)); err != nil {
		return nil, err
	}
	drops := make([]entry, len(ids))
	for i, id := range ids {
		main.pending[id], drops[i] = m.cache[id], entry{id: id, drop: true}
	}
	if err := cmp.Or(main.PruneFlows(), main.refreshBootstrap()); err != nil {
		return nil, err
	}
	if _, err := main.commit(eventData{Actions: []string{"publish"}, From: m.Map}); err != nil {
		return nil, err
	}
	next := main.Version
	next.Map, m.Seat.Published = m.Map, true
	return &Publication{main.Name, m.Seat.Generation, len(ids)}, cmp.Or(m.replaceRows(next, drops), m.Seat.Save(m.tx))
}

// PruneFlows stages the removal of flows whose end one side of a merge has deleted.
func (m *Map) PruneFlows() error {
	document, err := m.Document()
	if err != nil {
		return err
	}
	pruned, err := tree.WithoutDanglingFlows(document, m.Node)
	if err == nil && pruned != document {
		m.Put(pruned)
	}
	return err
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

// UnpublishedSeats lists the seats whose maps differ from Main.
func UnpublishedSeats(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, "SELECT id FROM seats WHERE EXISTS (SELECT 1 FROM nodes WHERE map = seats.id AND to_rev = ?)", int64(live))
}
