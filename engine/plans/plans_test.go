package plans_test

import (
	"fmt"
	"os"
	"testing"

	"comet/engine/archives"
	"comet/engine/fault"
	"comet/engine/inbox"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/tree"
)

func TestAPlanFromStartToFinish(t *testing.T) {
	w := newWorld(t)
	wantCode(t, w.finish(), "PLAN_REQUIRED")
	started := must(w.start(apiPlan()))
	want(t, started.BaselineFiles, 1)
	_, err := w.start(apiPlan())
	wantCode(t, err, "PLAN_ACTIVE")

	w.edit("api/a.go", "second")
	wantCode(t, w.finish(), "ARCHIVE_REQUIRED")
	wantCode(t, w.archive(reviewed("api/a.go")), "")
	wantCode(t, w.archive(reviewed("./api/a.go")), "")
	want(t, w.memories("API"), []string{"Counts attempts"})

	wantCode(t, w.finish(), "")
	wantCode(t, w.finish(), "")
	want(t, w.status().ActivePlan, nil)
	want(t, w.status().LastPlan.ID, started.ID)
}

func TestARefusedRequestStartsNothing(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		code  string
		spoil func(*plans.Request)
	}{
		{"USER_APPROVAL_REQUIRED", func(r *plans.Request) { r.Approved = false }},
		{"INVALID_PLAN", func(r *plans.Request) { r.Summary = " " }},
		{"INVALID_PLAN", func(r *plans.Request) { r.NodeIDs = nil }},
		{"INVALID_PLAN", func(r *plans.Request) { r.Paths = nil }},
		{"INVALID_PATH", func(r *plans.Request) { r.Paths = []string{"."} }},
		{"INVALID_PATH", func(r *plans.Request) { r.Paths = []string{"api/*.go"} }},
		{"INVALID_PATH", func(r *plans.Request) { r.Paths = []string{"api/../web"} }},
		{"NOT_FOUND", func(r *plans.Request) { r.NodeIDs = []string{"absent"} }},
		{"PLAN_REQUIRED", func(r *plans.Request) { r.Extend = true }},
	} {
		request := apiPlan()
		c.spoil(&request)
		_, err := w.start(request)
		wantCode(t, err, c.code)
	}
	want(t, w.status().ActivePlan, nil)
}

func TestAPlanNeedsTheGrant(t *testing.T) {
	w := newWorld(t)
	w.human.Caller = w.human.Caller.WithLineage(w.agent.Caller.LineageID())
	must(w.human.SetAccess(t.Context(), maps.Access{Nodes: []string{"WEB"}}))
	_, err := w.start(apiPlan())
	wantCode(t, err, "FORBIDDEN")
}

func TestStartingTakesOnlyTheNewestPrompt(t *testing.T) {
	w := newWorld(t)
	w.prompt("Limit the rate")
	must(w.start(apiPlan()))
	want(t, len(w.status().PendingSignals), 0)

	must(plans.Cancel(t.Context(), w.agent))
	w.prompt("The logo is wrong, too")
	w.prompt("Now do it")
	_, err := w.start(apiPlan())
	wantCode(t, err, "SIGNALS_PENDING")
	want(t, len(w.status().PendingSignals), 2)
}

func TestFinishingWaitsForTheInbox(t *testing.T) {
	w := newWorld(t)
	must(w.start(apiPlan()))
	wantCode(t, w.archive(reviewed()), "")
	must(maps.Write(t.Context(), w.human, func(m *maps.Map) (*maps.Result, error) {
		return m.Run("", maps.Operation{Type: "update", ID: "WEB", Fields: tree.Object{"title": "Site"}})
	}))
	wantCode(t, w.finish(), "INBOX_PENDING")

	must(inbox.Ack(t.Context(), w.agent, must(inbox.Fetch(t.Context(), w.agent, false)).Receipt))
	wantCode(t, w.finish(), "")
}

func TestAnArchiveNamesExactlyWhatChanged(t *testing.T) {
	w := newWorld(t)
	must(w.start(apiPlan()))
	must(0, os.Remove(w.agent.Project.Root.Abs("api/a.go")))
	w.edit("api/b.go", "new")
	w.edit("web/w.js", "outside the plan")

	wantCode(t, w.archive(reviewed("api/b.go")), "FILES_MISMATCH")
	wantCode(t, w.archive(reviewed("api/a.go", "api/b.go", "web/w.js")), "FILES_MISMATCH")
	want(t, w.memories("API"), nil)
	wantCode(t, w.archive(reviewed("api/b.go", "api/a.go")), "")
}

func TestWhatComesAfterAnArchiveMakesItStale(t *testing.T) {
	for name, later := range map[string]func(*world){
		"another edit":  func(w *world) { w.edit("api/a.go", "third") },
		"a revert":      func(w *world) { w.edit("api/a.go", "first") },
		"a new file":    func(w *world) { w.edit("api/b.go", "new") },
		"a failed tool": func(w *world) { w.note(nil, plans.Concern{Review: plans.Failure, What: "make"}) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			must(w.start(apiPlan()))
			w.edit("api/a.go", "second")
			wantCode(t, w.archive(reviewed("api/a.go")), "")
			later(w)
			wantCode(t, w.finish(), "ARCHIVE_STALE")
		})
	}
}

func lacking(t *testing.T, err error) (fields []string) {
	t.Helper()
	wantCode(t, err, "REVIEW_REQUIRED")
	for _, issue := range fault.From(err).Issues {
		fields = append(fields, issue.Field)
	}
	return fields
}

func TestEachKindOfConcernNeedsOneReviewButEachSubagentItsOwn(t *testing.T) {
	w := newWorld(t)
	must(w.start(apiPlan()))
	for _, what := range []string{"one", "two"} {
		w.note(nil, plans.Concern{Review: plans.Scope, What: what}, plans.Concern{Review: plans.Subagent, What: what})
	}
	all := []string{"verification", "assessment", plans.Scope, plans.Subagent, plans.Subagent}
	want(t, lacking(t, w.archive(archives.Work{Summary: "Done"})), all)

	work := reviewed()
	work.ScopeReview, work.SubagentReview = "They wrote nothing", map[string]string{"one": "I read its diff"}
	want(t, lacking(t, w.archive(work)), []string{plans.Subagent})

	work.SubagentReview["two"] = "Discarded"
	wantCode(t, w.archive(work), "")
	wantCode(t, w.finish(), "")
}

func TestAnExtensionCannotHideAnEdit(t *testing.T) {
	w := newWorld(t)
	started := must(w.start(apiPlan()))
	wantCode(t, w.archive(reviewed()), "")
	w.edit("web/w.js", "edited early")
	w.edit("web/new.js", "added early")

	extension := plans.Request{Approved: true, Summary: "And the page", Paths: []string{"web/"}, Extend: true}
	extended := must(w.start(extension))
	want(t, extended.ID, started.ID)
	wantCode(t, w.finish(), "ARCHIVE_REQUIRED")
	wantCode(t, w.archive(reviewed()), "FILES_MISMATCH")
	want(t, lacking(t, w.archive(reviewed("web/new.js", "web/w.js"))), []string{plans.Scope})
}

func TestNotesStayWithinThePlanAndFew(t *testing.T) {
	w := newWorld(t)
	must(w.start(apiPlan()))
	concerns := make([]plans.Concern, 30)
	for i := range concerns {
		concerns[i] = plans.Concern{Review: plans.Failure, What: fmt.Sprint("try ", i)}
	}
	w.note([]string{"api/a.go", "apiary.go", "api/a.go"}, concerns...)
	plan := w.status().ActivePlan
	want(t, plan.ActualPaths, []string{"api/a.go"})
	want(t, len(plan.Unreviewed), 10)
}

func TestCancellingLeavesNoMemory(t *testing.T) {
	w := newWorld(t)
	must(w.start(apiPlan()))
	want(t, must(plans.Cancel(t.Context(), w.agent)).Status, "cancelled")
	want(t, w.memories("API"), nil)
	wantCode(t, w.finish(), "PLAN_REQUIRED")
}

func TestWithoutAPlanAnArchiveNamesRealFiles(t *testing.T) {
	w := newWorld(t)
	wantCode(t, w.archive(archives.Work{Summary: "A typo", Files: []string{"api/absent.go"}}), "INVALID_PATH")
	wantCode(t, w.archive(archives.Work{Summary: "A folder", Files: []string{"api"}}), "INVALID_PATH")
	wantCode(t, w.archive(archives.Work{Summary: "No review", Files: []string{"web/w.js"}}), "")
	want(t, w.memories("WEB"), []string{"No review"})
}
