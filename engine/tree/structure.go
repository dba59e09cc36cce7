package tree

import (
	"cmp"
	"maps"
	"slices"

	"comet/engine/fault"
)

// Getter returns a node of some version of a map, or nil.
type Getter func(id string) (*Node, error)

// Over returns get with changes laid over it. A nil change is a deletion.
func (get Getter) Over(changes map[string]*Node) Getter {
	return func(id string) (*Node, error) {
		if node, changed := changes[id]; changed {
			return node, nil
		}
		return get(id)
	}
}

// Chain returns id and its ancestors, upwards. It stops at a missing node, a
// cycle or the depth limit, and then reports that the node is not rooted.
func (get Getter) Chain(id string) (chain []string, rooted bool, err error) {
	for id != DocumentID {
		if len(chain) == MaxDepth || slices.Contains(chain, id) {
			return chain, false, nil
		}
		chain = append(chain, id)
		node, err := get(id)
		if node == nil || err != nil {
			return chain, false, err
		}
		id = node.ParentID
	}
	return chain, true, nil
}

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
	for again := true; again; {
		again = false
		result := ours.Over(c.Merged)
		ids := slices.Concat(own, slices.Sorted(maps.Keys(c.Merged)), slices.Sorted(maps.Keys(c.Held)))
		for _, id := range ids {
			culprit, field, err := c.culprit(ours, result, id)
			if err != nil {
				return err
			}
			if culprit != "" {
				delete(c.Merged, culprit)
				c.Held[culprit], again = []string{field}, true
			}
		}
		if !again {
			rival, err := secondRoot(ours, result, ids)
			if err != nil {
				return err
			}
			if rival != "" {
				delete(c.Merged, rival)
				c.Held[rival], again = []string{"parentId"}, true
			}
		}
	}
	return nil
}

// secondRoot returns the root that a merge has brought, if ours is still there too.
func secondRoot(ours, result Getter, ids []string) (rival string, err error) {
	kept := false
	for _, id := range ids {
		before, err1 := ours(id)
		after, err2 := result(id)
		switch {
		case err1 != nil || err2 != nil:
			return "", cmp.Or(err1, err2)
		case after == nil || after.ParentID != DocumentID:
		case before != nil && before.ParentID == DocumentID:
			kept = true
		default:
			rival = id
		}
	}
	if !kept {
		return "", nil
	}
	return rival, nil
}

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

// CheckRooted refuses a node that does not hang from the root within the depth limit.
func (get Getter) CheckRooted(id string) error {
	node, err := get(id)
	if node == nil || err != nil {
		return err
	}
	chain, rooted, err := get.Chain(id)
	switch {
	case rooted || err != nil:
		return err
	case len(chain) == MaxDepth:
		return fault.New("TOO_LARGE", "%s would lie deeper than the limit of %d", id, MaxDepth).Hint("Put it nearer to the root.")
	}
	return fault.New("INVALID_MOVE", "%s would be cut off from the root, at %s", id, chain[len(chain)-1]).Hint("Move it under a node that stays, and that is not below itself.")
}

// WithoutDanglingFlows returns the document without the flows that have lost an end.
func WithoutDanglingFlows(document *Node, get Getter) (*Node, error) {
	var kept []any
	for _, flow := range document.Fields.List("flows") {
		from, err := get(AsObject(flow).Text("from"))
		if err != nil {
			return nil, err
		}
		to, err := get(AsObject(flow).Text("to"))
		if err != nil {
			return nil, err
		}
		if from != nil && to != nil && from.ID != DocumentID && to.ID != DocumentID || AsObject(flow) == nil {
			kept = append(kept, flow)
		}
	}
	if len(kept) == len(document.Fields.List("flows")) {
		return document, nil
	}
	return document.With(Object{"flows": append([]any{}, kept...)}), nil
}
