package workflow

import (
	"context"

	"comet/engine/briefing"
	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// Report is everything that an agent needs in order to go on with a change.
type Report struct {
	Position
	RequestedPhase string          `json:"requestedPhase,omitempty"`
	ProjectRoot    string          `json:"projectRoot"`
	ChangeDir      string          `json:"changeDir"`
	Workspace      Workspace       `json:"workspace"`
	StateVersion   int             `json:"stateVersion"`
	Iteration      int             `json:"iteration"`
	Checks         *rules.Outcome  `json:"checks,omitempty"`
	Issues         []fault.Issue   `json:"issues"`
	Layout         Layout          `json:"layout"`
	ArtifactRefs   ArtifactRefs    `json:"artifactRefs"`
	Configuration  state.State     `json:"configuration"`
	Readiness      state.Readiness `json:"configurationReadiness"`
	NextAction     LocatedAction   `json:"nextAction"`
	Continuation   Continuation    `json:"continuation"`
	NextTask       *Task           `json:"nextTask"`
	TaskState      TaskState       `json:"taskState"`
	PlanMapping    PlanMapping     `json:"planMapping"`
	Coordination   Coordination    `json:"coordination"`
	// Claims has the caller's own first. Only details list more than a few.
	Claims          []ClaimSummary   `json:"claims,omitempty"`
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
	// Briefing is for a caller with a Session: its plan, signals, inbox, and the memories in play.
	Briefing *briefing.Briefing `json:"session,omitempty"`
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
	if r.Claims = l.claims; !details {
		r.Claims = l.claims[:min(len(l.claims), briefIssues)]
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
