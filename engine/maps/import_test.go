package maps_test

import (
	"os"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"comet/engine/cards"
	"comet/engine/text"
	"comet/engine/tree"
)

func decoded(t *testing.T, document string) (value tree.Object) {
	wantCode(t, text.JSON("the document", []byte(document), &value), "")
	return value
}

func TestOldShapesLoseNothing(t *testing.T) {
	original := string(must(os.ReadFile("../tree/testdata/old-shapes.json")))
	w := newWorld(t, original)
	wanted := decoded(t, original)
	check := func() {
		t.Helper()
		if difference := gocmp.Diff(wanted, decoded(t, w.human.export())); difference != "" {
			t.Fatalf("(-imported +exported):\n%s", difference)
		}
	}
	check()
	var items int
	wantCode(t, w.outside().QueryRow("SELECT count(text) + count(status) + count(id) FROM v_items").Scan(&items), "")
	want(t, []int{items, must(cards.Write(t.Context(), w.human.Service)).Cards}, "[11,6]")
	want(t, must(w.human.Owners(t.Context(), []string{"flue/damper.go"}))[0].NodeID, `"N2"`)

	// A Session saves the old lists as it read them, while the human edits the same node.
	agent := w.agent("a")
	seen := agent.node("N1").Fields
	lists := `"memories":` + text.Encode(seen["memories"]) + `,"bugs":` + text.Encode(seen["bugs"])
	agent.do(update("N1", `"purpose":"Reads heat",`+lists))
	w.human.do(update("N1", `"state":"success"`))
	wantCode(t, agent.publish(), "")
	sensor := tree.AsObject(wanted["root"]).Objects("children")[1]
	sensor["purpose"], sensor["state"] = "Reads heat", "success"
	check()

	_, err := w.human.Import(t.Context(), "map.json", []byte(sampleMap))
	wantCode(t, err, "MAIN_EDITED")
}
