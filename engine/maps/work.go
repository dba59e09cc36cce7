package maps

import (
	"crypto/rand"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// NewBugID returns an ID in Context Guard's form that is random enough never to collide across clones.
func NewBugID() string {
	const low = 100_000_000_000_000
	n, _ := rand.Int(rand.Reader, big.NewInt(9*low)) // the system's source does not fail
	return "B" + n.Add(n, big.NewInt(low)).String()
}

func hiddenWork(id string) error {
	return fault.New("FORBIDDEN_WORK_ITEM", "%s is not assigned to this Session", id).
		Hint("Ask the user to assign it in `comet workbench`; for a new item, choose another ID.")
}

// notOwn refuses a change to an item that is not the caller's.
func (m *Map) notOwn(item tree.Object) error {
	id := tree.ItemID(item)
	if !m.reads(item) {
		return hiddenWork(id)
	}
	return fault.New("FORBIDDEN_WORK_ITEM", "%s is not assigned to this Session", id).
		Hint("Take it first, with `comet map task take %s`.", id)
}

func duplicateWork(id string) error {
	return fault.New("DUPLICATE_ID", "there is already a bug or TODO %s", id).
		Hint("Choose another ID; `comet record-bad-case` and `comet record-todo` make one for you.")
}

func invalidWork(list, format string, args ...any) error {
	if list == "todos" {
		return fault.New("INVALID_TODO", format, args...).
			Hint("A TODO has an id, a title, and the status pending, processing or done.")
	}
	return fault.New("INVALID_BUG", format, args...).
		Hint("A bug has an id such as B12, a title, and the status open, fixed, resolved or unfixable.")
}

func checkStatus(list string, item, earlier tree.Object) error {
	allowed := []string{"open", "fixed", "resolved", "unfixable"}
	if list == "todos" {
		allowed = []string{"pending", "processing", "done"}
	}
	if reflect.DeepEqual(item["status"], earlier["status"]) || slices.Contains(allowed, item.Text("status")) {
		return nil
	}
	given := text.Clip(text.Encode(item["status"]), 40)
	return invalidWork(list, "the status of %s cannot be %s", tree.ItemID(item), given)
}

// scopedWork returns a work list as the caller saves it: with its new items made
// its own, and the items that are hidden from it put back where they were.
func (m *Map) scopedWork(node *tree.Node, list string, submitted []any) ([]any, error) {
	stored, earlier := node.Fields.List(list), itemsByID(node, list)
	saved := make([]any, 0, len(submitted))
	for _, value := range submitted {
		item := tree.AsObject(value)
		id := tree.ItemID(item)
		if id == "" { // an old file's item, which may only stay as it is
			if !slices.ContainsFunc(stored, func(old any) bool { return reflect.DeepEqual(old, value) }) {
				return nil, invalidWork(list, "an item of %s has no id", list)
			}
			saved = append(saved, value)
			continue
		}
		before := earlier[id]
		if before != nil && !m.Sees(before) {
			if m.reads(before) && reflect.DeepEqual(before, item) { // it is put back below
				continue
			}
			return nil, m.notOwn(before)
		}
		if err := checkStatus(list, item, before); err != nil {
			return nil, err
		}
		saved = append(saved, m.owned(item, before).Value())
	}
	for i, value := range stored {
		if !m.Sees(tree.AsObject(value)) {
			saved = slices.Insert(saved, min(i, len(saved)), value)
		}
	}
	return saved, nil
}

// owned keeps assignment out of an agent's hands: a new item is its own, and an old one stays whose it was.
func (m *Map) owned(item, before tree.Object) tree.Object {
	if m.Caller.Human() {
		return item
	}
	item = item.With(nil)
	for _, field := range []string{"sessions", "target_session", "dispatch", "reviewFeedback"} {
		if value, had := before[field]; had {
			item[field] = value
		} else if before != nil || field != "target_session" || item[field] != m.Caller.SessionID {
			delete(item, field)
		}
	}
	if before == nil {
		item["sessions"] = tree.Array(m.Caller.SessionID)
	}
	return item
}

// checkWorkIDs refuses a new bug or TODO whose ID is taken anywhere in the map.
func (m *Map) checkWorkIDs(before, after *tree.Node) error {
	had := workIDs(before)
	for id, count := range workIDs(after) {
		if id == "" || count <= had[id] {
			continue
		}
		holders, err := m.ByKey("item:" + id)
		if err != nil {
			return err
		}
		if count > 1 || slices.ContainsFunc(holders, func(n *tree.Node) bool { return n.ID != after.ID }) {
			return duplicateWork(id)
		}
	}
	return nil
}

func workIDs(node *tree.Node) map[string]int {
	counts := map[string]int{}
	for _, list := range tree.WorkLists() {
		for _, item := range node.Fields.Objects(list) {
			counts[tree.ItemID(item)]++
		}
	}
	return counts
}

// attachBug adds a bug to a node, or to the unassigned bugs if there is no such node.
func (m *Map) attachBug(op Operation) (string, error) {
	id := op.Bug.Text("id")
	if !validBugID(id) || op.Bug.Text("title") == "" {
		return "", invalidWork("bugs", "the bug needs an id and a title")
	}
	node, list, err := m.placeForBug(op.ID)
	if err != nil {
		return "", err
	}
	existing, err := m.FindWork(id)
	if err != nil {
		return "", err
	}
	if existing != nil && !m.Sees(existing.Item) {
		return "", hiddenWork(id)
	}
	bug := m.owned(tree.Object{"status": "open"}.With(op.Bug), nil)
	if err := checkStatus(list, bug, nil); err != nil {
		return "", err
	}
	if err := m.checkItem(list, bug); err != nil {
		return "", err
	}
	edited := node.Appending(list, bug)
	if err := m.checkWorkIDs(node, edited); err != nil {
		return "", err
	}
	m.Put(edited)
	return id, nil
}

func validBugID(id string) bool {
	digits, isBug := strings.CutPrefix(id, "B")
	return isBug && digits != "" && len(id) <= 40 && strings.Trim(digits, "0123456789") == ""
}

// placeForBug returns the node and the list that a new bug goes to.
func (m *Map) placeForBug(nodeID string) (node *tree.Node, list string, err error) {
	if node, err = m.Node(nodeID); err != nil {
		return nil, "", err
	}
	if node == nil || nodeID == tree.DocumentID {
		document, err := m.Document()
		return document, "unassigned_bugs", err
	}
	return node, "bugs", m.requireGrant(node)
}

// WritableWork returns a bug or TODO that the caller can see and may change.
func (m *Map) WritableWork(id string) (*WorkItem, error) {
	work, err := m.FindWork(id)
	switch {
	case err != nil:
		return nil, err
	case work == nil:
		return nil, fault.New("NOT_FOUND", "there is no bug or TODO %q", text.Clip(id, 80)).
			Hint("Find its ID with `comet map search TEXT`.")
	case !m.Sees(work.Item):
		return nil, m.notOwn(work.Item)
	case work.Node.ID == tree.DocumentID: // an unassigned bug needs no grant
		return work, nil
	}
	return work, m.requireGrant(work.Node)
}

// Amend stages more fields on a work item. It checks only the status.
func (m *Map) Amend(work *WorkItem, fields tree.Object) error {
	amended := work.Item.With(fields)
	if err := checkStatus(work.List, amended, work.Item); err != nil {
		return err
	}
	work.Node, work.Item = work.Node.Replacing(work.List, tree.ItemID(amended), amended), amended
	m.Put(work.Node)
	return nil
}

func (m *Map) updateBug(op Operation) (string, error) {
	id := tree.ItemID(op.Bug)
	work, err := m.WritableWork(id)
	if err != nil {
		return "", err
	}
	if work.List == "todos" || len(op.Bug) != 2 || op.Bug["status"] == nil {
		return "", invalidWork("bugs", "update-bug takes a bug's id and status, and nothing else")
	}
	return id, m.Amend(work, tree.Object{"status": op.Bug["status"]})
}

func (m *Map) deleteWork(op Operation) (string, error) {
	work, err := m.WritableWork(op.ItemID)
	if err != nil {
		return "", err
	}
	if op.Kind != work.Kind() || op.NodeID != "" && op.NodeID != work.Node.ID {
		return "", fault.New("NOT_FOUND", "%s is a %s of %s", op.ItemID, work.Kind(), work.Node.ID).
			Hint("Correct kind and nodeId.")
	}
	m.Put(work.Node.Replacing(work.List, op.ItemID, nil))
	return op.ItemID, nil
}

// WorkItem is a bug or TODO, and where it is listed.
type WorkItem struct {
	Node *tree.Node
	List string
	Item tree.Object
}

// Kind is bug or todo.
func (w *WorkItem) Kind() string {
	if w.List == "todos" {
		return "todo"
	}
	return "bug"
}

// FindWork returns the bug or TODO with this ID, visible or not, or nil.
// Imports and merges can bring two with one ID; then a visible one comes first.
func (m *Map) FindWork(id string) (found *WorkItem, err error) {
	nodes, err := m.ByKey("item:" + id)
	for _, node := range nodes {
		for _, list := range tree.WorkLists() {
			if item := node.Item(list, id); item != nil && (found == nil || !m.Sees(found.Item)) {
				found = &WorkItem{node, list, item}
			}
		}
	}
	return found, err
}

// WithOwnWork returns the IDs of the nodes that have an open bug or TODO of the lineage's, newest first.
func (m *Map) WithOwnWork() (ids []string, err error) {
	if m.Lineage() == nil {
		return nil, nil
	}
	// The query only narrows the search, to work items that have ever named one of its Sessions.
	const query = `SELECT node_id FROM items
		WHERE node_id IN (SELECT node_id FROM node_keys WHERE key BETWEEN 'item:' AND 'item;')
			AND list IN (SELECT value FROM json_each(?1))
			AND EXISTS (SELECT 1 FROM json_each(?2) WHERE instr(body, json_quote(value)))
		GROUP BY node_id ORDER BY max(id) DESC LIMIT 40`
	candidates, err := store.All[string](m.tx, query, store.List[string](tree.WorkLists()), m.Lineage().Aliases)
	if err != nil {
		return nil, err
	}
	for _, id := range candidates {
		node, err := m.Node(id)
		if err != nil {
			return nil, err
		}
		if node != nil && slices.ContainsFunc(OpenWorkOf(node), func(w WorkItem) bool { return m.Sees(w.Item) }) {
			ids = append(ids, id)
		}
	}
	return m.shownIDs(ids)
}

// OpenWorkOf returns a node's open bugs and TODOs.
func OpenWorkOf(node *tree.Node) (open []WorkItem) {
	for _, list := range tree.WorkLists() {
		for _, item := range node.OpenItems(list) {
			open = append(open, WorkItem{Node: node, List: list, Item: item})
		}
	}
	return open
}
