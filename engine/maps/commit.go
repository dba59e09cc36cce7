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
	result := &Result{Committed: true, OperationID: event.OperationID, ResultIDs: []string{}, Projection: "pending"}
	ids := slices.Sorted(maps.Keys(m.pending))
	if err := m.Preload(ids); err != nil {
		return nil, err
	}
	var edits []edit
	for _, id := range ids {
		if before := m.cache[id]; !tree.Equal(before, m.pending[id]) {
			edits = append(edits, edit{id, before, m.pending[id]})
		}
	}
	if len(edits) > 0 {
		if err := m.store(edits, event); err != nil {
			return nil, err
		}
	}
	var err error
	result.Version = m.Name
	result.Cursor, _, err = m.Cursor()
	return result, err
}

// edit is one node before and after; either may be nil.
type edit struct {
	id            string
	before, after *tree.Node
}

func (m *Map) store(edits []edit, event eventData) error {
	next := m.Version
	next.Name = newVersionName()
	entries, err := m.entries(edits, &next)
	if err != nil {
		return err
	}
	if m.Overlay() {
		if err := m.reopen(); err != nil {
			return err
		}
		if err := m.shareWork(edits, event); err != nil {
			return err
		}
	}
	if err := cmp.Or(addVersion(m.tx, &next), write(m.tx, m.Map, next.Rev, entries)); err != nil {
		return err
	}
	event.describe(edits)
	event.FromVersion, event.Version = m.Name, next.Name
	m.reset(at(m.tx, next))
	return m.log(event, summarize(event.Actions, edits))
}

// entries turns edits into rows. An overlay's node keeps the base and the conflicts
// that it had, and one that is edited back to what Main has needs no row.
func (m *Map) entries(edits []edit, next *Version) ([]entry, error) {
	own := map[string]overlayRow{}
	if m.Overlay() {
		ids := make(store.List[string], len(edits))
		for i, e := range edits {
			ids[i] = e.id
		}
		rows, err := m.overlayRows("id IN (SELECT value FROM json_each(?))", ids)
		if err != nil {
			return nil, err
		}
		own = rows
	}
	main := MainAt(m.tx, m.BaseRev)
	if err := main.Preload(slices.Collect(maps.Keys(own))); err != nil {
		return nil, err
	}
	entries, count := make([]entry, len(edits)), next.Nodes
	for i, e := range edits {
		entries[i] = entry{id: e.id, node: e.after, baseRev: m.BaseRev}
		if earlier, ok := own[e.id]; ok {
			entries[i].baseRev, entries[i].conflicts = earlier.BaseRev, earlier.Conflicts
			entries[i].drop = tree.Equal(e.after, main.cache[e.id])
		}
		if e.before == nil && e.id != tree.DocumentID {
			count++
		} else if e.after == nil {
			count--
		}
	}
	if count > tree.MaxNodes && count > next.Nodes {
		return nil, fault.New("TOO_LARGE", "the map would have more than the limit of %d nodes", tree.MaxNodes).Hint("Delete or merge some nodes first.")
	}
	if !m.Overlay() {
		next.Nodes = count
	}
	return entries, nil
}

// overlayRow is what an overlay remembers about a node that it has changed.
type overlayRow struct {
	ID        string             `db:"id"`
	BaseRev   int64              `db:"base_rev"`
	Conflicts store.List[string] `db:"conflicts"`
}

// unpublishedRows spells out the condition of its partial index, which spares a walk through an overlay's history.
const unpublishedRows = "nodes INDEXED BY nodes_unpublished WHERE to_rev = 9223372036854775807 AND map <> 'main'"

func (m *Map) overlayRows(condition string, args ...any) (map[string]overlayRow, error) {
	rows := map[string]overlayRow{}
	if !m.Overlay() || m.Rev == 0 {
		return rows, nil
	}
	return rows, store.Each(m.tx, func(r *overlayRow) error {
		rows[r.ID] = *r
		return nil
	}, "SELECT id, base_rev, conflicts FROM "+unpublishedRows+" AND map = ? AND "+condition, append([]any{m.Map}, args...)...)
}

// refreshBootstrap keeps the document's bootstrap true to the root's children.
func (m *Map) refreshBootstrap() error {
	relevant := false
	for id, after := range m.pending {
		before, err := m.Snapshot.Node(id)
		if err != nil {
			return err
		}
		relevant = relevant || before == nil || after == nil || before.ParentID != after.ParentID || before.Proposal() != after.Proposal()
	}
	if !relevant {
		return nil
	}
	root, err := m.Root()
	if root == nil {
		return err
	}
	status, err := m.bootstrap(root.ID)
	if status == "" {
		return err
	}
	document, err := m.Document()
	if err == nil && document.Fields.Text("bootstrap") != status {
		m.Put(document.With(tree.Object{"bootstrap": status}))
	}
	return err
}

func (m *Map) bootstrap(rootID string) (status string, err error) {
	query, args := m.query("id, proposal", byParent, "parent_id = :arg", rootID)
	children, err := store.All[Outline](m.tx, query, args...)
	children = slices.DeleteFunc(children, func(child Outline) bool { _, edited := m.pending[child.ID]; return edited })
	for _, node := range m.pending {
		if node != nil && node.ParentID == rootID {
			children = append(children, Outline{Proposal: node.Proposal()})
		}
	}
	for _, child := range children {
		if child.Proposal == tree.Proposed {
			return tree.Proposed, err
		} else if child.Proposal != tree.Cancelled {
			status = "ready"
		}
	}
	return status, err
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
