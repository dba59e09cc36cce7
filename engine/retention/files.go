package retention

import (
	"os"
	"path"
	"slices"
	"time"

	"comet/engine/store"
)

// neededFiles returns, sorted, the logs and lists of inputs on which an active change's evidence rests.
func neededFiles(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, `SELECT value
		FROM v_evidence e JOIN v_changes c USING (run_id), json_each(json_array(e.log, 'inputs/' || e.inputs))
		WHERE c.status = 'active' AND value NOT NULL ORDER BY 1`)
}

// files removes old logs and lists of inputs that are not needed.
func (r *Removed) files(db *store.DB, needed []string, cutoff time.Time) error {
	// A check that began after neededFiles ran has files that it does not name.
	if recent := db.Now().Add(-time.Minute); cutoff.After(recent) {
		cutoff = recent
	}
	for _, folder := range []string{"logs", "inputs"} {
		entries, err := db.Dir().List(folder)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if _, keep := slices.BinarySearch(needed, name); keep {
				continue
			}
			info, err := entry.Info()
			if err != nil || !info.ModTime().Before(cutoff) {
				continue
			}
			if !r.DryRun && os.Remove(db.Dir().Abs(name)) != nil {
				continue
			}
			r.Bytes += info.Size()
			if folder == "logs" {
				r.Logs++
			}
		}
	}
	return nil
}
