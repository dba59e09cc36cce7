package merging_test

import (
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/store"
	wt "comet/workflow/internal/workflowtest"
)

func withDelta(t *testing.T) *wt.Project {
	p := wt.New(t)
	p.WriteSpecs()
	return p.InBuild(wt.TwoTasks)
}

// try returns the merged spec, or the code of what keeps it from merging.
func try(p *wt.Project) string {
	merged, issues, err := p.Merger().Try(p.TB.Context(), &p.Change().Row)
	p.OK(err)
	if blocking := fault.Blocking(issues); len(blocking) > 0 {
		return blocking[0].Code
	}
	return string(merged[0].After)
}

func TestABaseStaysUntilItIsRebased(t *testing.T) {
	p := withDelta(t)
	p.Contains(try(p), "three attempts")
	p.Contains(p.Read(wt.SpecFile), "five attempts")

	p.Write(wt.SpecFile, wt.Spec("nine"))
	p.OK(p.Merger().RecordBases(t.Context(), p.Change()))
	p.Contains(try(p), "SPEC_CONFLICT")

	wt.Must(p.Merger().Rebase(t.Context(), p.Change()))
	p.Contains(try(p), "three attempts")
}

func TestBasesTravelInTheChangesFolder(t *testing.T) {
	const file = wt.ChangeDir + "/.comet/spec-base.json"
	p := withDelta(t)
	adopt := func() {
		c := p.Change()
		p.OK(p.DB.Write(t.Context(), func(tx *store.Tx) error { return p.Merger().AdoptBases(tx, &c.Row) }))
	}
	p.Write(wt.SpecFile, wt.Spec("nine"))
	rebasedElsewhere := strings.Replace(p.Read(file), "five", "nine", 1)
	p.Write(file, "{ cut short")
	adopt()
	p.Contains(try(p), "SPEC_CONFLICT")
	p.Write(file, rebasedElsewhere)
	adopt()
	p.Contains(try(p), "three attempts")
}

func TestARequirementIsRevisedByItsWordsAfterTheFirstTick(t *testing.T) {
	p := withDelta(t)
	revised := func() string {
		c := p.Change()
		return strings.Join(wt.Must(store.View(t.Context(), p.DB, func(tx *store.Tx) ([]string, error) {
			return p.Merger().Revised(tx, &c.Row)
		})), " ")
	}
	tick := func(id string) { wt.Must(p.Lists().Complete(t.Context(), p.Change(), id, p.List().Revision)) }
	p.Write(wt.DeltaFile, wt.Delta("four"))
	tick("t1")
	p.Replace(wt.DeltaFile, "after four", "after\nfour")
	if got := revised(); got != "" {
		t.Errorf("%s counts as revised", got)
	}
	p.Replace(wt.DeltaFile, "is locked", "is deleted")
	tick("t2")
	p.Contains(revised(), "Lockout")
}

func TestWhichChangesNeedADelta(t *testing.T) {
	p := wt.New(t).InOpen(wt.TwoTasks)
	for _, row := range []struct {
		workflow, options string
		want              int
	}{
		{"full", "", 0},
		{"tweak", "schema: spec-driven\n", 0},
		{"full", "schema: spec-driven\n", 1},
		{"full", "schema: spec-driven\nskip_specs: true\n", 0},
	} {
		if row.options != "" {
			p.Write(wt.ChangeDir+"/.openspec.yaml", row.options)
		}
		c := p.Change()
		c.Workflow = row.workflow
		problems, _, err := p.Merger().Problems(t.Context(), &c.Row)
		p.OK(err)
		if len(problems) != row.want {
			t.Errorf("%+v: %+v", row, problems)
		}
	}
}
