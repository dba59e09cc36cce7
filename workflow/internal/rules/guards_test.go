package rules

import (
	"slices"
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// Each flaw is put to every gate, so a row also says which gates let it through.
func TestEachGateRefusesItsOwnFlaws(t *testing.T) {
	const lost, open, noDoc = docs.CodeMissing, "TASKS_OPEN", "DESIGN_DOC_MISSING"
	everywhere := func(code string) [5]string { return [5]string{code, code, code, code, code} }
	for _, row := range []struct {
		flaw, workflow string
		edit           edit
		// want has the codes on leaving Open, Design, Build and Verify, and on archiving.
		want [5]string
	}{
		{"none", state.Full, unchanged, everywhere("")},
		{"none", hotfix, unchanged, everywhere("")},
		{"no proposal", state.Full, noProposal, [5]string{lost, lost, lost, "", lost}},
		{"no design", state.Full, noDesign, [5]string{lost, lost, "", "", lost}},
		{"no design", hotfix, noDesign, everywhere("")},
		{"no task", state.Full, noTasks, everywhere("TASKS_EMPTY")},
		{"no tasks.md", state.Full, func(f *Facts) { f.Tasks = TaskFacts{} }, everywhere(lost)},
		{
			"unreadable tasks", state.Full, func(f *Facts) { f.Tasks = TaskFacts{Issues: found("BAD").value} },
			everywhere("BAD"),
		},
		{"an open task", state.Full, openTask, [5]string{"", "", open, open, open}},
		{"a faulty delta", state.Full, badDelta, [5]string{"BAD_DELTA", "BAD_DELTA", "", "BAD_DELTA", ""}},
		{"a delta that does not merge", state.Full, badMerge, [5]string{4: "BAD_MERGE"}},
		{"conflict markers", state.Full, conflicted, everywhere("CONFLICT_MARKERS")},
		{"no Design Doc", state.Full, noDesignDoc, [5]string{1: noDoc}},
		{"a lost Design Doc", state.Full, lostDesignDoc, [5]string{1: lost}},
		{
			"a stale handoff", state.Full, func(f *Facts) { f.Handoff = Known(docs.HandoffStale) },
			[5]string{1: "HANDOFF_REQUIRED"},
		},
		{"no isolation", hotfix, unisolated, [5]string{2: "ISOLATION_MISSING"}},
		{"no build mode", state.Full, unconfigured, [5]string{2: "CONFIGURATION_INCOMPLETE"}},
		{"no build mode", hotfix, unconfigured, [5]string{2: "CONFIGURATION_INCOMPLETE"}},
		{
			"a direct build", state.Full, func(f *Facts) { f.BuildMode = "direct" },
			[5]string{2: "CONFIGURATION_INCOMPLETE"},
		},
		{"a pause", hotfix, paused, [5]string{2: "BUILD_PAUSED"}},
		{"no plan", state.Full, noPlan, everywhere("")},
		{"autonomous", state.Full, autonomous, everywhere("")},
		{"autonomous with no plan", state.Full, both(autonomous, noPlan), [5]string{2: "PLAN_MISSING"}},
		{"autonomous with no plan", hotfix, both(autonomous, noPlan), everywhere("")},
		{"autonomous with a lost Design Doc", state.Full, both(autonomous, lostDesignDoc), [5]string{1: lost, 2: lost}},
		{"autonomous with no Design Doc", state.Full, both(autonomous, noDesignDoc), [5]string{1: noDoc, 2: noDoc}},
		{"a lost plan", state.Full, lostPlan, [5]string{2: lost}},
		{"no report", state.Full, noReport, [5]string{3: "REPORT_MISSING"}},
		{"no report", hotfix, noReport, everywhere("")},
		{"a lost report", state.Full, func(f *Facts) { f.Report = missing(f.Report) }, [5]string{3: lost}},
		{
			"the plan as report", state.Full, func(f *Facts) { f.VerificationReport = planPath },
			[5]string{3: "REPORT_MISSING"},
		},
		{"source as report", hotfix, func(f *Facts) { f.VerificationReport = "a.go" }, [5]string{3: "REPORT_MISSING"}},
		{"a failed round's report", state.Full, failedReport, [5]string{3: "REPORT_STALE"}},
		{
			"stale evidence", hotfix, staleEvidence,
			[5]string{2: "EVIDENCE_REQUIRED", "EVIDENCE_REQUIRED", "EVIDENCE_STALE"},
		},
		{
			"a failing check", hotfix, failingEvidence,
			[5]string{2: "EVIDENCE_REQUIRED", "EVIDENCE_REQUIRED", "EVIDENCE_STALE"},
		},
		{"no verification", hotfix, unverified, [5]string{4: "VERIFY_RESULT_UNEXPECTED"}},
		{"another branch", hotfix, both(elsewhere, noTasks), everywhere("BRANCH_MISMATCH")},
		{
			"a revised requirement", state.Full, revised,
			[5]string{2: "REQUIREMENT_REVISED?", "REQUIREMENT_REVISED?", "REQUIREMENT_REVISED?"},
		},
		{
			"another command that failed", hotfix, func(f *Facts) { f.Evidence.OrZero().Unanswered = []string{"x failed"} },
			[5]string{2: "CHECK_FAILED?", "CHECK_FAILED?", "CHECK_FAILED?"},
		},
		{
			"a slip in the settings", hotfix, func(f *Facts) { f.Warnings = []fault.Issue{{Code: "SLIP", Warning: true}} },
			everywhere("SLIP?"),
		},
		{
			"a proposal in another language", hotfix, func(f *Facts) { f.Proposal = written("p.md", strings.Repeat("中文", 20)) },
			[5]string{"DOCUMENT_LANGUAGE?", "DOCUMENT_LANGUAGE?", "DOCUMENT_LANGUAGE?", "DOCUMENT_LANGUAGE?"},
		},
	} {
		for i, phase := range state.Phases() {
			if phase == state.Design && row.workflow == hotfix {
				continue
			}
			t.Run(row.flaw+"/"+row.workflow+"/"+phase, func(t *testing.T) {
				outcome, err := Current(ready(row.workflow, phase, row.edit))
				requireOutcome(t, outcome, err, row.want[i])
			})
		}
	}
}

func TestAGuardListsEveryFailureAtOnce(t *testing.T) {
	outcome, err := Guard(ready(hotfix, state.Build, noProposal, paused, openTask, staleEvidence), state.Build)
	requireOutcome(t, outcome, err, "ARTIFACT_MISSING BUILD_PAUSED TASKS_OPEN EVIDENCE_REQUIRED")
	if failed := outcome.Total - outcome.Passed; failed != 4 {
		t.Errorf("%d conditions failed", failed)
	}
}

func TestOnlyThePresentPhaseIsJudged(t *testing.T) {
	outcome, err := Guard(ready(hotfix, state.Build), state.Verify)
	requireOutcome(t, outcome, err, "PHASE_MISMATCH")
	outcome, err = Entry(ready(hotfix, state.Build), state.Open)
	requireOutcome(t, outcome, err, "PHASE_MISMATCH")
	outcome, err = Archivable(ready(hotfix, state.Verify))
	requireOutcome(t, outcome, err, "PHASE_MISMATCH")
}

func TestTheArchiveGuardLooksAtAnArchivedChange(t *testing.T) {
	for want, edit := range map[string]edit{
		"":               isArchived,
		"NOT_ARCHIVED":   unchanged,
		"BRANCH_PENDING": func(f *Facts) { f.Archived = true },
		"TASKS_OPEN":     both(isArchived, openTask),

		"ARTIFACT_MISSING ARTIFACT_MISSING": both(isArchived, both(noProposal, noDesign)),
	} {
		outcome, err := Guard(ready(state.Full, state.Archive, edit), state.Archive)
		requireOutcome(t, outcome, err, want)
	}
	outcome, err := Current(ready(hotfix, state.Archive, isArchived, staleEvidence, conflicted))
	requireOutcome(t, outcome, err, "")
}

func TestAPlanThatDoesNotMapIsNamedInPart(t *testing.T) {
	f := ready(state.Full, state.Build)
	f.Unmapped = Known(make([]tasks.Unmapped, NamedUnmapped+5))
	outcome, err := Guard(f, state.Build)
	if err != nil || !outcome.Blocked || len(outcome.Issues) != NamedUnmapped {
		t.Errorf("%+v, %v", outcome, err)
	}
}

func TestEntry(t *testing.T) {
	for _, row := range []struct {
		workflow, phase string
		edit            edit
		want            string
	}{
		{state.Full, state.Open, both(noProposal, noTasks), ""},
		{state.Full, state.Design, noDesignDoc, ""},
		{state.Full, state.Design, both(noProposal, noTasks), "ARTIFACT_MISSING TASKS_EMPTY"},
		{state.Full, state.Design, both(noDesign, lostDesignDoc), "ARTIFACT_MISSING ARTIFACT_MISSING"},
		{state.Full, state.Build, both(openTask, staleEvidence), ""},
		{state.Full, state.Build, noDesignDoc, "DESIGN_DOC_MISSING"},
		{state.Full, state.Build, lostDesignDoc, "ARTIFACT_MISSING"},
		{hotfix, state.Build, both(noProposal, noTasks), "ARTIFACT_MISSING TASKS_EMPTY"},
		{hotfix, state.Verify, quick, ""},
		{hotfix, state.Verify, func(f *Facts) { f.VerifyResult = state.Pass }, "VERIFY_RESULT_UNEXPECTED"},
		{hotfix, state.Archive, unchanged, ""},
		{hotfix, state.Archive, unverified, "VERIFY_RESULT_UNEXPECTED"},
	} {
		t.Run(row.phase+"/"+row.want, func(t *testing.T) {
			outcome, err := Entry(ready(row.workflow, row.phase, row.edit), row.phase)
			requireOutcome(t, outcome, err, row.want)
		})
	}
}

func TestARefusalCarriesItsRemedy(t *testing.T) {
	ran := func(cwd string, pinned bool) edit {
		return both(staleEvidence, func(f *Facts) {
			verdict := f.Evidence.OrZero()
			verdict.Command, verdict.Pinned = &project.Command{Argv: []string{"make", "test"}, Cwd: cwd}, pinned
		})
	}
	staleBuild := both(staleEvidence, func(f *Facts) { f.Evidence.OrZero().Scope = state.Build })
	noChecks := both(staleEvidence, func(f *Facts) { f.Checks = project.Checks{} })
	for _, row := range []struct {
		phase string
		edit  edit
		want  string
	}{
		{state.Build, openTask, "comet state task-complete c t2 --expect rev"},
		{state.Build, both(openTask, needsIDs), "comet state tasks c --assign-ids"},
		{state.Verify, openTask, "comet state transition c verify-fail"},
		{state.Archive, openTask, "comet state transition c archive-reopen"},
		{state.Build, staleEvidence, "comet check run c build"},
		{state.Verify, staleBuild, "comet check run c build"},
		{state.Verify, ran(".", true), "comet check run c verify"},
		{state.Verify, ran(".", false), "comet check run c verify --local -- make test"},
		{state.Verify, ran("web", false), "comet check run c verify --local --cwd web -- make test"},
		{state.Verify, noChecks, ""},
		{state.Archive, staleEvidence, "comet state transition c archive-reopen"},
		{state.Build, unconfigured, "comet state set c build_mode executing-plans"},
		{state.Build, both(autonomous, noPlan), "comet state set c plan " + planPath},
		{state.Design, noDesignDoc, "comet state complete-design c --design-doc " + designDocPath},
		{state.Verify, noReport, "comet state set c verification_report " + reportPath},
	} {
		outcome, err := Current(ready(state.Full, row.phase, row.edit))
		if err != nil || len(outcome.Issues) != 1 {
			t.Fatalf("for %q: %+v, %v", row.want, outcome, err)
		}
		if issue := outcome.Issues[0]; text.Command(issue.Argv...) != row.want || issue.Remediation == "" {
			t.Errorf("got %+v, want %q", issue, row.want)
		}
	}
}

func TestAwaitsChecksAlone(t *testing.T) {
	fix := func(id string) edit { return both(openTask, func(f *Facts) { f.FixTask = id }) }
	for name, row := range map[string]struct {
		phase string
		edit  edit
		want  bool
	}{
		"evidence":                 {state.Build, staleEvidence, true},
		"evidence, with a warning": {state.Verify, both(staleEvidence, revised), true},
		"the fix's task":           {state.Build, fix("t2"), true},
		"the fix's task in Verify": {state.Verify, fix("t2"), false},
		"the fix's task, paused":   {state.Build, both(fix("t2"), paused), false},
		"another task of a fix":    {state.Build, fix("t1"), false},
		"a task without an ID":     {state.Build, both(openTask, func(f *Facts) { f.Tasks.Next.ID = "" }), false},
		"a fix that is ticked":     {state.Build, func(f *Facts) { f.FixTask = "t2" }, true},
		"a task":                   {state.Build, openTask, false},
		"a delta":                  {state.Verify, badDelta, false},
	} {
		if got, err := AwaitsChecksAlone(ready(hotfix, row.phase, row.edit)); got != row.want || err != nil {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func isInternal(err error) bool { return err != nil && fault.ExitStatus(fault.From(err).Code) == 70 }

func TestAFactThatWasNotLoadedIsAnInternalError(t *testing.T) {
	type document = Fact[docs.Document]
	type issues = Fact[[]fault.Issue]
	open, design, build, verify, archive := state.Open, state.Design, state.Build, state.Verify, state.Archive
	for fact, row := range map[string]struct {
		unload   edit
		neededIn []string
	}{
		"Proposal":       {func(f *Facts) { f.Proposal = document{} }, state.Phases()},
		"Design":         {func(f *Facts) { f.Design = document{} }, []string{open, design, archive}},
		"DesignDocument": {func(f *Facts) { f.DesignDocument = document{} }, []string{design}},
		"PlanDocument":   {func(f *Facts) { f.PlanDocument = document{} }, []string{build}},
		"Report":         {func(f *Facts) { f.Report = document{} }, []string{verify}},
		"ReportFailed":   {func(f *Facts) { f.ReportFailed = Fact[bool]{} }, []string{verify}},
		"Unmapped":       {func(f *Facts) { f.Unmapped = Fact[[]tasks.Unmapped]{} }, []string{build}},
		"Handoff":        {func(f *Facts) { f.Handoff = Fact[docs.HandoffStatus]{} }, []string{design}},
		"SpecIssues":     {func(f *Facts) { f.SpecIssues = issues{} }, []string{open, design, verify}},
		"MergeIssues":    {func(f *Facts) { f.MergeIssues = issues{} }, []string{archive}},
		"Conflicts":      {func(f *Facts) { f.Conflicts = issues{} }, state.Phases()},
		"Revised":        {func(f *Facts) { f.Revised = Fact[[]string]{} }, []string{build, verify, archive}},
		"Evidence":       {func(f *Facts) { f.Evidence = Fact[*evidence.Verdict]{} }, []string{build, verify, archive}},
	} {
		for _, phase := range state.Phases() {
			_, err := Current(ready(state.Full, phase, row.unload))
			if needed := slices.Contains(row.neededIn, phase); isInternal(err) != needed {
				t.Errorf("without %s, the gate of %s gives %v", fact, phase, err)
			}
		}
	}
}

func TestEveryRuleFailsClosed(t *testing.T) {
	bare := func(phase string) *Facts { return &Facts{State: ready(state.Full, phase).State, Name: "c"} }
	for rule, ask := range map[string]func() (any, error){
		"Entry":             func() (any, error) { return Entry(bare(state.Build), state.Build) },
		"Next":              func() (any, error) { return Next(bare(state.Verify)) },
		"MustReopen":        func() (any, error) { return MustReopen(bare(state.Archive)) },
		"AwaitsChecksAlone": func() (any, error) { return AwaitsChecksAlone(bare(state.Build)) },
		"WriteSource":       func() (any, error) { return WriteSource(bare(state.Build), "a.go") },
		"WriteDocument":     func() (any, error) { return WriteDocument(bare(state.Build), docs.PlansDir+"/new.md") },

		"Guard on quick facts":      func() (any, error) { return Guard(ready(hotfix, state.Build, quick), state.Build) },
		"Archivable on quick facts": func() (any, error) { return Archivable(ready(hotfix, state.Archive, quick)) },
	} {
		if answer, err := ask(); !isInternal(err) {
			t.Errorf("%s answers %+v, %v", rule, answer, err)
		}
	}
}

// The loader reads nothing of a change that is away, nor another phase's facts.
func TestARefusalForThePlaceOrThePhaseNeedsNoFact(t *testing.T) {
	f := &Facts{State: ready(hotfix, state.Build).State}
	outcome, err := Guard(f, state.Verify)
	requireOutcome(t, outcome, err, "PHASE_MISMATCH")
	elsewhere(f)
	outcome, err = Guard(f, state.Build)
	requireOutcome(t, outcome, err, "BRANCH_MISMATCH")
}
