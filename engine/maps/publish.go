package maps

import (
	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/text"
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
	if err := m.requireStillGranted(ids); err != nil {
		return nil, err
	}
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

// requireStillGranted leaves it to a person to publish edits that the lineage may no longer make.
func (m *Map) requireStillGranted(ids []string) error {
	if m.Caller.Human() {
		return nil
	}
	main := MainAt(m.tx, m.BaseRev)
	if err := m.preloadWith(main, ids); err != nil {
		return err
	}
	var lacking []string
	for _, id := range ids {
		allowed, err := m.mayPublish(id, main.cache[id])
		if err != nil {
			return err
		}
		if !allowed {
			lacking = append(lacking, id)
		}
	}
	if lacking == nil {
		return nil
	}
	return fault.New("APPROVAL_REQUIRED", "this Session no longer has the grant for %s", text.Some(lacking, 5)).
		Hint("Ask the user to publish or discard its edits, under Needs you in `comet workbench`.")
}

// mayPublish judges one edited node; inMain is nil for a new one, which any grant may propose.
func (m *Map) mayPublish(id string, inMain *tree.Node) (bool, error) {
	switch {
	case id == tree.DocumentID: // only a human and comet itself edit that
		return true, nil
	case inMain == nil:
		return m.Lineage().GrantMode != sessions.GrantNone, nil
	case m.shutOutBy(inMain.Fields):
		return false, nil
	case m.proposedHere(inMain):
		return m.Lineage().GrantMode != sessions.GrantNone, nil
	}
	return m.Lineage().Granted(m.tx, id, true)
}

// Discard makes a Session's map Main again, at a human's word. The bugs and TODOs that have reached Main stay.
func (m *Map) Discard() (*Result, error) {
	if err := m.Caller.RequireHuman("discard a Session's edits"); err != nil {
		return nil, err
	}
	own, err := m.allOverlayRows()
	if err != nil {
		return nil, err
	}
	main := MainAt(m.tx, m.BaseRev)
	if err := main.Preload(own.ids()); err != nil {
		return nil, err
	}
	for id := range own {
		m.pending[id] = main.cache[id]
	}
	return m.commit(eventData{Actions: []string{"discard"}})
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
