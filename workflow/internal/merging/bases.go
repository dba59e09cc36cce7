package merging

import (
	"context"
	"encoding/json"
	"slices"

	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/specs"
)

// basesFile projects the bases, so that they travel with the change.
const basesFile = ".comet/spec-base.json"

func storedBases(tx *store.Tx, runID string) ([]specs.Base, error) {
	const query = "SELECT capability, requirement, text FROM spec_bases WHERE run_id = ? ORDER BY 1, 2"
	return store.All[specs.Base](tx, query, runID)
}

// Bases returns the requirements as they stood when the change set out to alter them.
func (m *Merger) Bases(ctx context.Context, r *changes.Row) ([]specs.Base, error) {
	return store.View(ctx, m.Changes.DB, func(tx *store.Tx) ([]specs.Base, error) { return storedBases(tx, r.RunID) })
}

func (m *Merger) presentBases(r *changes.Row) ([]specs.Base, error) {
	deltas, err := m.deltas(r)
	if err != nil {
		return nil, err
	}
	return deltas.Bases()
}

// Replaced returns what a merge would overwrite: the requirements as they are now, followed by the
// bases that they have departed from. Recording a base that was missing does not alter it.
func (m *Merger) Replaced(ctx context.Context, r *changes.Row) ([]specs.Base, error) {
	present, _ := m.presentBases(r) // the guards report deltas that cannot be read
	stored, err := m.Bases(ctx, r)
	departed := slices.DeleteFunc(stored, func(base specs.Base) bool {
		return !slices.ContainsFunc(present, func(now specs.Base) bool { return now.ConflictsWith(base) })
	})
	return append(present, departed...), err
}

func dropBases(tx *store.Tx, runID string) error {
	return tx.Exec("DELETE FROM spec_bases WHERE run_id = ?", runID)
}

func insertBases(tx *store.Tx, runID string, bases []specs.Base) error {
	return tx.ExecEach("INSERT OR IGNORE INTO spec_bases VALUES (?, ?, ?, ?)", len(bases), func(i int) []any {
		return []any{runID, bases[i].Capability, bases[i].Requirement, bases[i].Text}
	})
}

// addBases keeps those already recorded, and projects them all.
func (m *Merger) addBases(tx *store.Tx, r *changes.Row, bases []specs.Base) error {
	if err := insertBases(tx, r.RunID, bases); err != nil {
		return err
	}
	all, err := storedBases(tx, r.RunID)
	if err != nil {
		return err
	}
	var content []byte
	if len(all) > 0 {
		content = []byte(text.Indent(all))
	}
	return tx.WriteFile(m.Layout.Root, r.File(basesFile), content)
}

// RecordBases records the entries that were added to the deltas since the last guard.
func (m *Merger) RecordBases(ctx context.Context, c *changes.Change) error {
	deltas, unreadable := m.deltas(&c.Row)
	if unreadable != nil {
		return nil //nolint:nilerr // the guards report deltas and specs that cannot be read
	}
	present, _ := deltas.Bases()
	if len(present) == 0 {
		return nil
	}
	stored, err := m.Bases(ctx, &c.Row)
	if err != nil {
		return err
	}
	type key struct{ capability, requirement string }
	known := map[key]bool{}
	for _, base := range stored {
		known[key{base.Capability, base.Requirement}] = true
	}
	added := slices.DeleteFunc(present, func(b specs.Base) bool { return known[key{b.Capability, b.Requirement}] })
	if len(added) == 0 {
		return nil
	}
	m.backdate(ctx, &c.Row, deltas, added)
	return m.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := m.addBases(tx, r, added); err != nil {
			return err
		}
		return m.Changes.Log(tx, r, "spec.base", "recorded the base of "+text.Count(len(added), "requirement"))
	})
}

// Rebase accepts the main specs as they are now as the change's base, and counts the requirements.
func (m *Merger) Rebase(ctx context.Context, c *changes.Change) (int, error) {
	bases, err := m.presentBases(&c.Row)
	if err != nil {
		return 0, err
	}
	return len(bases), m.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := dropBases(tx, r.RunID); err != nil {
			return err
		}
		if err := m.addBases(tx, r, bases); err != nil {
			return err
		}
		return m.Changes.Log(tx, r, "spec.rebase", "accepted a new base for "+text.Count(len(bases), "requirement"))
	})
}

// AdoptBases takes up the bases in the change's folder.
func (m *Merger) AdoptBases(tx *store.Tx, r *changes.Row) error {
	file, _ := m.Layout.Root.ReadText(r.File(basesFile), files.MaxRequest)
	var bases []specs.Base
	if file == nil || json.Unmarshal(file.Text, &bases) != nil {
		return nil //nolint:nilerr // the next guard records them afresh
	}
	if err := dropBases(tx, r.RunID); err != nil {
		return err
	}
	return insertBases(tx, r.RunID, bases)
}
