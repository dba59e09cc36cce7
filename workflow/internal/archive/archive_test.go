package archive_test

import (
	"testing"
	"time"

	"comet/engine/project"
	"comet/workflow"
	"comet/workflow/internal/state"
	wt "comet/workflow/internal/workflowtest"
)

func withDelta(t *testing.T) *wt.Project {
	p := wt.New(t)
	p.WriteSpecs()
	return p.InArchive()
}

func archiveWith(p *wt.Project, options workflow.ArchiveOptions) (*workflow.Archived, error) {
	return p.Service().Archive(p.TB.Context(), "c", options)
}

func archiveAsConfirmed(p *wt.Project) error {
	return wt.Err(archiveWith(p, workflow.ArchiveOptions{}))
}

func requireUntouched(p *wt.Project) {
	p.TB.Helper()
	if !p.Change().Workable() || p.Read(wt.SpecFile) != wt.Spec("five") {
		p.TB.Fatal("the change or the main spec was altered")
	}
}

func TestTheArchiveRechecksUnderTheLock(t *testing.T) {
	p := wt.New(t).InArchive()
	p.RaceWithNewTask(func() error { return wt.Err(p.Archive()) })
}

func TestOnlyAConfirmedArchiveMergesAndMoves(t *testing.T) {
	p := withDelta(t)
	p.Refused("CONFIRMATION_REQUIRED", archiveAsConfirmed(p))
	rehearsed := wt.Must(archiveWith(p, workflow.ArchiveOptions{DryRun: true, Confirm: true}))
	p.Refused("CONFIRMATION_REQUIRED", archiveAsConfirmed(p))
	requireUntouched(p)

	p.Write(rehearsed.ArchiveDir+"/.comet.yaml", p.Read(wt.StateFile))
	p.Refused("ARCHIVE_EXISTS", wt.Err(p.Archive()))
	requireUntouched(p)

	p.DB.Now = func() time.Time { return time.Date(2040, 1, 2, 12, 0, 0, 0, time.Local) }
	for range 2 {
		wt.Must(p.Archive())
	}
	p.Contains(p.Read(wt.SpecFile), "three attempts")
	p.Contains(p.Read("openspec/changes/archive/2040-01-02-c/.comet.yaml"), "archived: true")
	if p.Read(wt.StateFile) != "" || p.Journaled("change.archive") != 1 {
		t.Error("the folder stayed, or was archived twice")
	}
}

func TestWhatWasVerifiedIsWhatIsArchived(t *testing.T) {
	p := withDelta(t)
	for _, row := range []struct{ file, content, want string }{
		{"lib.txt", "ok, but unchecked", "EVIDENCE_STALE"},
		{project.ConfigPath, "checks: {verify: make}", "EVIDENCE_STALE"},
		{wt.TasksFile, wt.TwoTasks, "TASKS_OPEN"},
		{wt.ChangeDir + "/proposal.md", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n", "CONFLICT_MARKERS"},
		{wt.SpecFile, wt.Spec("nine"), "SPEC_CONFLICT"},
	} {
		verified := p.Read(row.file)
		p.Write(row.file, row.content)
		p.Refused(row.want, wt.Err(p.Archive()))
		p.Write(row.file, verified)
		requireUntouched(p)
	}
	wt.Must(p.Archive())
}

func TestWhereAHumanApprovesOnlyTheirClickCounts(t *testing.T) {
	p := wt.New(t)
	p.Write(project.ConfigPath, wt.Config+"approval: workbench\n")
	p.WriteSpecs()
	p.InArchive()
	click := func() error {
		c := p.Change()
		return wt.Err(p.AsHuman().Service().ConfirmShown(t.Context(), c.RunID, c.Version, ""))
	}
	p.Refused("APPROVAL_REQUIRED", wt.Err(p.Archive()))
	p.Refused("APPROVAL_REQUIRED", p.Fire(state.ArchiveConfirm))
	p.Write("app.txt", "edited")
	p.Refused("EVIDENCE_STALE", click())
	p.Write("app.txt", "ok\n")
	p.OK(click())

	p.Write(wt.DeltaFile, wt.Delta("ninety"))
	p.Refused("APPROVAL_REQUIRED", wt.Err(p.Archive()))
	p.Refused("CONFIRMATION_REQUIRED", archiveAsConfirmed(p))
	if c := p.Change(); c.ArchiveConfirmation != state.Pending {
		t.Errorf("the confirmation is still %s", c.ArchiveConfirmation)
	}
	requireUntouched(p)
	p.OK(click())
	p.OK(archiveAsConfirmed(p))
}

func TestAnotherChangesDeltaKeepsTheBaseItWasWrittenOn(t *testing.T) {
	p := withDelta(t)
	wt.Must(p.Service().Init(t.Context(), "other", "tweak", ""))
	p.Write("openspec/changes/other/specs/auth/spec.md", wt.Delta("seven"))
	wt.Must(p.Archive())
	p.Contains(p.Read("openspec/changes/other/.comet/spec-base.json"), "five attempts")
}
