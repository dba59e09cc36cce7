package maps_test

import (
	"fmt"
	"strings"
	"testing"

	"comet/engine/inbox"
	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
)

func TestADamagedJournal(t *testing.T) {
	const last = "(SELECT max(seq) FROM journal)"
	for name, damage := range map[string]string{
		"the last record is edited":  "UPDATE journal SET data = 'x' WHERE seq = " + last,
		"the last records are gone":  "DELETE FROM journal WHERE seq >= " + last + " - 1",
		"an inner record is edited":  "UPDATE journal SET summary = 'x' WHERE seq = 1",
		"an inner record is missing": "DELETE FROM journal WHERE seq = " + last + " - 1",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sampleMap)
			agent, ctx, outside := w.agent("a"), t.Context(), w.outside()
			cursor := agent.inbox().Cursor
			w.human.do(update("A", `"purpose":"First"`))
			w.human.do(update("B", `"purpose":"Second"`))
			must(outside.Exec("DROP TRIGGER journal_keep; DROP TRIGGER journal_fixed; " + damage))
			if _, found, err := w.db.VerifyJournal(ctx); found == "" {
				t.Fatal("no damage was found", err)
			}
			records := func(upTo int) (all string, highest int) {
				const query = "SELECT group_concat(hash || summary || data), max(seq) FROM journal WHERE seq <= ?"
				wantCode(t, outside.QueryRow(query, upTo).Scan(&all, &highest), "")
				return all, highest
			}
			original, highest := records(1000)

			status := agent.status()
			hasGap := func() bool { return must(agent.Changes(ctx, cursor)).JournalGap }
			want(t, []any{status.ReadOnly, status.Recovery != "", hasGap()}, "[true,true,true]")
			want(t, w.agent("newcomer").node("B").Fields["purpose"], `"Second"`)
			agent.refused("RECOVERY_REQUIRED", update("A", `"purpose":"Blocked"`))
			w.human.refused("RECOVERY_REQUIRED", update("A", `"purpose":"Blocked"`))
			_, err := inbox.Fetch(ctx, agent.Service, false)
			wantCode(t, err, "RECOVERY_REQUIRED")

			_, err = agent.AcceptGap(ctx, agent.status().Version, true)
			wantCode(t, err, "FORBIDDEN")
			_, err = w.human.AcceptGap(ctx, w.human.status().Version, false)
			wantCode(t, err, "CONFIRM_JOURNAL_GAP")
			_, err = w.human.AcceptGap(ctx, "an-older-version", true)
			wantCode(t, err, "VERSION_CONFLICT")
			want(t, must(w.human.AcceptGap(ctx, w.human.status().Version, true)).ReadOnly, "false")

			batch := agent.inbox()
			want(t, []any{batch.JournalGap, len(batch.Changes), hasGap()}, "[true,2,true]")
			agent.do(update("A", `"purpose":"Writable again"`))
			kept, _ := records(highest)
			_, found, _ := w.db.VerifyJournal(ctx)
			want(t, []any{kept == original, found}, `[true,""]`)
		})
	}
}

func TestCursors(t *testing.T) {
	w := newWorld(t, sampleMap)
	ctx, start := t.Context(), w.human.status().Cursor
	wantCode(t, w.db.Write(ctx, func(tx *store.Tx) error {
		for i := range 1005 {
			if err := maps.Announce(tx, w.human.Caller.Actor, maps.MainID, "note", fmt.Sprint(i)); err != nil {
				return err
			}
		}
		return nil
	}), "")
	first := must(w.human.Changes(ctx, start))
	second := must(w.human.Changes(ctx, first.Cursor))
	want(t, []any{first.Reset, first.More, len(first.Changes)}, `[false,true,1000]`)
	want(t, []any{second.More, len(second.Changes), second.Changes[0].Summary}, `[false,5,"1000"]`)
	want(t, must(w.human.Changes(ctx, second.Cursor)).Changes, "[]")
	for _, unknown := range []string{"", "nonsense", "1-0000000000000000", "99999-" + strings.Repeat("a", 16)} {
		reset := must(w.human.Changes(ctx, unknown))
		want(t, []any{reset.Reset, len(reset.Changes), reset.Changes[99].Summary}, `[true,100,"1004"]`)
	}
}

func TestInboxGivesNetChangesWithoutEcho(t *testing.T) {
	w := newWorld(t, sampleMap)
	agent, ctx := w.agent("a"), t.Context()
	ack := func(batch *inbox.Inbox) { must(inbox.Ack(ctx, agent.Service, batch.Receipt)) }
	agent.inbox()
	agent.do(update("A", `"purpose":"Own"`) + "," + attach("B", "B1"))
	w.behind(agent).do(update("A", `"purpose":"The human's"`))
	agent.do(update("A", `"state":"failed"`))
	w.human.do(update("C", `"state":"success","title":"For a moment"`))
	w.human.do(update("C", `"title":"Door"`))
	batch := agent.inbox()
	want(t, []int{len(batch.Events), batch.IgnoredOwnEvents}, "[3,2]")
	want(t, batch.Changes, `[{"id":"A","title":"Sensor","type":"updated","fields":`+
		`{"purpose":{"before":{"present":true,"value":"Own"},"after":{"present":true,"value":"The human's"}}}},`+
		`{"id":"C","title":"Door","type":"updated","fields":`+
		`{"state":{"before":{"present":false},"after":{"present":true,"value":"success"}}}}]`)

	w.human.do(move("A1", "B") + "," + remove("C1") + "," + update("B", `"purpose":"`+strings.Repeat("长", 2000)+`"`))
	want(t, []bool{agent.inbox().Redelivered, agent.inbox().Receipt == batch.Receipt}, "[true,true]")
	ack(batch)
	ack(batch) // must not swallow what came later
	batch = agent.inbox()
	moved, long, deleted := batch.Changes[0], batch.Changes[1].Fields["purpose"].After, batch.Changes[2]
	want(t, []any{moved.Type, moved.ParentBefore, moved.ParentAfter, deleted.Type}, `["moved","A","B","deleted"]`)
	want(t, []bool{long.Truncated, len(long.Preview) <= 1600}, `[true,true]`)
	ack(batch)

	wantCode(t, agent.publish(), "")
	want(t, agent.inbox().Pending, "false")

	var many []string
	for i := range 150 {
		many = append(many, create(fmt.Sprint("N", i), "T0"))
	}
	w.human.do(strings.Join(many, ","))
	batch = agent.inbox()
	short := len(text.Encode(batch)) < 64<<10
	want(t, []any{batch.Truncated, len(batch.Changes), batch.Events[0].Truncated, short}, "[true,100,true,true]")
}
