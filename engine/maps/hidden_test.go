package maps_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"comet/engine/cards"
	"comet/engine/maps"
	"comet/engine/text"
)

// workOf returns a bug and a TODO whose every text has the word.
func workOf(word, session string) (bug, todo string) {
	return `{"id":"B-` + word + `","title":"` + word + ` bug","status":"open","sessions":["` + session + `"]}`,
		`{"id":"TD-` + word + `","title":"` + word + ` TODO","status":"pending","target_session":"` + session + `"}`
}

func TestHiddenWorkShowsNowhere(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent, other, ctx := w.agent("a"), w.agent("b"), t.Context()
	start := agent.inbox().Cursor
	agent.do(update("A", `"title":"Ours"`))
	mine, myTodo := workOf("visible", "a")
	theirs, theirTodo := workOf("secret", "b")
	bugs := theirs + "," + mine + `,{"id":"B9","title":"secret, unassigned"}`
	w.human.do(update("A", `"title":"Theirs","bugs":[`+bugs+`],"todos":[`+myTodo+`,`+theirTodo+`]`))
	const withSecret = `{"id":"N","title":"New","bugs":[{"id":"B8","title":"secret"}]}`
	w.human.do(`{"type":"create","parentId":"T0","node":` + withSecret + `}`)
	other.do(strings.ReplaceAll(attach("unknown", "B7")+","+attach("B", "B6"), "It fails", "secret"))
	version := agent.status().Version

	var written strings.Builder
	dir := os.DirFS(must(cards.Write(ctx, agent.Service)).Dir)
	wantCode(t, fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			written.Write(must(fs.ReadFile(dir, name)))
		}
		return err
	}), "")
	search := func(queries ...string) (hits []maps.Hit) {
		for _, query := range queries {
			hits = append(hits, must(agent.search(query, 50))...)
		}
		return hits
	}
	for name, c := range map[string]struct {
		answer any
		shows  string
	}{
		"read":           {agent.export(), "visible TODO"},
		"read a node":    {must(agent.Read(ctx, maps.Query{Node: "A"})), "visible bug"},
		"read at":        {must(agent.Read(ctx, maps.Query{At: version, Depth: -1})), "visible bug"},
		"read Main":      {must(agent.Read(ctx, maps.Query{At: w.human.status().Version, Depth: -1})), "visible bug"},
		"status":         {agent.status(), "Theirs"},
		"changes":        {must(agent.Changes(ctx, start)), `"create"`},
		"changes, reset": {must(agent.Changes(ctx, "")), `"create"`},
		"inbox":          {agent.inbox(), "visible bug"},
		"cards":          {written.String(), "visible bug"},
		"search":         {search("secret", "bug", "TODO", "-", "B7"), "visible bug"},
		"unpublished":    {must(maps.Read(ctx, agent.Service, (*maps.Map).Unpublished)), "Ours"},
		"a refusal":      {agent.publish(), "Theirs"},
	} {
		encoded := text.Encode(c.answer)
		leaks := strings.Contains(encoded, "secret") || strings.Contains(encoded, "attach-bug")
		if leaks || !strings.Contains(encoded, c.shows) {
			t.Errorf("%s must show %s and nothing secret: %s", name, c.shows, encoded)
		}
	}
	want(t, strings.Count(w.human.export(), `"title":"secret`), "6")
}

func TestAnothersBugWakesNobody(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent, other := w.agent("a"), w.agent("b")
	agent.inbox()
	other.do(attach("A", "B1"))
	want(t, agent.inbox().Pending, "false")
	w.human.do(update("A", `"bugs":[{"id":"B1","title":"It fails","status":"open","sessions":["a"]}]`))
	want(t, agent.inbox().NodeIDs(), `["A"]`)
}

func TestSavingKeepsHiddenWork(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent := w.agent("a")
	mine, _ := workOf("mine", "a")
	first, todo := workOf("first", "b")
	last, _ := workOf("last", "b")
	w.human.do(update("A", `"bugs":[`+first+`,`+mine+`,`+last+`],"todos":[`+todo+`]`))
	want(t, agent.itemIDs("A", "bugs"), `["B-mine"]`)

	const renamed = `{"id":"B-mine","title":"Renamed","status":"fixed","sessions":["b"]}`
	agent.do(update("A", `"todos":[],"bugs":[`+renamed+`,{"id":"B5","title":"New","sessions":["b"]}]`))
	want(t, w.human.itemIDs("A", "bugs"), `["B-first","B-mine","B-last","B5"]`)
	want(t, w.human.itemIDs("A", "todos"), `["TD-first"]`)
	want(t, agent.itemIDs("A", "bugs"), `["B-mine","B5"]`) // it cannot hand work to another
	agent.refused("DUPLICATE_ID", update("B", `"bugs":[`+first+`]`))
	wantCode(t, agent.publish(), "")
	want(t, w.human.itemIDs("A", "bugs"), `["B-first","B-mine","B-last","B5"]`)
}

func TestWorkIsJudgedAgainstTheNewestMain(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent, other := w.agent("a"), w.agent("b")
	other.do(attach("A", "B1"))
	agent.refused("FORBIDDEN_WORK_ITEM", attach("A", "B1"))
	agent.refused("DUPLICATE_ID", attach("B", "B1"))
	agent.do(attach("A", "B2") + "," + attach("B", "B3"))
	want(t, w.human.itemIDs("A", "bugs"), `["B1","B2"]`)

	reassign := update("A", `"bugs":[{"id":"B2","title":"It fails","status":"open","sessions":["b"]}]`)
	w.human.do(reassign + `,{"type":"update-bug","bug":{"id":"B3","status":"resolved"}}`)
	agent.refused("FORBIDDEN_WORK_ITEM", `{"type":"update-bug","bug":{"id":"B2","status":"fixed"}}`)
	agent.refused("VERSION_CONFLICT", `{"type":"update-bug","bug":{"id":"B3","status":"fixed"}}`)
	want(t, agent.node("B").Item("bugs", "B3")["status"], `"resolved"`)
	agent.do(`{"type":"update-bug","bug":{"id":"B3","status":"open"}}`)
	want(t, w.human.node("B").Item("bugs", "B3")["status"], `"open"`)
	want(t, agent.conflicts(), `[]`)
	want(t, must(maps.Read(t.Context(), agent.Service, (*maps.Map).Unpublished)), `[]`)
}
