package dispatch

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/store"
)

// documented returns the table of docs/teams.md, from "event part mode stage" to the next stage.
func documented() (table map[string]string, events []string) {
	page := string(must(os.ReadFile("../../docs/teams.md")))
	page = page[strings.Index(page, "| Event | By |"):]
	spelled := strings.NewReplacer(
		"in hand", "assigned plan-ready plan-rejected executing rework awaiting-ci testing ci-failed",
		"controller", "controller human",
		"both", "session reviewed",
		",", "")
	rows := regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\| (\\w+) \\| (\\w+) \\| (.+) \\| (.+) \\|$")
	table = map[string]string{}
	for _, row := range rows.FindAllStringSubmatch(page, -1) {
		events = append(events, row[1])
		for part := range strings.FieldsSeq(spelled.Replace(row[2])) {
			for mode := range strings.FieldsSeq(spelled.Replace(row[3])) {
				for from := range strings.FieldsSeq(spelled.Replace(row[4])) {
					table[strings.Join([]string{row[1], part, mode, from}, " ")] = row[5]
				}
			}
		}
	}
	return table, slices.Compact(events)
}

// position is an assignment, and the stage to which any run of interruptions must lead it back.
type position struct {
	Record
	working string
}

// try returns the stored assignment after an event, or nil if that is refused.
func try(tx *store.Tx, r Record, caller sessions.Caller, event string) *Record {
	found, err := r.find(tx, caller, event)
	if fault.Is(err, "CONFLICT") || fault.Is(err, "FORBIDDEN") {
		return nil
	}
	must(0, r.fire(tx, caller.Actor, must(found, err), remarks{}))
	return must(load(tx, r.ID))
}

// TestEveryEventInEveryStage walks all that an assignment can reach.
func TestEveryEventInEveryStage(t *testing.T) {
	for mode, want := range map[string]int{modeSession: 13, modeReviewed: 18} {
		members := newTeam(t, "worker")
		id := members.assign(t, mode).ID
		reached := must(store.Update(t.Context(), members[human].DB, func(tx *store.Tx) (map[string]bool, error) {
			return walk(t, tx, members, *must(load(tx, id))), nil
		}))
		if len(reached) != want {
			t.Errorf("%s reaches %d stages: %v", mode, len(reached), reached)
		}
	}
}

// walk holds each event of each member against the manual, and returns the stages that it came to.
func walk(t *testing.T, tx *store.Tx, members team, first Record) map[string]bool {
	table, events := documented()
	waiting := first
	queue, _ := waiting.transitionFor("queue", automatic)
	waiting.record(tx, system(), queue, remarks{})
	seen, reached := map[string]bool{}, map[string]bool{}
	for open := []position{{Record: first}, {Record: waiting}}; len(open) > 0; open = open[1:] {
		at := open[0]
		if !at.in(stages{interrupted, resuming}) {
			at.working = at.Stage
		}
		key := at.Stage + " " + at.working + " " + at.Prior
		if seen[key] {
			continue
		}
		seen[key], reached[at.Stage] = true, true
		for part, member := range members {
			for _, event := range events {
				step := strings.Join([]string{event, part, at.Mode, at.Stage}, " ")
				got := ""
				if after := try(tx, at.Record, member.Caller, event); after != nil {
					got = after.Stage
					if shared := after.shared("here"); shared.checkHistory() != nil {
						t.Errorf("other clones would refuse %+v: %v", shared.History, shared.checkHistory())
					}
					open = append(open, position{*after, at.working})
				}
				if want := strings.Replace(table[step], "where it was", at.working, 1); got != want {
					t.Errorf("%s leads to %q, want %q", step, got, want)
				}
			}
		}
		if at.next() == "" && !at.in(stages{cancelled, closed}) {
			t.Errorf("%s names no next step", at.Stage)
		}
	}
	return reached
}
