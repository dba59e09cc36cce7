package maps_test

import (
	"testing"
	"time"

	"comet/engine/maps"
)

func TestOnlyALiveDraftHoldsAgentsOff(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent, other := w.agent("a"), w.agent("b")
	hold := func(u user, dirty bool) error {
		_, err := maps.Write(t.Context(), u.Service, func(m *maps.Map) (bool, error) {
			return true, m.HoldDraft("tab", m.Name, dirty)
		})
		return err
	}
	read := func(u user) error {
		_, err := u.Read(t.Context(), maps.Query{Node: "A"})
		return err
	}
	wantCode(t, hold(agent, true), "FORBIDDEN")
	for range 3 { // a live tab renews its lease
		wantCode(t, hold(w.human, true), "")
		w.now = w.now.Add(maps.DraftLease - time.Second)
		wantCode(t, read(agent), "UI_PENDING")
	}
	agent.refused("UI_PENDING", update("A", `"purpose":"Too early"`))
	want(t, []any{len(agent.status().Peers), agent.inbox().Pending}, "[1,false]")
	w.human.do(update("A", `"purpose":"The human can save"`))

	w.now = w.now.Add(time.Second) // the tab has frozen
	wantCode(t, read(agent), "")

	wantCode(t, hold(w.behind(agent), true), "")
	wantCode(t, read(agent), "UI_PENDING")
	wantCode(t, read(other), "")
	wantCode(t, hold(w.behind(agent), false), "")
	wantCode(t, read(agent), "")
}
