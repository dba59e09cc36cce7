package evidence

import (
	"runtime"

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
	// Rewritten names the inputs that were written during the run, and ended as they began.
	Rewritten store.List[string] `db:"rewritten" json:"-"`
}

// Who ran a check. Only Runtime is evidence.
const (
	Runtime = "runtime"
	Manual  = "manual"
)

// Platform names where this program runs. A result from elsewhere does not count.
const Platform = runtime.GOOS + "/" + runtime.GOARCH

// Command returns what was run.
func (r *Record) Command() project.Command { return project.Command{Argv: r.Argv, Cwd: r.Cwd} }

func (r *Record) ran(command project.Command) bool { return Same(r.Command(), command) }

// Passed reports whether the run ended with status 0.
func (r *Record) Passed() bool { return r.ExitCode != nil && *r.ExitCode == 0 }

// counts reports whether it passed here, with its inputs left alone.
func (r *Record) counts() bool {
	return r.Passed() && r.InputsBefore == r.InputsAfter && r.Platform == Platform
}

// Origin is the ID of the run itself, of which the record may be a reuse.
func (r *Record) Origin() int64 {
	if r.ReusedFrom != nil {
		return *r.ReusedFrom
	}
	return r.ID
}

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
	return tx.Exec(`UPDATE evidence SET exit_code = ?, duration_ms = ?, inputs_after = ?, log_hash = ?, rewritten = ?
		WHERE id = ? AND exit_code IS NULL`, r.ExitCode, r.DurationMS, r.InputsAfter, r.LogHash, r.Rewritten, r.ID)
}

func rewrittenBefore(tx *store.Tx, r *Record) (paths store.List[string], err error) {
	_, err = tx.Get(&paths, `SELECT rewritten FROM evidence
		WHERE id < ? AND argv = ? AND cwd = ? AND exit_code NOT NULL AND provenance = 'runtime' AND reused_from IS NULL
		ORDER BY id DESC LIMIT 1`, r.ID, r.Argv, r.Cwd)
	return paths, err
}

// Latest returns the records that can still count, newest first: the last of
// each command in each scope, and those that verification consumed.
func Latest(tx *store.Tx, runID string) ([]Record, error) {
	return store.All[Record](tx, `SELECT * FROM evidence WHERE run_id = ?1 AND (consumed OR id IN
		(SELECT max(id) FROM evidence WHERE run_id = ?1 AND provenance = 'runtime' GROUP BY scope, argv, cwd))
		ORDER BY id DESC`, runID)
}

// Recent returns a change's last n records, newest first.
func Recent(tx *store.Tx, runID string, n int) ([]Record, error) {
	return store.All[Record](tx, "SELECT * FROM evidence WHERE run_id = ? ORDER BY id DESC LIMIT ?", runID, n)
}

// ByID returns a record, or nil.
func ByID(tx *store.Tx, id int64) (*Record, error) {
	return store.One[Record](tx, "SELECT * FROM evidence WHERE id = ?", id)
}

// LastOn returns the newest --local run of a command on the inputs with this digest, or nil.
func LastOn(tx *store.Tx, runID string, command project.Command, digest string) (*Record, error) {
	return store.One[Record](tx, `SELECT * FROM evidence
		WHERE run_id = ? AND argv = ? AND cwd = ? AND inputs_before = ? AND local ORDER BY id DESC LIMIT 1`,
		runID, store.List[string](command.Argv), command.Cwd, digest)
}

// Overtaken reports whether a later run of the record's command has not passed.
func (r *Record) Overtaken(tx *store.Tx) (bool, error) {
	return tx.Exists(`SELECT 1 FROM evidence WHERE run_id = ? AND id > ? AND argv = ? AND cwd = ?
		AND provenance = 'runtime' AND exit_code IS NOT 0`, r.RunID, r.ID, r.Argv, r.Cwd)
}

// RanSince reports whether a change has a run that is newer than the first of records, as Latest gave them.
func RanSince(tx *store.Tx, runID string, records []Record) (bool, error) {
	newest := int64(0)
	if len(records) > 0 {
		newest = records[0].ID
	}
	return tx.Exists("SELECT 1 FROM evidence WHERE run_id = ? AND id > ? AND provenance = 'runtime'", runID, newest)
}

// Consume marks exactly these records as the ones that verification passed on.
func Consume(tx *store.Tx, runID string, ids store.List[int64]) error {
	return tx.Exec(`UPDATE evidence SET consumed = NOT consumed
		WHERE run_id = ? AND consumed <> (id IN (SELECT value FROM json_each(?)))`, runID, ids)
}

// Void ends a change's verification, and the passes that cannot be reused.
func Void(tx *store.Tx, runID string) error {
	return tx.Exec("UPDATE evidence SET consumed = 0, voided = 1 WHERE run_id = ?", runID)
}

const unreusable = " WHERE run_id = ? AND provenance = 'runtime' AND NOT local AND NOT voided AND exit_code = 0"

// HasUnreusable reports whether a change has passes that only the conversation which ran them could vouch for.
func HasUnreusable(tx *store.Tx, runID string) (bool, error) {
	return tx.Exists("SELECT 1 FROM evidence"+unreusable, runID)
}

// VoidUnreusable ends those passes.
func VoidUnreusable(tx *store.Tx, runID string) error {
	return tx.Exec("UPDATE evidence SET voided = 1"+unreusable, runID)
}
