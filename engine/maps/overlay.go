package maps

import (
	"maps"
	"slices"

	"comet/engine/store"
)

// overlayRow is what an overlay remembers about a node that it has changed.
type overlayRow struct {
	ID        string             `db:"id"`
	BaseRev   int64              `db:"base_rev"`
	Conflicts store.List[string] `db:"conflicts"`
}

// overlayRows are an overlay's live rows, by node ID.
type overlayRows map[string]overlayRow

func (rows overlayRows) ids() []string { return slices.Sorted(maps.Keys(rows)) }

// conflicted returns the IDs of the nodes that have a conflict.
func (rows overlayRows) conflicted() []string {
	return slices.DeleteFunc(rows.ids(), func(id string) bool { return len(rows[id].Conflicts) == 0 })
}

// fromUnpublished spells out the condition of its partial index, which spares a walk through an overlay's history.
const fromUnpublished = "FROM nodes INDEXED BY nodes_unpublished WHERE to_rev = 9223372036854775807 AND map <> 'main'"

func (m *Map) allOverlayRows() (overlayRows, error) { return m.overlayRowsWhere("true") }

func (m *Map) conflictedRows() (overlayRows, error) { return m.overlayRowsWhere("conflicts <> '[]'") }

func (m *Map) overlayRowsWhere(condition string, args ...any) (overlayRows, error) {
	rows := overlayRows{}
	if !m.Overlay() || m.Rev == 0 {
		return rows, nil
	}
	query := "SELECT id, base_rev, conflicts " + fromUnpublished + " AND map = ? AND " + condition
	err := store.Each(m.tx, func(r *overlayRow) error {
		rows[r.ID] = *r
		return nil
	}, query, append([]any{m.Map}, args...)...)
	return rows, err
}

// preloadWith reads the same nodes of this map and of a version of Main.
func (m *Map) preloadWith(main *Snapshot, ids []string) error {
	if err := m.Preload(ids); err != nil {
		return err
	}
	return main.Preload(ids)
}

// UnpublishedLineages lists the lineages whose maps differ from Main.
func UnpublishedLineages(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, "SELECT DISTINCT map "+fromUnpublished)
}

// HasOwnNodes reports whether a lineage's map holds a node that differs from Main's.
func HasOwnNodes(tx *store.Tx, lineageID string) (bool, error) {
	return tx.Exists("SELECT 1 FROM v_nodes WHERE map = ?", lineageID)
}

// EditedSince reports whether anything has happened on a lineage's map since a timestamp.
func EditedSince(tx *store.Tx, lineageID, timestamp string) (bool, error) {
	return tx.RecordedSince(subject(lineageID), timestamp)
}

// Forget removes the maps of some lineages, with all their versions.
func Forget(tx *store.Tx, lineageIDs store.List[string]) error {
	if err := tx.Exec("DELETE FROM nodes WHERE map IN (SELECT value FROM json_each(?))", lineageIDs); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM map_versions WHERE map IN (SELECT value FROM json_each(?))", lineageIDs)
}
