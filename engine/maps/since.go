package maps

import (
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
	const named = selectVersion + ` WHERE map IN (?, 'main') AND version = ? AND base_rev <= ?
		ORDER BY map = 'main' LIMIT 1`
	old, err := store.One[Version](s.tx, named, s.Map, version, s.BaseRev)
	if err != nil || old == nil {
		return nil, nil, false, err
	}
	ids, err := s.mayDifferFrom(*old)
	if err != nil {
		return nil, nil, false, err
	}
	query, args := s.query(outlineColumns, byID, idAmongArg, store.List[string](ids))
	if nodes, err = store.All[Outline](s.tx, query, args...); err != nil {
		return nil, nil, false, err
	}
	there := map[string]bool{}
	for _, node := range nodes {
		there[node.ID] = true
	}
	return nodes, slices.DeleteFunc(ids, func(id string) bool { return there[id] }), true, nil
}

// mayDifferFrom returns the IDs of the nodes that were written between an earlier version and this one.
func (s *Snapshot) mayDifferFrom(old Version) ([]string, error) {
	ids, err := MainAt(s.tx, s.BaseRev).ChangedSince(old.BaseRev)
	if err != nil {
		return nil, err
	}
	if s.Map != MainID {
		since := old.Rev
		if old.Map == MainID {
			since = 0
		}
		// Not only what the overlay has written since: a row that ends without a successor uncovers Main's.
		const query = "SELECT id FROM nodes WHERE map = ?1 AND (from_rev > ?2 OR to_rev > ?2 AND to_rev <= ?3)"
		own, err := store.All[string](s.tx, query, s.Map, since, s.Rev)
		if err != nil {
			return nil, err
		}
		ids = append(ids, own...)
	}
	return slices.DeleteFunc(distinct(ids), func(id string) bool { return id == tree.DocumentID }), nil
}
