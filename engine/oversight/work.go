package oversight

import (
	"cmp"

	"comet/engine/dispatch"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// Selection is the change that a Session works on, and how far that has come.
type Selection struct {
	RunID     string `db:"run_id" json:"runId"`
	Name      string `db:"name" json:"name"`
	Phase     string `db:"phase" json:"phase"`
	Completed int    `db:"tasks_done" json:"completed"`
	Total     int    `db:"tasks_total" json:"total"`
	// Task is the text of the open task that the Session has claimed, or else of the first that nobody has.
	Task text.Opt `json:"task"`
}

// selectionOf returns nil for a Session with no change. It reads no file, so a list of Sessions stays cheap.
func selectionOf(tx *store.Tx, session *sessions.Session) (*Selection, error) {
	runID, err := session.WorksOn(tx)
	if err != nil || runID == "" {
		return nil, err
	}
	const change = "SELECT run_id, name, phase, tasks_done, tasks_total FROM v_changes WHERE run_id = ?"
	selection, err := store.One[Selection](tx, change, runID)
	if err != nil || selection == nil {
		return nil, err
	}
	const task = `SELECT text FROM v_tasks t
		LEFT JOIN v_claims c ON c.run_id = t.run_id AND task_id = t.id AND expires_at > ?3
		WHERE t.run_id = ?1 AND NOT completed AND (task_id IS NULL OR session_id = ?2)
		ORDER BY task_id IS NULL, position LIMIT 1`
	_, err = tx.Get(&selection.Task, task, runID, session.ID, tx.Timestamp())
	return selection, err
}

// addWork says what a Session is doing, and names one that has no name after that.
func (out *Session) addWork(tx *store.Tx, session *sessions.Session, last trace) (err error) {
	if out.Change, err = selectionOf(tx, session); err != nil {
		return err
	}
	if out.Assignment, err = dispatch.Current(tx, session.LineageID()); err != nil {
		return err
	}
	work := last.Change
	switch {
	case out.Assignment != nil:
		work = out.Assignment.Title
	case out.Change != nil:
		work = out.Change.Name
	case out.Plan != nil:
		work = out.Plan.Summary
	}
	out.Name = cmp.Or(session.Name, sessions.AsName(work), session.Title())
	return nil
}

// trace is what the journal last has of a Session. An agent without hooks gives no other sign of life.
type trace struct {
	SessionID string `db:"session_id"`
	At        string `db:"at"`
	// Change is the last that it worked on, or "".
	Change string `db:"change"`
}

// traces looks at the newest records only, since the journal has no index of Sessions.
func traces(tx *store.Tx) (map[string]trace, error) {
	const query = `SELECT session_id, coalesce(change, '') AS change, max(at) AS at
		FROM (SELECT session_id, actor, change, at FROM v_journal ORDER BY seq DESC LIMIT 5000)
		WHERE actor = 'agent' AND session_id NOT NULL GROUP BY session_id, change ORDER BY at`
	bySession := map[string]trace{}
	return bySession, store.Each(tx, func(latest *trace) error {
		latest.Change = cmp.Or(latest.Change, bySession[latest.SessionID].Change)
		bySession[latest.SessionID] = *latest
		return nil
	}, query)
}
