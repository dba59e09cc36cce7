package sessions

import "comet/engine/store"

// A mark is a word that stays with a Session between hooks, such as that it has had its briefing.

// HasMark reports whether the Session has a mark.
func (s *Session) HasMark(tx *store.Tx, mark string) (bool, error) {
	return tx.Exists("SELECT 1 FROM marks WHERE session_id = ? AND mark = ?", s.ID, mark)
}

// HasEitherMark reports whether the Session has one of two marks.
func (s *Session) HasEitherMark(tx *store.Tx, one, other string) (bool, error) {
	return tx.Exists("SELECT 1 FROM marks WHERE session_id = ? AND mark IN (?, ?)", s.ID, one, other)
}

// MarksAmong returns those of some marks that the Session has.
func (s *Session) MarksAmong(tx *store.Tx, marks ...string) ([]string, error) {
	const query = "SELECT mark FROM marks WHERE session_id = ? AND mark IN (SELECT value FROM json_each(?))"
	return store.All[string](tx, query, s.ID, store.List[string](marks))
}

// Mark gives the Session a mark, and reports whether it is new.
func (s *Session) Mark(tx *store.Tx, mark string) (bool, error) {
	added, err := tx.Changed("INSERT OR IGNORE INTO marks VALUES (?, ?)", s.ID, mark)
	return added > 0, err
}

// Unmark removes the Session's marks that start with prefix, and reports whether there were any.
func (s *Session) Unmark(tx *store.Tx, prefix string) (bool, error) {
	removed, err := tx.Changed("DELETE FROM marks WHERE session_id = ? AND instr(mark, ?) = 1", s.ID, prefix)
	return removed > 0, err
}

// UnmarkAllBut removes the Session's other marks.
func (s *Session) UnmarkAllBut(tx *store.Tx, kept string) error {
	return tx.Exec("DELETE FROM marks WHERE session_id = ? AND mark <> ?", s.ID, kept)
}
