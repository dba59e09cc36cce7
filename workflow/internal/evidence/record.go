package evidence

import (
	"runtime"
	"slices"

	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// Record is one run of a check, one reuse of a run, or a manual note.
type Record struct {
	ID           int64              `db:"id" json:"sequence"`
	RunID        string             `db:"run_id" json:"runId"`
	Scope        string             `db:"scope" json:"scope"`
	Provenance   string             `db:"provenance" json:"provenance"`
	Argv         store.List[string] `db:"argv" json:"argv"`
	Cwd          string             `db:"cwd" json:"cwd"`
	Local        bool               `db:"local" json:"reusable"`
	CheckEpoch   int                `db:"check_epoch" json:"checkEpoch"`
	Platform     string             `db:"platform" json:"environment"`
	StartedAt    string             `db:"started_at" json:"timestamp"`
	DurationMS   int64              `db:"duration_ms" json:"durationMs"`
	ExitCode     *int               `db:"exit_code" json:"exitCode"`
	InputsBefore text.Opt           `db:"inputs_before" json:"inputBefore"`
	InputsAfter  text.Opt           `db:"inputs_after" json:"inputAfter"`
	LogRef       text.Opt           `db:"log_ref" json:"logRef"`
	LogHash      text.Opt           `db:"log_hash" json:"logHash"`
	ReusedFrom   *int64             `db:"reused_from" json:"reusedFrom,omitempty"`
	Voided       bool               `db:"voided" json:"-"`
	Consumed     bool               `db:"consumed" json:"-"`
}

// Platform names where this program runs. A result from elsewhere does not count.
const Platform = runtime.GOOS + "/" + runtime.GOARCH

// Command returns what was run.
func (r *Record) Command() project.Command { return project.Command{Argv: r.Argv, Cwd: r.Cwd} }

func (r *Record) ran(command project.Command) bool {
	return r.Cwd == command.Cwd && slices.Equal(r.Argv, command.Argv)
}

func (r *Record) passed() bool { return r.ExitCode != nil && *r.ExitCode == 0 }

// NeverStarted reports whether the program could not be found.
func (r *Record) NeverStarted() bool { return r.ExitCode != nil && *r.ExitCode == exitMissing }

// Insert stores a new record and gives it its ID.
func (r *Record) Insert(tx *store.Tx) error {
	r.StartedAt = tx.Timestamp()
	if _, err := tx.Get(&r.ID, "SELECT coalesce(max(id), 0) + 1 FROM evidence"); err != nil {
		return err
	}
	return tx.Put("evidence", "id", r)
}

// Finish stores how a run ended.
func (r *Record) Finish(tx *store.Tx) error {
	return tx.Exec("UPDATE evidence SET exit_code = ?, duration_ms = ?, inputs_after = ?, log_hash = ? WHERE id = ? AND exit_code IS NULL",
		r.ExitCode, r.DurationMS, r.InputsAfter, r.LogHash, r.ID)
}

// Latest returns the records that can still count, newest first: the last of
// each command in each scope, and those that verification consumed.
func Latest(tx *store.Tx, runID string) ([]Record, error) {
	return store.All[Record](tx, `SELECT * FROM evidence WHERE run_id = ?1 AND (consumed OR id IN
		(SELECT max(id) FROM evidence WHERE run_id = ?1 AND provenance = 'runtime' GROUP BY scope, argv, cwd)) ORDER BY id DESC`, runID)
}

// Consume marks exactly these records as the ones that verification passed on.
func Consume(tx *store.Tx, runID string, ids []int64) error {
	return tx.Exec("UPDATE evidence SET consumed = NOT consumed WHERE run_id = ? AND consumed <> (id IN (SELECT value FROM json_each(?)))", runID, store.List[int64](ids))
}
