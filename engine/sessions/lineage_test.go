package sessions_test

import (
	"testing"

	"comet/engine/sessions"
	"comet/engine/store"
)

// succeed has a Session take over from the one before it, given whether it has work of its own.
func (w *world) succeed(id string, busy bool) error {
	session := w.load(id)
	return w.db.Write(w.t.Context(), func(tx *store.Tx) error {
		_, err := session.Succeed(tx, "", func(*store.Tx, string, string) (bool, error) { return busy, nil })
		return err
	})
}

func (w *world) grant(id string, nodes ...string) {
	lineage := w.lineageOf(id)
	w.write(func(tx *store.Tx) error {
		return lineage.SetGrant(tx, sessions.Grant{Mode: sessions.GrantNodes, Nodes: nodes})
	})
}

func TestANewSessionCarriesOnOnlyFromAnEndedOneHere(t *testing.T) {
	w := newWorld(t)
	side := w.addWorktree()
	w.write(w.register("ended").End)
	side.register("elsewhere")
	w.register("heir")
	w.register("beside")

	want(t, w.lineageOf("ended").Holder, "heir")
	want(t, w.lineageOf("heir").Aliases, []string{"ended", "heir"})
	want(t, w.lineageOf("elsewhere").Aliases, []string{"elsewhere"})
	want(t, w.lineageOf("beside").Aliases, []string{"beside"})
}

func TestAResumedSessionGetsItsLineageBackOnceItsHeirHasEnded(t *testing.T) {
	w := newWorld(t)
	w.write(w.register("a").End)
	heir := w.register("heir")

	resumed := w.register("a")
	want(t, resumed.Live(), true)
	_, err := store.View(t.Context(), w.db, sessions.AsAgent(w.project, resumed).OwnLineage)
	wantCode(t, err, "STALE_SESSION")

	w.write(resumed.End)
	w.write(heir.End)
	w.register("a")
	want(t, w.lineageOf("heir").Holder, "a")
}

func TestTakingOverAndBack(t *testing.T) {
	w := newWorld(t)
	w.register("a")
	wantCode(t, w.succeed("a", false), "NOT_FOUND")

	w.register("b")
	wantCode(t, w.succeed("b", true), "CONFLICT")
	want(t, w.lineageOf("a").Holder, "a")

	wantCode(t, w.succeed("b", false), "")
	want(t, w.lineageOf("a").Holder, "b")
	want(t, w.load("a").Live(), false)

	wantCode(t, w.succeed("a", true), "") // it leaves no lineage, so it has no work of its own
	want(t, w.lineageOf("b").Holder, "a")
}

func TestANarrowedGrantCannotBeShed(t *testing.T) {
	w := newWorld(t)
	w.register("a")
	w.register("narrowed")
	w.grant("narrowed", "N1")
	wantCode(t, w.succeed("narrowed", false), "FORBIDDEN")

	w.register("c")
	wantCode(t, w.succeed("c", false), "")
	w.write(w.load("narrowed").StartAfresh)
	fresh := w.lineageOf("narrowed")
	want(t, fresh.Aliases, []string{"narrowed"})
	want(t, read(w, fresh.Grant), sessions.Grant{Mode: sessions.GrantNodes, Nodes: []string{"N1"}})
}

func TestGranted(t *testing.T) {
	w := newWorld(t)
	w.register("a")
	granted := func(nodeID string, accepted bool) bool {
		lineage := w.lineageOf("a")
		return read(w, func(tx *store.Tx) (bool, error) { return lineage.Granted(tx, nodeID, accepted) })
	}
	want(t, []bool{granted("N1", true), granted("N1", false)}, []bool{true, false})

	w.grant("a", "N1")
	w.grant("a", "N2")
	want(t, []bool{granted("N1", true), granted("N2", false)}, []bool{false, true})
}

func TestMarksBelongToOneSession(t *testing.T) {
	w := newWorld(t)
	a, b := w.register("a"), w.register("b")
	w.write(func(tx *store.Tx) error {
		want(t, must(a.Mark(tx, "told:N1")), true)
		want(t, must(a.Mark(tx, "told:N1")), false)
		want(t, must(a.Mark(tx, "retold:N1")), true)
		want(t, must(b.HasMark(tx, "told:N1")), false)
		want(t, must(b.Unmark(tx, "")), false)

		want(t, must(a.Unmark(tx, "told:")), true)
		want(t, must(a.HasMark(tx, "told:N1")), false)
		want(t, must(a.HasEitherMark(tx, "told:N1", "retold:N1")), true)
		return nil
	})
}

func TestAnIdleHolderIsClosedOnlyWithItsLineage(t *testing.T) {
	w := newWorld(t)
	w.write(w.register("first").End)
	holder := w.register("holder")
	cutoff := w.register("recent").SeenAt
	w.write(func(tx *store.Tx) error {
		idle := must(sessions.Idle(tx, cutoff))
		want(t, len(idle), 1)
		want(t, idle[0].ID, holder.LineageID())
		want(t, must(sessions.Closed(tx, nil, cutoff)), []string{"first"})

		lineageIDs := []string{holder.LineageID()}
		return sessions.Forget(tx, must(sessions.Closed(tx, lineageIDs, cutoff)), lineageIDs)
	})
	want(t, w.load("holder"), nil)
	want(t, w.lineageOf("recent").Holder, "recent")
}
