package maps

import (
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Unassigned reports whether a work item is nobody's job yet. A bug that a Session has only reported is so.
func Unassigned(item tree.Object) bool {
	return item.Text("target_session") == "" && item["dispatch"] == nil
}

// reads reports whether the caller may read a work item. Only one that it Sees may be changed.
func (m *Map) reads(item tree.Object) bool {
	return m.Sees(item) || Unassigned(item) && m.sharesWork()
}

// sharesWork reads the configuration once, and only for a caller that meets an item which is not its own.
func (m *Map) sharesWork() bool {
	if m.workShared == nil {
		m.workShared = new(m.Caller.SharesWork())
	}
	return *m.workShared
}

// Taken is the result of Take.
type Taken struct {
	ID     string   `json:"id"`
	Kind   string   `json:"kind"`
	NodeID text.Opt `json:"nodeId"`
	Title  string   `json:"title"`
	// Duplicate means that the caller had it already.
	Duplicate bool `json:"duplicate,omitempty"`
}

// Take makes an unassigned bug or TODO the caller's. Of two Sessions that try, the second is refused.
func (m *Map) Take(id string) (*Taken, error) {
	if err := m.EditableNow(); err != nil {
		return nil, err
	}
	main, err := OpenMain(m.tx, m.Caller.Actor)
	if err != nil {
		return nil, err
	}
	work, err := main.FindWork(id)
	if err != nil {
		return nil, err
	}
	if err := m.requireTakable(id, work); err != nil {
		return nil, err
	}
	taken := &Taken{ID: id, Kind: work.Kind(), Title: work.Item.Text("title"), Duplicate: !Unassigned(work.Item)}
	if work.Node.ID != tree.DocumentID {
		taken.NodeID = text.Opt(work.Node.ID)
	}
	if taken.Duplicate {
		return taken, nil
	}
	if err := main.RequireNoDraft(); err != nil {
		return nil, err
	}
	assignees := work.Item.Strings("sessions")
	if !slices.Contains(assignees, m.Caller.SessionID) {
		assignees = append(assignees, m.Caller.SessionID)
	}
	fields := tree.Object{"sessions": tree.Array(assignees...), "target_session": m.Caller.SessionID}
	if err := main.Amend(work, fields); err != nil {
		return nil, err
	}
	if _, err := main.Commit("", "take"); err != nil {
		return nil, err
	}
	return taken, m.Follow()
}

func (m *Map) requireTakable(id string, work *WorkItem) error {
	switch {
	case work == nil || m.reads(work.Item) && !tree.Open(work.Item):
		return fault.New("NOT_FOUND", "there is no open bug or TODO %q", text.Clip(id, 80)).
			Hint("Find its ID with `comet map search TEXT`.")
	case !Unassigned(work.Item) && !m.Lineage().Includes(work.Item.Text("target_session")):
		return fault.New("FORBIDDEN_WORK_ITEM", "%s is assigned to another Session", id).
			Hint("Take another, or ask the user to reassign it in `comet workbench`.")
	case !m.reads(work.Item):
		return fault.New("FORBIDDEN_WORK_ITEM", "%s is not assigned to this Session", id).
			Hint("Ask the user to assign it in `comet workbench`, or to set map.work_items to shared.")
	case work.Node.ID == tree.DocumentID:
		return nil
	}
	return m.requireGrant(work.Node)
}

// WithUnassignedWork returns the IDs of a few nodes whose open items any Session may take, the latest first.
func (m *Map) WithUnassignedWork() ([]string, error) {
	if m.Lineage() == nil || !m.sharesWork() {
		return nil, nil
	}
	const query = `SELECT id FROM nodes WHERE map = 'main' AND to_rev = ? AND open_bugs + open_todos > 0
		ORDER BY from_rev DESC LIMIT 10`
	ids, err := store.All[string](m.tx, query, int64(live))
	if err != nil {
		return nil, err
	}
	return m.shownIDs(ids)
}
