package dispatch

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"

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

// Assign creates a task, which waits in a queue if the Session is busy, and wakes the Session.
func Assign(ctx context.Context, s *maps.Service, a Assignment) (*View, error) {
	if a.Purpose != "" {
		return nil, fault.New("ACTION_REPLACED", "a summary is no longer a task of its own").Hint("Assign without a purpose. The Executor gives its summary with `comet map task finish`.")
	}
	if a.Mode = cmp.Or(a.Mode, modeSession); (a.BugID == "") == (a.TodoID == "") || a.Mode != modeSession && a.Mode != modeReviewed || len(a.Brief) > maxReport {
		return nil, invalid("an assignment names one bug or one TODO, with the mode session or reviewed, and a brief of at most %d bytes", maxReport)
	}
	if err := store.CheckOperationID(a.OperationID); err != nil {
		return nil, err
	}
	return run(ctx, s, func(tx *store.Tx) (id string, duplicate bool, err error) {
		if !s.Caller.Human() {
			if err := maps.RequireRole(tx, s.Caller, sessions.Coordinator); err != nil {
				return "", false, err
			}
		}
		first, duplicate, err := store.Once(tx, "assign", a.OperationID, a, func() (*string, error) { return assign(tx, s.Caller, a) })
		if err != nil {
			return "", false, err
		}
		return *first, duplicate, nil
	})
}

// event changes a task, unless it is a duplicate.
type event func(*store.Tx) (id string, duplicate bool, err error)

// record commits an event, and returns the task as it is then.
func record(ctx context.Context, s *maps.Service, do event) (*View, error) {
	return store.Update(ctx, s.DB, func(tx *store.Tx) (*View, error) {
		id, duplicate, err := do(tx)
		if err != nil {
			return nil, err
		}
		task, err := load(tx, id)
		if err != nil {
			return nil, err
		}
		view, err := task.view(tx)
		view.Duplicate = duplicate
		return view, err
	})
}

// run is record, and then wakes the Session if it has news.
func run(ctx context.Context, s *maps.Service, do event) (*View, error) {
	view, err := record(ctx, s, do)
	if err != nil {
		return nil, err
	}
	return view, wake(ctx, s.DB, runtime.GOOS, view)
}

func assign(tx *store.Tx, caller sessions.Caller, a Assignment) (*string, error) {
	session, err := sessions.Require(tx, a.SessionID)
	if err != nil {
		return nil, err
	}
	main, err := maps.OpenMain(tx, caller.Actor)
	if err != nil {
		return nil, err
	}
	work, err := openItem(main, a)
	if err = cmp.Or(err, main.RequireNoDraft()); err != nil {
		return nil, err
	}
	task := &Record{ID: "D" + text.RandomID(12), Seat: session.Seat, NodeID: work.Node.ID, ItemID: tree.ItemID(work.Item), Kind: work.Kind(),
		Title: text.Clip(cmp.Or(work.Item.Text("title"), work.Item.Text("text")), 300), Brief: a.Brief, Mode: a.Mode, Stage: "assigned", Delivery: "stored"}
	assignees := work.Item.Strings("sessions")
	if !slices.Contains(assignees, session.ID) {
		assignees = append(assignees, session.ID)
	}
	fields := tree.Object{"sessions": tree.Array(assignees...), "target_session": session.ID, "dispatch": tree.Object{"taskId": task.ID}.Value()}
	if task.Kind == "todo" {
		fields["status"] = "processing"
	}
	if err := cmp.Or(main.Amend(work, fields), task.queueIfBusy(tx)); err != nil {
		return nil, err
	}
	_, err = main.Commit(a.OperationID, "assign")
	return &task.ID, cmp.Or(err, task.save(tx), task.announce(tx, caller.Actor))
}

// openItem returns an item of Main that is open and that nobody is working on.
func openItem(main *maps.Map, a Assignment) (*maps.WorkItem, error) {
	id := a.BugID + a.TodoID
	work, err := main.FindWork(id)
	switch {
	case work == nil || work.Kind() == "bug" != (a.BugID != "") || a.NodeID != "" && a.NodeID != work.Node.ID:
		return nil, cmp.Or(err, fault.New("NOT_FOUND", "Main has no such bug or TODO as %q", text.Clip(id, 80)).Hint("An item on a node that is not published yet cannot be assigned."))
	case !tree.Open(work.Item) && a.BugID != "":
		return nil, fault.New("BUG_CLOSED", "%s is closed", id).Hint("Reopen it first.")
	case !tree.Open(work.Item):
		return nil, fault.New("TODO_CLOSED", "%s is done", id).Hint("Reopen it first.")
	}
	earlier, err := store.One[Record](main.Tx(), "SELECT * FROM dispatches WHERE id = ? AND stage NOT IN (SELECT value FROM json_each(?))", taskOf(work), store.List[string](strings.Fields(settled)))
	if earlier != nil {
		return nil, fault.New("CONFLICT", "%s is already the task %s, which is %s", id, earlier.ID, earlier.Stage).Hint("Cancel or review that one first.")
	}
	return work, err
}

// taskOf returns the ID of an item's latest assignment, or "".
func taskOf(work *maps.WorkItem) string { return tree.AsObject(work.Item["dispatch"]).Text("taskId") }
