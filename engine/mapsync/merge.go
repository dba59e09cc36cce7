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

// merger brings the remote's edits into Main: all of them, or none.
type merger struct {
	base     point
	incoming []difference
	// take is local or remote to settle conflicts, and then theirs is the remote's whole map.
	take   string
	theirs map[string]*tree.Node
	// except and digest are the Syncer's.
	except []tree.FieldOf
	digest string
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
	edited, err := m.main.ChangedSince(m.base.Rev)
	if err != nil {
		return nil, err
	}
	own := slices.Concat(edited, m.base.Overruled)
	all := slices.Clone(own)
	for _, d := range m.incoming {
		all = append(all, d.id)
	}
	if err := m.main.Preload(all); err != nil {
		return nil, err
	}
	untouched, err := maps.Untouched(tx)
	if err != nil {
		return nil, err
	}
	var merged map[string]*tree.Node
	if untouched && m.base.Commit == "" {
		merged = m.replacing(edited)
	} else if merged, err = m.merge(own, all); err != nil {
		return nil, err
	}
	if err := m.commit(merged, all); err != nil {
		return nil, err
	}
	overruled = slices.Clone(m.base.Overruled)
	for _, d := range m.incoming {
		if m.take != "" && !tree.Equal(public(merged[d.id]), d.after) {
			overruled = append(overruled, d.id)
		}
	}
	return overruled, nil
}

// replacing is the merge of a fresh clone, which gives up its seeded nodes and simply takes the team's map.
func (m *merger) replacing(seeded []string) map[string]*tree.Node {
	merged := map[string]*tree.Node{tree.DocumentID: nil}
	for _, id := range seeded {
		merged[id] = nil
	}
	for _, d := range m.incoming {
		merged[d.id] = d.after
	}
	return merged
}

// commit writes the merged nodes to Main, provided that they and the touched ones are then in one tree.
func (m *merger) commit(merged map[string]*tree.Node, touched []string) error {
	if err := m.stage(merged); err != nil {
		return err
	}
	if err := m.checkTree(slices.AppendSeq(touched, gomaps.Keys(merged))); err != nil {
		return err
	}
	if err := m.main.PruneFlows(); err != nil {
		return err
	}
	_, err := m.main.Commit("", "sync")
	return err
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

// merge returns the new value of each node. own are those that this clone has changed, and all those of both sides.
func (m *merger) merge(own, all []string) (map[string]*tree.Node, error) {
	nodes, err := m.sides()
	if err != nil {
		return nil, err
	}
	ours, theirs := tree.Getter(m.main.Snapshot.Node), map[string]*tree.Node{}
	var c tree.Combination
	for _, node := range nodes {
		c.Add(node.id, node.base, node.ours, node.theirs)
		theirs[node.id] = node.theirs
	}
	if err := c.KeepRooted(ours, own); err != nil {
		return nil, err
	}
	conflicts := conflictsOf(c.Held, ours, theirs)
	if m.take != "" {
		if err := shownOf(conflicts).Require(m.digest, "the sync"); err != nil {
			m.conflicts = conflicts
			return nil, err
		}
		return m.settle(nodes, all)
	}
	if len(conflicts) > 0 {
		m.conflicts = conflicts
		return nil, conflictError(clipped(conflicts))
	}
	return c.Merged, nil
}

// sides are the three versions of a node that a merge compares. Any may be nil.
type sides struct {
	id                 string
	base, ours, theirs *tree.Node
}

// sides returns those of each incoming node. Main as `comet init` seeded it is the base of two clones' first maps.
func (m *merger) sides() ([]sides, error) {
	seededRev, err := maps.SeededRev(m.main.Tx())
	if err != nil {
		return nil, err
	}
	seed := maps.MainAt(m.main.Tx(), seededRev)
	nodes := make([]sides, len(m.incoming))
	for i, d := range m.incoming {
		local, err := m.main.Snapshot.Node(d.id)
		if err != nil {
			return nil, err
		}
		nodes[i] = sides{id: d.id, base: d.before, ours: public(local), theirs: d.after}
		if d.before == nil && local != nil {
			if nodes[i].base, err = seed.Node(d.id); err != nil {
				return nil, err
			}
		}
	}
	return nodes, nil
}

// settle merges in favour of the side that is taken. Each side's moves and deletions
// may be sound alone and not together; no node is lost by mending that.
func (m *merger) settle(nodes []sides, all []string) (map[string]*tree.Node, error) {
	side := tree.Ours
	repair := tree.Repair{Before: m.main.Snapshot.Node, Winner: m.main.Snapshot.Node, Changes: map[string]*tree.Node{}}
	root, err := m.main.Root()
	if err != nil {
		return nil, err
	}
	if m.take == "remote" {
		side, repair.Winner, root = tree.Theirs, getterOf(m.theirs), rootOf(m.theirs)
	}
	if root != nil {
		repair.RootID = root.ID
	}
	for _, node := range nodes {
		repair.Changes[node.id], _ = tree.MergeExcept(node.base, node.ours, node.theirs, side, m.except)
	}
	return repair.Changes, repair.Reattach(all)
}

func rootOf(nodes map[string]*tree.Node) *tree.Node {
	for _, node := range nodes {
		if node.ParentID == tree.DocumentID {
			return node
		}
	}
	return nil
}

// checkTree refuses a result that is not one tree, which only bad data can bring about.
func (m *merger) checkTree(ids []string) error {
	for _, id := range ids {
		if err := m.checkNode(id); err != nil {
			return err
		}
	}
	roots, err := m.main.Children(tree.DocumentID)
	if len(roots) > 1 {
		return badRemote("it has two roots")
	}
	return err
}

func (m *merger) checkNode(id string) error {
	node, err := m.main.Node(id)
	if err != nil {
		return err
	}
	if node == nil {
		orphans, err := m.main.Children(id)
		if len(orphans) > 0 || id == tree.DocumentID {
			return badRemote("it deletes %s, but not what is below it", id)
		}
		return err
	}
	err = tree.Getter(m.main.Node).CheckRooted(id)
	if err != nil && !fault.Is(err, fault.Internal) {
		return badRemote("%v", err)
	}
	return err
}

func conflictsOf(held map[string][]string, ours tree.Getter, theirs map[string]*tree.Node) (conflicts []Conflict) {
	onRemote := tree.Getter(func(id string) (*tree.Node, error) {
		if node := theirs[id]; node != nil {
			return node, nil
		}
		return ours(id)
	})
	for _, id := range slices.Sorted(gomaps.Keys(held)) {
		local, _ := ours(id) // the merge has loaded it
		title := cmp.Or(local, theirs[id], &tree.Node{}).Title()
		for _, field := range held[id] {
			conflicts = append(conflicts, Conflict{
				NodeID: id,
				Title:  text.Clip(title, 200),
				Field:  field,
				Local:  ours.Whole(public(local), field),
				Remote: onRemote.Whole(theirs[id], field),
			})
		}
	}
	return conflicts
}

func conflictError(conflicts []Conflict) error {
	names := make([]string, len(conflicts))
	for i, c := range conflicts {
		names[i] = c.NodeID + "." + c.Field
	}
	return fault.New("MEMORY_CONFLICT", "this clone and the remote disagree on %s", text.Some(names, 5)).
		With(map[string][]Conflict{"conflicts": conflicts}).
		Hint("Nothing was merged. Ask the user; " +
			"then edit those fields to agree, or run `comet sync --take local|remote`.")
}
