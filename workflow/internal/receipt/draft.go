package receipt

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/proof"
	"comet/workflow/internal/state"
)

// Drafter says what the receipts of one worktree's changes would be now.
type Drafter struct{ Prover *proof.Prover }

// Draft returns a change's receipt, as yet unconfirmed. proven is nil if there is no proof.
func (d Drafter) Draft(ctx context.Context, c *changes.Change, proven *proof.Proof) (*Receipt, error) {
	db := d.Prover.Changes.DB
	r := &Receipt{
		Format: Format, Change: c.Name, Workflow: c.Workflow, ArchivedAt: db.Now().UTC().Truncate(time.Millisecond),
		Files: map[string]text.Opt{}, Checks: []Check{}, Dir: c.Dir,
	}
	if err := d.addFiles(ctx, c, r); err != nil {
		return nil, err
	}
	if err := d.addChecks(ctx, c, r); err != nil {
		return nil, err
	}
	if proven != nil {
		r.Proof = new(*proven)
		r.Proof.Unsure = []string{}
		for _, reason := range proven.Unsure {
			r.Proof.Unsure = append(r.Proof.Unsure, d.withoutMachinePaths(reason))
		}
		r.Proof.Summary = d.withoutMachinePaths(proven.Summary)
	}
	err := db.Read(ctx, func(tx *store.Tx) (err error) {
		if r.DroppedTasks, err = droppedTasks(tx, c.RunID); err != nil {
			return err
		}
		r.FailedRounds, err = failedRounds(tx, c)
		return err
	})
	return r, err
}

// failedRounds asks the journal, since a pass sets the state's own count back.
func failedRounds(tx *store.Tx, c *changes.Change) (int, error) {
	const query = "SELECT count(*) FROM v_journal WHERE subject = ? AND kind = 'change.transition' AND summary LIKE ?"
	var rounds int
	_, err := tx.Get(&rounds, query, c.RunID, state.VerifyFail+":%")
	return max(rounds, c.VerifyFailures), err
}

// addChecks takes the runs that speak of the present content, and the checks that were noted by hand.
func (d Drafter) addChecks(ctx context.Context, c *changes.Change, r *Receipt) error {
	checker := d.Prover.Checker
	judge, err := checker.LatestJudge(ctx, c)
	if err != nil {
		return err
	}
	current, whole, err := judge.Current(ctx)
	if err != nil {
		return err
	}
	if !whole {
		r.Unchecked = append(r.Unchecked, "a pinned check has not passed on this content")
	}
	for _, warning := range checker.BlindSpots(ctx, current) {
		r.Unchecked = append(r.Unchecked, d.withoutMachinePaths(warning.Message))
	}
	const enough = 200
	recent, err := store.View(ctx, checker.Changes.DB, func(tx *store.Tx) ([]evidence.Record, error) {
		return evidence.Recent(tx, c.RunID, enough)
	})
	noted := slices.DeleteFunc(recent, func(record evidence.Record) bool { return record.Provenance != evidence.Manual })
	for _, record := range slices.Backward(slices.Concat(noted, current)) {
		check := Check{Cwd: record.Cwd, ExitCode: *record.ExitCode, ByHand: record.Provenance == evidence.Manual}
		for _, word := range record.Argv {
			check.Argv = append(check.Argv, d.withoutMachinePaths(word))
		}
		r.Checks = append(r.Checks, check)
	}
	return err
}

// withoutMachinePaths makes the project's paths relative, and leaves only the last part of this machine's others.
func (d Drafter) withoutMachinePaths(words string) string {
	p := d.Prover.Layout.Project
	words = strings.ReplaceAll(words, p.Dir(), ".")
	parts := strings.Split(words, " ")
	for i, part := range parts {
		start := strings.IndexAny(part, "=`'\"(") + 1
		if filepath.IsAbs(part) {
			start = 0
		}
		if name := part[start:]; isMachinePath(name) {
			parts[i] = part[:start] + filepath.Base(name)
		}
	}
	return strings.Join(parts, " ")
}

// isMachinePath tells a path from a word that only starts with a slash, such as a pattern or a route.
func isMachinePath(name string) bool {
	if !filepath.IsAbs(name) {
		return false
	}
	for filepath.Dir(name) != filepath.Dir(filepath.Dir(name)) {
		name = filepath.Dir(name)
	}
	info, _ := os.Stat(name) // the topmost folder
	return info != nil && name != filepath.Dir(name)
}
