package checks_test

import (
	"testing"

	"comet/engine/project"
	"comet/workflow/internal/approval"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/proof"
	wt "comet/workflow/internal/workflowtest"
)

func TestBuildFilesAreSoughtOnlyWhenACheckMayBeNext(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	p.Remove(project.ConfigPath)
	p.Write("go.mod", "module shop\n")
	detects := func(depth facts.Depth) bool {
		checker := checker(p)
		loader := &facts.Loader{
			DB: p.DB, Layout: p.Layout(), Tasks: p.Lists(), Merger: p.Merger(), Checker: checker,
			Prover:    &proof.Prover{Changes: p.Table(), Layout: p.Layout(), Checker: checker},
			Approvals: &approval.Approvals{Inputs: p.Inputs()},
		}
		return !wt.Must(loader.Load(t.Context(), p.Change(), depth)).Checks.Empty()
	}
	if detects(facts.Quick) {
		t.Error("a quick look searches while a task is open")
	}
	if !detects(facts.Thorough) {
		t.Error("a guard has no check to name")
	}
	p.Write(wt.TasksFile, "- [x] All of it\n")
	if !detects(facts.Quick) {
		t.Error("the step after the last task has no check to name")
	}
	p.OK(p.Check("build", "true"))
	p.OK(p.Check("verify", "true"))
	if detects(facts.Thorough) {
		t.Error("it searches although the evidence holds")
	}
}
