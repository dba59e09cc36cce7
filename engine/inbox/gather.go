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
	others, ownVersion := &touched{fields: map[string][]string{}}, ""
	batch.JournalGap, err = m.EachEvent(r.Seq, func(event maps.Event) {
		if event.Own {
			if result.IgnoredOwnEvents++; len(batch.Events) == 0 {
				ownVersion = cmp.Or(event.Version, ownVersion)
			}
			return
		}
		others.add(event.NodeIDs, event.Fields)
		batch.Truncated = batch.Truncated || event.Truncated || len(batch.Events) == maxEvents
		if len(event.NodeIDs) > maxNamed {
			event.NodeIDs, event.Truncated = event.NodeIDs[:maxNamed], true
		}
		batch.Events = append(batch.Events[max(len(batch.Events)+1-maxEvents, 0):], event)
	})
	if err != nil || len(batch.Events) == 0 && !batch.JournalGap {
		return err
	}
	result.Pending, result.Batch = true, batch
	if batch.FromCursor, err = m.CursorAt(r.Seq); err != nil {
		return err
	}
	if batch.Conflicts, err = m.Conflicts(); err != nil {
		return err
	}
	if len(batch.Conflicts) > maxChanges {
		batch.Conflicts, batch.Truncated = batch.Conflicts[:maxChanges], true
	}
	baseline := m.Earlier(r.Rev, r.BaseRev)
	if batch.JournalGap { // the events cannot be trusted to name everything, but the versions can
		inMain, err1 := maps.MainAt(m.Tx(), m.BaseRev).ChangedSince(r.BaseRev)
		here, err2 := m.ChangedSince(r.Rev)
		others.add(append(inMain, here...), nil)
		err = cmp.Or(err1, err2)
	} else if ownVersion != "" { // its own writes advance the baseline
		var advanced *maps.Snapshot
		advanced, err = m.Named(ownVersion, r.Rev)
		baseline = cmp.Or(advanced, baseline)
	}
	if err != nil {
		return err
	}
	return batch.diff(m, baseline, others)
}

// diff adds the net changes of the nodes and fields that others touched.
func (b *Batch) diff(m *maps.Map, baseline *maps.Snapshot, others *touched) error {
	for _, id := range others.ids {
		before, err1 := baseline.Node(id)
		after, err2 := m.Node(id)
		if err := cmp.Or(err1, err2); err != nil {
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
