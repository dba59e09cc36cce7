package maps

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Result is the outcome of a write.
type Result struct {
	Committed   bool     `json:"committed"`
	OperationID string   `json:"operationId"`
	Version     string   `json:"version"`
	ResultIDs   []string `json:"resultIds"`
	Projection  string   `json:"projection"`
	Cursor      string   `json:"cursor"`
	Duplicate   bool     `json:"duplicate,omitempty"`
}

// Commit stores the staged edits as one version, and journals it. If they change nothing, the version stays.
func (m *Map) Commit(operationID string, actions ...string) (*Result, error) {
	if err := m.refreshBootstrap(); err != nil {
		return nil, err
	}
	if len(actions) == 0 {
		actions = []string{"update"}
	}
	return m.commit(eventData{OperationID: operationID, Actions: actions})
}

func (m *Map) commit(event eventData) (*Result, error) {
	ids := slices.Sorted(maps.Keys(m.pending))
	if err := m.Preload(ids); err != nil {
		return nil, err
	}
	var edits []edit
	for _, id := range ids {
		if before, after := m.cache[id], m.pending[id]; !tree.Equal(before, after) {
			edits = append(edits, edit{id: id, before: before, after: after})
		}
	}
	if len(edits) > 0 {
		if err := m.store(edits, event); err != nil {
			return nil, err
		}
	}
	cursor, _, err := m.Cursor()
	if err != nil {
		return nil, err
	}
	return &Result{
		Committed:   true,
		OperationID: event.OperationID,
		Version:     m.Name,
		ResultIDs:   []string{},
		Projection:  "pending",
		Cursor:      cursor,
	}, nil
}

// edit is one node before and after; either may be nil.
type edit struct {
	id            string
	before, after *tree.Node
}

func (m *Map) store(edits []edit, event eventData) error {
	count, err := m.countAfter(edits)
	if err != nil {
		return err
	}
	entries, err := m.entries(edits)
	if err != nil {
		return err
	}
	next := m.Version
	next.Name = newVersionName()
	if m.Overlay() {
		if err := m.reopen(); err != nil {
			return err
		}
		if err := m.shareWork(edits, event); err != nil {
			return err
		}
	} else {
		next.Nodes = count
	}
	event.describe(edits)
	event.FromVersion, event.Version = m.Name, next.Name
	if err := m.replaceRows(next, entries); err != nil {
		return err
	}
	return event.log(m.tx, m.Caller.Actor, m.Map, summarize(event.Actions, edits))
}

// replaceRows stores the next version, and makes m read it. It journals nothing.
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

// countAfter returns how many nodes the edits leave. A map that is over the limit may still shrink.
func (m *Map) countAfter(edits []edit) (int, error) {
	count := m.Nodes
	for _, e := range edits {
		if e.before == nil && e.id != tree.DocumentID {
			count++
		} else if e.after == nil {
			count--
		}
	}
	if count > tree.MaxNodes && count > m.Nodes {
		return 0, fault.New("TOO_LARGE", "the map would have more than the limit of %d nodes", tree.MaxNodes).
			Hint("Delete or merge some nodes first.")
	}
	return count, nil
}

// entries turns edits into rows. An overlay's node keeps the base and the conflicts
// that it had, and one that is edited back to what Main has needs no row.
func (m *Map) entries(edits []edit) ([]entry, error) {
	ids := make(store.List[string], len(edits))
	for i, e := range edits {
		ids[i] = e.id
	}
	own, err := m.overlayRowsWhere("id IN (SELECT value FROM json_each(?))", ids)
	if err != nil {
		return nil, err
	}
	main := MainAt(m.tx, m.BaseRev)
	if err := main.Preload(own.ids()); err != nil {
		return nil, err
	}
	entries := make([]entry, len(edits))
	for i, e := range edits {
		entries[i] = entry{id: e.id, node: e.after, baseRev: m.BaseRev}
		if earlier, ok := own[e.id]; ok {
			entries[i].baseRev, entries[i].conflicts = earlier.BaseRev, earlier.Conflicts
			entries[i].drop = tree.Equal(e.after, main.cache[e.id])
		}
	}
	return entries, nil
}

func summarize(actions []string, edits []edit) string {
	var titles []string
	for _, e := range edits {
		if node := cmp.Or(e.after, e.before); e.id != tree.DocumentID {
			titles = append(titles, text.Clip(node.Title(), 60))
		}
	}
	return fmt.Sprintf("%s: %s", strings.Join(actions, ", "), cmp.Or(text.Some(titles, 3), "the document"))
}
