// Package touches remembers which files the hooks saw each Session write.
package touches

import (
	"time"

	"comet/engine/sessions"
	"comet/engine/store"
)

// Record notes that a Session has just written paths.
func Record(tx *store.Tx, sessionID string, paths store.List[string]) error {
	const insert = "INSERT OR REPLACE INTO touches SELECT ?, value, ? FROM json_each(?)"
	return tx.Exec(insert, sessionID, tx.Timestamp(), paths)
}

// RecordUnder notes that paths have just been written for a change.
func RecordUnder(tx *store.Tx, runID string, paths store.List[string]) error {
	const insert = "INSERT OR REPLACE INTO change_touches SELECT value, ?, ? FROM json_each(?)"
	return tx.Exec(insert, runID, tx.Timestamp(), paths)
}

// UnderChanges returns the files that were written for a change, and the last time that each file was written for
// another: one that is under way, or any since a timestamp.
func UnderChanges(tx *store.Tx, runID, since string) (own []string, others map[string]string, err error) {
	type touch struct {
		Path  string `db:"path"`
		RunID string `db:"run_id"`
		At    string `db:"at"`
	}
	const query = `SELECT * FROM change_touches
		WHERE at >= ? OR run_id IN (SELECT run_id FROM v_changes WHERE status = 'active')`
	others = map[string]string{}
	err = store.Each(tx, func(t *touch) error {
		if t.RunID == runID {
			own = append(own, t.Path)
		} else {
			others[t.Path] = max(others[t.Path], t.At)
		}
		return nil
	}, query, since)
	return own, others, err
}

// Any reports whether a hook has seen a Session write anything.
func Any(tx *store.Tx, sessionID string) (bool, error) {
	return tx.Exists("SELECT 1 FROM touches WHERE session_id = ?", sessionID)
}

// Since returns, sorted, the files that a lineage's Sessions have written at or after a timestamp.
func Since(tx *store.Tx, lineageID, timestamp string) ([]string, error) {
	const query = `SELECT DISTINCT path FROM touches JOIN v_sessions ON id = session_id
		WHERE map = ? AND at >= ? ORDER BY path`
	return store.All[string](tx, query, lineageID, timestamp)
}

// Latest returns the last few files that a lineage's Sessions have written, newest first.
func Latest(tx *store.Tx, lineage *sessions.Lineage) ([]string, error) {
	const query = `SELECT path FROM touches WHERE session_id IN (SELECT value FROM json_each(?))
		ORDER BY at DESC LIMIT 20`
	return store.All[string](tx, query, lineage.Aliases)
}

// recently is how long a silent Session still counts as live.
const recently = 2 * time.Hour

// AlsoWorkingOn returns a live Session of another lineage that has lately written a file, or whose plan covers it.
// It returns nil if there is none, or once the caller has written the file too.
func AlsoWorkingOn(tx *store.Tx, caller sessions.Caller, path string) (*sessions.Session, error) {
	// One statement, since a hook asks before each edit.
	const query = `SELECT id FROM v_sessions WHERE id IN (
			SELECT session_id FROM touches WHERE path = ?1 AND at > ?4
			UNION ALL SELECT session_id FROM v_plans, json_each(paths)
			WHERE status = 'working' AND instr(?1 || '/', rtrim(value, '/') || '/') = 1)
		AND map <> ?2 AND ended_at IS NULL AND seen_at > ?4
		AND NOT EXISTS (SELECT 1 FROM touches WHERE session_id = ?3 AND path = ?1) LIMIT 1`
	since := store.Timestamp(tx.Now.Add(-recently))
	var otherID string
	found, err := tx.Get(&otherID, query, path, caller.LineageID(), caller.SessionID, since)
	if err != nil || !found {
		return nil, err
	}
	return sessions.Load(tx, otherID)
}

// Forget removes what is known of some Sessions, and all that is older than the cutoff.
func Forget(tx *store.Tx, sessionIDs store.List[string], cutoff string) error {
	const remove = "DELETE FROM touches WHERE at < ? OR session_id IN (SELECT value FROM json_each(?))"
	if err := tx.Exec(remove, cutoff, sessionIDs); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM change_touches WHERE at < ?", cutoff)
}
