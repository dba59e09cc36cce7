package mapsync

import (
	"cmp"
	gomaps "maps"
	"slices"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/store"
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
	base     point
	incoming []difference
	// take is local or remote to settle conflicts, and then theirs is the remote's whole map.
	take   string
	theirs map[string]*tree.Node
	// conflicts are why the last run failed, if they are.
	conflicts []Conflict

	main *maps.Map
}

// run commits the merge, and returns the nodes that must go back to the remote although Main has not edited them.
func (m *merger) run(tx *store.Tx) (overruled []string, err error) {
	if len(m.incoming) == 0 {
		return m.base.Overruled, nil
	}
	if m.main, err = maps.OpenMain(tx, store.Actor{Kind: store.System}); err != nil {
		return nil, err
	}
	edited, err1 := m.main.ChangedSince(m.base.Rev)
	untouched, err2 := maps.Untouched(tx)
	seededRev, err3 := maps.SeededRev(tx)
	ids := slices.Concat(edited, m.base.Overruled)
	own := len(ids)
	for _, d := range m.incoming {
		ids = append(ids, d.id)
	}
	if err := cmp.Or(err1, err2, err3, m.main.Preload(ids)); err != nil {
		return nil, err
	}
	merged := map[string]*tree.Node{}
	if untouched && m.base.Commit == "" { // a fresh clone simply takes the team's map
		merged[tree.DocumentID] = nil
		for _, id := range edited {
			merged[id] = nil
		}
		for _, d := range m.incoming {
			merged[d.id] = d.after
		}
	} else if merged, err = m.merge(maps.MainAt(tx, seededRev).Node, ids[:own], ids); err != nil {
		return nil, err
	}
	if err := m.stage(merged); err != nil {
		return nil, err
	}
	if err := cmp.Or(m.checkTree(slices.AppendSeq(ids, gomaps.Keys(merged))), m.main.PruneFlows()); err != nil {
		return nil, err
	}
	overruled = slices.Clone(m.base.Overruled)
	for _, d := range m.incoming {
		if m.take != "" && !tree.Equal(public(merged[d.id]), d.after) {
			overruled = append(overruled, d.id)
		}
	}
	_, err = m.main.Commit("", "sync")
	return overruled, err
}

func (m *merger) stage(merged map[string]*tree.Node) error {
	for id, node := range merged {
		local, err := m.main.Snapshot.Node(id)
		switch {
		case err != nil:
			return err
		case node == nil:
			m.main.Remove(id)
		default:
			m.main.Put(withPrivate(node, local))
		}
	}
	return nil
}

// merge returns the new value of each node. seed is Main as `comet init` made it, which stands in as the
// base of two clones' first maps. own are the nodes that this clone has changed, and all are those of both sides.
func (m *merger) merge(seed tree.Getter, own, all []string) (map[string]*tree.Node, error) {
	ours, theirs := tree.Getter(m.main.Snapshot.Node), map[string]*tree.Node{}
	c := tree.Combination{Merged: map[string]*tree.Node{}, Held: map[string][]string{}}
	side, winner, rootID, err := m.winner()
	if err != nil {
		return nil, err
	}
	for _, d := range m.incoming {
		local, err := ours(d.id)
		if d.before == nil && local != nil && err == nil {
			d.before, err = seed(d.id)
		}
		if err != nil {
			return nil, err
		}
		if theirs[d.id] = d.after; m.take == "" {
			c.Add(d.id, d.before, public(local), d.after)
		} else {
			c.Merged[d.id], _ = tree.Merge(d.before, public(local), d.after, side)
		}
	}
	if m.take != "" {
		// Each side's moves and deletions may be sound alone and not together. No node is lost by mending that.
		return c.Merged, tree.Repair{Before: ours, Winner: winner, RootID: rootID, Changes: c.Merged}.Reattach(all)
	}
	if err := c.KeepRooted(ours, own); err != nil || len(c.Held) == 0 {
		return c.Merged, err
	}
	m.conflicts = conflictsOf(c.Held, ours, theirs)
	return nil, conflictError(m.conflicts)
}

// winner returns the side that is taken, with its map and that map's root.
func (m *merger) winner() (side tree.Side, nodes tree.Getter, rootID string, err error) {
	if m.take != "remote" {
		root, err := m.main.Root()
		return tree.Ours, m.main.Snapshot.Node, cmp.Or(root, &tree.Node{}).ID, err
	}
	for id, node := range m.theirs {
		if node.ParentID == tree.DocumentID {
			rootID = id
		}
	}
	return tree.Theirs, getterOf(m.theirs), rootID, nil
}

// checkTree refuses a result that is not one tree, which only bad data can bring about.
func (m *merger) checkTree(ids []string) error {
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
		return badRemote("it has two roots")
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
