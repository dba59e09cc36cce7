// Package fingerprints remembers what things looked like at a moment of a change's life, so that a
// later edit is noticed.
package fingerprints

import (
	"context"
	"slices"

	"comet/engine/store"
	"comet/engine/text"
)

// Moment is when a fingerprint was taken. A change has at most one of each.
type Moment string

// The moments.
const (
	// Confirmed has what the user agreed to archive.
	Confirmed Moment = "confirmed"
	// VerifyFailed has the reports of the rounds that failed.
	VerifyFailed Moment = "verify-failed"
	// Ticked has the requirements as the finished tasks knew them.
	Ticked Moment = "ticked"
	// Archived has the files that the archived work had altered.
	Archived Moment = "archived"
)

// Fingerprint maps the name of each thing to a hash of it.
type Fingerprint map[string]string

// Load returns a fingerprint, or nil if none was taken.
func Load(tx *store.Tx, runID string, moment Moment) (f Fingerprint, err error) {
	var stored string
	found, err := tx.Get(&stored, "SELECT hashes FROM fingerprints WHERE run_id = ? AND moment = ?", runID, moment)
	if !found {
		return nil, err
	}
	return f, store.ScanJSON(stored, &f)
}

// Read is Load on a snapshot of its own.
func Read(ctx context.Context, db *store.DB, runID string, moment Moment) (Fingerprint, error) {
	return store.View(ctx, db, func(tx *store.Tx) (Fingerprint, error) { return Load(tx, runID, moment) })
}

// Save replaces a fingerprint.
func (f Fingerprint) Save(tx *store.Tx, runID string, moment Moment) error {
	return tx.Exec("INSERT OR REPLACE INTO fingerprints VALUES (?, ?, ?)", runID, moment, text.Encode(f))
}

// Differences names, in order, the things that only one of the two has, or has otherwise.
func (f Fingerprint) Differences(other Fingerprint) (names []string) {
	for name, hash := range f {
		if other[name] != hash {
			names = append(names, name)
		}
	}
	for name := range other {
		if _, shared := f[name]; !shared {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// OfText hashes a document so that only its words count.
func OfText(content []byte) string { return text.Hash(text.OneLine(string(content))) }
