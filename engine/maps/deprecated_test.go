package maps_test

import (
	"testing"

	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/takeover"
)

// The deprecated TakeOver cannot call the package takeover, so both are held to one story.
func TestTakeOverAgreesWithItsReplacement(t *testing.T) {
	for name, takeOver := range map[string]func(user) (string, error){
		"deprecated":  func(u user) (string, error) { return u.TakeOver(t.Context(), "a") },
		"replacement": func(u user) (string, error) { return takeover.Run(t.Context(), u.Service, "a") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sampleMap)
			first, second := w.agent("a"), w.agent("b")
			must(store.Update(t.Context(), w.db, func(tx *store.Tx) (*signals.Signal, error) {
				return signals.Store(tx, second.Caller, "turn", "Carry on")
			}))
			second.do(update("A", `"title":"Unpublished"`))
			_, err := takeOver(second)
			wantCode(t, err, "CONFLICT")

			second.do(update("A", `"title":"Sensor"`))
			must(takeOver(second))
			first.refused("STALE_SESSION", update("B", `"title":"Too late"`))
			want(t, must(store.View(t.Context(), w.db, func(tx *store.Tx) (int, error) {
				return signals.CountPending(tx, first.Caller.LineageID())
			})), "1")
		})
	}
}
