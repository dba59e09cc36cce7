package dispatch

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/store"
)

// documented returns the table of docs/teams.md, from "event part mode stage" to the next stage.
func documented() (table map[string]string, events []string) {
	page := string(must(os.ReadFile("../../docs/teams.md")))
	page = page[strings.Index(page, "| Event | By |"):]
	spelled := strings.NewReplacer("in hand", "assigned plan-ready plan-rejected executing rework awaiting-ci testing ci-failed",
		"controller", "controller human", "both", "session reviewed", ",", "")
	table = map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\| (\\w+) \\| (\\w+) \\| (.+) \\| (.+) \\|$").FindAllStringSubmatch(page, -1) {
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

// TestEveryEventInEveryStage walks all that a task can reach. It remembers where
// an interrupted task was, so any run of interruptions must lead back there.
func TestEveryEventInEveryStage(t *testing.T) {
	table, events := documented()
	for mode, stages := range map[string]int{modeSession: 13, modeReviewed: 18} {
		members := newTeam(t, "worker")
		type position struct {
			Task
			working string
		}
		first := members.assign(t, mode).Task
		queued := first
		queued.Stage, queued.Prior = "queued", "assigned"
		open, seen, reached := []position{{first, ""}, {queued, ""}}, map[string]bool{}, map[string]bool{}
		must(0, members[human].DB.Write(t.Context(), func(tx *store.Tx) error {
			for ; len(open) > 0; open = open[1:] {
				at := open[0]
				if !in(at.Stage, "interrupted resuming") {
					at.working = at.Stage
				}
				key := at.Stage + " " + at.working + " " + at.Prior
				if reached[at.Stage] = true; seen[key] {
					continue
				}
				seen[key] = true
				for part, member := range members {
					for _, event := range events {
						task, step := at.Task, strings.Join([]string{event, part, mode, at.Stage}, " ")
						want, got := strings.Replace(table[step], "where it was", at.working, 1), ""
						found, _, err := task.find(tx, member.Caller, event)
						if err == nil {
							must(0, task.fire(tx, member.Caller, found))
							got, open = must(load(tx, task.ID)).Stage, append(open, position{task, at.working})
						} else if !fault.Is(err, "CONFLICT") && !fault.Is(err, "FORBIDDEN") {
							return err
						}
						if got != want {
							t.Errorf("%s leads to %q, want %q", step, got, want)
						}
					}
				}
				if at.next() == "" && !in(at.Stage, "cancelled closed") {
					t.Errorf("%s names no next step", at.Stage)
				}
			}
			return nil
		}))
		if len(reached) != stages {
			t.Errorf("%s reaches %d stages: %v", mode, len(reached), reached)
		}
	}
}
