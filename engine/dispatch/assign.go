package dispatch

import (
	"cmp"
	"context"
	"slices"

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

const maxReport = 20_000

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
	session, err := sessions.Require(tx, a.SessionID)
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
		Stage:    assigned,
		Delivery: stored,
	}
	r.setLineageID(session.LineageID())
	if err := main.Amend(work, assignedFields(work, session.ID, r.ID)); err != nil {
		return "", err
	}
	if _, err := main.Commit(a.OperationID, "assign"); err != nil {
		return "", err
	}
	if err := r.queueIfBusy(tx); err != nil {
		return "", err
	}
	return r.ID, r.saveAndAnnounce(tx, caller.Actor)
}

// assignedFields are what an assignment writes on its item.
func assignedFields(work *maps.WorkItem, sessionID, assignmentID string) tree.Object {
	assignees := work.Item.Strings("sessions")
	if !slices.Contains(assignees, sessionID) {
		assignees = append(assignees, sessionID)
	}
	fields := tree.Object{
		"sessions":       tree.Array(assignees...),
		"target_session": sessionID,
		"dispatch":       tree.Object{"taskId": assignmentID}.Value(),
	}
	if work.Kind() == "todo" {
		fields["status"] = "processing"
	}
	return fields
}

// openItem returns an item of Main that is open and that nobody is working on.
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
	earlier, err := store.One[Record](main.Tx(), "SELECT * FROM dispatches WHERE id = ?", latestAssignment(work))
	if err != nil {
		return nil, err
	}
	if earlier != nil && !earlier.in(settled()) {
		return nil, fault.New("CONFLICT", "%s is already the task %s, which is %s", id, earlier.ID, earlier.Stage).
			Hint("Cancel or review that one first.")
	}
	return work, nil
}

// latestAssignment returns the ID of an item's, or "".
func latestAssignment(work *maps.WorkItem) string {
	return tree.AsObject(work.Item["dispatch"]).Text("taskId")
}
