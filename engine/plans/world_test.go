package plans_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"comet/engine/archives"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/mapsync"
	"comet/engine/plans"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/tree"
)

const sampleMap = `{"root":{"id":"T0","title":"Shop","children":[
	{"id":"API","title":"API","owns":["api/"]}, {"id":"WEB","title":"Web","owns":["web/"]}]}}`

// world is a Session in a Git repository with a real database. It has committed api/a.go and web/w.js.
type world struct {
	t            *testing.T
	agent, human *maps.Service
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	dir := t.TempDir()
	write(dir, "api/a.go", "first")
	write(dir, "web/w.js", "first")
	git(dir, "init", "--quiet", "--template=")
	git(dir, "add", ".")
	git(dir, "commit", "--quiet", "--message=First")
	p := must(project.Find(dir, func(string) string { return "" }))
	db := must(store.Open(t.Context(), p))
	t.Cleanup(func() { db.Close() })
	session := must(sessions.Register(t.Context(), db, p, sessions.Identity{ID: "a", Attested: true}))
	w := &world{
		t:     t,
		agent: &maps.Service{DB: db, Project: p, Caller: sessions.AsAgent(p, session)},
		human: &maps.Service{DB: db, Project: p, Caller: sessions.As(p, store.Actor{Kind: store.Human})},
	}
	must(w.human.Import(t.Context(), "map.json", []byte(sampleMap)))
	return w
}

func git(dir string, args ...string) {
	command := exec.Command("git", append([]string{"-c", "user.name=A", "-c", "user.email=a@example.com"}, args...)...)
	command.Dir, command.Env = dir, []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	must(command.Output())
}

func write(dir, name, content string) {
	must(0, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o777))
	must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
}

func (w *world) edit(name, content string) { write(w.agent.Project.Dir(), name, content) }

func apiPlan() plans.Request {
	return plans.Request{Approved: true, Summary: "Limit the rate", NodeIDs: []string{"API"}, Paths: []string{"api/"}}
}

func (w *world) start(request plans.Request) (*plans.Plan, error) {
	return plans.Start(w.t.Context(), w.agent, request, &mapsync.Syncer{DB: w.agent.DB})
}

// reviewed is work with the reviews that every plan needs.
func reviewed(files ...string) archives.Work {
	work := archives.Work{Summary: "Counts attempts", Files: files}
	work.Verification = "The tests pass"
	work.Assessment = &archives.Assessment{Decision: "reuse", Reason: "It is the API's"}
	return work
}

func (w *world) archive(work archives.Work) error {
	_, err := plans.Archive(w.t.Context(), w.agent, work)
	return err
}

func (w *world) finish() error {
	_, err := plans.Finish(w.t.Context(), w.agent, &mapsync.Syncer{DB: w.agent.DB})
	return err
}

func (w *world) status() *plans.Status {
	return must(store.View(w.t.Context(), w.agent.DB, func(tx *store.Tx) (*plans.Status, error) {
		return plans.StatusOf(tx, w.agent.Caller)
	}))
}

func (w *world) note(written []string, concerns ...plans.Concern) {
	must(0, w.agent.DB.Write(w.t.Context(), func(tx *store.Tx) error {
		return plans.Note(tx, w.agent.Caller.LineageID(), written, concerns...)
	}))
}

func (w *world) prompt(words string) {
	must(store.Update(w.t.Context(), w.agent.DB, func(tx *store.Tx) (*signals.Signal, error) {
		return signals.Store(tx, w.agent.Caller, "", words)
	}))
}

func (w *world) memories(nodeID string) (texts []string) {
	node := must(maps.Read(w.t.Context(), w.agent, func(m *maps.Map) (*tree.Node, error) { return m.Require(nodeID) }))
	for _, memory := range node.Fields.Objects("memories") {
		texts = append(texts, memory.Text("text"))
	}
	return texts
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if code == "" && err != nil || code != "" && !fault.Is(err, code) {
		t.Fatalf("got the error %v, want %q", err, code)
	}
}

func want[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if difference := cmp.Diff(wanted, got); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}
