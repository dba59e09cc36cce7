package sessions_test

import (
	"path/filepath"
	"strings"
	"testing"

	"comet/engine/sessions"
	"comet/engine/store"
)

func TestOnlyAnAttestedIdentityStartsASession(t *testing.T) {
	w := newWorld(t)
	nobody, err := sessions.Register(t.Context(), w.db, w.project, sessions.Identity{})
	wantCode(t, err, "")
	want(t, nobody, nil)

	_, err = sessions.Register(t.Context(), w.db, w.project, sessions.Identity{ID: "a"})
	wantCode(t, err, "UNKNOWN_SESSION")

	started := w.register("a")
	want(t, []string{started.Role, started.Branch}, []string{sessions.Executor, "trunk"})
	want(t, must(sessions.Register(t.Context(), w.db, w.project, sessions.Identity{ID: "a"})), started)
}

func TestAnIDIsShortAndPlain(t *testing.T) {
	w := newWorld(t)
	for _, id := range []string{" ", "two\nlines", "escape\x1b", strings.Repeat("x", 201)} {
		_, err := sessions.Register(t.Context(), w.db, w.project, attested(id))
		wantCode(t, err, "INVALID_ARGUMENT")
		want(t, w.load(id), nil)
	}
}

func TestTheFirstNameStays(t *testing.T) {
	w := newWorld(t)
	session := w.register("a")
	for _, name := range []string{"", "Fix the\n login", "Later"} {
		w.write(func(tx *store.Tx) error { return session.Seen(tx, name) })
	}
	want(t, w.load("a").Label(), "Fix the login · trunk")
}

func TestASessionFollowsItsBranch(t *testing.T) {
	w := newWorld(t)
	w.register("a")
	git(w.project.Dir(), "switch", "--quiet", "--create", "topic")
	w.project = find(w.project.Dir())
	w.register("a")
	want(t, w.load("a").Branch, "topic")
}

func TestACommandNeedsTheSessionsOwnWorktree(t *testing.T) {
	w := newWorld(t)
	side := w.addWorktree()
	w.register("a")

	want(t, side.register("a").Worktree, w.project.Dir()) // a hook serves it anywhere, and leaves it bound
	_, err := sessions.Resolve(t.Context(), w.db, side.project, attested("a"))
	wantCode(t, err, "SESSION_ALREADY_BOUND")

	wantCode(t, sessions.Rebind(t.Context(), w.db, side.project, attested("a")), "")
	want(t, must(sessions.Resolve(t.Context(), w.db, side.project, attested("a"))).Branch, "side")
}

func TestBindingStates(t *testing.T) {
	w := newWorld(t)
	state := func(from *world) string { return must(sessions.Inspect(t.Context(), w.db, from.project, "a")).State }
	side := w.addWorktree()
	want(t, state(side), "unbound")

	side.register("a")
	want(t, []string{state(side), state(w)}, []string{"current", "other-worktree"})

	moved := filepath.Join(t.TempDir(), "moved")
	git(w.project.Dir(), "worktree", "move", side.project.Dir(), moved)
	side.project = find(moved)
	want(t, []string{state(side), state(w)}, []string{"moved", "stale"})

	side.register("a")
	want(t, state(side), "current")
}

func TestTheMainBranchMustExist(t *testing.T) {
	w := newWorld(t)
	bind := func(main sessions.MainBranch) error {
		return sessions.BindMainBranch(t.Context(), w.db, w.project, store.Actor{Kind: store.Agent}, &main)
	}
	wantCode(t, bind(sessions.MainBranch{Branch: "main"}), "NOT_FOUND")
	wantCode(t, bind(sessions.MainBranch{Branch: "trunk", Remote: "origin"}), "NOT_FOUND")
	want(t, read(w, sessions.LoadMainBranch), nil)

	wantCode(t, bind(sessions.MainBranch{Branch: "trunk"}), "") // it is current, though it has no commit
	want(t, read(w, sessions.LoadMainBranch), &sessions.MainBranch{Branch: "trunk"})
}
