package dispatch

import (
	"context"
	"slices"
	"strconv"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/tree"
)

// Decision is a human's ✓ or ✕ on exactly one result.
type Decision struct {
	OperationID   string `json:"operationId"`
	SessionID     string `json:"sessionId"`
	TaskID        string `json:"taskId"`
	ResultVersion int    `json:"resultVersion"`
	NodeID        string `json:"nodeId"`
	ItemID        string `json:"itemId"`
	Kind          string `json:"kind"`
	Decision      string `json:"decision"`
	Reason        string `json:"reason"`
}

// Review records a decision in one transaction with its effect on Main: an
// approval closes the item and adds one memory; a rejection reopens it with feedback.
// Neither merges code, publishes a map, or starts any work.
func Review(ctx context.Context, s *maps.Service, d Decision) (*View, error) {
	if err := s.Caller.RequireHuman("review a result"); err != nil {
		return nil, err
	}
	if err := store.CheckOperationID(d.OperationID); err != nil {
		return nil, err
	}
	if d.Decision != approved && d.Decision != rejected {
		return nil, invalid("the decision is approved or rejected")
	}
	if err := checkReason(d.Reason); err != nil {
		return nil, err
	}
	return commit(ctx, s, func(tx *store.Tx) (string, bool, error) {
		repeated, duplicate, err := store.Once(tx, "review", d.OperationID, d, func() (*bool, error) {
			repeated, err := d.apply(tx, s.Caller)
			return &repeated, err
		})
		if err != nil {
			return "", false, err
		}
		return d.TaskID, duplicate || *repeated, nil
	})
}

func (d Decision) apply(tx *store.Tx, caller sessions.Caller) (repeated bool, err error) {
	r, err := load(tx, d.TaskID)
	if err != nil {
		return false, err
	}
	if repeated, err := d.checkAgainst(tx, r); err != nil || repeated {
		return repeated, err
	}
	event := "reject"
	if d.Decision == approved {
		event = "approve"
	}
	t, err := r.find(tx, caller, event)
	if err != nil {
		return false, err
	}
	if d.Decision == approved && (r.Outcome != "success" || r.Summary == "") {
		return false, fault.New("CONFLICT", "only a success with a summary can be approved").
			Hint("Reject it, so that the item is open again.")
	}
	replaced, err := d.markMain(tx, caller, r)
	if err != nil {
		return false, err
	}
	r.Reports.Feedback = d.Reason
	if err := r.fire(tx, caller.Actor, t, remarks{Reason: d.Reason, Replaced: replaced}); err != nil {
		return false, err
	}
	const insert = "INSERT INTO reviews VALUES (?, ?, ?, ?, ?, ?)"
	return false, tx.Exec(insert, r.ID, d.ResultVersion, d.SessionID, d.Decision, d.Reason, tx.Timestamp())
}

// checkAgainst refuses a decision on anything but the assignment's present result, unless it was made before.
func (d Decision) checkAgainst(tx *store.Tx, r *Record) (repeated bool, err error) {
	theirs, err := r.isExecutor(tx, d.SessionID)
	if err != nil {
		return false, err
	}
	const query = "SELECT decision FROM reviews WHERE task_id = ? AND result_version = ?"
	var earlier string
	if _, err := tx.Get(&earlier, query, r.ID, d.ResultVersion); err != nil {
		return false, err
	}
	const again = "Reload, and decide again."
	switch {
	case !theirs || d.NodeID != r.NodeID || d.ItemID != r.ItemID || d.Kind != r.Kind:
		return false, fault.New("CONFLICT", "that is not this task's Session and item").Hint(again)
	case earlier == d.Decision:
		return true, nil
	case earlier != "":
		return false, fault.New("CONFLICT", "this result is already %s", earlier).Hint("Reload to see it.")
	case d.ResultVersion != r.Version:
		return false, fault.New("VERSION_CONFLICT", "the task has moved on since you looked at it").Hint(again)
	}
	return false, nil
}

// markMain returns the fields of the item that it has changed, as they were.
func (d Decision) markMain(tx *store.Tx, caller sessions.Caller, r *Record) (replaced tree.Object, err error) {
	main, err := maps.OpenMain(tx, caller.Actor)
	if err != nil {
		return nil, err
	}
	work, err := r.item(main)
	if err != nil {
		return nil, err
	}
	if work == nil {
		return nil, r.lostItem()
	}
	mark := d.reopenItem
	if d.Decision == approved {
		mark = d.closeItem
	}
	if replaced, err = mark(main, work, r); err != nil {
		return nil, err
	}
	_, err = main.Commit(d.OperationID, "review")
	return replaced, err
}

// closeItem stages an approval: the item's last status, and the summary as a memory.
func (d Decision) closeItem(main *maps.Map, work *maps.WorkItem, r *Record) (replaced tree.Object, err error) {
	status := "resolved"
	if r.Kind == "todo" {
		status = "done"
	}
	if replaced, err = amend(main, work, tree.Object{"status": status}); err != nil {
		return nil, err
	}
	node, err := memoryNode(main, work)
	if err != nil {
		return nil, err
	}
	main.Put(node.Appending("memories", tree.Object{
		"id":          r.memoryID(),
		"text":        string(r.Summary),
		"state":       "success",
		"session":     d.SessionID,
		"recorded_at": main.Tx().Timestamp(),
	}))
	return replaced, nil
}

// reopenItem stages a rejection: the item's first status, and the reason.
func (d Decision) reopenItem(main *maps.Map, work *maps.WorkItem, r *Record) (replaced tree.Object, err error) {
	status := "open"
	if r.Kind == "todo" {
		status = "pending"
	}
	latest := tree.Object{
		"taskId":        r.ID,
		"resultVersion": strconv.Itoa(d.ResultVersion),
		"sessionId":     d.SessionID,
		"reason":        d.Reason,
		"at":            main.Tx().Timestamp(),
	}
	feedback := append(slices.Clone(work.Item.List("reviewFeedback")), latest.Value())
	return amend(main, work, tree.Object{"status": status, "reviewFeedback": feedback})
}

// Feedback is why a human rejected a result.
type Feedback struct {
	TaskID        string `db:"task_id" json:"taskId"`
	SessionID     string `db:"session_id" json:"sessionId"`
	ResultVersion int    `db:"result_version" json:"resultVersion"`
	NodeID        string `db:"node_id" json:"nodeId"`
	ItemID        string `db:"item_id" json:"itemId"`
	Kind          string `db:"kind" json:"kind"`
	Reason        string `db:"reason" json:"reason"`
	At            string `db:"at" json:"at"`
}

// PendingFeedback lists the rejections by this clone's human, of items that nobody has approved since.
func PendingFeedback(tx *store.Tx) ([]Feedback, error) {
	return store.All[Feedback](tx, `
		WITH decided AS MATERIALIZED (
			SELECT r.*, node_id, item_id, kind, turn FROM reviews r JOIN dispatches ON id = task_id)
		SELECT task_id, session_id, result_version, node_id, item_id, kind, reason, at FROM decided d
		WHERE decision = 'rejected'
			AND NOT EXISTS (SELECT 1 FROM decided WHERE item_id = d.item_id AND decision = 'approved' AND at >= d.at)
			AND NOT EXISTS (SELECT 1 FROM dispatches later, json_each(history)
				WHERE item_id = d.item_id AND later.turn >= d.turn AND value ->> 'event' = 'approve')
		ORDER BY at DESC LIMIT 500`)
}

// The values of Decision.Decision.
const (
	approved = "approved"
	rejected = "rejected"
)
