package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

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
	event := map[string]string{"approved": "approve", "rejected": "reject"}[d.Decision]
	if err := cmp.Or(s.Caller.RequireHuman("review a result"), store.CheckOperationID(d.OperationID)); err != nil {
		return nil, err
	}
	if event == "" || len(d.Reason) > maxReport {
		return nil, invalid("the decision is approved or rejected, with a reason of at most %d bytes", maxReport)
	}
	return record(ctx, s, func(tx *store.Tx) (string, bool, error) {
		repeated, duplicate, err := store.Once(tx, "review", d.OperationID, d, func() (*bool, error) {
			repeated, err := d.apply(tx, s.Caller, event)
			return &repeated, err
		})
		return d.TaskID, duplicate || err == nil && *repeated, err
	})
}

func (d Decision) apply(tx *store.Tx, caller sessions.Caller, event string) (repeated bool, err error) {
	task, err := load(tx, d.TaskID)
	if err != nil {
		return false, err
	}
	seat, err := sessions.LoadLineage(tx, task.Seat)
	if err != nil {
		return false, err
	}
	earlier := ""
	if _, err := tx.Get(&earlier, "SELECT decision FROM reviews WHERE task_id = ? AND result_version = ?", task.ID, d.ResultVersion); err != nil {
		return false, err
	}
	switch {
	case !seat.Includes(d.SessionID) || d.NodeID != task.NodeID || d.ItemID != task.ItemID || d.Kind != task.Kind:
		return false, fault.New("CONFLICT", "that is not this task's Session and item").Hint("Reload, and decide again.")
	case earlier == d.Decision:
		return true, nil
	case earlier != "":
		return false, fault.New("CONFLICT", "this result is already %s", earlier).Hint("Reload to see it.")
	case d.ResultVersion != task.Version:
		return false, fault.New("VERSION_CONFLICT", "the task has moved on since you looked at it").Hint("Reload, and decide again.")
	}
	t, _, err := task.find(tx, caller, event)
	if err != nil {
		return false, err
	}
	if event == "approve" && (task.Outcome != "success" || task.Summary == "") {
		return false, fault.New("CONFLICT", "only a success with a summary can be approved").Hint("Reject it, so that the item is open again.")
	}
	task.Reports.Feedback = d.Reason
	return false, cmp.Or(d.markMain(tx, caller, task), task.fire(tx, caller, t),
		tx.Exec("INSERT INTO reviews VALUES (?, ?, ?, ?, ?, ?)", task.ID, d.ResultVersion, d.SessionID, d.Decision, d.Reason, tx.Timestamp()))
}

// item returns the task's item in Main, provided that the task is still its latest assignment.
func (task *Record) item(main *maps.Map) (*maps.WorkItem, error) {
	work, err := main.FindWork(task.ItemID)
	if work == nil || taskOf(work) != task.ID {
		return nil, cmp.Or(err, fault.New("CONFLICT", "%s was deleted or assigned anew", task.ItemID).Hint("Cancel this task."))
	}
	return work, nil
}

// markItem keeps a TODO's status true as work on it starts again or is given up. Rework needs the item to be the task's still.
func (task *Record) markItem(tx *store.Tx, actor store.Actor, stage string) error {
	status := map[string]string{"rework": "processing", "cancelled": "pending"}[stage]
	if status == "" {
		return nil
	}
	main, err := maps.OpenMain(tx, actor)
	if err != nil {
		return err
	}
	work, err := task.item(main)
	if fault.Is(err, "CONFLICT") && stage == "cancelled" {
		return nil
	}
	if err != nil || task.Kind != "todo" || !tree.Open(work.Item) {
		return err
	}
	if err = main.Amend(work, tree.Object{"status": status}); err == nil {
		_, err = main.Commit("", "assign")
	}
	return err
}

func (d Decision) markMain(tx *store.Tx, caller sessions.Caller, task *Record) error {
	main, err := maps.OpenMain(tx, caller.Actor)
	if err != nil {
		return err
	}
	work, err := task.item(main)
	if err != nil {
		return err
	}
	status := map[[2]string]string{{"bug", "approved"}: "resolved", {"todo", "approved"}: "done", {"bug", "rejected"}: "open", {"todo", "rejected"}: "pending"}
	fields := tree.Object{"status": status[[2]string{task.Kind, d.Decision}]}
	if d.Decision == "rejected" {
		feedback := tree.Object{"taskId": task.ID, "resultVersion": fmt.Sprint(d.ResultVersion), "sessionId": d.SessionID, "reason": d.Reason, "at": tx.Timestamp()}
		fields["reviewFeedback"] = append(slices.Clone(work.Item.List("reviewFeedback")), feedback.Value())
	}
	if err := main.Amend(work, fields); err != nil {
		return err
	}
	if node := work.Node; d.Decision == "approved" {
		if node.ID == tree.DocumentID { // an unassigned bug's lesson goes on the root
			if node, err = main.Root(); node == nil {
				return cmp.Or(err, fault.New("INITIALIZATION_REQUIRED", "the map has no root for the memory").Hint("Run `comet init`."))
			}
		}
		main.Put(node.Appending("memories", tree.Object{"id": "review-" + task.ID, "text": string(task.Summary), "state": "success", "session": d.SessionID, "recorded_at": tx.Timestamp()}))
	}
	_, err = main.Commit(d.OperationID, "review")
	return err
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

// PendingFeedback lists the rejections of items that have not been approved since.
func PendingFeedback(tx *store.Tx) ([]Feedback, error) {
	return store.All[Feedback](tx, `WITH decided AS MATERIALIZED (SELECT r.*, node_id, item_id, kind FROM reviews r JOIN dispatches ON id = task_id)
		SELECT task_id, session_id, result_version, node_id, item_id, kind, reason, at FROM decided d
		WHERE decision = 'rejected' AND NOT EXISTS (SELECT 1 FROM decided WHERE item_id = d.item_id AND decision = 'approved' AND at >= d.at) ORDER BY at DESC LIMIT 500`)
}
