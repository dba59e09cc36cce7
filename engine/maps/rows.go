package maps

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"comet/engine/store"
	"comet/engine/tree"
)

// row is a node as stored.
type row struct {
	ID string `db:"id"`
	tree.Place
	Fields string `db:"fields"`
	Lists  string `db:"lists"`
}

const rowColumns = "id, parent_id, position, inbox, fields, lists"

func decodeJSON(encoded string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(encoded))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// decode turns rows into nodes, reading all their items with one query.
func decode(tx *store.Tx, rows []row) ([]*tree.Node, error) {
	nodes := make([]*tree.Node, len(rows))
	lists := make([]map[string][]int64, len(rows))
	var wanted store.List[int64]
	for i, r := range rows {
		nodes[i] = &tree.Node{ID: r.ID, Place: r.Place}
		if err := decodeJSON(r.Fields, &nodes[i].Fields); err != nil {
			return nil, err
		}
		if err := decodeJSON(r.Lists, &lists[i]); err != nil {
			return nil, err
		}
		delete(lists[i], headList)
		for _, ids := range lists[i] {
			wanted = append(wanted, ids...)
		}
	}
	bodies, err := loadItems(tx, wanted)
	if err != nil {
		return nil, err
	}
	for i, node := range nodes {
		for list, ids := range lists[i] {
			items := make([]any, len(ids))
			for j, id := range ids {
				items[j] = bodies[id]
			}
			node.Fields[list] = items
		}
	}
	return nodes, nil
}

// entry is what one commit does to one node of one map.
type entry struct {
	id   string
	node *tree.Node // nil for a deletion
	// baseRev is the revision of Main that an overlay's node derives from.
	baseRev   int64
	conflicts []string
	// drop ends an overlay's row without a successor, so that Main shows through.
	drop bool
}

// write stores entries as revision rev of a map.
func write(tx *store.Tx, mapID string, rev int64, entries []entry) error {
	ids := make(store.List[string], len(entries))
	for i, e := range entries {
		ids[i] = e.id
	}
	const endRows = "UPDATE nodes " + byID + ` SET to_rev = ?
		WHERE map = ? AND id IN (SELECT value FROM json_each(?)) AND to_rev = ?`
	if err := tx.Exec(endRows, rev, mapID, ids, int64(live)); err != nil {
		return err
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.drop })
	if len(entries) == 0 {
		return nil
	}
	items, err := loadItemIndex(tx, ids)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if err := e.insert(tx, mapID, rev, items); err != nil {
			return err
		}
	}
	if err := insertKeys(tx, entries); err != nil {
		return err
	}
	return items.store(tx)
}

func (e entry) insert(tx *store.Tx, mapID string, rev int64, items *itemIndex) error {
	node, deleted := e.node, e.node == nil
	fields, lists := "{}", "{}"
	if deleted {
		node = &tree.Node{}
	} else {
		fields, lists = items.split(node)
	}
	state := cmp.Or(node.Fields.Text("state"), "dirty")
	openBugs := len(node.OpenItems("bugs")) + len(node.OpenItems("unassigned_bugs"))
	openTodos := len(node.OpenItems("todos"))
	return tx.Exec("INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		mapID, e.id, int64(live), rev, e.baseRev, deleted,
		node.ParentID, node.Position, node.Inbox,
		node.Title(), node.Kind(), state, node.Proposal(), openBugs, openTodos,
		fields, lists, store.List[string](e.conflicts))
}

func insertKeys(tx *store.Tx, entries []entry) error {
	for _, e := range entries {
		if e.node == nil {
			continue
		}
		for _, key := range e.node.Keys() {
			if err := tx.Exec("INSERT OR IGNORE INTO node_keys VALUES (?, ?)", key, e.node.ID); err != nil {
				return err
			}
		}
	}
	return nil
}
