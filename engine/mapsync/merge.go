package mapsync

import (
	"cmp"
	gomaps "maps"
	"slices"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
)

// privateKey ties an item to a prompt, so it stays in this clone.
const privateKey = "source_signal"

// rewriteWork returns node, which may be nil, with each work item passed through change.
func rewriteWork(node *tree.Node, change func(list string, item tree.Object) tree.Object) *tree.Node {
	for _, list := range tree.WorkLists() {
		if node == nil || len(node.Fields.List(list)) == 0 {
			continue
		}
		items := slices.Clone(node.Fields.List(list))
		for i, value := range items {
			if item := tree.AsObject(value); item != nil {
				items[i] = change(list, item.With(nil)).Value()
			}
		}
		node = node.With(tree.Object{list: items})
	}
	return node
}

// public returns a node as it travels.
func public(node *tree.Node) *tree.Node {
	return rewriteWork(node, func(_ string, item tree.Object) tree.Object {
		delete(item, privateKey)
		return item
	})
}

// withPrivate gives a merged node back what public took from the local one.
func withPrivate(merged, local *tree.Node) *tree.Node {
	if local == nil {
		return merged
	}
	return rewriteWork(merged, func(list string, item tree.Object) tree.Object {
		if private, had := local.Item(list, tree.ItemID(item))[privateKey]; had {
			item[privateKey] = private
		}
		return item
	})
}

// merger brings the remote's edits into Main: all of them, or none.
type merger struct {
	main *maps.Map
	// seed is Main as `comet init` made it, which stands in as the base of two clones' first maps.
	seed tree.Getter
	// take is local or remote to settle conflicts, or "" to report them.
	take string
}

// merge stages the result. edited are the nodes that this clone has changed since the base.
func (m merger) merge(remote []difference, edited []string) ([]Conflict, error) {
	ids, theirs := make([]string, len(remote)), map[string]*tree.Node{}
	for i, d := range remote {
		ids[i], theirs[d.id] = d.id, d.after
	}
	if err := m.main.Preload(ids); err != nil {
		return nil, err
	}
	ours := tree.Getter(m.main.Snapshot.Node)
	c := tree.Combination{Merged: map[string]*tree.Node{}, Held: map[string][]string{}}
	for _, d := range remote {
		local, err := ours(d.id)
		if d.before == nil && local != nil && err == nil {
			d.before, err = m.seed(d.id)
		}
		if err != nil {
			return nil, err
		}
		if c.Add(d.id, d.before, public(local), d.after); m.take != "" {
			delete(c.Held, d.id)
			c.Merged[d.id], _ = tree.Merge(d.before, public(local), d.after, map[string]tree.Side{"local": tree.Ours, "remote": tree.Theirs}[m.take])
		}
	}
	// Whichever side is taken, a move or deletion that would cut this clone's nodes off is not made.
	if err := c.KeepRooted(ours, edited); err != nil {
		return nil, err
	}
	if len(c.Held) > 0 && m.take == "" {
		return conflictsOf(c.Held, ours, theirs), nil
	}
	for id, merged := range c.Merged {
		if local, _ := ours(id); merged == nil {
			m.main.Remove(id)
		} else {
			m.main.Put(withPrivate(merged, local))
		}
	}
	return nil, cmp.Or(m.checkTree(slices.Concat(ids, edited)), m.main.PruneFlows())
}

// checkTree refuses a result that is not one tree, which only bad data can bring about.
func (m merger) checkTree(ids []string) error {
	for _, id := range ids {
		node, err := m.main.Node(id)
		if node == nil && err == nil {
			var orphans []*tree.Node
			if orphans, err = m.main.Children(id); len(orphans) > 0 || id == tree.DocumentID {
				return badRemote("it deletes %s, but not what is below it", id)
			}
		}
		if err = cmp.Or(err, tree.Getter(m.main.Node).CheckRooted(id)); err != nil && !fault.Is(err, fault.Internal) {
			return badRemote("%v", err)
		} else if err != nil {
			return err
		}
	}
	roots, err := m.main.Children(tree.DocumentID)
	if len(roots) > 1 {
		return fault.New("SYNC_REMOTE_INVALID", "the remote's map has another root than this one").Hint("They are different maps. Use another remote, or export this one and bring it in through Import and compare in a fresh clone.")
	}
	return err
}

func conflictsOf(held map[string][]string, ours tree.Getter, theirs map[string]*tree.Node) (conflicts []Conflict) {
	for _, id := range slices.Sorted(gomaps.Keys(held)) {
		local, _ := ours(id) // it was loaded above
		for _, field := range held[id] {
			conflicts = append(conflicts, Conflict{id, text.Clip(cmp.Or(local, theirs[id], &tree.Node{}).Title(), 200), field,
				tree.ValueOf(public(local), field, maps.PreviewLimit), tree.ValueOf(theirs[id], field, maps.PreviewLimit)})
		}
	}
	return conflicts[:min(len(conflicts), 200)]
}

func conflictError(conflicts []Conflict) error {
	names := make([]string, len(conflicts))
	for i, c := range conflicts {
		names[i] = c.NodeID + "." + c.Field
	}
	return fault.New("MEMORY_CONFLICT", "this clone and the remote disagree on %s", text.Some(names, 5)).With(struct {
		Conflicts []Conflict `json:"conflicts"`
	}{conflicts}).Hint("Nothing was merged. Ask the user; then edit those fields to agree, or run `comet sync --take local|remote`.")
}
