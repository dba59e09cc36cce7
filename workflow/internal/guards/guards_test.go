package guards_test

import (
	"testing"

	"comet/engine/fault"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
	wt "comet/workflow/internal/workflowtest"
)

const refused = "CLASSIC_GUARD_CHECK_FAILED"

func requireBlockedBy(p *wt.Project, code string, err error) {
	p.TB.Helper()
	p.Refused(refused, err)
	if blocking := fault.Blocking(fault.From(err).Issues); len(blocking) != 1 || blocking[0].Code != code {
		p.TB.Fatalf("blocked by %+v, want %s", blocking, code)
	}
}

func TestAGuardRechecksUnderTheLock(t *testing.T) {
	p := wt.New(t).InBuild(wt.Ticked)
	for _, phase := range []string{state.Build, state.Verify} {
		p.OK(p.Check(phase))
		p.RaceWithNewTask(p.Leave)
	}
}

func TestAGuardAltersNothingWithoutApply(t *testing.T) {
	p := wt.New(t).InOpen("- [ ] First\n")
	before := p.Read(wt.StateFile)
	passage := wt.Must(p.Service().Guard(t.Context(), "c", "", false))
	if passage.Event != "" || p.Read(wt.StateFile) != before || !p.List().NeedsIDs {
		t.Errorf("%+v", passage)
	}
}

func TestLeavingOpenGivesIDsAndRecordsTheBases(t *testing.T) {
	p := wt.New(t).InOpen("- [ ] First\n")
	p.WriteSpecs()
	p.OK(p.Leave())
	p.Contains(p.Read(wt.TasksFile), "comet-task:")
	p.Contains(p.Read(wt.ChangeDir+"/.comet/spec-base.json"), "five attempts")
}

func TestVerifyRefusesADeltaThatBrokeSinceOpen(t *testing.T) {
	p := wt.New(t).InVerify()
	p.OK(p.Check(state.Verify))
	p.WriteSpecs()
	p.Replace(wt.DeltaFile, "#### Scenario: One more", "")
	p.Refused(refused, p.Leave())
	p.WriteSpecs()
	p.OK(p.Leave())
}

func TestAReportBelongsToItsRound(t *testing.T) {
	p := wt.New(t).InVerify()
	report := docs.Suggested(docs.ReportsDir, "c")
	p.Write(report, "Review: FAILED\n")
	p.OK(p.Fire(state.VerifyFail)) // before it was even recorded
	p.OK(p.Leave())
	p.OK(p.Check(state.Verify))
	p.Set("verification_report", report)
	p.Write(report, "Review:   FAILED\r\n\r\n")
	requireBlockedBy(p, "REPORT_STALE", p.Leave())
	p.Write(report, "Review: passed\n")
	p.OK(p.Leave())
}

func TestCompleteDesignRecordsNothingUnlessItPasses(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	p.OK(p.Fire(state.PresetEscalate))
	designDoc := docs.Suggested(docs.DesignsDir, "c")
	complete := func(path string) error { return wt.Err(p.Service().CompleteDesign(t.Context(), "c", path)) }
	p.Write(designDoc, "---\ncomet_change: c\nrole: technical-design\ncanonical_spec: openspec\n---\nThe design.\n")
	requireBlockedBy(p, docs.CodeEmpty, complete(designDoc)) // design.md is still the scaffold
	if c := p.Change(); c.DesignDoc != "" || c.HandoffHash != "" {
		t.Fatalf("a refusal recorded %+v", c.State)
	}

	p.Write(wt.ChangeDir+"/design.md", "Like this.\n")
	for range 2 {
		p.OK(complete(designDoc))
	}
	if c := p.Change(); c.Phase != state.Build || p.Journaled("change.handoff") != 1 {
		t.Errorf("%+v", c.State)
	}
	p.Refused("DESIGN_DOC_RECORDED", complete("docs/other.md"))
}
