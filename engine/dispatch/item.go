package dispatch

import (
	"slices"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// itemFields are those of a work item that an assignment's events write.
func itemFields() []string {
	return []string{"status", "sessions", "target_session", "dispatch", "reviewFeedback"}
}

// item returns the assignment's item in Main, or nil if that was deleted or assigned anew.
func (r *Record) item(main *maps.Map) (*maps.WorkItem, error) {
	work, err := main.FindWork(r.ItemID)
	if err != nil || work == nil || latestAssignment(work) != r.ID {
		return nil, err
	}
	return work, nil
}

// latestAssignment returns the ID of an item's, or "".
func latestAssignment(work *maps.WorkItem) string {
	return tree.AsObject(work.Item["dispatch"]).Text("taskId")
}

func (r *Record) lostItem() error {
	return fault.New("CONFLICT", "%s was deleted or assigned anew", r.ItemID).Hint("Cancel this task.")
}

// memoryID names the memory that an approval leaves.
func (r *Record) memoryID() string { return "review-" + r.ID }

// amend stages more fields on an item, and returns those that it has changed, as they were.
func amend(main *maps.Map, work *maps.WorkItem, fields tree.Object) (replaced tree.Object, err error) {
	replaced = tree.Object{}
	for name, value := range fields {
		if text.Encode(value) != text.Encode(work.Item[name]) {
			replaced[name] = work.Item[name]
		}
	}
	return replaced, main.Amend(work, fields)
}

// restoreItem makes the item what it was before some events, if it is still the assignment's.
func (r *Record) restoreItem(tx *store.Tx, steps []step) error {
	main, err := maps.OpenMain(tx, system())
	if err != nil {
		return err
	}
	work, err := r.item(main)
	if err != nil || work == nil {
		return err
	}
	item := work.Item.With(nil)
	for _, s := range slices.Backward(steps) {
		for name, value := range s.Replaced {
			item[name] = value
			if value == nil {
				delete(item, name)
			}
		}
	}
	work.Node = work.Node.Replacing(work.List, r.ItemID, item)
	main.Put(work.Node)
	if slices.ContainsFunc(steps, func(s step) bool { return s.Event == "approve" }) {
		if err := r.removeMemory(main, work); err != nil {
			return err
		}
	}
	_, err = main.Commit("", "sync")
	return err
}

func (r *Record) removeMemory(main *maps.Map, work *maps.WorkItem) error {
	node, err := memoryNode(main, work)
	if err != nil {
		return err
	}
	main.Put(node.Replacing("memories", r.memoryID(), nil))
	return nil
}

// memoryNode is the item's node, or for an unassigned bug the root.
func memoryNode(main *maps.Map, work *maps.WorkItem) (*tree.Node, error) {
	if work.Node.ID != tree.DocumentID {
		return work.Node, nil
	}
	root, err := main.Root()
	if err != nil {
		return nil, err
	}
	if root == nil {
		return nil, fault.New("INITIALIZATION_REQUIRED", "the map has no root for the memory").Hint("Run `comet init`.")
	}
	return root, nil
}

// withdraw ends an assignment at once, for a reason that is no person's or agent's choice.
func (r *Record) withdraw(tx *store.Tx, why string) error {
	t, _ := r.transitionFor("withdraw", automatic)
	r.Reports.Feedback = "Cancelled, since " + why + "."
	return r.fire(tx, system(), t, remarks{Reason: why})
}

// CancelOrphans ends the open assignments whose bug or TODO is no longer in Main.
func CancelOrphans(tx *store.Tx) error {
	const query = "SELECT id FROM dispatches WHERE stage NOT IN (SELECT value FROM json_each(?)) ORDER BY rowid DESC"
	ids, err := store.All[string](tx, query, append(over(), closing))
	if err != nil {
		return err
	}
	main, err := maps.OpenMain(tx, system())
	if err != nil {
		return err
	}
	for _, id := range ids {
		r, err := load(tx, id) // only now: cancelling another may have moved it
		if err != nil {
			return err
		}
		work, err := main.FindWork(r.ItemID)
		if err != nil {
			return err
		}
		if work != nil {
			continue
		}
		if err := r.withdraw(tx, r.ItemID+" was deleted"); err != nil {
			return err
		}
	}
	return nil
}
