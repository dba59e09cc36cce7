package maps

import (
	"cmp"
	"maps"
	"slices"

	"comet/engine/store"
	"comet/engine/tree"
)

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

// UnpublishedLineages lists the seats whose maps differ from Main.
func UnpublishedLineages(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, "SELECT DISTINCT map FROM "+unpublishedRows)
}

// HasOwnNodes reports whether a lineage's map holds a node that differs from Main's.
func HasOwnNodes(tx *store.Tx, lineageID string) (bool, error) {
	return tx.Exists("SELECT 1 FROM v_nodes WHERE map = ?", lineageID)
}
