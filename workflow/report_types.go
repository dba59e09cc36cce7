package workflow

import (
	"comet/engine/briefing"
	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/proof"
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
	// Context has the facts of the briefing that a hook or `prime` gives.
	Context *Briefing `json:"context"`
	// Proof has the level and the counts, if the checks have run on this content.
	Proof *proof.Brief `json:"proof,omitempty"`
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

// Coordination summarizes the checkpoint.
type Coordination struct {
	Path  text.Opt `json:"path"`
	Stale bool     `json:"stale"`
	*CheckpointSummary
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
}

// MarshalJSON gives the summary's keys even where there is no checkpoint.
func (c Coordination) MarshalJSON() ([]byte, error) {
	type plain Coordination
	if c.CheckpointSummary != nil {
		return []byte(text.Encode(plain(c))), nil
	}
	const none = `{"path":null,"stale":false,` +
		`"taskIds":[],"stage":null,"sessionId":null,"reviewRounds":0,"unresolved":[]}`
	return []byte(none), nil
}

// CheckpointSummary is a checkpoint without its evidence, and with long lists cut short.
type CheckpointSummary struct {
	TaskIDs      []string `json:"taskIds"`
	Stage        string   `json:"stage"`
	SessionID    string   `json:"sessionId"`
	ReviewRounds int      `json:"reviewRounds"`
	Unresolved   []string `json:"unresolved"`
	Truncated    bool     `json:"truncated,omitempty"`
}

// ClaimSummary is one open claim.
type ClaimSummary struct {
	TaskID string `json:"taskId"`
	// Status is yours, held, lapsed or released.
	Status    string `json:"status"`
	ExpiresAt string `json:"expiresAt"`
	Stage     string `json:"stage,omitempty"`
}
