package maps

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// headList holds one item for each node, with its title and purpose, so that search treats all text alike.
const headList = ""

// row is a node as stored.
type row struct {
	ID string `db:"id"`
	tree.Place
	Fields string `db:"fields"`
	Lists  string `db:"lists"`
}

const rowColumns = "id, parent_id, position, inbox, fields, lists"

type item struct {
	ID     int64  `db:"id"`
	NodeID string `db:"node_id"`
	List   string `db:"list"`
	Body   string `db:"body"`
}

func decodeJSON(encoded string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(encoded))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// decode turns rows into nodes, reading all their items with one query.
func decode(tx *store.Tx, rows []row) ([]*tree.Node, error) {
	nodes, lists := make([]*tree.Node, len(rows)), make([]map[string][]int64, len(rows))
	var wanted store.List[int64]
	for i, r := range rows {
		nodes[i] = &tree.Node{ID: r.ID, Place: r.Place}
		if err := cmp.Or(decodeJSON(r.Fields, &nodes[i].Fields), decodeJSON(r.Lists, &lists[i])); err != nil {
			return nil, err
		}
		delete(lists[i], headList)
		for _, ids := range lists[i] {
			wanted = append(wanted, ids...)
		}
	}
	bodies := make(map[int64]any, len(wanted))
	if len(wanted) > 0 {
		err := store.Each(tx, func(it *item) error {
			var body any
			err := decodeJSON(it.Body, &body)
			bodies[it.ID] = body
			return err
		}, "SELECT id, body FROM items WHERE id IN (SELECT value FROM json_each(?))", wanted)
		if err != nil {
			return nil, err
		}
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
	if err := tx.Exec("UPDATE nodes "+byID+" SET to_rev = ? WHERE map = ? AND id IN (SELECT value FROM json_each(?)) AND to_rev = ?", rev, mapID, ids, int64(live)); err != nil {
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
	var keys [][2]string
	err = tx.ExecEach("INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", len(entries), func(i int) []any {
		e := entries[i]
		node, fields, lists := &tree.Node{}, "{}", "{}"
		if e.node != nil {
			node = e.node
			fields, lists = items.split(node)
			for _, key := range node.Keys() {
				keys = append(keys, [2]string{key, node.ID})
			}
		}
		return []any{mapID, e.id, int64(live), rev, e.baseRev, e.node == nil, node.ParentID, node.Position, node.Inbox,
			node.Title(), node.Kind(), cmp.Or(node.Fields.Text("state"), "dirty"), node.Proposal(),
			len(node.OpenItems("bugs")) + len(node.OpenItems("unassigned_bugs")), len(node.OpenItems("todos")), fields, lists, store.List[string](e.conflicts)}
	})
	if err == nil {
		err = tx.ExecEach("INSERT OR IGNORE INTO node_keys VALUES (?, ?)", len(keys), func(i int) []any { return []any{keys[i][0], keys[i][1]} })
	}
	if err != nil {
		return err
	}
	return items.store(tx)
}

// itemKey identifies an item's content within its node.
type itemKey struct {
	NodeID string `db:"node_id"`
	Hash   int64  `db:"hash"`
}

// itemIndex gives each item the ID that it already has, or a new one.
type itemIndex struct {
	known map[itemKey]int64
	last  int64
	added []newItem
}

type newItem struct {
	item
	hash  int64
	words string
}

func loadItemIndex(tx *store.Tx, nodeIDs store.List[string]) (*itemIndex, error) {
	index := &itemIndex{known: map[itemKey]int64{}}
	if _, err := tx.Get(&index.last, "SELECT coalesce(max(id), 0) FROM items"); err != nil {
		return nil, err
	}
	type known struct {
		ID     int64  `db:"id"`
		NodeID string `db:"node_id"`
		Hash   int64  `db:"hash"`
	}
	return index, store.Each(tx, func(k *known) error {
		index.known[itemKey{k.NodeID, k.Hash}] = k.ID
		return nil
	}, "SELECT id, node_id, hash FROM items WHERE node_id IN (SELECT value FROM json_each(?))", nodeIDs)
}

// split returns a node's plain fields and the IDs in its lists, both as JSON.
func (x *itemIndex) split(node *tree.Node) (fields, lists string) {
	plain := maps.Clone(node.Fields)
	ids := map[string][]int64{headList: {x.intern(node.ID, headList, headOf(node).Value())}}
	for _, list := range tree.ItemLists() {
		if items, isList := plain[list].([]any); isList {
			delete(plain, list)
			ids[list] = make([]int64, len(items))
			for i, value := range items {
				ids[list][i] = x.intern(node.ID, list, value)
			}
		}
	}
	return text.Encode(plain), text.Encode(ids)
}

func headOf(node *tree.Node) tree.Object {
	return tree.Object{"id": node.ID, "title": node.Title(), "purpose": node.Fields.Text("purpose"), "paths": tree.Array(node.Fields.Strings("owns")...)}
}

func (x *itemIndex) intern(nodeID, list string, value any) int64 {
	body := text.Encode(value)
	sum := sha256.Sum256([]byte(list + "\x00" + body))
	key := itemKey{nodeID, int64(binary.BigEndian.Uint64(sum[:]))}
	if x.known[key] == 0 {
		x.last++
		x.known[key] = x.last
		x.added = append(x.added, newItem{item{x.last, nodeID, list, body}, key.Hash, spaced(searchable(value))})
	}
	return x.known[key]
}

func (x *itemIndex) store(tx *store.Tx) error {
	err := tx.ExecEach("INSERT INTO items VALUES (?, ?, ?, ?, ?)", len(x.added), func(i int) []any {
		it := x.added[i]
		return []any{it.ID, it.NodeID, it.hash, it.List, it.Body}
	})
	if err != nil {
		return err
	}
	return tx.ExecEach("INSERT INTO item_words (rowid, words) VALUES (?, ?)", len(x.added), func(i int) []any { return []any{x.added[i].ID, x.added[i].words} })
}

// addVersion gives v the next revision and stores it.
func addVersion(tx *store.Tx, v *Version) error {
	if _, err := tx.Get(&v.Rev, "SELECT coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'map_versions'), 0) + 1"); err != nil {
		return err
	}
	if v.Map == MainID {
		v.BaseRev = v.Rev
	}
	return tx.Exec("INSERT INTO map_versions VALUES (?, ?, ?, ?, ?, ?)", v.Rev, v.Map, v.BaseRev, v.Name, v.Nodes, tx.Timestamp())
}

func newVersionName() string { return "v" + text.RandomID(19) }
