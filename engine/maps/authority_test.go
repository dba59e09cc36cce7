package maps_test

import (
	"strings"
	"testing"

	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/takeover"
	"comet/engine/text"
)

// TestEveryOperationForEveryActor runs each cell in a transaction that is then rolled back.
func TestEveryOperationForEveryActor(t *testing.T) {
	w := newWorld(t, sampleMap)
	grants := map[string]maps.Access{
		"all":    {Mode: "all"},
		"A":      {Nodes: []string{"A"}},
		"A+C":    {Nodes: []string{"A", "C"}},
		"child":  {Nodes: []string{"A1"}},
		"none":   {Mode: "none"},
		"barred": {Mode: "all"},
		"stale":  {Mode: "all"},
		"closed": {Mode: "all"},
	}
	actors := map[string]user{"nobody": w.as(sessions.AsAgent(w.project, nil)), "human": w.human}
	w.human.do(update("A", `"access":[{"agentId":"barred","allow":"read"}],"bugs":[
		{"id":"B1","title":"Everyone's","status":"open",
			"sessions":["all","A","A+C","child","none","barred","stale","closed"]},
		{"id":"B2","title":"Nobody's","status":"open"}]`))
	w.human.do(create("PO", "T0") + "," + update("PO", `"proposal":"proposed"`))
	for name, access := range grants {
		actors[name] = w.agent(name)
		actors[name].do(propose("PM", "T0"))
		must(w.behind(actors[name]).SetAccess(t.Context(), access))
	}
	actors["overseer"] = w.behind(actors["none"])
	must(takeover.Run(t.Context(), w.agent("successor").Service, "stale"))
	must(w.outside().Exec("UPDATE seats SET published = 1 WHERE holder = 'closed'"))

	codes := map[string]string{
		"ok": "", "no": "FORBIDDEN", "hid": "FORBIDDEN_WORK_ITEM", "404": "NOT_FOUND",
		"ses": "SESSION_REQUIRED", "old": "STALE_SESSION", "pub": "SESSION_REOPEN_REQUIRED",
		"ini": "INVALID_INITIALIZATION", "evi": "INVALID_PROPOSAL",
	}
	const initialize = `{"type":"initialize","project":"p","node":{"id":"R","title":"Root"}}`
	selfAccepted := strings.Replace(propose("P1", "A"), `"kind"`, `"proposal":"accepted","kind"`, 1)
	guessedBug := update("A", `"bugs":[{"id":"B2","title":"A guess","status":"fixed"}]`)
	relation := func(rest string) string { return `{"type":"relation",` + rest + `}` }
	columns := strings.Fields("all A   A+C child none barred stale closed nobody human overseer")
	covered := map[string]bool{}
	for _, row := range [][2]string{
		{"ini ini ini ini ini ini old pub ses ini ini", initialize},
		{"ok  ok  ok  ok  ok  ok  old pub ses ok  ok ", propose("P1", "A")},
		{"evi evi evi evi evi evi old pub ses ok  ok ", create("N1", "A")},
		{"no  no  no  no  no  no  old pub ses ok  ok ", selfAccepted},
		{"ok  ok  ok  no  no  no  old pub ses ok  ok ", update("A", `"purpose":"New"`)},
		{"ok  no  no  ok  no  ok  old pub ses ok  ok ", update("A1", `"purpose":"New"`)},
		{"ok  ok  ok  ok  ok  ok  old pub ses 404 ok ", update("PM", `"purpose":"My own proposal"`)},
		{"no  no  no  no  no  no  old pub ses 404 ok ", update("PM", `"proposal":"accepted"`)},
		{"no  no  no  no  no  no  old pub ses ok  ok ", update("PO", `"purpose":"Another's proposal"`)},
		{"no  no  no  no  no  no  old pub ses ok  ok ", update("A", `"isNew":false`)},
		{"no  no  no  no  no  no  old pub ses ok  ok ", update("A", `"access":[]`)},
		{"no  no  no  no  no  no  old pub ses ok  ok ", update("A", `"memoryDocument":"Text"`)},
		{"hid hid hid no  no  no  old pub ses ok  ok ", guessedBug},
		{"ok  no  ok  no  no  no  old pub ses ok  ok ", move("A", "C")},
		{"ok  no  no  no  no  no  old pub ses ok  ok ", move("B", "A")},
		{"ok  ok  ok  no  no  no  old pub ses ok  ok ", attach("A", "B3")},
		{"ok  ok  ok  ok  ok  ok  old pub ses ok  ok ", attach("unknown", "B3")},
		{"ok  ok  ok  no  no  no  old pub ses ok  ok ", `{"type":"update-bug","bug":{"id":"B1","status":"fixed"}}`},
		{"hid hid hid hid hid hid old pub ses ok  ok ", `{"type":"update-bug","bug":{"id":"B2","status":"fixed"}}`},
		{"no  no  no  no  no  no  old pub ses ok  ok ", remove("A1")},
		{"no  no  no  no  no  no  old pub ses ok  ok ", `{"type":"document","fields":{"flows":[]}}`},
		{"no  no  no  no  no  no  old pub ses ok  ok ", relation(`"action":"create","fields":{"from":"A","to":"C"}`)},
		{"no  no  no  no  no  no  old pub ses ok  ok ", relation(`"action":"update","id":"F1","fields":{"label":"x"}`)},
		{"no  no  no  no  no  no  old pub ses ok  ok ", relation(`"action":"delete","id":"F1"`)},
		{"no  no  no  no  no  no  old pub ses ok  ok ", `{"type":"delete-work-item","kind":"bug","itemId":"B1"}`},
	} {
		for i, cell := range strings.Fields(row[0]) {
			actor := actors[columns[i]]
			request := actor.request(row[1])
			covered[request.Operations[0].Type] = true
			var result *maps.Result
			var refusal error
			_ = w.db.Write(t.Context(), func(tx *store.Tx) error {
				result, refusal = must(maps.Open(tx, actor.Caller)).Apply(request)
				return errRollBack{}
			})
			if codeOf(refusal) != codes[cell] || refusal == nil && result.Version == request.BaseVersion {
				t.Errorf("%s, %s: got %s %v, want %s", columns[i], row[1], text.Encode(result), refusal, cell)
			}
		}
	}
	_, types, _ := strings.Cut(text.Encode(w.human.try(`{"type":"?"}`)), "Use one of: ")
	for name := range strings.SplitSeq(strings.TrimSuffix(types, `."}`), ", ") {
		if !covered[name] {
			t.Errorf("the table has no row for the operation %q", name)
		}
	}
}

type errRollBack struct{}

func (errRollBack) Error() string { return "roll back" }

func TestGrants(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent := w.agent("a")
	human := w.behind(agent)
	w.human.do(create("later", "T0"))
	want(t, agent.status().Grants, `"all"`)
	agent.do(update("later", `"purpose":"The full grant covers nodes that came after it"`))

	queued := agent.request(update("A", `"purpose":"Queued"`))
	must(human.SetAccess(t.Context(), maps.Access{Mode: "none"}))
	_, err := agent.Apply(t.Context(), queued)
	wantCode(t, err, "FORBIDDEN")
	want(t, agent.status().Grants, `[]`)
	_, err = agent.SetAccess(t.Context(), maps.Access{Mode: "all"})
	wantCode(t, err, "FORBIDDEN")
	w.agent("b")
	_, err = takeover.Run(t.Context(), agent.Service, "b")
	wantCode(t, err, "FORBIDDEN")

	must(human.SetAccess(t.Context(), maps.Access{AddNodes: []string{"B"}}))
	want(t, must(human.SetAccess(t.Context(), maps.Access{AddNodes: []string{"A", "B"}})), `["A","B"]`)
	must(agent.Apply(t.Context(), queued))
	for code, access := range map[string]maps.Access{
		"NOT_FOUND":     {Nodes: []string{"absent"}},
		"INVALID_SCOPE": {Mode: "all", Nodes: []string{"A"}},
	} {
		_, err = human.SetAccess(t.Context(), access)
		wantCode(t, err, code)
	}

	w.human.do(update("B", `"access":[{"agentId":"a","allow":"none"}]`))
	agent.refused("FORBIDDEN", update("B", `"purpose":"Written before following Main"`))
}

func TestProposalRules(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent, valid := w.agent("a"), propose("P1", "A")
	for _, c := range [][3]string{
		{"INVALID_PROPOSAL", `"Does one thing"`, `" "`},
		{"INVALID_PROPOSAL", `"Node P1"`, `"` + strings.Repeat("长", 121) + `"`},
		{"INVALID_PROPOSAL", `["P1/"]`, `[]`},
		{"INVALID_PROPOSAL", `["P1/"]`, `["."]`},
		{"INVALID_PROPOSAL", `["P1/"]`, `["elsewhere/"]`},
		{"INVALID_PROPOSAL", `new-module`, `a-whim`},
		{"INVALID_PROPOSAL", `It is new`, ``},
		{"INVALID_PROPOSAL", `main.go`, `main_test.go`},
		{"INVALID_PROPOSAL", `main.go`, `README.md`},
		{"INVALID_PROPOSAL", `main.go`, `vite.config.ts`},
		{"INVALID_PROPOSAL", `P1/`, `docs/`},
		{"INVALID_PROPOSAL", `"parentId":"A","reason"`, `"parentId":"B","reason"`},
		{"INVALID_PATH", `P1/`, `../P1/`},
		{"INVALID_PATH", `["P1/"]`, `["P1/*"]`},
		{"DUPLICATE_PROPOSAL", `Node P1`, ` bURNER `},
		{"DUPLICATE_ID", `"id":"P1"`, `"id":"B"`},
	} {
		if err := agent.try(strings.ReplaceAll(valid, c[1], c[2])); codeOf(err) != c[0] {
			t.Errorf("with %s for %s: got %v, want %s", c[2], c[1], err, c[0])
		}
	}
	agent.do(valid)
	want(t, []any{agent.node("P1").Proposal(), agent.node("P1").Fields["proposedBy"]}, `["proposed","a"]`)
	agent.refused("DUPLICATE_PROPOSAL", strings.ReplaceAll(propose("P2", "A"), "P2/", "P1/inner/"))
	agent.refused("INVALID_PROPOSAL", update("P1", `"memories":[]`))

	owner := func() string { return string(must(agent.Owners(t.Context(), []string{"P1/main.go"}))[0].NodeID) }
	wantCode(t, agent.publish(), "")
	want(t, []string{w.human.node("P1").Proposal(), owner()}, `["proposed",""]`)
	w.human.do(update("P1", `"proposal":"accepted"`))
	want(t, owner(), `"P1"`)
}
