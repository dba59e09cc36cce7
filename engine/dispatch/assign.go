package dispatch

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Assignment gives one of Main's bugs or TODOs to a Session.
type Assignment struct {
	OperationID string `json:"operationId"`
	SessionID   string `json:"sessionId"`
	// NodeID, if given, must be where the item is.
	NodeID string `json:"nodeId"`
	BugID  string `json:"bugId"`
	TodoID string `json:"todoId"`
	Mode   string `json:"mode"`
	Brief  string `json:"brief"`
	// Purpose is accepted only in order to tell an old client what to do instead.
	Purpose string `json:"purpose,omitempty"`
}

// The limits of one text, and of all that one report holds, in bytes.
const (
	maxReport  = 20_000
	maxContent = 10 * maxReport
)

func invalid(format string, args ...any) error {
	return fault.New("INVALID_ARGUMENT", format, args...).Hint("See `comet map task --help`.")
}

// Assign stores an assignment, which waits in a queue if the Session is busy, and wakes the Session.
func Assign(ctx context.Context, s *maps.Service, a Assignment) (*View, error) {
	a.Mode = cmp.Or(a.Mode, modeSession)
	if err := a.check(); err != nil {
		return nil, err
	}
	return commitAndWake(ctx, s, func(tx *store.Tx) (id string, duplicate bool, err error) {
		if !s.Caller.Human() {
			if err := maps.RequireRole(tx, s.Caller, sessions.Coordinator); err != nil {
				return "", false, err
			}
		}
		first, duplicate, err := store.Once(tx, "assign", a.OperationID, a, func() (*string, error) {
			id, err := assign(tx, s.Caller, a)
			return &id, err
		})
		if err != nil {
			return "", false, err
		}
		return *first, duplicate, nil
	})
}

func (a Assignment) check() error {
	if a.Purpose != "" {
		return fault.New("ACTION_REPLACED", "a summary is no longer a task of its own").
			Hint("Assign without a purpose. The Executor gives its summary with `comet map task finish`.")
	}
	oneItem := (a.BugID == "") != (a.TodoID == "")
	knownMode := a.Mode == modeSession || a.Mode == modeReviewed
	if !oneItem || !knownMode || len(a.Brief) > maxReport {
		return invalid("an assignment names one bug or one TODO, with the mode session or reviewed, "+
			"and a brief of at most %d bytes", maxReport)
	}
	return store.CheckOperationID(a.OperationID)
}

func assign(tx *store.Tx, caller sessions.Caller, a Assignment) (id string, err error) {
	to, err := memberNamed(tx, a.SessionID)
	if err != nil {
		return "", err
	}
	main, err := maps.OpenMain(tx, caller.Actor)
	if err != nil {
		return "", err
	}
	work, err := openItem(main, a)
	if err != nil {
		return "", err
	}
	if err := main.RequireNoDraft(); err != nil {
		return "", err
	}
	r := &Record{
		ID:       "D" + text.RandomID(12),
		NodeID:   work.Node.ID,
		ItemID:   tree.ItemID(work.Item),
		Kind:     work.Kind(),
		Title:    text.Clip(cmp.Or(work.Item.Text("title"), work.Item.Text("text")), 300),
		Brief:    a.Brief,
		Mode:     a.Mode,
		Assignee: to.id,
		Losses:   columnOf[string](nil),
		Travel:   neverSent,
	}
	r.setLineageID(to.lineageID)
	if err := r.follow(tx, work); err != nil {
		return "", err
	}
	replaced, err := amend(main, work, r.assignedFields(work))
	if err != nil {
		return "", err
	}
	if _, err := main.Commit(a.OperationID, "assign"); err != nil {
		return "", err
	}
	t, _ := r.transitionFor("assign", controller)
	return r.ID, r.fire(tx, caller.Actor, t, remarks{Replaced: replaced})
}

// follow makes r the item's next assignment. One that was rejected is closed, and r gets its feedback.
func (r *Record) follow(tx *store.Tx, work *maps.WorkItem) error {
	turn, _ := strconv.Atoi(tree.AsObject(work.Item["dispatch"]).Text("turn")) // the first has none before it
	r.Turn = min(max(turn, 0), maxCount-1) + 1
	// An assignment may arrive from another clone before its edit of the item does.
	const latest = `SELECT * FROM dispatches
		WHERE id = ? OR item_id = ? AND turn >= ? AND stage NOT IN (SELECT value FROM json_each(?))
		ORDER BY turn DESC LIMIT 1`
	earlier, err := store.One[Record](tx, latest, latestAssignment(work), r.ItemID, r.Turn, settled())
	if err != nil || earlier == nil {
		return err
	}
	if !earlier.in(settled()) {
		const message = "%s is already the task %s, which is %s"
		return fault.New("CONFLICT", message, r.ItemID, earlier.ID, earlier.Stage).
			Hint("Cancel or review that one first.")
	}
	t, wasRejected := earlier.transitionFor("supersede", automatic)
	if !wasRejected {
		return nil
	}
	r.Reports.Feedback = earlier.Reports.Feedback
	return earlier.fire(tx, system(), t, remarks{Reason: "the item is now the task " + r.ID})
}

// assignedFields are what an assignment writes on its item.
func (r *Record) assignedFields(work *maps.WorkItem) tree.Object {
	assignees := work.Item.Strings("sessions")
	if !slices.Contains(assignees, r.Assignee) {
		assignees = append(assignees, r.Assignee)
	}
	fields := tree.Object{
		"sessions":       tree.Array(assignees...),
		"target_session": r.Assignee,
		"dispatch":       tree.Object{"taskId": r.ID, "turn": strconv.Itoa(r.Turn)}.Value(),
	}
	if work.Kind() == "todo" {
		fields["status"] = "processing"
	}
	return fields
}

// openItem returns an item of Main that is open.
func openItem(main *maps.Map, a Assignment) (*maps.WorkItem, error) {
	id, kind := a.BugID, "bug"
	if id == "" {
		id, kind = a.TodoID, "todo"
	}
	work, err := main.FindWork(id)
	switch {
	case err != nil:
		return nil, err
	case work == nil || work.Kind() != kind || a.NodeID != "" && a.NodeID != work.Node.ID:
		return nil, fault.New("NOT_FOUND", "Main has no such bug or TODO as %q", text.Clip(id, 80)).
			Hint("An item on a node that is not published yet cannot be assigned.")
	case !tree.Open(work.Item) && kind == "bug":
		return nil, fault.New("BUG_CLOSED", "%s is closed", id).Hint("Reopen it first.")
	case !tree.Open(work.Item):
		return nil, fault.New("TODO_CLOSED", "%s is done", id).Hint("Reopen it first.")
	}
	hidden, err := main.Hidden(work.Node)
	if err != nil {
		return nil, err
	}
	if hidden {
		return nil, fault.New("NOT_FOUND", "the node of %s is cancelled", id).Hint("Restore it first, in the workbench.")
	}
	return work, nil
}
