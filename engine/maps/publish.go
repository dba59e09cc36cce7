package maps

import (
	"comet/engine/tree"
)

// Unpublished returns how the overlay differs from the Main that it follows.
func (m *Map) Unpublished() ([]tree.Change, error) {
	own, err := m.allOverlayRows()
	if err != nil {
		return nil, err
	}
	ids := own.ids()
	main := MainAt(m.tx, m.BaseRev)
	if err := m.preloadWith(main, ids); err != nil {
		return nil, err
	}
	changes := []tree.Change{}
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
	conflicts, err := m.Conflicts()
	if err != nil {
		return nil, err
	}
	if len(conflicts) > 0 {
		return nil, conflictError(conflicts)
	}
	own, err := m.allOverlayRows()
	if err != nil {
		return nil, err
	}
	ids := own.ids()
	next, err := m.copyToMain(ids)
	if err != nil {
		return nil, err
	}
	drops := make([]entry, len(ids))
	for i, id := range ids {
		drops[i] = entry{id: id, drop: true}
	}
	next.Map = m.Map
	if err := m.replaceRows(next, drops); err != nil {
		return nil, err
	}
	lineage := m.Lineage()
	lineage.Published = true
	return &Publication{MainVersion: next.Name, Generation: lineage.Generation, Nodes: len(ids)}, lineage.Save(m.tx)
}

// copyToMain commits the overlay's value of some nodes to Main, and returns Main's version after that.
func (m *Map) copyToMain(ids []string) (Version, error) {
	main, err := OpenMain(m.tx, m.Caller.Actor)
	if err != nil {
		return Version{}, err
	}
	if err := m.Preload(ids); err != nil {
		return Version{}, err
	}
	for _, id := range ids {
		main.pending[id] = m.cache[id]
	}
	if err := main.PruneFlows(); err != nil {
		return Version{}, err
	}
	if err := main.refreshBootstrap(); err != nil {
		return Version{}, err
	}
	_, err = main.commit(eventData{Actions: []string{"publish"}, From: m.Map})
	return main.Version, err
}
