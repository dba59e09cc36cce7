package sessions

import "comet/engine/store"

// Idle returns the lineages of which no Session has been seen since the cutoff.
func Idle(tx *store.Tx, cutoff string) ([]Lineage, error) {
	const query = "SELECT * FROM seats WHERE id NOT IN (SELECT seat FROM sessions WHERE seen_at >= ?)"
	return store.All[Lineage](tx, query, cutoff)
}

// Closed returns the IDs of the Sessions of closed lineages, and of those
// from which another has carried on and that have not been seen since the cutoff.
func Closed(tx *store.Tx, closedLineageIDs store.List[string], cutoff string) ([]string, error) {
	const query = `SELECT id FROM sessions s WHERE seat IN (SELECT value FROM json_each(?))
		OR seen_at < ? AND id <> (SELECT holder FROM seats WHERE id = s.seat)`
	return store.All[string](tx, query, closedLineageIDs, cutoff)
}

// Forget removes Sessions and lineages. Other packages must first have removed what they keep for those.
func Forget(tx *store.Tx, sessionIDs, lineageIDs store.List[string]) error {
	for _, step := range []struct {
		statement string
		ids       store.List[string]
	}{
		{"DELETE FROM marks WHERE session_id IN (SELECT value FROM json_each(?))", sessionIDs},
		{"DELETE FROM selections WHERE session_id IN (SELECT value FROM json_each(?))", sessionIDs},
		{"DELETE FROM sessions WHERE id IN (SELECT value FROM json_each(?))", sessionIDs},
		{"DELETE FROM grants WHERE seat IN (SELECT value FROM json_each(?))", lineageIDs},
		{"DELETE FROM seats WHERE id IN (SELECT value FROM json_each(?))", lineageIDs},
	} {
		if err := tx.Exec(step.statement, step.ids); err != nil {
			return err
		}
	}
	return nil
}
