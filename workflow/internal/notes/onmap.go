package notes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// A note on the map is one of a node's memories. It goes straight to Main, as a bug does: it waits for no merge.
const memories = "memories"

// OfMemory returns the note that an item of a node's memories is, if it is one.
func OfMemory(item tree.Object) (Note, bool) {
	note := Note{
		ID: tree.ItemID(item), Kind: kindNamed(item.Text("note")), Text: item.Text("text"),
		Files: text.List(item.Strings("paths")), At: text.Opt(item.Text("recorded_at")),
	}
	return note, note.Kind != ""
}

func (n Note) memory() tree.Object {
	return tree.Object{
		"id": n.ID, "note": string(n.Kind), "text": n.Text,
		"paths": tree.Array(n.Files...), "recorded_at": string(n.At),
	}
}

func notesOf(node *tree.Node) (found []Note) {
	for _, item := range node.Fields.Objects(memories) {
		if note, isNote := OfMemory(item); isNote {
			found = append(found, note)
		}
	}
	return found
}

func (b *Book) rulesOnMap(tx *store.Tx) ([]Note, error) {
	main, err := maps.OpenMain(tx, b.Changes.Actor)
	if err != nil {
		return nil, err
	}
	root, err := main.Root()
	if err != nil || root == nil {
		return nil, err
	}
	return Standing(notesOf(root), Rule), nil
}

// AddToMap keeps a note that belongs to no change.
func (b *Book) AddToMap(ctx context.Context, note Note) (*Kept, error) {
	return store.Update(ctx, b.Changes.DB, func(tx *store.Tx) (*Kept, error) {
		edit, err := b.editMain(tx)
		if err != nil {
			return nil, err
		}
		nodes, err := nodesFor(edit.main, note)
		if err != nil {
			return nil, err
		}
		note.At = text.Opt(tx.Timestamp())
		kept := &Kept{Note: note}
		earlier := notesOf(nodes[0])
		if i := slices.IndexFunc(earlier, note.saysTheSameAs); i >= 0 {
			kept.Note, kept.Duplicate = earlier[i], true
		}
		for _, node := range nodes {
			kept.NodeIDs = append(kept.NodeIDs, node.ID)
			if kept.Duplicate {
				continue
			}
			if err := edit.put(node.Appending(memories, note.memory())); err != nil {
				return nil, err
			}
		}
		if err := rememberNodes(tx, kept.NodeIDs); err != nil {
			return nil, err
		}
		return kept, edit.commit()
	})
}

// latestNodes is the key of the nodes that were last given a note, so that a briefing need not search the map.
const latestNodes = "notes.nodes"

func rememberNodes(tx *store.Tx, ids []string) error {
	const most = 8
	earlier, err := tx.Meta(latestNodes)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(strings.Fields(earlier), func(id string) bool { return slices.Contains(ids, id) })
	latest := slices.Concat(ids, others)
	return tx.SetMeta(latestNodes, strings.Join(latest[:min(len(latest), most)], " "))
}

// LatestOnMap returns the notes of the nodes that were last given one in this clone, oldest first.
func (b *Book) LatestOnMap(tx *store.Tx) (latest []Note, err error) {
	ids, err := tx.Meta(latestNodes)
	if err != nil || ids == "" {
		return nil, err
	}
	main, err := maps.OpenMain(tx, b.Changes.Actor)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for id := range strings.FieldsSeq(ids) {
		node, err := main.Node(id)
		if err != nil {
			return nil, err
		}
		if node == nil {
			continue
		}
		for _, note := range notesOf(node) {
			if !seen[note.ID] {
				seen[note.ID] = true
				latest = append(latest, note)
			}
		}
	}
	slices.SortStableFunc(latest, func(a, b Note) int { return cmp.Compare(a.At, b.At) })
	return latest, nil
}

// nodesFor returns the owners of a note's files. The root has the rest, and every rule, where none is overlooked.
func nodesFor(main *maps.Map, note Note) (nodes []*tree.Node, err error) {
	root, err := main.Root()
	if err != nil {
		return nil, err
	}
	if root == nil {
		return nil, fault.New("NOT_FOUND", "the map has no root to keep the note on").Hint("Run `comet init`.")
	}
	if note.Kind == Rule || len(note.Files) == 0 {
		return []*tree.Node{root}, nil
	}
	for _, file := range note.Files {
		owner, _, err := main.Owner(file)
		if err != nil {
			return nil, err
		}
		if owner == nil {
			owner = root
		}
		if !slices.ContainsFunc(nodes, func(n *tree.Node) bool { return n.ID == owner.ID }) {
			nodes = append(nodes, owner)
		}
	}
	return nodes, nil
}

func (b *Book) retireOnMap(tx *store.Tx, id string) (*Kept, error) {
	const holders = `SELECT DISTINCT node_id FROM v_items
		WHERE map = 'main' AND list = 'memories' AND id = ? AND body ->> 'note' NOT NULL AND node_id NOT NULL`
	nodeIDs, err := store.All[string](tx, holders, id)
	if err != nil {
		return nil, err
	}
	if len(nodeIDs) == 0 {
		return nil, fault.New("NOT_FOUND", "there is no note %q", text.Clip(id, 40)).
			Hint("`comet note --list` shows the IDs.")
	}
	edit, err := b.editMain(tx)
	if err != nil {
		return nil, err
	}
	kept := &Kept{NodeIDs: nodeIDs}
	for _, nodeID := range nodeIDs {
		node, err := edit.main.Require(nodeID)
		if err != nil {
			return nil, err
		}
		kept.Note, _ = OfMemory(node.Item(memories, id))
		if err := edit.put(node.Replacing(memories, id, nil)); err != nil {
			return nil, err
		}
	}
	kept.Retired = true
	return kept, edit.commit()
}

// OnMap returns the notes on Main, oldest first. It reads every memory, so it is not for hooks.
func (b *Book) OnMap(tx *store.Tx) ([]Note, error) {
	const query = `SELECT id, kind, text, coalesce(files, '[]') AS files, coalesce(at, '') AS at FROM v_notes
		WHERE node_id NOT NULL AND id NOT NULL AND text NOT NULL ORDER BY at`
	rows, err := store.All[row](tx, query)
	return standingOnce(rows), err
}

// mainEdit changes Main within the grant of the caller's Session, if it has one.
type mainEdit struct{ own, main *maps.Map }

func (b *Book) editMain(tx *store.Tx) (*mainEdit, error) {
	session, err := sessions.Load(tx, b.Changes.Actor.SessionID)
	if err != nil {
		return nil, err
	}
	p := b.Layout.Project
	service := &maps.Service{DB: b.Changes.DB, Project: p, Caller: sessions.AsAgent(p, session)}
	own, err := service.Current(tx)
	if err != nil {
		return nil, err
	}
	main, err := maps.OpenMain(tx, b.Changes.Actor)
	if err != nil {
		return nil, err
	}
	return &mainEdit{own: own, main: main}, main.RequireNoDraft()
}

func (e *mainEdit) put(node *tree.Node) error {
	if e.own.Lineage() != nil {
		granted, err := e.own.MayWrite(node)
		if err != nil {
			return err
		}
		if !granted {
			return fault.New("FORBIDDEN", "this Session has no grant for %s, which would hold the note", node.ID).
				Hint("Name a file of yours with --file, note it under a change, or ask the user for the grant.")
		}
	}
	e.main.Put(node)
	return nil
}

func (e *mainEdit) commit() error {
	_, err := e.main.Commit("", "note")
	return err
}
