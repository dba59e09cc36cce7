// Package results stores what runs of tests have told, test by test, and which findings were accepted.
package results

import (
	"comet/engine/store"
	"comet/workflow/internal/runners"
	"comet/workflow/internal/testcode"
)

// Kind is which source ran with which tests.
type Kind string

// The kinds of run. All but Check happen in a scratch copy.
const (
	// Check is the new source with the new tests, in the worktree.
	Check Kind = "check"
	// Base is the base's source with the base's tests.
	Base Kind = "base"
	// Replay is the base's source with the new tests.
	Replay Kind = "replay"
	// Control is the new source with the new tests. It shows that the copy works.
	Control Kind = "control"
)

// Run is one run of a command, without its tests.
type Run struct {
	ID         int64  `db:"id"`
	RunID      string `db:"run_id"`
	EvidenceID *int64 `db:"evidence_id"`
	Kind       Kind   `db:"kind"`
	Command    string `db:"command"`
	testcode.Digests
	// Narrowing identifies the files and tests that it was limited to. It is "" for a whole run.
	Narrowing string `db:"narrowing"`
	// Reusable means that it may stand for another run on the same content.
	Reusable bool `db:"reusable"`
	// Runner is "" for a command that gives an exit status alone.
	Runner string `db:"runner"`
	// Problem is why a runner gave no report.
	Problem string `db:"problem"`
	// Partial means that it stopped early, so that absent tests say nothing.
	Partial bool                       `db:"partial"`
	Broken  store.List[runners.Broken] `db:"broken"`
}

// Reported tells whether the run has results test by test.
func (r *Run) Reported() bool { return r.Runner != "" && r.Problem == "" }

// Complete tells whether every test that the command has got its turn.
func (r *Run) Complete() bool {
	return r.Reported() && r.Narrowing == "" && !r.Partial && len(r.Broken) == 0
}

// Test is one test's result.
type Test struct {
	runners.Test
	// Definition is a hash of a failed test's code, or "" if that was not found.
	Definition string
}

// Key names a test in any run.
type Key struct{ Suite, Name string }

// Key returns the test's key.
func (t Test) Key() Key { return Key{t.Suite, t.Name} }

// Take fills in what a runner has reported, or the reason why it has not, and returns the tests.
func (r *Run) Take(runner string, report *runners.Report, problem error) []Test {
	r.Runner = runner
	if problem != nil {
		r.Problem = problem.Error()
	}
	if report == nil {
		if problem == nil {
			r.Runner = ""
		}
		return nil
	}
	r.Partial, r.Broken = report.Partial, report.Broken
	tests := make([]Test, len(report.Tests))
	for i, test := range report.Tests {
		tests[i].Test = test
	}
	return tests
}

// Save stores a new run with its tests.
func (r *Run) Save(tx *store.Tx, tests []Test) error {
	if _, err := tx.Get(&r.ID, "SELECT coalesce(max(id), 0) + 1 FROM test_runs"); err != nil {
		return err
	}
	if err := tx.Put("test_runs", "id", r); err != nil {
		return err
	}
	const insert = "INSERT OR IGNORE INTO test_results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
	return tx.ExecEach(insert, len(tests), func(i int) []any {
		t := tests[i]
		return []any{r.ID, t.Suite, t.Name, string(t.Status), t.Group, t.File, t.Dir, t.Place, t.Output, t.Definition}
	})
}

// The aliases are the names under which sqlx looks for a Test's fields.
const selectTests = `SELECT suite, name, status, parent AS "group", file, dir, place, output, definition
	FROM test_results WHERE test_run = ?`

// All returns the run's tests: the failed ones, then the passed and the skipped, each by name.
func (r *Run) All(tx *store.Tx) ([]Test, error) {
	return store.All[Test](tx, selectTests+" ORDER BY status, suite, name", r.ID)
}

// Failed returns the run's failed tests.
func (r *Run) Failed(tx *store.Tx) ([]Test, error) {
	return store.All[Test](tx, selectTests+" AND status = 'failed' ORDER BY suite, name", r.ID)
}

// OfEvidence returns the run behind a check's record, or nil if it has none.
func OfEvidence(tx *store.Tx, runID string, evidenceID int64) (*Run, error) {
	return store.One[Run](tx, "SELECT * FROM test_runs WHERE run_id = ? AND evidence_id = ?", runID, evidenceID)
}

// Checks returns the runs of a command that a change has made in its worktree, newest first.
func Checks(tx *store.Tx, runID, command string) ([]Run, error) {
	return store.All[Run](tx, `SELECT * FROM test_runs
		WHERE run_id = ? AND command = ? AND evidence_id NOT NULL ORDER BY id DESC`, runID, command)
}

// On returns the reusable runs of a command on some content, by any change, newest first.
func On(tx *store.Tx, command string, content testcode.Digests) ([]Run, error) {
	return store.All[Run](tx, `SELECT * FROM test_runs
		WHERE source = ? AND tests = ? AND command = ? AND reusable ORDER BY id DESC`,
		content.Source, content.Tests, command)
}

const lastWholeChecks = `SELECT max(id) FROM test_runs
	WHERE evidence_id NOT NULL AND narrowing = '' AND runner <> '' AND problem = '' GROUP BY command`

// Latest returns each command's last whole run in a worktree, newest first.
func Latest(tx *store.Tx) ([]Run, error) {
	return store.All[Run](tx, "SELECT * FROM test_runs WHERE id IN ("+lastWholeChecks+") ORDER BY id DESC")
}

// Failures returns the first n failures of a check, and how many it has. A package that does not
// build counts as one, with no name.
func Failures(tx *store.Tx, runID string, evidenceID int64, n int) (first []runners.Test, total int, err error) {
	run, err := OfEvidence(tx, runID, evidenceID)
	if run == nil {
		return nil, 0, err
	}
	for _, b := range run.Broken {
		first = append(first, runners.Test{Suite: b.Suite, Status: runners.Failed, Place: b.Place, Output: b.Output})
	}
	failed, err := run.Failed(tx)
	for _, test := range Innermost(failed) {
		first = append(first, test.Test)
	}
	return first[:min(len(first), n)], len(first), err
}

// Innermost drops the tests that are among tests only as the parent of another.
func Innermost(tests []Test) (innermost []Test) {
	parents := map[Key]bool{}
	for _, test := range tests {
		parents[Key{test.Suite, test.Group}] = true
	}
	for _, test := range tests {
		if !parents[test.Key()] {
			innermost = append(innermost, test)
		}
	}
	return innermost
}

// Forget removes the runs of changes that are over, but for each command's last, and counts them.
func Forget(tx *store.Tx, runIDs store.List[string]) (int, error) {
	const needless = "run_id IN (SELECT value FROM json_each(?)) AND id NOT IN (" + lastWholeChecks + ")"
	err := tx.Exec("DELETE FROM test_results WHERE test_run IN (SELECT id FROM test_runs WHERE "+needless+")", runIDs)
	if err != nil {
		return 0, err
	}
	return tx.Changed("DELETE FROM test_runs WHERE "+needless, runIDs)
}
