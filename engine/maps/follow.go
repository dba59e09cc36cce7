package maps

import (
	"cmp"
	"maps"
	"slices"

	"comet/engine/tree"
)

// Behind reports whether Follow has something to write.
func (m *Map) Behind() (bool, error) {
	main, err := head(m.tx, MainID)
	if !m.Overlay() || err != nil {
		return false, err
	}
	if m.Rev == 0 || m.BaseRev != main.Rev || m.Seat.Published {
		return true, nil
	}
	// An edit since the last merge may have ended a conflict, or added a field to one.
	if held, err := m.overlayRows("conflicts <> '[]'"); len(held) == 0 {
		return false, err
	}
	own, err := m.overlayRows("true")
	if err != nil {
		return false, err
	}
	entries, _, err := m.combine(at(m.tx, main), own)
	return len(entries) > 0, err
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
// question: their edits went to Main at once, so Main's are the truth.
func (m *Map) sides(id string, own map[string]overlayRow, main *Snapshot) (base, ours, theirs *tree.Node, err error) {
	ours, err = m.Snapshot.Node(id)
	base = ours
	r, changed := own[id]
	if changed && err == nil {
		base, err = MainAt(m.tx, r.BaseRev).Node(id)
	}
	if err == nil {
		theirs, err = main.Node(id)
	}
	if base == nil || ours == nil || theirs == nil {
		return base, ours, theirs, err
	}
	current := withWorkOf(theirs, ours)
	for _, list := range tree.WorkLists() {
		if changed && err == nil {
			var kept []any
			if _, kept, err = m.splitShared(ours, theirs, list, r.BaseRev); kept != nil {
				current.Fields[list] = slices.Concat(theirs.Fields.List(list), kept)
			}
		}
	}
	return withWorkOf(theirs, base), current, theirs, err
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
	carried, err := m.carriedAlong(c.Merged)
	if err == nil {
		err = c.KeepRooted(m.Snapshot.Node, append(slices.Sorted(maps.Keys(own)), carried...))
	}
	if err != nil {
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

// carriedAlong returns what hangs below the nodes that changes move. Two moves may each keep to the depth limit, and not together.
func (m *Map) carriedAlong(changes map[string]*tree.Node) (ids []string, err error) {
	var moved []string
	for id, node := range changes {
		if before := m.cache[id]; before != nil && node != nil && before.ParentID != node.ParentID {
			moved = append(moved, id)
		}
	}
	ids, _, err = m.descendants(moved...)
	return slices.Compact(slices.Sorted(slices.Values(ids))), err
}
