package sessions

import "comet/engine/store"

// Selection is the change that commands and the write gate go by. Each Session has its own in each worktree,
// and a worktree has a default, which is stored under the Session ID "".
type Selection struct {
	RunID string `db:"run_id"`
	Name  string `db:"name"`
}

// Selected returns the active change that a Session has selected, else the worktree's default, else a zero Selection.
func Selected(tx *store.Tx, worktree, sessionID string) (Selection, error) {
	const query = `SELECT run_id, name FROM selections s JOIN v_changes USING (run_id)
		WHERE s.worktree = ? AND session_id IN (?, '') AND status = 'active' ORDER BY session_id DESC LIMIT 1`
	var selected Selection
	_, err := tx.Get(&selected, query, worktree, sessionID)
	return selected, err
}

// SelectedBy returns the run ID of what Selected gives for a Session in its own worktree, or "".
// It is for hooks, and spares them the changes' table: a retired change is selected no longer.
func SelectedBy(tx *store.Tx, sessionID string) (runID string, err error) {
	const query = `SELECT run_id FROM selections WHERE worktree = (SELECT worktree FROM sessions WHERE id = ?1)
		AND session_id IN (?1, '') ORDER BY session_id DESC LIMIT 1`
	_, err = tx.Get(&runID, query, sessionID)
	return runID, err
}

// WorksOn is SelectedBy, except that the worktree's default is not the work of a Session that has ended.
func (s *Session) WorksOn(tx *store.Tx) (runID string, err error) {
	if s.Live() {
		return SelectedBy(tx, s.ID)
	}
	_, err = tx.Get(&runID, "SELECT run_id FROM selections WHERE worktree = ? AND session_id = ?", s.Worktree, s.ID)
	return runID, err
}

// Select selects a change for a Session, or with no Session for the worktree.
// A Session's choice also becomes the worktree's default if it has none.
func Select(tx *store.Tx, worktree, sessionID, runID string) error {
	if err := tx.Exec("INSERT OR IGNORE INTO selections VALUES (?, '', ?)", worktree, runID); err != nil {
		return err
	}
	return tx.Exec("INSERT OR REPLACE INTO selections VALUES (?, ?, ?)", worktree, sessionID, runID)
}

// ClearSelection leaves a Session and its worktree with no change selected.
func ClearSelection(tx *store.Tx, worktree, sessionID string) error {
	return tx.Exec("DELETE FROM selections WHERE worktree = ? AND session_id IN (?, '')", worktree, sessionID)
}

// Deselect drops every selection of a change.
func Deselect(tx *store.Tx, runID string) error {
	return tx.Exec("DELETE FROM selections WHERE run_id = ?", runID)
}

// DeselectElsewhere drops a change's selections in all worktrees but one.
func DeselectElsewhere(tx *store.Tx, runID, worktree string) error {
	return tx.Exec("DELETE FROM selections WHERE run_id = ? AND worktree <> ?", runID, worktree)
}

func passSelections(tx *store.Tx, fromSessionID, toSessionID string) error {
	return tx.Exec("UPDATE OR REPLACE selections SET session_id = ? WHERE session_id = ?", toSessionID, fromSessionID)
}
