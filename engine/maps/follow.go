package maps

import (
	"slices"

	"comet/engine/tree"
)

// Behind reports whether Follow has something to write.
func (m *Map) Behind() (bool, error) {
	if !m.Overlay() {
		return false, nil
	}
	main, err := head(m.tx, MainID)
	if err != nil {
		return false, err
	}
	if m.Rev == 0 || m.BaseRev != main.Rev || m.Lineage().Published {
		return true, nil
	}
	// An edit since the last merge may have ended a conflict, or added a field to one.
	if held, err := m.conflictedRows(); err != nil || len(held) == 0 {
		return false, err
	}
	own, err := m.allOverlayRows()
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
	if behind, err := m.Behind(); err != nil || !behind {
		return err
	}
	if err := m.reopen(); err != nil {
		return err
	}
	return m.rebase()
}

func (m *Map) reopen() error {
	lineage := m.Lineage()
	if !lineage.Published {
		return nil
	}
	lineage.Published = false
	lineage.Generation++
	return lineage.Save(m.tx)
}

// rebase stores a version that lies over the newest Main. It is not journalled: Main's own events tell the story.
func (m *Map) rebase() error {
	main, err := head(m.tx, MainID)
	if err != nil {
		return err
	}
	own, err := m.allOverlayRows()
	if err != nil {
		return err
	}
	next := main
	next.Map = m.Map
	if len(own) == 0 {
		return m.replaceRows(next, nil)
	}
	entries, same, err := m.combine(at(m.tx, main), own)
	if err != nil {
		return err
	}
	next.Name = m.Name
	if !same {
		next.Name = newVersionName()
	}
	return m.replaceRows(next, entries)
}

// sides are the three versions of a node that a merge compares. Any may be nil.
type sides struct{ base, ours, theirs *tree.Node }

// sidesOf leaves work lists out of the question: their edits went to Main at once, so Main's are the truth.
func (m *Map) sidesOf(id string, own overlayRows, main *Snapshot) (sides, error) {
	ours, err := m.Snapshot.Node(id)
	if err != nil {
		return sides{}, err
	}
	base := ours
	row, changed := own[id]
	if changed {
		if base, err = MainAt(m.tx, row.BaseRev).Node(id); err != nil {
			return sides{}, err
		}
	}
	theirs, err := main.Node(id)
	if err != nil {
		return sides{}, err
	}
	if base == nil || ours == nil || theirs == nil {
		return sides{base, ours, theirs}, nil
	}
	node := sides{base: withWorkOf(theirs, base), ours: withWorkOf(theirs, ours), theirs: theirs}
	if !changed {
		return node, nil
	}
	for _, list := range tree.WorkLists() {
		_, unshared, err := m.splitShared(ours, theirs, list, row.BaseRev)
		if err != nil {
			return sides{}, err
		}
		if unshared != nil {
			node.ours.Fields[list] = slices.Concat(theirs.Fields.List(list), unshared)
		}
	}
	return node, nil
}

// combine returns the overlay's rows over the new Main, and whether the map looks the same as before.
func (m *Map) combine(main *Snapshot, own overlayRows) (entries []entry, same bool, err error) {
	ids, err := main.ChangedSince(m.BaseRev)
	if err != nil {
		return nil, false, err
	}
	ids = distinct(append(ids, own.conflicted()...))
	merged, err := m.merge(ids, main, own)
	if err != nil {
		return nil, false, err
	}
	same = true
	for _, e := range merged {
		unchanged := tree.Equal(e.node, m.cache[e.id])
		same = same && unchanged
		row, isOwn := own[e.id]
		heldAsBefore := isOwn && unchanged && e.conflicts != nil && slices.Equal(e.conflicts, row.Conflicts)
		needsNoRow := !isOwn && e.drop
		if !heldAsBefore && !needsNoRow {
			entries = append(entries, e)
		}
	}
	return entries, same, nil
}

// merge returns an entry for each of ids: merged with Main, or held back with its conflicts.
func (m *Map) merge(ids []string, main *Snapshot, own overlayRows) ([]entry, error) {
	if err := m.preloadWith(main, ids); err != nil {
		return nil, err
	}
	var c tree.Combination
	ours := map[string]*tree.Node{}
	for _, id := range ids {
		node, err := m.sidesOf(id, own, main)
		if err != nil {
			return nil, err
		}
		c.Add(id, node.base, node.ours, node.theirs)
		ours[id] = node.ours
	}
	carried, err := m.carriedAlong(c.Merged)
	if err != nil {
		return nil, err
	}
	if err := c.KeepRooted(m.Snapshot.Node, append(own.ids(), carried...)); err != nil {
		return nil, err
	}
	entries := make([]entry, len(ids))
	for i, id := range ids {
		if c.Held[id] == nil {
			node := c.Merged[id]
			entries[i] = entry{id: id, node: node, baseRev: main.Rev, drop: tree.Equal(node, main.cache[id])}
			continue
		}
		entries[i] = entry{id: id, node: ours[id], baseRev: m.BaseRev, conflicts: c.Held[id]}
		if row, isOwn := own[id]; isOwn {
			entries[i].baseRev = row.BaseRev
		}
	}
	return entries, nil
}

// carriedAlong returns what hangs below the nodes that changes move.
// Two moves may each keep to the depth limit, and not together.
func (m *Map) carriedAlong(changes map[string]*tree.Node) ([]string, error) {
	var moved []string
	for id, node := range changes {
		if before := m.cache[id]; before != nil && node != nil && before.ParentID != node.ParentID {
			moved = append(moved, id)
		}
	}
	ids, _, err := m.descendants(moved...)
	return distinct(ids), err
}
