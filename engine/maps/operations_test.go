package maps_test

import (
	"fmt"
	"strings"
	"testing"

	"comet/engine/tree"
)

func TestRefusedOperationsChangeNothing(t *testing.T) {
	w := newWorld(t, sampleMap)
	w.human.do(update("A", `"memories":[{"text":"Shared","also":"C1"}],"bugs":[{"id":"B1","title":"Drifts"}]`))
	before := w.human.status().Version
	for _, c := range [][2]string{
		{"INVALID_OPERATION", `{"type":"rename"}`},
		{"INVALID_OPERATION", remove("T0")},
		{"NOT_FOUND", update("$", `"title":"The document"`)},
		{"NOT_FOUND", create("N", "absent")},
		{"INVALID_FIELDS", create("no spaces", "T0")},
		{"INVALID_FIELDS", update("A", ``)},
		{"INVALID_FIELDS", update("A", `"children":[]`)},
		{"INVALID_FIELDS", update("A", `"title":" "`)},
		{"INVALID_FIELDS", update("A", `"state":"fine"`)},
		{"INVALID_FIELDS", update("A", `"owns":"a,b"`)},
		{"INVALID_FIELDS", update("A", `"owns":[1]`)},
		{"INVALID_FIELDS", update("A", `"memories":["bare"]`)},
		{"INVALID_FIELDS", update("T0", `"proposal":"cancelled"`)},
		{"INVALID_FIELDS", `{"type":"document","fields":{"project":"x"}}`},
		{"INVALID_PATH", update("A", `"owns":["/etc"]`)},
		{"INVALID_PATH", update("A", `"owns":["C:\\x"]`)},
		{"INVALID_PATH", update("A", `"memories":[{"text":"x","files":[{"path":"../x"}]}]`)},
		{"INVALID_MOVE", move("T0", "A")},
		{"INVALID_MOVE", move("A", "A1")},
		{"INVALID_ORDER", `{"type":"move","id":"B","parentId":"A","order":2}`},
		{"INVALID_REFERENCE", remove("B")},
		{"INVALID_REFERENCE", update("B", `"memories":[{"text":"x","also":["absent"]}]`)},
		{"INVALID_REFERENCE", `{"type":"relation","action":"create","fields":{"from":"A","to":"absent"}}`},
		{"INVALID_REFERENCE", `{"type":"relation","action":"create","fields":{"from":"A","to":"$"}}`},
		{"INVALID_BUG", attach("A", "bug-2")},
		{"INVALID_BUG", `{"type":"update-bug","bug":{"id":"B1","status":"gone"}}`},
		{"INVALID_TODO", update("A", `"todos":[{"title":"No ID"}]`)},
		{"DUPLICATE_ID", attach("B", "B1")},
		{"DUPLICATE_ID", update("A", `"todos":[{"id":"B1","title":"A bug's ID"}]`)},
	} {
		err := w.human.try(update("C", `"purpose":"Half"`) + "," + c[1])
		judgedAtTheEnd := c[0] == "INVALID_REFERENCE"
		if codeOf(err) != c[0] || !judgedAtTheEnd && !strings.HasPrefix(err.Error(), "operation 2") {
			t.Errorf("%s: got %s %v, want %s", c[1], codeOf(err), err, c[0])
		}
	}
	want(t, w.human.status().Version, `"`+before+`"`)
}

func TestInitialize(t *testing.T) {
	w := newWorld(t, `{"v":1,"bootstrap":"pending","root":null}`)
	agent := w.agent("a")
	agent.refused("INITIALIZATION_REQUIRED", propose("P1", "T0"))
	const initialize = `{"type":"initialize","project":"kiln","node":{"id":"T0","title":"Kiln","kind":"module"}}`
	agent.do(initialize + "," + propose("P1", "T0"))
	want(t, agent.shape(), `"T0(P1)"`)
	want(t, agent.node(tree.DocumentID).Fields, `{"bootstrap":"proposed","project":"kiln","v":1}`)
	w.behind(agent).do(update("P1", `"proposal":"accepted"`))
	want(t, agent.node(tree.DocumentID).Fields["bootstrap"], `"ready"`)
}

func TestOrderSurvivesManyInsertionsAtOnePlace(t *testing.T) {
	w := newWorld(t, `{"root":{"id":"T0","title":"Root","children":[{"id":"A","title":"A"},{"id":"Z","title":"Z"}]}}`)
	inserted := ""
	for i := range 60 {
		w.human.do(fmt.Sprintf(`{"type":"create","parentId":"T0","order":1,"node":{"id":"N%d","title":"N"}}`, i))
		inserted = fmt.Sprint("N", i, " ", inserted)
	}
	w.human.do(`{"type":"move","id":"Z","parentId":"T0","order":0}`)
	want(t, w.human.shape(), `"T0(Z A `+strings.TrimSpace(inserted)+`)"`)
}

func chain(prefix, parent string, n int) string {
	var operations []string
	for i := range n {
		operations, parent = append(operations, create(fmt.Sprint(prefix, i), parent)), fmt.Sprint(prefix, i)
	}
	return strings.Join(operations, ",")
}

func TestDepthLimit(t *testing.T) {
	w := newWorld(t, sampleMap)
	w.human.do(chain("D", "T0", tree.MaxDepth-1))
	w.human.refused("TOO_LARGE", create("N", "D126"))
	w.human.refused("TOO_LARGE", move("A", "D125"))
	w.human.do(move("A", "D124"))
	w.human.shape()
}

func TestTwoMovesThatAreTooDeepTogether(t *testing.T) {
	w := newWorld(t, sampleMap)
	w.human.do(chain("X", "T0", 50) + "," + chain("Y", "T0", 50) + "," + chain("Z", "T0", 50))
	agent := w.agent("a")
	agent.do(move("Z0", "Y49"))
	w.human.do(move("Y0", "X49"))
	want(t, agent.conflicts(), `["Y0.parentId"]`)
	agent.shape()
	wantCode(t, agent.settle("main"), "")
	want(t, []string{agent.node("Y0").ParentID, agent.node("Z0").ParentID}, `["X49","T0"]`)
	agent.shape()
}

func TestSearch(t *testing.T) {
	w := newWorld(t, sampleMap)
	w.human.do(update("A", `"memories":[{"text":"An old text"}]`))
	w.human.do(update("A", `"memories":[
		{"id":"zh","text":"修复路由缓存的问题"},
		{"id":"dash","text":"The rate-limit is \"soft\" (NOT hard)"},
		{"id":"space","text":"rate limit"},
		{"id":"cpp","text":"C++ uses a->b, 100%"},
		{"id":"crab","text":"🦀rewrite Ünïcode"}]`) + "," + update("C", `"proposal":"cancelled"`))
	for query, found := range map[string]string{
		"路由": "zh", "缓": "zh", "由路": "", "路由 问题": "zh",
		"rate-limit": "dash", "LIMIT rate": "space dash", `"soft"`: "dash", "(NOT": "dash", `"`: "dash",
		"c++": "cpp", "->": "cpp", "%": "cpp", "*": "",
		"rewr": "crab", "🦀": "crab", "üNÏ": "crab",
		"old": "", "door": "", "burner/": "B", "sensor OR burner": "",
	} {
		var ids []string
		for _, hit := range must(w.human.search(query, 10)) {
			if ids = append(ids, hit.ItemID); hit.In == "node" {
				ids[len(ids)-1] = hit.NodeID
			}
		}
		if got := strings.Join(ids, " "); got != found {
			t.Errorf("%q finds %q, want %q", query, got, found)
		}
	}
}
