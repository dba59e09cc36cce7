package tree

import (
	"maps"
	"slices"
)

// Combination is a merge of many nodes into our version of a map.
type Combination struct {
	// Merged has the new value of each node that could follow; nil deletes it.
	Merged map[string]*Node
	// Held has the fields in conflict of each node that stays as ours.
	Held map[string][]string
}

// Add merges one node, holding it back if there is a conflict.
func (c *Combination) Add(id string, base, ours, theirs *Node) {
	if c.Merged == nil {
		c.Merged, c.Held = map[string]*Node{}, map[string][]string{}
	}
	if merged, conflicts := Merge(base, ours, theirs, Ours); conflicts != nil {
		c.Held[id] = conflicts
	} else {
		c.Merged[id] = merged
	}
}

// KeepRooted holds back merged nodes until the result is one tree: each side's
// moves and deletions may be sound alone and not together. ours must be a tree,
// and own lists the nodes that only our side has changed.
func (c *Combination) KeepRooted(ours Getter, own []string) error {
	for {
		ids := slices.Concat(own, slices.Sorted(maps.Keys(c.Merged)), slices.Sorted(maps.Keys(c.Held)))
		result := ours.Over(c.Merged)
		heldMore := false
		for _, id := range ids {
			culprit, field, err := c.culprit(ours, result, id)
			if err != nil {
				return err
			}
			if culprit != "" {
				c.holdBack(culprit, field)
				heldMore = true
			}
		}
		if heldMore {
			continue
		}
		rival, err := secondRoot(ours, result, ids)
		if err != nil || rival == "" {
			return err
		}
		c.holdBack(rival, "parentId")
	}
}

func (c *Combination) holdBack(id, field string) {
	delete(c.Merged, id)
	c.Held[id] = []string{field}
}

// secondRoot returns the root that a merge has brought, if ours is still there too.
func secondRoot(ours, result Getter, ids []string) (rival string, err error) {
	kept := false
	for _, id := range ids {
		before, err := ours(id)
		if err != nil {
			return "", err
		}
		after, err := result(id)
		if err != nil {
			return "", err
		}
		if isRoot(after) && isRoot(before) {
			kept = true
		} else if isRoot(after) {
			rival = id
		}
	}
	if !kept {
		return "", nil
	}
	return rival, nil
}

func isRoot(node *Node) bool { return node != nil && node.ParentID == DocumentID }

// culprit returns the merged node whose new place or deletion cuts id off, if it is cut off.
func (c *Combination) culprit(ours, result Getter, id string) (culprit, field string, err error) {
	node, err := result(id)
	if node == nil || err != nil {
		return "", "", err
	}
	chain, rooted, err := result.Chain(id)
	if rooted || err != nil {
		return "", "", err
	}
	for _, link := range slices.Backward(chain) {
		merged, isMerged := c.Merged[link]
		before, err := ours(link)
		switch {
		case err != nil:
			return "", "", err
		case isMerged && merged == nil && before != nil:
			return link, Existence, nil
		case isMerged && merged != nil && (before == nil || before.ParentID != merged.ParentID):
			return link, "parentId", nil
		}
	}
	return "", "", nil
}
