package inbox

import (
	"cmp"
	"slices"

	"comet/engine/maps"
	"comet/engine/tree"
)

// touched is what others have written: node IDs in order, and each one's fields.
type touched struct {
	ids    []string
	fields map[string][]string
}

func (t *touched) add(ids, fields []string) {
	for _, id := range ids {
		known, seen := t.fields[id]
		if !seen {
			t.ids = append(t.ids, id)
		}
		for _, field := range fields {
			if !slices.Contains(known, field) {
				known = append(known, field)
			}
		}
		t.fields[id] = known
	}
}

// gather fills in result's batch, if others have done anything.
func (r *row) gather(m *maps.Map, result *Inbox) (err error) {
	batch := &Batch{CreatedAt: m.Tx().Timestamp(), Events: []maps.Event{}, Changes: []tree.Change{}}
	others := &touched{fields: map[string][]string{}}
	ownVersion := "" // the last that the caller wrote before anyone else did
	batch.JournalGap, err = m.EachEvent(r.Seq, func(event maps.Event) {
		if !event.Own {
			others.add(event.NodeIDs, event.Fields)
			batch.add(event)
			return
		}
		result.IgnoredOwnEvents++
		if len(batch.Events) == 0 {
			ownVersion = cmp.Or(event.Version, ownVersion)
		}
	})
	if err != nil || len(batch.Events) == 0 && !batch.JournalGap {
		return err
	}
	result.Pending, result.Batch = true, batch
	if batch.FromCursor, err = m.CursorAt(r.Seq); err != nil {
		return err
	}
	if err := batch.addConflicts(m); err != nil {
		return err
	}
	if batch.JournalGap { // the events cannot be trusted to name everything, but the versions can
		ids, err := r.changedSince(m)
		if err != nil {
			return err
		}
		others.add(ids, nil)
		ownVersion = ""
	}
	baseline, err := r.baseline(m, ownVersion)
	if err != nil {
		return err
	}
	return batch.diff(m, baseline, others)
}

// add keeps the latest events.
func (b *Batch) add(event maps.Event) {
	b.Truncated = b.Truncated || event.Truncated
	if len(b.Events) == maxEvents {
		b.Events, b.Truncated = b.Events[1:], true
	}
	if len(event.NodeIDs) > maxNamed {
		event.NodeIDs, event.Truncated = event.NodeIDs[:maxNamed], true
	}
	b.Events = append(b.Events, event)
}

func (b *Batch) addConflicts(m *maps.Map) (err error) {
	b.Conflicts, err = m.Conflicts()
	if len(b.Conflicts) > maxChanges {
		b.Conflicts, b.Truncated = b.Conflicts[:maxChanges], true
	}
	return err
}

// changedSince lists the nodes that Main or the caller's map has written since the last acknowledgement.
func (r *row) changedSince(m *maps.Map) ([]string, error) {
	inMain, err := maps.MainAt(m.Tx(), m.BaseRev).ChangedSince(r.BaseRev)
	if err != nil {
		return nil, err
	}
	here, err := m.ChangedSince(r.Rev)
	return append(inMain, here...), err
}

// baseline is the version that was last acknowledged, or a later one that the caller wrote itself.
func (r *row) baseline(m *maps.Map, ownVersion string) (*maps.Snapshot, error) {
	if ownVersion != "" {
		if own, err := m.Named(ownVersion, r.Rev); err != nil || own != nil {
			return own, err
		}
	}
	return m.Earlier(r.Rev, r.BaseRev), nil
}

// diff adds the net changes of the nodes and fields that others touched.
func (b *Batch) diff(m *maps.Map, baseline *maps.Snapshot, others *touched) error {
	for _, id := range others.ids {
		before, err := baseline.Node(id)
		if err != nil {
			return err
		}
		after, err := m.Node(id)
		if err != nil {
			return err
		}
		change := tree.Diff(m.Visible(before), m.Visible(after), maps.PreviewLimit)
		if change == nil {
			continue
		}
		for field := range change.Fields {
			if before != nil && !b.JournalGap && !slices.Contains(others.fields[id], field) {
				delete(change.Fields, field)
			}
		}
		if len(change.Fields) == 0 && (change.Type == "updated" || change.Type == "document") {
			continue
		}
		if len(b.Changes) == maxChanges {
			b.Truncated = true
			break
		}
		b.Changes = append(b.Changes, *change)
	}
	return nil
}
