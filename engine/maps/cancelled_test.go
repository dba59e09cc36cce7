package maps_test

import (
	"testing"

	"comet/engine/maps"
)

func TestWhatIsBelowACancelledNodeIsHiddenWithIt(t *testing.T) {
	w := newWorld(t, sampleMap)
	w.human.do(update("A1", `"owns":["probe/"]`))
	standing := func() []any {
		return []any{must(w.human.Owners(t.Context(), []string{"probe/tip.go"}))[0].NodeID, len(must(w.human.search("probe", 5)))}
	}
	w.human.do(update("A", `"proposal":"cancelled"`))
	want(t, standing(), `[null,0]`)
	w.human.do(update("A", `"proposal":"accepted"`))
	want(t, standing(), `["A1",1]`)
}

func TestAProposalIsRejectedWithItsParent(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent := w.agent("a")
	agent.do(propose("P1", "T0") + "," + propose("P2", "P1") + "," + propose("P3", "T0"))
	w.behind(agent).do(update("P1", `"proposal":"cancelled"`))
	want(t, []string{agent.node("P2").Proposal(), agent.node("P3").Proposal()}, `["cancelled","proposed"]`)
}

func TestADeletionDropsWhatNamedTheNode(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent := w.agent("a")
	must(w.behind(agent).SetAccess(t.Context(), maps.Access{Nodes: []string{"B", "C1"}}))
	w.human.do(update("A", `"memories":[{"text":"Shared","also":"B,C1"},{"text":"Alone"}]`))
	w.human.do(remove("C"))
	want(t, w.human.node("A").Fields["memories"], `[{"also":["B"],"text":"Shared"},{"text":"Alone"}]`)
	want(t, must(w.behind(agent).SetAccess(t.Context(), maps.Access{Nodes: []string{"A", "C1"}})), `["A"]`)
	_, err := w.behind(agent).SetAccess(t.Context(), maps.Access{Nodes: []string{"C"}})
	wantCode(t, err, "NOT_FOUND")
}

func TestEditsOutsideTheGrantArePutToThePerson(t *testing.T) {
	w := newWorld(t, sampleMap)
	grant := func(agent user, access maps.Access) { must(w.behind(agent).SetAccess(t.Context(), access)) }
	kept, discarded, narrowed := w.agent("a"), w.agent("b"), w.agent("c")

	kept.do(update("A", `"purpose":"Kept"`))
	grant(kept, maps.Access{Nodes: []string{"B"}})
	wantCode(t, kept.publish(), "APPROVAL_REQUIRED")
	wantCode(t, w.behind(kept).publish(), "")
	want(t, w.human.node("A").Fields["purpose"], `"Kept"`)

	narrowed.do(update("C", `"purpose":"Still granted"`) + "," + propose("P2", "C"))
	grant(narrowed, maps.Access{Nodes: []string{"C"}})
	wantCode(t, narrowed.publish(), "")

	discarded.status()
	discarded.do(propose("P1", "T0") + "," + attach("B", "B7"))
	grant(discarded, maps.Access{Mode: "none"})
	wantCode(t, discarded.publish(), "APPROVAL_REQUIRED")
	before := w.human.export()
	_, err := maps.Write(t.Context(), discarded.Service, (*maps.Map).Discard)
	wantCode(t, err, "FORBIDDEN")
	must(maps.Write(t.Context(), w.behind(discarded).Service, (*maps.Map).Discard))
	wantCode(t, discarded.publish(), "")
	if after := w.human.export(); after != before {
		t.Errorf("Main has become %s", after)
	}
}
