package dispatch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/tree"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"codex": standIn, "open": standIn}) }

// standIn adds its command line to $CALLS, and fails if $FAILING names it.
func standIn() {
	name := filepath.Base(os.Args[0])
	calls := must(os.OpenFile(os.Getenv("CALLS"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666))
	fmt.Fprintln(calls, name, strings.Join(os.Args[1:min(len(os.Args), 5)], " "))
	if os.Getenv("FAILING") == name {
		os.Exit(1)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// team is a project with the bug B1, and a service for each part that someone can play.
type team map[string]*maps.Service

func newTeam(t *testing.T, executorID string) team {
	t.Helper()
	p := must(project.Find(t.TempDir(), func(string) string { return "" }))
	db := must(store.Open(t.Context(), p))
	t.Cleanup(func() { _ = db.Close() })
	members := team{human: {DB: db, Project: p, Caller: sessions.Caller{Actor: store.Actor{Kind: store.Human}}}}
	roles := map[string]string{
		executor:    sessions.Executor,
		tester:      sessions.Tester,
		controller:  sessions.Coordinator,
		"bystander": sessions.Executor,
	}
	for part, role := range roles {
		who := sessions.Identity{ID: part, Platform: "codex", Attested: true}
		if part == executor {
			who.ID = executorID
		}
		session := must(sessions.Register(t.Context(), db, p, who))
		session.Role = role
		must(0, db.Write(t.Context(), session.Save))
		members[part] = &maps.Service{DB: db, Project: p, Caller: sessions.AsAgent(p, session)}
	}
	bug := tree.Object{"id": "B1", "title": "It fails"}
	must(maps.Write(t.Context(), members[human], func(m *maps.Map) (*maps.Result, error) {
		return m.Run("", maps.Operation{Type: "attach-bug", ID: "T0", Bug: bug})
	}))
	return members
}

// assign gives B1 to the executor, and wakes nobody.
func (members team) assign(t *testing.T, mode string) *View {
	assignment := Assignment{SessionID: members[executor].Caller.SessionID, BugID: "B1", Mode: mode}
	return must(commit(t.Context(), members[human], func(tx *store.Tx) (string, bool, error) {
		id, err := assign(tx, members[human].Caller, assignment)
		return id, false, err
	}))
}
