package results

import "comet/engine/store"

// Finding is what an Acceptance answers for.
type Finding string

// The findings that can be accepted.
const (
	Lost  Finding = "lost"
	Known Finding = "known"
	// Waiver lifts what `proof: strict` adds. Its key is empty.
	Waiver Finding = "waiver"
)

// Acceptances maps what was accepted in one change to the reason.
type Acceptances map[Finding]map[Key]string

// LoadAcceptances returns a change's acceptances.
func LoadAcceptances(tx *store.Tx, runID string) (Acceptances, error) {
	type row struct {
		Kind                Finding
		Suite, Name, Reason string
	}
	rows, err := store.All[row](tx, "SELECT kind, suite, name, reason FROM acceptances WHERE run_id = ?", runID)
	accepted := Acceptances{Lost: {}, Known: {}, Waiver: {}}
	for _, r := range rows {
		accepted[r.Kind][Key{r.Suite, r.Name}] = r.Reason
	}
	return accepted, err
}

// Accept stores the reason for some findings.
func Accept(tx *store.Tx, runID string, kind Finding, keys []Key, reason string) error {
	return tx.ExecEach("INSERT OR REPLACE INTO acceptances VALUES (?, ?, ?, ?, ?)", len(keys), func(i int) []any {
		return []any{runID, string(kind), keys[i].Suite, keys[i].Name, reason}
	})
}

// Unexcused returns the failures that were not accepted as known.
func (a Acceptances) Unexcused(failed []Test) (unexcused []Test) {
	for _, test := range Innermost(failed) {
		if a[Known][test.Key()] == "" {
			unexcused = append(unexcused, test)
		}
	}
	return unexcused
}
