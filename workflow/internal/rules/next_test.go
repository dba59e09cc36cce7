package rules

import (
	"io"
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/state"
)

// nextRow wants the kind, a ? if it is the user's decision, and then the command.
type nextRow struct {
	name string
	edit edit
	want string
}

func requireNext(t *testing.T, workflow, phase string, rows []nextRow) {
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			action, err := Next(ready(workflow, phase, row.edit))
			got := action.Kind
			if action.AskUser {
				got += "?"
			}
			if action.Argv != nil {
				got += ": " + text.Command(action.Argv...)
			}
			if got != row.want || action.Reason == "" || err != nil {
				t.Errorf("got %q for the reason %q (%v), want %q", got, action.Reason, err, row.want)
			}
		})
	}
}

func TestNextInOpen(t *testing.T) {
	const leave = "comet guard c open --apply"
	requireNext(t, state.Full, state.Open, []nextRow{
		{"written", unchanged, "continue-phase?: " + leave},
		{"unwritten", noProposal, "continue-phase: " + leave},
		{"a faulty delta", badDelta, "continue-phase: " + leave},
	})
	requireNext(t, hotfix, state.Open, []nextRow{{"a preset asks nobody", unchanged, "continue-phase: " + leave}})
}

func TestNextInDesign(t *testing.T) {
	const complete = "comet state complete-design c --design-doc " + designDocPath
	requireNext(t, state.Full, state.Design, []nextRow{
		{"no Design Doc", noDesignDoc, "design: " + complete},
		{"another's Design Doc", otherDesignDoc, "repair-design"},
		{"a Design Doc", unchanged, "complete-design: " + complete},
	})
}

const tick = "comet state task-complete c t2 --expect rev"

func uncompared(f *Facts) {
	f.Quick, f.Conflicts = true, Fact[[]fault.Issue]{}
	f.Evidence.OrZero().Status = evidence.NotRevalidated
}

func TestNextInBuild(t *testing.T) {
	failedVerify := func(f *Facts) {
		f.Repair = Known(&evidence.Verdict{Status: evidence.RerunRequired, Failing: true, Scope: state.Verify})
	}
	// Each row also has the flaw of the one below, and so shows which comes first.
	requireNext(t, state.Full, state.Build, []nextRow{
		{"isolation", both(unisolated, unconfigured), "workspace: comet classic workspace prepare c --isolation current"},
		{"modes", both(unconfigured, noPlan), "configure?: comet state set c build_mode executing-plans"},
		{"plan", both(noPlan, unmapped), "plan: comet state set c plan " + planPath},
		{"plan out of place", func(f *Facts) { f.Plan = "plan.md" }, "plan: comet state set c plan " + planPath},
		{"plan that is lost", lostPlan, "plan: comet state set c plan " + planPath},
		{"plan that is no Markdown", func(f *Facts) { f.Plan += ".sh" }, "plan: comet state set c plan " + planPath},
		{"plan that cannot be read", func(f *Facts) { f.PlanDocument = Known(docs.Document{Err: io.EOF}) }, "plan"},
		{"mapping", both(unmapped, paused), "reconcile-plan: comet state sync-plan c"},
		{"mapping without IDs", both(unmapped, needsIDs), "reconcile-plan: comet state tasks c --assign-ids"},
		{"pause", both(paused, noTasks), "paused?: comet state set c build_pause null"},
		{"no task", both(noTasks, revised), "reconcile-task"},
		{"revision", both(revised, openTask), "review: comet spec reviewed c"},
		{"task", both(openTask, failedVerify), "reconcile-task: " + tick},
		{"task without an ID", both(openTask, needsIDs), "reconcile-task: comet state tasks c --assign-ids"},
		{"repair", both(failedVerify, staleEvidence), "check: comet check run c verify"},
		{"evidence", both(staleEvidence, noProposal), "check: comet check run c build"},
		{"the rest of the guard", noProposal, "continue-phase"},
		{"evidence that was not compared", uncompared, "check: comet guard c build --apply"},
		{"nothing", unchanged, "transition: comet guard c build --apply"},
	})
	requireNext(t, hotfix, state.Build, []nextRow{
		{"a preset needs no plan", noPlan, "transition: comet guard c build --apply"},
	})
}

func TestNextResumesATask(t *testing.T) {
	saved := func(stage string, unresolved int) edit {
		return both(openTask, func(f *Facts) {
			f.Checkpoint = &CheckpointFacts{TaskID: "t2", Stage: stage, Unresolved: unresolved}
		})
	}
	claimed := func(claim ClaimFacts) edit { return both(openTask, func(f *Facts) { f.Claim = &claim }) }
	requireNext(t, state.Full, state.Build, []nextRow{
		{"implementing", saved("implementing", 1), "reconcile-task: " + tick},
		{"in review", saved("task-review", 1), "review: " + tick},
		{"accepted", saved("checkoff", 0), "checkoff: " + tick},
		{"accepted with something unresolved", saved("checkoff", 1), "blocked?: comet state checkpoint c"},
		{"blocked", saved("blocked", 0), "blocked?: comet state checkpoint c"},
		{"claimed", claimed(ClaimFacts{TaskID: "t2", Token: "k"}), "reconcile-task: " + tick + " --token k"},
		{"claimed and in review", both(claimed(ClaimFacts{TaskID: "t2"}), saved("task-review", 0)), "review: " + tick},
		{
			"claimed beside another's checkpoint", both(claimed(ClaimFacts{TaskID: "t3"}), saved("blocked", 0)),
			"reconcile-task: comet state task-complete c t3 --expect rev",
		},
		{"lapsed", claimed(ClaimFacts{TaskID: "t2", Lapsed: true}), "reconcile-task: comet state task-claim c t2"},
		{"all held", both(openTask, func(f *Facts) { f.AllClaimed = true }), "paused: comet state task-claim c"},
	})
}

func TestNextInVerify(t *testing.T) {
	const back = "comet state transition c verify-fail"
	failedBefore := func(times int) edit { return both(failingEvidence, func(f *Facts) { f.VerifyFailures = times }) }
	requireNext(t, state.Full, state.Verify, []nextRow{
		{"an open task", openTask, "transition: " + back},
		{"the last free repair", failedBefore(state.FreeRepairs - 1), "transition: " + back},
		{"one more", failedBefore(state.FreeRepairs), "blocked?: " + back + " --user-approved"},
		{"revision", both(revised, staleEvidence), "review: comet spec reviewed c"},
		{"evidence", both(staleEvidence, noReport), "verify: comet check run c verify"},
		{"report", noReport, "verify: comet state set c verification_report " + reportPath},
		{"evidence that was not compared", uncompared, "verify: comet guard c verify --apply"},
		{"nothing", unchanged, "transition: comet guard c verify --apply"},
	})
}

func TestNextInArchive(t *testing.T) {
	const (
		reopen  = "transition: comet state transition c archive-reopen"
		confirm = "confirm-archive?: comet state transition c archive-confirm"
	)
	ended := func(f *Facts) { f.ConfirmationEnded = Known("a.go changed after it") }
	requireNext(t, state.Full, state.Archive, []nextRow{
		{"unverified", unverified, reopen},
		{"an open task", openTask, reopen},
		{"stale evidence", staleEvidence, reopen},
		{"a delta that does not merge", both(badMerge, unconfirmed), "blocked"},
		{"conflict markers", conflicted, "blocked"},
		{"unconfirmed", unconfirmed, confirm},
		{"a confirmation that has ended", ended, confirm},
		{"a human approves", both(ended, func(f *Facts) { f.HumanApproves = true }), "confirm-archive?: comet workbench"},
		{"confirmed", unchanged, "archive: comet archive c"},
		{"confirmed, on quick facts", both(quick, both(badMerge, ended)), "archive: comet archive c"},
		{"archived", isArchived, "done"},
		{
			"undelivered", both(isArchived, func(f *Facts) { f.Delivery = Known("Push it.") }),
			"delivery: comet state delivery c --verify",
		},
		{"taken back by Git", both(isArchived, both(elsewhere, func(f *Facts) { f.Away = false })), "blocked?"},
	})
}

func TestNextInAnyPhase(t *testing.T) {
	wayHome := func(f *Facts) { f.Blocker.Argv = []string{"comet", "classic", "workspace", "resolve", "c"} }
	for _, phase := range state.Phases() {
		requireNext(t, state.Full, phase, []nextRow{
			{"abandoned", both(elsewhere, func(f *Facts) { f.Abandoned = true }), "done"},
			{"on another branch", elsewhere, "workspace?"},
			{"in another worktree", both(elsewhere, wayHome), "workspace: comet classic workspace resolve c"},
		})
	}
}

func TestMustReopen(t *testing.T) {
	for name, row := range map[string]struct {
		edit edit
		want bool
	}{
		"verified": {unconfirmed, false}, "a delta that does not merge": {badMerge, false},
		"unverified": {unverified, true}, "an open task": {openTask, true}, "stale evidence": {staleEvidence, true},
	} {
		if got, err := MustReopen(ready(hotfix, state.Archive, row.edit)); got != row.want || err != nil {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestAReasonNamesWhatStandsInTheWay(t *testing.T) {
	for _, row := range []struct {
		workflow, phase string
		edit            edit
		want            string
	}{
		{state.Full, state.Open, both(badDelta, noDesign), "design.md"},
		{hotfix, state.Open, badDelta, "it is wrong"},
		{state.Full, state.Design, both(noDesignDoc, noProposal), "proposal.md"},
		{state.Full, state.Design, badDelta, "it is wrong"},
		{state.Full, state.Build, func(f *Facts) { f.VerifyResult = state.Fail }, reportPath},
		{state.Full, state.Archive, both(unconfirmed, revised), "Lockout"},
		{hotfix, state.Archive, staleEvidence, "a.go"},
	} {
		if action, err := Next(ready(row.workflow, row.phase, row.edit)); !strings.Contains(action.Reason, row.want) {
			t.Errorf("%q (%v) does not name %q", action.Reason, err, row.want)
		}
	}
}
