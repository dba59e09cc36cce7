package facts_test

import (
	"testing"

	"comet/engine/store"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/rules"
	wt "comet/workflow/internal/workflowtest"
)

func TestRecheckRefusesWhateverMovedSinceTheLoad(t *testing.T) {
	p := wt.New(t).InVerify()
	for _, row := range []struct {
		name      string
		meanwhile func()
		want      string
	}{
		{"a commit", p.Commit, ""},
		{"a setting", func() { p.Set("tdd_mode", "tdd") }, "CONFLICT"},
		{"an unticked task", func() { p.Replace(wt.TasksFile, "[x]", "[ ]") }, "CONFLICT"},
		{"a failed check", func() { p.Refused("CHECK_FAILED", p.Check("verify", "false")) }, "CONFLICT"},
	} {
		c := p.Change()
		judged := &facts.Loaded{Facts: &rules.Facts{Evidence: rules.Known(&evidence.Verdict{})}, List: p.List()}
		judged.Records = wt.Must(store.View(t.Context(), p.DB, func(tx *store.Tx) ([]evidence.Record, error) {
			return evidence.Latest(tx, c.RunID)
		}))
		row.meanwhile()
		loader, current := &facts.Loader{Tasks: p.Lists()}, p.Change()
		err := p.DB.Write(t.Context(), func(tx *store.Tx) error { return loader.Recheck(tx, c, &current.Row, judged) })
		if wt.Code(err) != row.want {
			t.Errorf("after %s: %v", row.name, err)
		}
	}
}
