package maps_test

import (
	"database/sql"
	"os/exec"
	"testing"
	"time"

	"comet/engine/fault"
	"comet/engine/inbox"
	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
	"comet/schema"
)

const sampleMap = `{"v":1,"project":"kiln","bootstrap":"ready","flows":[{"id":"F1","from":"A","to":"B"}],
"root":{"id":"T0","title":"Kiln","kind":"module","children":[
  {"id":"A","title":"Sensor","owns":["sensor/"],"colour":"red","children":[{"id":"A1","title":"Probe"}]},
  {"id":"B","title":"Burner","owns":["burner/"]},
  {"id":"C","title":"Door","children":[{"id":"C1","title":"Latch"}]}]}}`

// world is a Git project with a real database, and a clock that a test moves.
type world struct {
	t       *testing.T
	db      *store.DB
	project *project.Project
	now     time.Time
	// human edits Main.
	human user
}

// user is one caller. Its methods fail the test on an error, unless they return one.
type user struct {
	*maps.Service
	t *testing.T
}

// must unwraps a result in a test's setup.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newWorld(t *testing.T, document string) *world {
	t.Helper()
	dir := t.TempDir()
	git := exec.Command("git", "init", "--quiet", "--template=", dir)
	git.Env = []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	must(git.Output())
	w := &world{t: t, project: must(project.Find(dir, func(string) string { return "" })), now: time.Now()}
	w.db = must(store.Open(t.Context(), w.project))
	w.db.Now = func() time.Time { return w.now }
	t.Cleanup(func() { w.db.Close() })
	w.human = w.as(sessions.Caller{Actor: store.Actor{Kind: store.Human}})
	if document != "" {
		must(w.human.Import(t.Context(), "map.json", []byte(document)))
	}
	return w
}

func (w *world) as(caller sessions.Caller) user {
	return user{&maps.Service{DB: w.db, Project: w.project, Caller: caller}, w.t}
}

// agent registers a Session, which has read its map once.
func (w *world) agent(id string) user {
	session := must(sessions.Resolve(w.t.Context(), w.db, w.project, sessions.Identity{ID: id, Attested: true}))
	agent := w.as(sessions.AsAgent(w.project, session))
	agent.status()
	return agent
}

// behind returns the human, looking at an agent's map.
func (w *world) behind(agent user) user {
	return w.as(w.human.Caller.WithLineage(agent.Caller.LineageID()))
}

// outside opens the database as another program would.
func (w *world) outside() *sql.DB {
	db := schema.Connect(w.project.DBPath)
	w.t.Cleanup(func() { db.Close() })
	return db
}

func (u user) status() *maps.Status { return must(u.Status(u.t.Context())) }

// request is operations on the version that the user last saw. Unlike a read, it does not follow Main.
func (u user) request(operations string) maps.Request {
	request := maps.Request{OperationID: text.RandomID(12)}
	version := func(m *maps.Map) (string, error) { return m.Name, nil }
	request.BaseVersion = must(maps.Peek(u.t.Context(), u.Service, version))
	if err := text.JSON("operations", []byte("["+operations+"]"), &request.Operations); err != nil {
		panic(err)
	}
	return request
}

func (u user) try(operations string) error {
	_, err := u.Apply(u.t.Context(), u.request(operations))
	return err
}

func (u user) do(operations string) {
	u.t.Helper()
	wantCode(u.t, u.try(operations), "")
}

func (u user) refused(code, operations string) {
	u.t.Helper()
	wantCode(u.t, u.try(operations), code)
}

// node returns a node as the user sees it after following Main, or nil.
func (u user) node(id string) *tree.Node {
	return must(maps.Read(u.t.Context(), u.Service, func(m *maps.Map) (*tree.Node, error) {
		node, err := m.Node(id)
		return m.Visible(node), err
	}))
}

func (u user) export() string {
	return string(must(u.Read(u.t.Context(), maps.Query{Depth: -1})).Doc)
}

func (u user) search(query string, limit int) ([]maps.Hit, error) {
	return maps.Read(u.t.Context(), u.Service, func(m *maps.Map) ([]maps.Hit, error) { return m.Search(query, limit) })
}

func (u user) publish() error {
	_, err := maps.Write(u.t.Context(), u.Service, (*maps.Map).Publish)
	return err
}

func (u user) settle(take string, ids ...string) error {
	_, err := u.Settle(u.t.Context(), take, ids)
	return err
}

func (u user) conflicts() []string {
	names := []string{}
	for _, c := range u.status().Conflicts {
		names = append(names, c.NodeID+"."+c.Field)
	}
	return names
}

func (u user) inbox() *inbox.Inbox { return must(inbox.Fetch(u.t.Context(), u.Service, true)) }

func (u user) itemIDs(id, list string) []string {
	ids := []string{}
	for _, item := range u.node(id).Fields.Objects(list) {
		ids = append(ids, tree.ItemID(item))
	}
	return ids
}

func codeOf(err error) string {
	if err == nil {
		return ""
	}
	return fault.From(err).Code
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if codeOf(err) != code {
		t.Fatalf("got %q (%v), want %q", codeOf(err), err, code)
	}
}

// want compares a value's JSON.
func want(t *testing.T, got any, encoded string) {
	t.Helper()
	if text.Encode(got) != encoded {
		t.Fatalf("got  %s\nwant %s", text.Encode(got), encoded)
	}
}

func update(id, fields string) string {
	return `{"type":"update","id":"` + id + `","fields":{` + fields + `}}`
}

func move(id, parent string) string {
	return `{"type":"move","id":"` + id + `","parentId":"` + parent + `"}`
}

func remove(id string) string { return `{"type":"delete","id":"` + id + `"}` }

func create(id, parent string) string {
	return `{"type":"create","parentId":"` + parent + `","node":{"id":"` + id + `","title":"Node ` + id + `"}}`
}

func attach(id, bug string) string {
	return `{"type":"attach-bug","id":"` + id + `","bug":{"id":"` + bug + `","title":"It fails"}}`
}

func propose(id, parent string) string {
	proposal := maps.Proposal{
		ParentID: parent,
		Title:    "Node " + id,
		Purpose:  "Does one thing",
		Reason:   "It is new",
		Basis:    "new-module",
		Files:    []string{id + "/main.go"},
	}
	return text.Encode(proposal.Operation(id, "work", []string{id + "/"}, tree.Object{"text": "Begun"}))
}
