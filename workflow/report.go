package workflow

import (
	"cmp"
	"context"
	"path"
	"slices"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checkpoints"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/openspec"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
)

// report lays out a change's facts for `state check`.
func (s *Service) report(
	ctx context.Context, c *changes.Change, depth facts.Depth, details bool,
) (*facts.Loaded, *Report, error) {
	loaded, position, err := s.look(ctx, c, depth)
	if err != nil {
		return nil, nil, err
	}
	root := s.layout.Root
	r := &Report{
		Position:        position,
		ProjectRoot:     string(root),
		ChangeDir:       root.Abs(c.Dir),
		Workspace:       Workspace{c.Home},
		StateVersion:    c.Version,
		Iteration:       c.VerifyFailures,
		Layout:          s.layoutPaths(),
		ArtifactRefs:    ArtifactRefs{c.Dir, c.TasksPath(), c.DesignDoc, c.Plan, docs.PlansDir, c.HandoffContext},
		Configuration:   c.State,
		Readiness:       c.Readiness(),
		NextAction:      LocatedAction{position.Next.Action, position.Next.Cwd},
		Continuation:    position.Next,
		TaskState:       taskState(loaded, details),
		PlanMapping:     planMapping(loaded, details),
		Coordination:    coordination(c, loaded, details),
		Claims:          claimSummaries(loaded, details),
		Evidence:        EvidenceState{Status: evidence.NotRevalidated, Reason: "entry"},
		RequiredFiles:   requiredFiles(&c.Row),
		DesignReadiness: designReadiness(loaded),
	}
	r.NextTask = r.TaskState.Next
	if c.Phase == state.Archive {
		r.Delivery = s.deliveryOf(ctx, loaded.Authorized)
	}
	if details && loaded.TasksErr == nil {
		r.TaskState.Tasks, err = s.tasks.Tasks(ctx, c)
	}
	return loaded, r, err
}

func (s *Service) layoutPaths() Layout {
	l := s.layout
	return Layout{
		Schema:          "comet.classic-layout.v1",
		OpenSpecRoot:    l.Root.Abs(l.Config.SpecRoot()),
		ChangesRoot:     l.Root.Abs(l.ChangesRoot()),
		ArchiveRoot:     l.Root.Abs(l.ArchiveRoot()),
		SpecsRoot:       l.Root.Abs(l.SpecsRoot()),
		SuperpowersRoot: l.Root.Abs(docs.Root),
	}
}

func taskState(loaded *facts.Loaded, details bool) TaskState {
	t := loaded.Tasks
	result := TaskState{
		Authority: t.Path, Exists: t.Exists, Revision: text.Opt(t.Revision),
		Progress: Progress{t.Total, t.Completed}, NeedsIDs: t.NeedsIDs, Next: t.Next,
	}
	if t.Next != nil && !details {
		result.Next = new(*t.Next)
		result.Next.Text = text.Clip(t.Next.Text, briefText)
	}
	return result
}

func planMapping(loaded *facts.Loaded, details bool) PlanMapping {
	unmapped := loaded.Unmapped.OrZero()
	mapping := PlanMapping{Status: "ready", UnmappedCount: len(unmapped)}
	if len(unmapped) > 0 {
		mapping.Status = "reconciliation-required"
	}
	if details {
		mapping.Unmapped = text.List(unmapped)
	}
	return mapping
}

func coordination(c *changes.Change, loaded *facts.Loaded, details bool) Coordination {
	p := loaded.Saved
	if p == nil {
		return Coordination{}
	}
	summary := &CheckpointSummary{
		TaskIDs: p.TaskIDs, Stage: p.Stage, SessionID: p.SessionID,
		ReviewRounds: p.ReviewRounds, Unresolved: p.Unresolved,
	}
	file := text.Opt(c.File(checkpoints.JSONFile))
	result := Coordination{Path: file, Stale: loaded.SavedStale, CheckpointSummary: summary}
	if details {
		result.Checkpoint = (*Checkpoint)(p)
		return result
	}
	summary.TaskIDs = p.TaskIDs[:min(len(p.TaskIDs), 8)]
	summary.SessionID = text.Clip(p.SessionID, briefText)
	summary.Unresolved = []string{}
	for _, item := range p.Unresolved[:min(len(p.Unresolved), briefItems)] {
		summary.Unresolved = append(summary.Unresolved, text.Clip(item, briefText))
	}
	summary.Truncated = len(summary.TaskIDs) < len(p.TaskIDs) || summary.SessionID != p.SessionID ||
		!slices.Equal(summary.Unresolved, p.Unresolved)
	return result
}

func claimSummaries(loaded *facts.Loaded, details bool) (summaries []ClaimSummary) {
	claims := loaded.Claims
	if !details {
		claims = claims[:min(len(claims), briefItems)]
	}
	for _, claim := range claims {
		summary := ClaimSummary{TaskID: claim.TaskID, Status: string(claim.Standing), ExpiresAt: claim.ExpiresAt}
		if saved := checkpoints.OfClaim(&claim.Claim); saved != nil {
			summary.Stage = saved.Stage
		}
		summaries = append(summaries, summary)
	}
	return summaries
}

func designReadiness(loaded *facts.Loaded) *DesignReadiness {
	if loaded.Phase != state.Design || loaded.Blocker != nil {
		return nil
	}
	readiness := &DesignReadiness{Design: "missing", Handoff: string(loaded.Handoff.OrZero()), Issues: []fault.Issue{}}
	if loaded.OwnDesign() && loaded.DesignDocument.OrZero().Written() {
		readiness.Design = "ready"
	}
	if loaded.DesignDoc == "" || loaded.OwnDesign() {
		return readiness
	}
	readiness.Design = "ready"
	if problems := loaded.DesignDocument.OrZero().DesignProblems(loaded.Name); problems != nil {
		readiness.Design, readiness.Issues = "invalid", problems
	}
	return readiness
}

// requiredFiles are the documents to read for the phase's work.
func requiredFiles(r *changes.Row) []string {
	required := []string{r.ProposalPath(), r.TasksPath()}
	if !r.Preset() && (r.Phase == state.Open || r.Phase == state.Design) {
		required = append(required, r.File(docs.Design))
	}
	if r.Phase == state.Verify && r.VerificationReport != "" {
		required = append(required, string(r.VerificationReport))
	}
	return required
}

// brainstormSummary has what was agreed in Design before there is a Design Doc.
const brainstormSummary = "brainstorm-summary.md"

// documentsToRead lists the change's documents that exist, those that matter most to its phase first.
func (s *Service) documentsToRead(r *changes.Row) (documents []string) {
	root := s.homeOf(r).Root
	// A document may have been written and not yet recorded.
	designDoc := cmp.Or(string(r.DesignDoc), docs.Suggested(docs.DesignsDir, r.Name))
	plan := cmp.Or(string(r.Plan), docs.Suggested(docs.PlansDir, r.Name))
	report := cmp.Or(string(r.VerificationReport), docs.Suggested(docs.ReportsDir, r.Name))
	proposal, outline := r.ProposalPath(), r.File(docs.Design)
	if s.layout.Config.Compact() && r.DesignDoc == "" && !root.Exists(designDoc) {
		designDoc = outline
	}
	var wanted []string
	switch {
	case r.FixTask != "" && r.Preset(): // the goal is all that its proposal and task say
	case r.Phase == state.Open:
		wanted = []string{proposal, outline, r.TasksPath()}
	case r.Phase == state.Design:
		summaries := []string{r.File(brainstormSummary), r.File(".comet/handoff/" + brainstormSummary)}
		wanted = append(summaries, designDoc, proposal, outline, r.TasksPath())
	case r.Phase == state.Build && r.VerifyResult == state.Fail:
		wanted = []string{report, plan, designDoc, r.TasksPath(), proposal}
	case r.Phase == state.Build:
		wanted = []string{plan, designDoc, r.TasksPath(), proposal}
	default:
		wanted = []string{report, designDoc, r.TasksPath(), proposal}
	}
	if r.Phase == state.Open || r.Phase == state.Design {
		if guidance := openspec.Open(s.layout).Guidance(); guidance != nil {
			wanted = slices.Insert(wanted, 0, guidance.Path)
		}
	}
	capabilities, _ := specs.Capabilities(root, r.File("specs")) // the guards report what cannot be read
	for _, capability := range capabilities {
		wanted = append(wanted, r.File(path.Join("specs", capability, "spec.md")))
	}
	for _, document := range wanted {
		if root.Exists(document) && !slices.Contains(documents, document) {
			documents = append(documents, document)
		}
	}
	return documents
}

// briefIssues keeps the first few findings, those that block before the warnings.
func briefIssues(issues []fault.Issue, details bool) []fault.Issue {
	if details || len(issues) <= briefItems {
		return text.List(issues)
	}
	blocking := fault.Blocking(issues)
	warnings := slices.DeleteFunc(issues, func(issue fault.Issue) bool { return !issue.Warning })
	return append(blocking, warnings...)[:briefItems]
}

func (e *EvidenceState) fill(verdicts map[string]*evidence.Verdict, current string) {
	e.Status, e.Changed = verdicts[current].Status, verdicts[current].Changed
	e.Scopes, e.Reasons = map[string]string{}, map[string]string{}
	for scope, verdict := range verdicts {
		e.Scopes[scope], e.Reasons[scope] = verdict.Status, verdict.Reason
	}
}
