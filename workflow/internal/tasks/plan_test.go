package tasks

import (
	"testing"

	"comet/engine/fault"
	"comet/engine/text"
)

func FuzzPlan(f *testing.F) {
	f.Add("# Plan\n- [ ] One <!-- comet-task:a -->\r\n  1. [X] Two <!-- comet-task:b -->\n```\n- [ ] no\n```\n")
	f.Add("<!-- comet-task-authority: tasks.md -->\n## One <!-- comet-task-ref:a -->\n")
	f.Fuzz(func(t *testing.T, source string) {
		done := map[text.Opt]bool{"a": true, "b": false}
		plan, err := ParsePlan("plan.md", []byte(source))
		if fault.Is(err, fault.Internal) {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		plan.Unmapped("tasks.md", done)
		synced, _ := plan.Synced(done)
		again, err := ParsePlan("plan.md", synced)
		if err != nil || len(again.boxes) != len(plan.boxes) {
			t.Fatalf("syncing gave %q: %v", synced, err)
		}
		if _, changed := again.Synced(done); changed {
			t.Fatalf("%q is still out of step", synced)
		}
	})
}
