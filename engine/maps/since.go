package maps

import (
	"cmp"
	"slices"

	"comet/engine/store"
	"comet/engine/tree"
)

// OutlineSince lists the nodes that may differ from an earlier version of this map: those that
// are there, and the IDs of those that are not. known is false if there is no such version.
func (s *Snapshot) OutlineSince(version string) (nodes []Outline, gone []string, known bool, err error) {
	if version == s.Name {
		return []Outline{}, nil, true, nil
	}
	// An overlay goes by Main's names until it has an edit of its own.
	old, err := store.One[Version](s.tx, "SELECT "+versionColumns+" FROM map_versions WHERE map IN (?, 'main') AND version = ? AND base_rev <= ? ORDER BY map = 'main' LIMIT 1",
		s.Map, version, s.BaseRev)
	if old == nil {
		return nil, nil, false, err
	}
	ids, err := MainAt(s.tx, s.BaseRev).ChangedSince(old.BaseRev)
	if s.Map != MainID && err == nil {
		if old.Map == MainID {
			old.Rev = 0
		}
		// Not only what the overlay has written since: a row that ends without a successor uncovers Main's.
		var own []string
		own, err = store.All[string](s.tx, "SELECT id FROM nodes WHERE map = ?1 AND (from_rev > ?2 OR to_rev > ?2 AND to_rev <= ?3)", s.Map, old.Rev, s.Rev)
		ids = append(ids, own...)
	}
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == tree.DocumentID })
	query, args := s.query(outlineColumns, byID, "id IN (SELECT value FROM json_each(:arg))", store.List[string](ids))
	nodes, queryErr := store.All[Outline](s.tx, query, args...)
	there := map[string]bool{}
	for _, node := range nodes {
		there[node.ID] = true
	}
	return nodes, slices.DeleteFunc(ids, func(id string) bool { return there[id] }), true, cmp.Or(err, queryErr)
}
