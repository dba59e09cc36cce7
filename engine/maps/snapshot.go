// Package maps keeps the project map: Main, and each Session's overlay on it.
//
// Every commit gets a revision, and a node's row is valid for a range of them,
// so that any version can be read and starting a Session copies nothing.
package maps

import (
	"database/sql"
	"fmt"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/tree"
)

// Snapshot reads one version of one map, with nothing hidden.
type Snapshot struct {
	Version
	tx    *store.Tx
	cache map[string]*tree.Node
}

func at(tx *store.Tx, v Version) *Snapshot {
	return &Snapshot{Version: v, tx: tx, cache: map[string]*tree.Node{}}
}

// MainAt reads Main as it was at a revision.
func MainAt(tx *store.Tx, rev int64) *Snapshot {
	return at(tx, Version{Map: MainID, Rev: rev, BaseRev: rev})
}

// Earlier reads another version of the same map.
func (s *Snapshot) Earlier(rev, baseRev int64) *Snapshot {
	return at(s.tx, Version{Map: s.Map, Rev: rev, BaseRev: baseRev})
}

// Named reads the first version of the same map that has this name after a revision, or returns nil.
func (s *Snapshot) Named(name string, after int64) (*Snapshot, error) {
	const query = selectVersion + " WHERE map = ? AND rev > ? AND version = ? ORDER BY rev LIMIT 1"
	v, err := store.One[Version](s.tx, query, s.Map, after, name)
	if err != nil || v == nil {
		return nil, err
	}
	return at(s.tx, *v), nil
}

// query selects columns of the version's nodes that meet a condition, which may use :arg.
func (s *Snapshot) query(columns, index, condition string, arg any) (string, []any) {
	const (
		inMain    = "map = 'main' AND to_rev > :base AND from_rev <= :base"
		inOverlay = "map = :map AND to_rev > :rev AND from_rev <= :rev"
		uncovered = "NOT EXISTS (SELECT 1 FROM nodes " + byID + " WHERE id = n.id AND " + inOverlay + ")"
	)
	rows := func(in string) string {
		return fmt.Sprintf("SELECT %s FROM nodes n %s WHERE %s AND NOT deleted AND %s", columns, index, in, condition)
	}
	args := []any{sql.Named("base", s.BaseRev), sql.Named("arg", arg)}
	if s.Map == MainID || s.Rev == 0 {
		return rows(inMain), args
	}
	args = append(args, sql.Named("map", s.Map), sql.Named("rev", s.Rev))
	return rows(inMain) + " AND " + uncovered + " UNION ALL " + rows(inOverlay), args
}

// Conditions for query, whose arg is a list of IDs.
const (
	idAmongArg     = "id IN (SELECT value FROM json_each(:arg))"
	parentAmongArg = "parent_id IN (SELECT value FROM json_each(:arg))"
)

// Queries name their index because, with no statistics, SQLite would often rather walk all of a map's rows.
const (
	byID     = "INDEXED BY nodes_id"
	byParent = "INDEXED BY nodes_parent"
)

func (s *Snapshot) load(index, condition string, arg any) ([]*tree.Node, error) {
	query, args := s.query(rowColumns, index, condition, arg)
	rows, err := store.All[row](s.tx, query, args...)
	if err != nil {
		return nil, err
	}
	nodes, err := decode(s.tx, rows)
	for _, node := range nodes {
		s.cache[node.ID] = node
	}
	return nodes, err
}

// Node returns a node, or nil.
func (s *Snapshot) Node(id string) (*tree.Node, error) {
	if node, known := s.cache[id]; known {
		return node, nil
	}
	s.cache[id] = nil
	_, err := s.load(byID, "id = :arg", id)
	return s.cache[id], err
}

// Preload reads many nodes with one query, for the calls of Node that follow.
func (s *Snapshot) Preload(ids []string) error {
	var missing store.List[string]
	for _, id := range ids {
		if _, known := s.cache[id]; !known {
			missing = append(missing, id)
			s.cache[id] = nil
		}
	}
	if len(missing) == 0 {
		return nil
	}
	_, err := s.load(byID, idAmongArg, missing)
	return err
}

func (s *Snapshot) childrenOf(ids ...string) ([]*tree.Node, error) {
	return s.load(byParent, parentAmongArg, store.List[string](ids))
}

// Subtree returns a node and its descendants to a depth (all, if negative), parents first.
func (s *Snapshot) Subtree(id string, depth int) ([]*tree.Node, error) {
	top, err := s.Node(id)
	if top == nil {
		return nil, err
	}
	nodes := []*tree.Node{top}
	for level := nodes; len(level) > 0 && depth != 0; depth-- {
		if level, err = s.childrenOf(idsOf(level)...); err != nil {
			return nil, err
		}
		nodes = append(nodes, level...)
	}
	return nodes, nil
}

func idsOf(nodes []*tree.Node) []string {
	ids := make([]string, len(nodes))
	for i, node := range nodes {
		ids[i] = node.ID
	}
	return ids
}

// Outline is a node without its text and items.
type Outline struct {
	ID        string  `db:"id" json:"id"`
	ParentID  string  `db:"parent_id" json:"parentId"`
	Position  float64 `db:"position" json:"position"`
	Title     string  `db:"title" json:"title"`
	Kind      string  `db:"kind" json:"kind"`
	State     string  `db:"state" json:"state"`
	Proposal  string  `db:"proposal" json:"proposal"`
	OpenBugs  int     `db:"open_bugs" json:"openBugs"`
	OpenTodos int     `db:"open_todos" json:"openTodos"`
}

const outlineColumns = "id, parent_id, position, title, kind, state, proposal, open_bugs, open_todos"

// Outline lists every node, siblings in order. Its counts include every Session's work items.
func (s *Snapshot) Outline() ([]Outline, error) {
	query, args := s.query(outlineColumns, "", "id <> :arg", tree.DocumentID)
	return store.All[Outline](s.tx, query+" ORDER BY position, id", args...)
}

// WithWork returns the nodes that have an open bug or TODO.
func (s *Snapshot) WithWork() ([]*tree.Node, error) {
	return s.load("", "open_bugs + open_todos > :arg", 0)
}

// ChangedSince lists the nodes that this map's own commits have written after a revision.
func (s *Snapshot) ChangedSince(rev int64) ([]string, error) {
	const query = `SELECT DISTINCT id FROM nodes INDEXED BY nodes_since
		WHERE map = ? AND from_rev > ? AND from_rev <= ? ORDER BY id`
	return store.All[string](s.tx, query, s.Map, rev, s.Rev)
}

func notFound(id string) error {
	shown := strings.ToValidUTF8(id[:min(len(id), 140)], "")
	return fault.New("NOT_FOUND", "there is no node %q", shown).
		Hint("Find its ID with `comet map search TEXT` or `comet map tree`.")
}
