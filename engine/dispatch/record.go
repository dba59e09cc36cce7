package dispatch

import (
	"cmp"
	"database/sql/driver"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// Record is one assignment. Its ID is also its delivery's.
type Record struct {
	ID     string `db:"id" json:"taskId"`
	Seat   string `db:"seat" json:"-"`
	NodeID string `db:"node_id" json:"nodeId"`
	ItemID string `db:"item_id" json:"itemId"`
	Kind   string `db:"kind" json:"kind"`
	Title  string `db:"title" json:"title"`
	Brief  string `db:"brief" json:"brief,omitempty"`
	Mode   string `db:"mode" json:"mode"`
	Stage  string `db:"stage" json:"stage"`
	Prior  string `db:"prior" json:"-"`
	Round  int    `db:"round" json:"round"`
	// Version rises with each event. A review names the one that it judged.
	Version int `db:"version" json:"resultVersion"`
	// Delivery is stored, received, or uncertain if a wake-up may or may not have arrived.
	Delivery   string   `db:"delivery" json:"delivery"`
	Outcome    text.Opt `db:"outcome" json:"outcome"`
	Summary    text.Opt `db:"summary" json:"summary"`
	TesterSeat string   `db:"tester_seat" json:"-"`
	Reports    Reports  `db:"reports" json:"-"`
	UpdatedAt  string   `db:"updated_at" json:"updatedAt"`
}

// Reports are what the Sessions have said of a task in its current round.
type Reports struct {
	Plan    *PlanContent `json:"plan"`
	Handoff *Handoff     `json:"handoff"`
	Verdict *Verdict     `json:"verdict"`
	// Feedback is why it was last sent back.
	Feedback string `json:"feedback,omitempty"`
}

// Value implements driver.Valuer.
func (r Reports) Value() (driver.Value, error) { return text.Encode(r), nil }

// Scan implements sql.Scanner.
func (r *Reports) Scan(src any) error { return store.ScanJSON(src, r) }

// View is a task as callers see it.
type View struct {
	Task
	Reports
	SessionID string   `json:"sessionId"`
	Label     string   `json:"label"`
	Tester    text.Opt `json:"tester"`
	Controls  []string `json:"controls"`
	Next      string   `json:"next,omitempty"`
	Duplicate bool     `json:"duplicate,omitempty"`
	// Notice says why the Session could not be woken.
	Notice string `json:"notice,omitempty"`
}

func holderOf(tx *store.Tx, seat string) (*sessions.Session, error) {
	holder, err := store.One[sessions.Session](tx, "SELECT s.* FROM seats JOIN sessions s ON s.id = holder WHERE seats.id = ?", seat)
	return cmp.Or(holder, &sessions.Session{}), err
}

func (task *Record) view(tx *store.Tx) (*View, error) {
	holder, err1 := holderOf(tx, task.Seat)
	checker, err2 := holderOf(tx, task.TesterSeat)
	v := &View{Task: *task, Reports: task.Reports, SessionID: holder.ID, Label: holder.Label(), Controls: task.controls(), Next: task.next()}
	if checker.ID != "" {
		v.Tester = text.Opt(checker.Label())
	}
	return v, cmp.Or(err1, err2)
}

func load(tx *store.Tx, id string) (*Record, error) {
	task, err := store.One[Record](tx, "SELECT * FROM dispatches WHERE id = ?", id)
	if task == nil && err == nil {
		err = fault.New("NOT_FOUND", "there is no task %q", text.Clip(id, 60)).Hint("List them with `comet map task list`.")
	}
	return task, err
}

// List returns the tasks that concern the caller, newest first: all for a
// controller, and else its own and those that it may test.
func List(tx *store.Tx, caller sessions.Caller) ([]*View, error) {
	role, err := roleOf(tx, caller)
	if err != nil {
		return nil, err
	}
	tasks, err := store.All[Record](tx, `SELECT * FROM dispatches WHERE ?1 OR seat = ?2 OR tester_seat = ?2 OR ?3 AND stage = 'awaiting-ci'
		ORDER BY stage IN ('accepted', 'cancelled', 'closed'), rowid DESC LIMIT 200`, caller.Human() || role == sessions.Coordinator, caller.Seat, role == sessions.Tester)
	views := make([]*View, len(tasks))
	for i := range tasks {
		if views[i], err = tasks[i].view(tx); err != nil {
			break
		}
	}
	return views, err
}

// AwaitsHuman reports whether a human can settle the task now.
func (v *View) AwaitsHuman() bool { return in(v.Stage, "finished awaiting-merge plan-ready") }

// Current returns the task that occupies a seat, or nil.
func Current(tx *store.Tx, seat string) (*View, error) {
	task, err := store.One[Record](tx, "SELECT * FROM dispatches WHERE seat = ? AND stage IN (SELECT value FROM json_each(?))", seat, store.List[string](strings.Fields(occupying)))
	if task == nil {
		return nil, err
	}
	return task.view(tx)
}

// roleOf returns "" for the human.
func roleOf(tx *store.Tx, caller sessions.Caller) (string, error) {
	if caller.Human() {
		return "", nil
	}
	if _, err := caller.OwnLineage(tx); err != nil {
		return "", err
	}
	session, err := sessions.Require(tx, caller.SessionID)
	if err != nil {
		return "", err
	}
	return session.Role, nil
}

// parts returns what the caller is to a task. Nobody controls or tests its own work.
func (task *Record) parts(tx *store.Tx, caller sessions.Caller) ([]string, error) {
	role, err := roleOf(tx, caller)
	switch {
	case err != nil:
		return nil, err
	case caller.Human():
		return []string{human, controller}, nil
	case caller.Seat == task.Seat:
		return []string{executor}, nil
	case role == sessions.Coordinator:
		return []string{controller}, nil
	case role == sessions.Tester && (task.TesterSeat == "" || task.TesterSeat == caller.Seat):
		return []string{tester}, nil
	}
	return nil, fault.New("FORBIDDEN", "%s is another Session's task", task.ID).Hint("List your own with `comet map task list`.")
}

// find returns the caller's transition for an event. repeated means that the task is already where it leads.
func (task *Record) find(tx *store.Tx, caller sessions.Caller, event string) (found transition, repeated bool, err error) {
	parts, err := task.parts(tx, caller)
	if err != nil {
		return found, false, err
	}
	theirs := slices.DeleteFunc(transitions(), func(t transition) bool { return t.event != event || !slices.Contains(parts, t.by) })
	if len(theirs) == 0 {
		return found, false, fault.New("FORBIDDEN", "%s is not for this task's %s", event, parts[0]).Hint("%s", cmp.Or(task.next(), "The task is over."))
	}
	for _, t := range theirs {
		if t.fits(task) {
			return t, false, nil
		}
		repeated = repeated || t.reached(task)
	}
	return found, repeated, fault.New("CONFLICT", "a %s task that is %s cannot take %s", task.Mode, task.Stage, event).Hint("%s", cmp.Or(task.next(), "The task is over."))
}

// fire makes a transition, tells those who must act next, and lets the Session's next task out of the queue.
func (task *Record) fire(tx *store.Tx, caller sessions.Caller, t transition) error {
	from := task.Stage
	switch task.Stage = t.to; {
	case t.to == back:
		task.Stage = task.Prior
	case t.to == "interrupted" && from != "resuming":
		task.Prior = from
	case t.to == "rework" || t.to == "plan-rejected":
		task.Round++
	}
	switch {
	case t.by == executor:
		task.Delivery = "received"
	case in(task.Stage, needsExecutor):
		task.Delivery = "stored"
	}
	if t.to == "rework" {
		task.TesterSeat, task.Outcome, task.Summary = "", "", ""
		if err := task.queueIfBusy(tx); err != nil {
			return err
		}
	}
	if err := cmp.Or(task.save(tx), task.announce(tx, caller.Actor)); err != nil || in(task.Stage, occupying) {
		return err
	}
	return promote(tx, task.Seat)
}

func (task *Record) save(tx *store.Tx) error {
	task.Version++
	task.UpdatedAt = tx.Timestamp()
	return tx.Put("dispatches", "id", task)
}

func busy(tx *store.Tx, seat, except string) (bool, error) {
	return tx.Exists("SELECT 1 FROM dispatches WHERE seat = ? AND id <> ? AND stage IN (SELECT value FROM json_each(?))", seat, except, store.List[string](strings.Fields(occupying)))
}

func (task *Record) queueIfBusy(tx *store.Tx) error {
	occupied, err := busy(tx, task.Seat, task.ID)
	if occupied {
		task.Stage, task.Prior = "queued", task.Stage
	}
	return err
}

// promote starts a free Session's oldest queued task.
func promote(tx *store.Tx, seat string) error {
	if occupied, err := busy(tx, seat, ""); occupied || err != nil {
		return err
	}
	task, err := store.One[Record](tx, "SELECT * FROM dispatches WHERE seat = ? AND stage = 'queued' ORDER BY rowid LIMIT 1", seat)
	if task == nil {
		return err
	}
	task.Stage, task.Delivery = task.Prior, "stored"
	return cmp.Or(task.save(tx), task.announce(tx, store.Actor{Kind: store.System}))
}

// announce puts the task's new stage in the inbox of its Session, its Tester, the Coordinators, and all Testers if it awaits one.
func (task *Record) announce(tx *store.Tx, actor store.Actor) error {
	seats, err := store.All[string](tx, `SELECT ?1 UNION SELECT ?3 WHERE ?3 <> '' UNION SELECT seat FROM sessions s JOIN seats ON seats.id = seat AND holder = s.id
		WHERE ended_at = '' AND (role = 'coordinator' OR role = 'tester' AND ?2)`, task.Seat, task.Stage == "awaiting-ci", task.TesterSeat)
	for _, seat := range seats {
		err = cmp.Or(err, maps.Announce(tx, actor, seat, "task", "task "+task.ID+" is "+task.Stage+" (see `comet map task list`): "+text.Clip(task.Title, 120), task.NodeID))
	}
	return err
}

// AnyOpen reports whether a lineage has an assignment that is not over.
func AnyOpen(tx *store.Tx, lineageID string) (bool, error) {
	return tx.Exists("SELECT 1 FROM dispatches WHERE seat = ? AND stage NOT IN ('accepted', 'cancelled', 'closed')", lineageID)
}
