package workflow

import (
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// CheckOptions choose what Check does.
type CheckOptions struct {
	// Phase is the one that the caller believes in; "" takes the stored one.
	Phase string
	// Recover is for a caller with no memory: it revalidates the evidence and ends what cannot be reused.
	Recover bool
	Details bool
}

// Report is everything that an agent needs in order to go on with a change.
type Report struct {
	Position
	RequestedPhase  string           `json:"requestedPhase,omitempty"`
	ProjectRoot     string           `json:"projectRoot"`
	ChangeDir       string           `json:"changeDir"`
	Workspace       Workspace        `json:"workspace"`
	StateVersion    int              `json:"stateVersion"`
	Iteration       int              `json:"iteration"`
	Checks          *rules.Outcome   `json:"checks,omitempty"`
	Issues          []fault.Issue    `json:"issues"`
	Layout          Layout           `json:"layout"`
	ArtifactRefs    ArtifactRefs     `json:"artifactRefs"`
	Configuration   state.State      `json:"configuration"`
	Readiness       state.Readiness  `json:"configurationReadiness"`
	NextAction      LocatedAction    `json:"nextAction"`
	Continuation    Continuation     `json:"continuation"`
	NextTask        *Task            `json:"nextTask"`
	TaskState       TaskState        `json:"taskState"`
	PlanMapping     PlanMapping      `json:"planMapping"`
	Coordination    Coordination     `json:"coordination"`
	Delivery        *Delivery        `json:"delivery"`
	Evidence        EvidenceState    `json:"evidence"`
	RequiredFiles   []string         `json:"requiredFiles"`
	DesignReadiness *DesignReadiness `json:"designReadiness,omitempty"`
	*Recovery
}

// Recovery is what only a recovering caller is told.
type Recovery struct {
	CurrentStep string          `json:"currentStep"`
	Checkpoint  *CheckpointFile `json:"checkpoint"`
}

// CheckpointFile is the Markdown projection of the checkpoint.
type CheckpointFile struct {
	Path    string `json:"path"`
	Content string `json:"content,omitempty"`
}

// Workspace names the change's home.
type Workspace struct {
	ProjectRoot string `json:"projectRoot"`
}

// Layout holds absolute paths.
type Layout struct {
	Schema          string `json:"schema"`
	OpenSpecRoot    string `json:"openSpecRoot"`
	ChangesRoot     string `json:"changesRoot"`
	ArchiveRoot     string `json:"archiveRoot"`
	SpecsRoot       string `json:"specsRoot"`
	SuperpowersRoot string `json:"superpowersRoot"`
}

// ArtifactRefs holds paths relative to the project root.
type ArtifactRefs struct {
	Change         string   `json:"change"`
	Tasks          string   `json:"tasks"`
	DesignDoc      text.Opt `json:"designDoc"`
	Plan           text.Opt `json:"plan"`
	PlansRoot      string   `json:"plansRoot"`
	HandoffContext text.Opt `json:"handoffContext"`
}

// LocatedAction is an Action with the folder to run it in.
type LocatedAction struct {
	Action
	Cwd string `json:"cwd"`
}

// TaskState summarizes tasks.md. Tasks is filled only with details.
type TaskState struct {
	Authority string   `json:"authority"`
	Exists    bool     `json:"exists"`
	Revision  text.Opt `json:"revision"`
	Progress
	NeedsIDs bool   `json:"needsIds"`
	Next     *Task  `json:"next"`
	Tasks    []Task `json:"tasks,omitzero"`
}

// PlanMapping says whether the plan corresponds to the tasks.
type PlanMapping struct {
	Status        string           `json:"status"`
	UnmappedCount int              `json:"unmappedCount"`
	Unmapped      []tasks.Unmapped `json:"unmapped,omitzero"`
}

// EvidenceState says whether the checks' results can be reused.
type EvidenceState struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
	// Scopes has the status of build and verify, and Reasons the cause of each.
	Scopes  map[string]string `json:"scopes,omitempty"`
	Reasons map[string]string `json:"reasons,omitempty"`
	Changed []string          `json:"changed,omitempty"`
}

// DesignReadiness says what Design still lacks.
type DesignReadiness struct {
	Design  string        `json:"design"`
	Handoff string        `json:"handoff"`
	Issues  []fault.Issue `json:"issues"`
}

// Check reports where a change stands. If its entry check fails, both the report and an error come back.
func (s *Service) Check(ctx context.Context, name string, options CheckOptions) (*Report, error) {
	c, err := s.find(ctx, name)
	if err == nil {
		err = s.bind(ctx, c)
	}
	d := quick
	if err == nil && options.Recover {
		d, err = thorough, s.endUnreusable(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	l, err := s.load(ctx, c, d)
	if err != nil {
		return nil, err
	}
	r := s.report(ctx, c, l, options.Details)
	if options.Recover {
		err = s.addRecovery(ctx, c, l, r, options.Details)
	}
	if err == nil && options.Details && l.tasksErr == nil {
		r.TaskState.Tasks, err = store.View(ctx, s.db, func(tx *store.Tx) ([]Task, error) { return allTasks(tx, c.RunID) })
	}
	if err != nil {
		return nil, err
	}
	return r, r.enter(c, l, options)
}

// enter runs the entry check. Recovery skips it outside Design, but never the binding.
func (r *Report) enter(c *change, l *loaded, options CheckOptions) error {
	phase := c.Phase
	if !options.Recover && options.Phase != "" {
		phase = options.Phase
	}
	var issues []fault.Issue
	if !options.Recover || c.Phase == state.Design || l.Blocker != nil {
		outcome := rules.Entry(l.Facts, phase)
		if issues = outcome.Issues; !options.Recover {
			r.RequestedPhase, r.Checks = phase, &outcome
		}
	}
	if options.Recover && l.Blocker == nil && c.Phase != state.Design || !options.Recover && (phase == state.Open || phase == state.Verify) && l.Blocker == nil {
		issues = append(issues, l.Tasks.Issues...)
	}
	blocking := fault.Blocking(issues)
	if r.Issues = text.List(issues); !options.Details && len(issues) > briefIssues {
		r.Issues = append(blocking, slices.DeleteFunc(issues, func(i fault.Issue) bool { return !i.Warning })...)[:briefIssues]
	}
	switch {
	case l.Blocker != nil && !c.Abandoned:
		return c.writable()
	case l.tasksErr != nil:
		return l.tasksErr
	case r.Checks != nil && r.Checks.Blocked:
		return refusal("CLASSIC_ENTRY_CHECK_FAILED", r.Issues, "%s cannot enter %s", c.Name, phase)
	}
	return nil
}

// refusal makes one error of a list of findings. The first that blocks gives the hint.
func refusal(code string, issues []fault.Issue, format string, args ...any) error {
	return fault.New(code, format, args...).Listing(issues).Hint("%s", fault.Blocking(issues)[0].Remediation)
}

// endUnreusable voids the evidence that only the conversation which ran it could vouch for.
func (s *Service) endUnreusable(ctx context.Context, c *change) error {
	const unreusable = " WHERE run_id = ? AND provenance = 'runtime' AND NOT local AND NOT voided AND exit_code = 0"
	if c.writable() != nil {
		return nil
	}
	found, err := store.View(ctx, s.db, func(tx *store.Tx) (bool, error) { return tx.Exists("SELECT 1 FROM evidence"+unreusable, c.RunID) })
	if !found || err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.Exec("UPDATE evidence SET voided = 1"+unreusable, c.RunID) })
}

func (s *Service) report(ctx context.Context, c *change, l *loaded, details bool) *Report {
	root, t := s.project.Root, l.Tasks
	r := &Report{
		Position: s.position(c, l.Facts), ProjectRoot: string(root), ChangeDir: root.Abs(c.Dir), Workspace: Workspace{c.Home},
		StateVersion: c.Version, Iteration: c.VerifyFailures, Configuration: c.State, Readiness: c.Readiness(),
		Layout: Layout{"comet.classic-layout.v1", root.Abs(s.config.SpecRoot()), root.Abs(s.changesRoot()), root.Abs(s.archiveRoot()),
			root.Abs(s.specsRoot()), root.Abs(docs.Root)},
		ArtifactRefs:  ArtifactRefs{c.Dir, t.Path, c.DesignDoc, c.Plan, docs.PlansDir, c.HandoffContext},
		TaskState:     TaskState{Authority: t.Path, Exists: t.Exists, Revision: text.Opt(t.Revision), Progress: Progress{t.Total, t.Completed}, NeedsIDs: t.NeedsIDs},
		PlanMapping:   PlanMapping{Status: "ready", UnmappedCount: len(l.Unmapped)},
		Coordination:  l.coordination(c, details),
		Evidence:      EvidenceState{Status: evidence.NotRevalidated, Reason: "entry"},
		RequiredFiles: requiredFiles(&c.row),
	}
	r.Continuation, r.NextAction = r.Next, LocatedAction{r.Next.Action, r.Next.Cwd}
	if t.Next != nil {
		next := *t.Next
		if !details {
			next.Text = text.Clip(next.Text, briefText)
		}
		r.NextTask, r.TaskState.Next = &next, &next
	}
	if len(l.Unmapped) > 0 {
		r.PlanMapping.Status = "reconciliation-required"
	}
	if details {
		r.PlanMapping.Unmapped = text.List(l.Unmapped)
	}
	if c.Phase == state.Archive {
		r.Delivery = s.deliveryOf(ctx, l.delivery)
	}
	if c.Phase == state.Design && l.Blocker == nil {
		r.DesignReadiness = &DesignReadiness{Design: "missing", Handoff: l.Handoff, Issues: []fault.Issue{}}
		if c.DesignDoc != "" {
			r.DesignReadiness.Design = "ready"
			if problems := l.DesignDocument.DesignProblems(c.Name); problems != nil {
				r.DesignReadiness.Design, r.DesignReadiness.Issues = "invalid", problems
			}
		}
	}
	return r
}

// requiredFiles are the documents to read for the phase's work.
func requiredFiles(r *row) []string {
	required := []string{r.file(docs.Proposal), r.tasksPath()}
	if !r.Preset() && (r.Phase == state.Open || r.Phase == state.Design) {
		required = append(required, r.file(docs.Design))
	}
	if r.Phase == state.Verify && r.VerificationReport != "" {
		required = append(required, string(r.VerificationReport))
	}
	return required
}

func (s *Service) addRecovery(ctx context.Context, c *change, l *loaded, r *Report, details bool) error {
	r.Recovery = &Recovery{CurrentStep: c.Phase + ":" + r.NextAction.Kind}
	if l.checkpoint != nil {
		r.Checkpoint = &CheckpointFile{Path: c.file(progressFile)}
		if details {
			r.Checkpoint.Content = l.checkpoint.markdown(c.Name)
		}
	}
	r.Evidence.Reason = "cold-recovery"
	if c.writable() != nil {
		return nil
	}
	r.Evidence.Scopes, r.Evidence.Reasons = map[string]string{}, map[string]string{}
	for _, scope := range []string{state.Build, state.Verify} {
		current := scope == state.Build == (c.Phase == state.Build)
		verdict := l.Evidence
		if !current || verdict == nil {
			var err error
			if verdict, err = s.judge(c, l.records, thorough).Scope(ctx, scope); err != nil {
				return err
			}
		}
		r.Evidence.Scopes[scope], r.Evidence.Reasons[scope] = verdict.Status, verdict.Reason
		if current {
			r.Evidence.Status, r.Evidence.Changed = verdict.Status, verdict.Changed
		}
	}
	return nil
}

// NextStep is the result of Next.
type NextStep struct {
	Position
	// Mode is auto, manual, delivery or done.
	Mode       string   `json:"next"`
	Skill      text.Opt `json:"skill"`
	NextAction Action   `json:"nextAction"`
}

// Next returns the next step, with the evidence compared but none of it voided.
func (s *Service) Next(ctx context.Context, name string) (*NextStep, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, thorough)
	step := &NextStep{Position: position, Mode: "manual", Skill: text.Opt(position.Next.Skill), NextAction: position.Next.Action}
	switch kind := position.Next.Kind; {
	case kind == "done":
		step.Mode, step.Skill = kind, ""
	case kind == "delivery":
		step.Mode = kind
	case c.AutoTransition:
		step.Mode = "auto"
	}
	return step, err
}
