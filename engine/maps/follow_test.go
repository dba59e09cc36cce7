package maps_test

import (
	"strings"
	"testing"

	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/tree"
)

// shape writes a user's tree as T0(A B(C)). The map must be one that could be imported.
func (u user) shape() string {
	var write func(*tree.Branch) string
	write = func(b *tree.Branch) string {
		var children []string
		for _, child := range b.Children {
			children = append(children, write(child))
		}
		return strings.TrimSuffix(b.ID+"("+strings.Join(children, " ")+")", "()")
	}
	nodes := must(tree.Parse("the export", []byte(u.export())))
	stored := must(maps.Peek(u.t.Context(), u.Service, (*maps.Map).Outline))
	if len(stored) != len(nodes)-1 {
		u.t.Fatalf("%d nodes are stored, and %d hang from the root", len(stored), len(nodes)-1)
	}
	return write(tree.Assemble(nodes[1:]))
}

func TestEveryConflictCanBeSettledEitherWay(t *testing.T) {
	for name, c := range map[string]struct{ session, main, conflicts, forMain, forSession string }{
		"two moves": {move("A1", "B"), move("A1", "C1"), `["A1.parentId"]`,
			"T0(A B C(C1(A1)))", "T0(A B(A1) C(C1))"},
		"a cycle": {move("B", "C"), move("C", "B"), `["C.parentId"]`,
			"T0(A(A1) B(C(C1)))", "T0(A(A1) C(C1 B))"},
		"a child under a deleted node": {create("N", "C1"), remove("C"), `["C.(node)","C1.(node)"]`,
			"T0(A(A1) N B)", "T0(A(A1) B C(C1(N)))"},
		"an edit inside a deleted branch": {remove("C"), update("C1", `"purpose":"Kept"`), `["C1.(node)"]`,
			"T0(A(A1) B C(C1))", "T0(A(A1) B)"},
		"a move into a deleted branch": {
			remove("C") + "," + update("A1", `"title":"Ours"`),
			move("A1", "C1") + "," + update("A1", `"title":"Theirs"`),
			`["A1.title"]`,
			"T0(A B C(C1(A1)))", "T0(A(A1) B)"},
	} {
		for take, shape := range map[string]string{"main": c.forMain, "session": c.forSession} {
			t.Run(name+" for "+take, func(t *testing.T) {
				w := newWorld(t, sampleMap)
				agent := w.agent("a")
				w.behind(agent).do(c.session)
				before := agent.shape()
				w.human.do(c.main)
				want(t, agent.conflicts(), c.conflicts)
				want(t, agent.shape(), `"`+before+`"`)
				wantCode(t, agent.publish(), "MEMORY_CONFLICT")
				wantCode(t, agent.settle(take), "")
				wantCode(t, agent.publish(), "")
				want(t, w.human.shape(), `"`+shape+`"`)
			})
		}
	}
}

func TestAnImportWithAnotherRoot(t *testing.T) {
	for take, shape := range map[string]string{"main": "R(P1 X)", "session": "T0(P1)"} {
		w := newWorld(t, "")
		agent := w.agent("a")
		agent.do(propose("P1", "T0"))
		const imported = `{"root":{"id":"R","title":"Root","children":[{"id":"X","title":"X"}]}}`
		must(w.human.Import(t.Context(), "map.json", []byte(imported)))
		want(t, agent.shape(), `"T0(P1)"`)
		wantCode(t, agent.settle(take), "")
		want(t, agent.shape(), `"`+shape+`"`)
		want(t, agent.conflicts(), `[]`)
	}
}

func TestFieldsMergeOneByOne(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent := w.agent("a")
	agent.do(update("A", `"title":"Ours","purpose":"Only ours","memories":[{"text":"ours"}]`))
	theirs := update("A", `"title":"Theirs","state":"failed","memories":[{"text":"theirs"}]`)
	w.human.do(theirs + "," + update("B", `"title":"Followed"`))
	want(t, agent.status().Conflicts, `[{"nodeId":"A","title":"Ours","field":"title",`+
		`"session":{"present":true,"value":"Ours"},"main":{"present":true,"value":"Theirs"}}]`)
	want(t, agent.node("B").Title(), `"Followed"`)
	wantCode(t, agent.settle("main", "B"), "NOT_FOUND")
	must(w.behind(agent).SetAccess(t.Context(), maps.Access{Mode: "none"}))
	wantCode(t, agent.settle("session"), "FORBIDDEN")
	wantCode(t, agent.settle("main", "A"), "")
	want(t, agent.node("A").Fields, `{"children":[],"colour":"red","memories":[{"text":"ours"},{"text":"theirs"}],`+
		`"owns":["sensor/"],"purpose":"Only ours","state":"failed","title":"Theirs"}`)
}

func TestBugsOfANodeThatMainGetsLater(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent, other := w.agent("a"), w.agent("b")
	agent.do(propose("P1", "T0") + "," + attach("P1", "B1"))
	other.do(propose("P1", "T0"))
	wantCode(t, other.publish(), "")
	want(t, agent.itemIDs("P1", "bugs"), `["B1"]`)
	w.human.do(update("P1", `"proposal":"accepted"`))
	want(t, agent.itemIDs("P1", "bugs"), `["B1"]`)
	agent.do(`{"type":"update-bug","bug":{"id":"B1","status":"fixed"}}`)
	want(t, w.human.itemIDs("P1", "bugs"), `["B1"]`)
}

func TestAFlowWhoseEndTheOtherSideDeleted(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent := w.agent("a")
	w.behind(agent).do(remove("C"))
	w.human.do(`{"type":"relation","action":"create","id":"F2","fields":{"from":"A","to":"C"}}`)
	want(t, agent.shape(), `"T0(A(A1) B)"`)
	w.behind(agent).do(`{"type":"relation","action":"create","id":"F3","fields":{"from":"B","to":"A"}}`)
	wantCode(t, agent.publish(), "")
	want(t, w.human.itemIDs(tree.DocumentID, "flows"), `["F1","F3"]`)
}

func TestAnEditThatIsUndoneLeavesNothingToPublish(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent := w.agent("a")
	agent.do(update("A", `"title":"Other"`))
	want(t, must(store.View(t.Context(), w.db, maps.UnpublishedLineages)), `["`+agent.Caller.LineageID()+`"]`)
	agent.do(update("A", `"title":"Sensor"`))
	want(t, must(store.View(t.Context(), w.db, maps.UnpublishedLineages)), `[]`)
}

func TestAReadOpensTheNextGeneration(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent, ctx := w.agent("a"), t.Context()
	oldMain, request := w.human.status().Version, agent.request(update("A", `"purpose":"Published"`))
	first := must(agent.Apply(ctx, request))
	want(t, w.human.node("A").Fields["purpose"], "null")
	wantCode(t, agent.publish(), "")
	w.human.do(update("B", `"purpose":"Later"`))

	agent.refused("SESSION_REOPEN_REQUIRED", update("A", `"purpose":"Too late"`))
	_, err := agent.Reopen(ctx, oldMain)
	wantCode(t, err, "SESSION_BASELINE_CONFLICT")
	agent.refused("SESSION_REOPEN_REQUIRED", update("A", `"purpose":"Still closed"`))

	reading := must(agent.Read(ctx, maps.Query{Depth: -1}))
	sameAsMain := reading.Version == reading.MainVersion && string(reading.Doc) == w.human.export()
	want(t, []any{reading.Generation, reading.ReadOnly, sameAsMain}, `[2,false,true]`)
	want(t, []any{agent.node("A").Fields["purpose"], agent.node("B").Fields["purpose"]}, `["Published","Later"]`)
	agent.do(update("A", `"purpose":"Next"`))
	again := must(agent.Apply(ctx, request))
	want(t, []bool{again.Duplicate, again.Version == first.Version}, `[true,true]`)

	wantCode(t, agent.publish(), "")
	want(t, must(agent.Reopen(ctx, w.human.status().Version)).Generation, "3")
}

func TestAnEditCanEndAConflict(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent := w.agent("a")
	agent.do(update("A", `"title":"Ours","purpose":"Kept"`) + "," + propose("P1", "C1"))
	w.human.do(update("A", `"title":"Theirs"`) + "," + remove("C1"))
	want(t, agent.conflicts(), `["A.title","C1.(node)"]`)
	agent.do(update("A", `"title":"Theirs"`) + "," + move("P1", "C"))
	want(t, agent.conflicts(), `[]`)
	want(t, agent.shape(), `"T0(A(A1) B C(P1))"`)
}
