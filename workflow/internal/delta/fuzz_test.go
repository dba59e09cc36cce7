package delta

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func seedExamples() []example {
	examples := []example{
		{},
		{spec: "## Requirements\r### Requirement：A\r```", delta: added + req("B", "work")},
		{spec: specOf(req("A", "work")), delta: removed + "1. `### Requirement: A`"},
		{spec: "", delta: "## Purpose\n<!-- x --> y\n" + added + req("A #", "work")},
	}
	for seed := range uint64(6) {
		examples = append(examples, randomExample(rand.New(rand.NewPCG(seed, 1))))
	}
	return examples
}

func checkWellFormed(t *testing.T, text string, findings []Finding) {
	t.Helper()
	lineCount := strings.Count(toLF(text), "\n") + 1
	for _, f := range findings {
		if f.Line < 1 || f.Line > lineCount || f.Message == "" || f.Remedy == "" {
			t.Errorf("malformed finding %+v", f)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, e := range seedExamples() {
		f.Add(e.delta)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, findings := Parse(text)
		checkWellFormed(t, text, findings)
		clean, cleanFindings := Parse(toLF(text))
		expectEqual(t, cleanFindings, findings)
		expectEqual(t, clean.Touched(), d.Touched())
	})
}

func FuzzParseSpec(f *testing.F) {
	for _, e := range seedExamples() {
		f.Add(e.spec)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, findings := ParseSpec(text)
		checkWellFormed(t, text, findings)
		clean, _ := ParseSpec(toLF(text))
		expectEqual(t, clean.Requirements, s.Requirements)
	})
}

func FuzzMerge(f *testing.F) {
	for _, e := range seedExamples() {
		f.Add(e.spec, e.delta)
	}
	f.Fuzz(func(t *testing.T, spec, delta string) {
		d, parseFindings := Parse(delta)
		once, findings := d.Merge(existing(spec))
		if hasError(parseFindings) || hasError(findings) {
			return
		}
		before, _ := ParseSpec(spec)
		after, findings := ParseSpec(once.Text)
		if hasError(findings) {
			t.Fatalf("the merged spec is invalid: %+v\n%q", findings, once.Text)
		}
		expectEqual(t, len(before.Requirements)+once.Added-once.Removed, len(after.Requirements))
		// Near misses and reused names can make a second merge refuse, but it
		// never edits.
		twice, _ := d.Merge(existing(once.Text))
		expectEqual(t, Result{Text: once.Text}, twice)
	})
}
