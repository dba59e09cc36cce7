package sessions_test

import (
	"testing"

	"comet/engine/sessions"
	"comet/engine/store"
)

// addChanges stores active changes whose run IDs are their names. It fills in the other columns from the schema.
func (w *world) addChanges(names ...string) {
	w.write(func(tx *store.Tx) error {
		var values string
		must(tx.Get(&values, `SELECT group_concat(CASE
			WHEN name IN ('run_id', 'name') THEN '?1' WHEN name = 'workflow' THEN '''full'''
			WHEN name = 'phase' THEN '''open''' WHEN name = 'verify_result' THEN '''pending'''
			ELSE iif(type = 'TEXT', '''''', '0') END) FROM pragma_table_info('changes')`))
		for _, name := range names {
			must(0, tx.Exec("INSERT INTO changes VALUES ("+values+")", name))
		}
		return nil
	})
}

func selected(tx *store.Tx, worktree, sessionID string) string {
	return must(sessions.Selected(tx, worktree, sessionID)).RunID
}

func TestASessionsSelectionLeavesTheDefaultToTheFirst(t *testing.T) {
	w := newWorld(t)
	w.addChanges("one", "two")
	w.write(func(tx *store.Tx) error {
		must(0, sessions.Select(tx, "here", "a", "one"))
		must(0, sessions.Select(tx, "here", "b", "two"))
		want(t, must(sessions.Selected(tx, "here", "b")), sessions.Selection{RunID: "two", Name: "two"})
		want(t, selected(tx, "here", "newcomer"), "one")
		want(t, selected(tx, "there", "a"), "")

		must(0, tx.Exec("UPDATE changes SET abandoned = 1 WHERE name = 'two'"))
		want(t, selected(tx, "here", "b"), "one")
		return nil
	})
}

func TestDroppingSelections(t *testing.T) {
	w := newWorld(t)
	w.addChanges("one")
	w.write(func(tx *store.Tx) error {
		must(0, sessions.Select(tx, "here", "a", "one"))
		must(0, sessions.Select(tx, "here", "b", "one"))
		must(0, sessions.Select(tx, "there", "c", "one"))

		must(0, sessions.DeselectElsewhere(tx, "one", "here"))
		must(0, sessions.ClearSelection(tx, "here", "a"))
		want(t, selected(tx, "there", "c"), "")
		want(t, selected(tx, "here", "a"), "")
		want(t, selected(tx, "here", "b"), "one")

		must(0, sessions.Deselect(tx, "one"))
		want(t, selected(tx, "here", "b"), "")
		return nil
	})
}

func TestAnHeirGetsTheSelection(t *testing.T) {
	w := newWorld(t)
	w.addChanges("default", "own")
	w.write(w.register("a").End)
	w.write(func(tx *store.Tx) error {
		must(0, sessions.Select(tx, "here", "", "default"))
		return sessions.Select(tx, "here", "a", "own")
	})
	w.register("heir")
	want(t, read(w, func(tx *store.Tx) (string, error) { return selected(tx, "here", "heir"), nil }), "own")
}
