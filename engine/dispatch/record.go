package dispatch

import (
	"database/sql/driver"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
)

// Record is an assignment as it is stored. Commands, messages and JSON keys call it a task.
type Record struct {
	ID     string `db:"id" json:"taskId"`
	Seat   string `db:"seat" json:"-"` // see lineageID
	NodeID string `db:"node_id" json:"nodeId"`
	ItemID string `db:"item_id" json:"itemId"`
	Kind   string `db:"kind" json:"kind"`
	Title  string `db:"title" json:"title"`
	Brief  string `db:"brief" json:"brief,omitempty"`
	Mode   string `db:"mode" json:"mode"`
	Stage  string `db:"stage" json:"stage"`
	// Prior is the stage to return to from the queue or an interruption.
	Prior string `db:"prior" json:"-"`
	// Round rises whenever the work is sent back.
	Round int `db:"round" json:"round"`
	// Version rises with each event. A review names the one that it judged.
	Version int `db:"version" json:"resultVersion"`
	// Delivery is stored, received, or uncertain if a wake-up may or may not have arrived.
	Delivery   string   `db:"delivery" json:"delivery"`
	Outcome    text.Opt `db:"outcome" json:"outcome"`
	Summary    text.Opt `db:"summary" json:"summary"`
	TesterSeat string   `db:"tester_seat" json:"-"` // see testerID
	Reports    Reports  `db:"reports" json:"-"`
	UpdatedAt  string   `db:"updated_at" json:"updatedAt"`
	// Assignee is the Session to which it was given. Another may have carried on since.
	Assignee string `db:"assignee" json:"-"`
	// Turn counts the assignments of its item, so that two clones' of the same turn are known for rivals.
	Turn    int          `db:"turn" json:"-"`
	History column[step] `db:"history" json:"-"`
	// Losses say which events of this clone were undone, since another's reached the remote first.
	Losses column[string] `db:"lost" json:"-"`
	Travel string         `db:"travel" json:"-"`
}

// lineageID names the Executor's lineage.
func (r *Record) lineageID() string { return r.Seat }

func (r *Record) setLineageID(id string) { r.Seat = id }

// testerID names the Tester's lineage, or is "".
func (r *Record) testerID() string { return r.TesterSeat }

func (r *Record) setTesterID(id string) { r.TesterSeat = id }

// The values of Record.Delivery.
const (
	stored    = "stored"
	received  = "received"
	uncertain = "uncertain"
)

// The values of Record.Travel: how much of the assignment the remote is known to have.
const (
	neverSent  = "new"
	sentInPart = "changed"
	sent       = "sent"
)

// Reports are what the Sessions have said of an assignment in its current round.
// Those of a round that was sent back stay until the next plan, since the Executor works from them.
type Reports struct {
	Plan    *PlanContent `json:"plan"`
	Handoff *Handoff     `json:"handoff"`
	Verdict *Verdict     `json:"verdict"`
	// Feedback is why it was last sent back.
	Feedback string `json:"feedback"`
}

// Value implements driver.Valuer.
func (r Reports) Value() (driver.Value, error) { return text.Encode(r), nil }

// Scan implements sql.Scanner.
func (r *Reports) Scan(src any) error { return store.ScanJSON(src, r) }

// lookUp returns an assignment, or nil.
func lookUp(tx *store.Tx, id string) (*Record, error) {
	return store.One[Record](tx, "SELECT * FROM dispatches WHERE id = ?", id)
}

func load(tx *store.Tx, id string) (*Record, error) {
	r, err := lookUp(tx, id)
	if err != nil {
		return nil, err
	}
	if r == nil {
		return nil, fault.New("NOT_FOUND", "there is no task %q", text.Clip(id, 60)).
			Hint("List them with `comet map task list`.")
	}
	return r, nil
}

// oldestIn returns a lineage's oldest assignment in one of the stages, or nil.
func oldestIn(tx *store.Tx, lineageID string, set stages) (*Record, error) {
	const query = `SELECT * FROM dispatches WHERE seat = ? AND stage IN (SELECT value FROM json_each(?))
		ORDER BY rowid LIMIT 1`
	return store.One[Record](tx, query, lineageID, set)
}

func (r *Record) save(tx *store.Tx) error {
	r.Version++
	r.UpdatedAt = tx.Timestamp()
	if r.Travel == sent {
		r.Travel = sentInPart
	}
	return tx.Put("dispatches", "id", r)
}

// AnyOpen reports whether a lineage has an assignment that is not over.
func AnyOpen(tx *store.Tx, lineageID string) (bool, error) {
	const query = "SELECT 1 FROM dispatches WHERE seat = ? AND stage NOT IN (SELECT value FROM json_each(?))"
	return tx.Exists(query, lineageID, over())
}

// ActiveLineages lists the lineages with an assignment that is not over, or that has moved since the cutoff.
func ActiveLineages(tx *store.Tx, cutoff string) ([]string, error) {
	const query = `SELECT DISTINCT seat FROM dispatches
		WHERE stage NOT IN (SELECT value FROM json_each(?)) OR updated_at >= ?`
	return store.All[string](tx, query, over(), cutoff)
}

// Forget removes the assignments of some lineages, with their reviews.
func Forget(tx *store.Tx, lineageIDs store.List[string]) error {
	const theirs = "FROM dispatches WHERE seat IN (SELECT value FROM json_each(?))"
	if err := tx.Exec("DELETE FROM reviews WHERE task_id IN (SELECT id "+theirs+")", lineageIDs); err != nil {
		return err
	}
	return tx.Exec("DELETE "+theirs, lineageIDs)
}
