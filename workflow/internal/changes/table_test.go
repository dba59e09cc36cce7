package changes_test

import (
	"errors"
	"testing"

	"comet/engine/store"
	"comet/workflow/internal/changes"
	wt "comet/workflow/internal/workflowtest"
)

func pause(_ *store.Tx, r *changes.Row) error {
	r.BuildPause = "plan-ready"
	return nil
}

func TestUpdateSavesOnlyWhatWasAltered(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	c, projected := p.Change(), p.Read(wt.StateFile)
	version := c.Version

	p.OK(p.Table().Update(t.Context(), c, func(*store.Tx, *changes.Row) error { return nil }))
	refusal := errors.New("no")
	err := p.Table().Update(t.Context(), c, func(tx *store.Tx, r *changes.Row) error {
		return errors.Join(pause(tx, r), refusal)
	})
	if !errors.Is(err, refusal) || c.BuildPause != "" || p.Change().Version != version ||
		p.Read(wt.StateFile) != projected {
		t.Fatalf("an idle or failed update left a trace: %v", err)
	}

	p.OK(p.Table().Update(t.Context(), c, pause))
	p.Contains(p.Read(wt.StateFile), "build_pause: plan-ready")
	if stored := p.Change(); c.Version != version+1 || stored.Row != c.Row || !stored.Workable() {
		t.Errorf("the caller has %+v, and the database %+v", c.Row, stored)
	}
}

func TestUpdateWorksOnTheCurrentRow(t *testing.T) {
	p := wt.New(t).InBuild(wt.TwoTasks)
	stale := p.Change()
	p.Set("tdd_mode", "tdd")
	p.Refused("CONFLICT", stale.RequireSame(&p.Change().Row))
	p.OK(p.Table().Update(t.Context(), stale, pause))
	if stored := p.Change(); stored.TDDMode != "tdd" || stored.BuildPause == "" {
		t.Errorf("an update was lost: %+v", stored.State)
	}
}

func TestUpdateRefusesAChangeThatHasLeft(t *testing.T) {
	for name, leave := range map[string]func(*changes.Row){
		"abandoned": func(r *changes.Row) { r.Abandoned = true },
		"rebound":   func(r *changes.Row) { r.BoundBranch = "other" },
		"rehomed":   func(r *changes.Row) { r.Home = t.TempDir() },
	} {
		t.Run(name, func(t *testing.T) {
			p := wt.New(t).InOpen(wt.TwoTasks)
			stale := p.Change()
			current := stale.Row
			current.Version++
			leave(&current)
			p.OK(p.DB.Write(t.Context(), func(tx *store.Tx) error { return changes.Put(tx, &current) }))
			p.Refused("CONFLICT", p.Table().Update(t.Context(), stale, pause))
		})
	}
}

func TestANameMeansItsActiveChangeThenItsArchivedOne(t *testing.T) {
	p := wt.New(t).InArchive()
	archived := p.Change().RunID
	wt.Must(p.Archive())
	if selected := wt.Must(p.Finder().Selected(t.Context())); selected != "" {
		t.Errorf("%s is still selected", selected)
	}
	p.InOpen(wt.TwoTasks)
	if r := wt.Must(p.Table().Named(t.Context(), "c")); !r.Active() {
		t.Errorf("got the %s one", r.Status())
	}
	wt.Must(p.Service().Abandon(t.Context(), "c", ""))
	if r := wt.Must(p.Table().Named(t.Context(), "c")); r.RunID != archived {
		t.Errorf("got the %s one", r.Status())
	}
}

func TestMoveToRepointsOnlyPathsIntoTheFolder(t *testing.T) {
	r := changes.Row{Dir: "changes/c"}
	r.Plan, r.DesignDoc = "changes/c/plan.md", "changes/c2/design.md"
	r.MoveTo("archive/c")
	if r.Plan != "archive/c/plan.md" || r.DesignDoc != "changes/c2/design.md" || r.VerificationReport != "" {
		t.Errorf("%+v", r)
	}
}
