package delta

import "testing"

func TestConflictMarkersAreRefusedByLine(t *testing.T) {
	const (
		body     = "### Requirement: A\nIt SHALL work.\n#### Scenario: S\n"
		conflict = "<<<<<<< HEAD\n- THEN one\n=======\n- THEN two\n>>>>>>> topic\n"
		spec     = "## Requirements\n" + body + conflict
	)
	_, inDelta := Parse("## ADDED Requirements\n" + body + conflict)
	_, inSpec := ParseSpec(spec)
	clean, _ := Parse("## ADDED Requirements\n### Requirement: B\nIt SHALL too.\n#### Scenario: S\n")
	result, inMerge := clean.Merge(Target{Text: spec, Exists: true})
	for name, findings := range map[string][]Finding{"delta": inDelta, "spec": inSpec, "merge": inMerge} {
		if len(findings) != 1 {
			t.Fatalf("%s: got %+v", name, findings)
		}
		if f := findings[0]; f.Code != "CONFLICT_MARKERS" || f.Warning || f.Line != 5 || f.InSpec != (name != "delta") {
			t.Errorf("%s: got %+v", name, f)
		}
	}
	if result.Changed {
		t.Error("the delta was merged")
	}
}
