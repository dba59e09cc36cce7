package maps

import (
	"cmp"
	"crypto/rand"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"comet/engine/fault"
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
	return fault.New("FORBIDDEN_WORK_ITEM", "%s is not assigned to this Session", id).Hint("Ask the user to assign it in `comet workbench`; for a new item, choose another ID.")
}

func duplicateWork(id string) error {
	return fault.New("DUPLICATE_ID", "there is already a bug or TODO %s", id).Hint("Choose another ID; `comet record-bad-case` and `comet record-todo` make one for you.")
}

func invalidWork(list, format string, args ...any) error {
	if list == "todos" {
		return fault.New("INVALID_TODO", format, args...).Hint("A TODO has an id, a title, and the status pending, processing or done.")
	}
	return fault.New("INVALID_BUG", format, args...).Hint("A bug has an id such as B12, a title, and the status open, fixed, resolved or unfixable.")
}

func checkStatus(list string, item, earlier tree.Object) error {
	allowed := []string{"open", "fixed", "resolved", "unfixable"}
	if list == "todos" {
		allowed = []string{"pending", "processing", "done"}
	}
	if !reflect.DeepEqual(item["status"], earlier["status"]) && !slices.Contains(allowed, item.Text("status")) {
		return invalidWork(list, "the status of %s cannot be %s", tree.ItemID(item), text.Clip(text.Encode(item["status"]), 40))
	}
	return nil
}

// scopedWork returns a work list as the caller saves it: with its new items made
// its own, and the items that are hidden from it put back where they were.
func (m *Map) scopedWork(node *tree.Node, list string, submitted []any) ([]any, error) {
	stored, saved := node.Fields.List(list), make([]any, 0, len(submitted))
	earlier := itemsByID(node, list)
	for _, value := range submitted {
		item := tree.AsObject(value)
		id := tree.ItemID(item)
		switch before := earlier[id]; {
		case id == "" && slices.ContainsFunc(stored, func(old any) bool { return reflect.DeepEqual(old, value) }):
		case id == "":
			return nil, invalidWork(list, "an item of %s has no id", list)
		case before != nil && !m.Sees(before):
			return nil, hiddenWork(id)
		default:
			if err := checkStatus(list, item, before); err != nil {
				return nil, err
			}
			value = m.owned(item, before).Value()
		}
		saved = append(saved, value)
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
	if len(id) < 2 || len(id) > 40 || id[0] != 'B' || strings.Trim(id[1:], "0123456789") != "" || op.Bug.Text("title") == "" {
		return "", invalidWork("bugs", "the bug needs an id and a title")
	}
	list := "bugs"
	node, err := m.Node(op.ID)
	if err == nil && (node == nil || op.ID == tree.DocumentID) {
		list = "unassigned_bugs"
		node, err = m.Document()
	} else if err == nil {
		_, err = m.Writable(op.ID)
	}
	if err != nil {
		return "", err
	}
	bug := m.owned(tree.Object{"status": "open"}.With(op.Bug), nil)
	if existing, err := m.FindWork(id); err != nil || existing != nil && !m.Sees(existing.Item) {
		return "", cmp.Or(err, hiddenWork(id))
	}
	edited := node.Appending(list, bug)
	if err := cmp.Or(checkStatus(list, bug, nil), m.checkItems(list, nil, []any{bug.Value()}), m.checkWorkIDs(node, edited)); err != nil {
		return "", err
	}
	m.Put(edited)
	return id, nil
}

// WritableWork returns a bug or TODO that the caller can see and may change.
func (m *Map) WritableWork(id string) (*WorkItem, error) {
	work, err := m.FindWork(id)
	switch {
	case work == nil:
		return nil, cmp.Or(err, fault.New("NOT_FOUND", "there is no bug or TODO %q", text.Clip(id, 80)).Hint("Find its ID with `comet map search TEXT`."))
	case !m.Sees(work.Item):
		return nil, hiddenWork(id)
	case work.Node.ID != tree.DocumentID:
		_, err = m.Writable(work.Node.ID)
	}
	return work, err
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
		return "", fault.New("NOT_FOUND", "%s is a %s of %s", op.ItemID, work.Kind(), work.Node.ID).Hint("Correct kind and nodeId.")
	}
	m.Put(work.Node.Replacing(work.List, op.ItemID, nil))
	return op.ItemID, nil
}

// Kind is bug or todo.
func (w *WorkItem) Kind() string {
	if w.List == "todos" {
		return "todo"
	}
	return "bug"
}
