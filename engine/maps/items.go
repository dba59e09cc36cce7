package maps

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"

	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// headList holds one item for each node, with its title and purpose, so that search treats all text alike.
const headList = ""

type item struct {
	ID     int64  `db:"id"`
	NodeID string `db:"node_id"`
	List   string `db:"list"`
	Body   string `db:"body"`
}

// loadItems returns the decoded bodies of items, by their ID.
func loadItems(tx *store.Tx, ids store.List[int64]) (map[int64]any, error) {
	bodies := make(map[int64]any, len(ids))
	if len(ids) == 0 {
		return bodies, nil
	}
	err := store.Each(tx, func(it *item) (err error) {
		bodies[it.ID], err = it.value()
		return err
	}, "SELECT id, body FROM items WHERE id IN (SELECT value FROM json_each(?))", ids)
	return bodies, err
}

func (it *item) value() (value any, err error) {
	err = decodeJSON(it.Body, &value)
	return value, err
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
	return tree.Object{
		"id":      node.ID,
		"title":   node.Title(),
		"purpose": node.Fields.Text("purpose"),
		"paths":   tree.Array(node.Fields.Strings("owns")...),
	}
}

func (x *itemIndex) intern(nodeID, list string, value any) int64 {
	body := text.Encode(value)
	sum := sha256.Sum256([]byte(list + "\x00" + body))
	key := itemKey{NodeID: nodeID, Hash: int64(binary.BigEndian.Uint64(sum[:]))}
	if x.known[key] == 0 {
		x.last++
		x.known[key] = x.last
		added := item{ID: x.last, NodeID: nodeID, List: list, Body: body}
		x.added = append(x.added, newItem{item: added, hash: key.Hash, words: text.Words(searchable(value))})
	}
	return x.known[key]
}

func (x *itemIndex) store(tx *store.Tx) error {
	const insertItem = "INSERT INTO items VALUES (?, ?, ?, ?, ?)"
	for _, it := range x.added {
		if err := tx.Exec(insertItem, it.ID, it.NodeID, it.hash, it.List, it.Body); err != nil {
			return err
		}
	}
	for _, it := range x.added {
		if err := tx.Exec("INSERT INTO item_words (rowid, words) VALUES (?, ?)", it.ID, it.words); err != nil {
			return err
		}
	}
	return nil
}
