// Package state defines a change's phase and configuration: its fields, the
// .comet.yaml that projects them, and the transitions between phases.
package state

import (
	"cmp"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
)

// The phases, in order.
const (
	Open    = "open"
	Design  = "design"
	Build   = "build"
	Verify  = "verify"
	Archive = "archive"
)

// The workflows. Full has a Design phase, and the others are presets.
const (
	Full   = "full"
	Hotfix = "hotfix"
	Tweak  = "tweak"
)

// The isolations: where a change is worked on.
const (
	IsolationCurrent  = "current"
	IsolationBranch   = "branch"
	IsolationWorktree = "worktree"
)

// FileName is the projection's name inside the change's folder.
const FileName = ".comet.yaml"

// Phases lists the phases in order.
func Phases() []string { return []string{Open, Design, Build, Verify, Archive} }

// State is everything in .comet.yaml.
type State struct {
	Workflow            string   `db:"workflow" json:"workflow"`
	Phase               string   `db:"phase" json:"phase"`
	Language            string   `db:"language" json:"language"`
	ContextCompression  string   `db:"context_compression" json:"contextCompression"`
	AutoTransition      bool     `db:"auto_transition" json:"autoTransition"`
	BuildMode           text.Opt `db:"build_mode" json:"buildMode"`
	TDDMode             text.Opt `db:"tdd_mode" json:"tddMode"`
	ReviewMode          text.Opt `db:"review_mode" json:"reviewMode"`
	VerifyMode          text.Opt `db:"verify_mode" json:"verifyMode"`
	BuildPause          text.Opt `db:"build_pause" json:"buildPause"`
	SubagentDispatch    text.Opt `db:"subagent_dispatch" json:"subagentDispatch"`
	DirectOverride      *bool    `db:"direct_override" json:"directOverride"`
	Isolation           text.Opt `db:"isolation" json:"isolation"`
	BoundBranch         text.Opt `db:"bound_branch" json:"boundBranch"`
	BaseRef             text.Opt `db:"base_ref" json:"baseRef"`
	CreatedAt           text.Opt `db:"created_at" json:"createdAt"`
	DesignDoc           text.Opt `db:"design_doc" json:"designDoc"`
	Plan                text.Opt `db:"plan" json:"plan"`
	VerificationReport  text.Opt `db:"verification_report" json:"verificationReport"`
	HandoffContext      text.Opt `db:"handoff_context" json:"handoffContext"`
	HandoffHash         text.Opt `db:"handoff_hash" json:"handoffHash"`
	VerifyResult        string   `db:"verify_result" json:"verifyResult"`
	VerifyFailures      int      `db:"verify_failures" json:"verifyFailures"`
	CheckEpoch          int      `db:"check_epoch" json:"checkEpoch"`
	BranchStatus        string   `db:"branch_status" json:"branchStatus"`
	VerifiedAt          text.Opt `db:"verified_at" json:"verifiedAt"`
	ArchiveConfirmation text.Opt `db:"archive_confirmation" json:"archiveConfirmation"`
	Archived            bool     `db:"archived" json:"archived"`
	Abandoned           bool     `db:"abandoned" json:"abandoned,omitempty"`
	ClassicProfile      text.Opt `db:"classic_profile" json:"classicProfile"`
	RunID               string   `db:"run_id" json:"-"`
	// Version rises with each change, so that a later copy from Git can be told from an older one.
	Version int `db:"state_version" json:"-"`
	// OtherKeys is the YAML of the keys that have no field here, kept as it came.
	OtherKeys string `db:"other_keys" json:"-"`
}

// New returns the state of a change that has just been opened.
func New(workflow string, defaults project.Classic) State {
	s := State{
		Workflow: workflow, Phase: Open, ClassicProfile: text.Opt(workflow),
		Language: defaults.Language, ContextCompression: defaults.ContextCompression,
		AutoTransition: defaults.AutoTransition == "true", ReviewMode: text.Opt(defaults.ReviewMode),
		VerifyResult: Pending, BranchStatus: Pending,
	}
	if s.Preset() {
		s.BuildMode, s.TDDMode, s.ReviewMode, s.VerifyMode = "direct", "direct", "off", "light"
	}
	return s
}

// Configure takes the build settings that are not chosen yet from a project with compact documents.
func (s *State) Configure(config *project.Config) {
	if !config.Compact() {
		return
	}
	s.BuildMode = cmp.Or(s.BuildMode, text.Opt(config.Documents.BuildMode))
	s.TDDMode = cmp.Or(s.TDDMode, text.Opt(config.Documents.TDDMode))
	s.ReviewMode = cmp.Or(s.ReviewMode, text.Opt(config.Classic.ReviewMode))
}

// Preset reports whether this is a hotfix or a tweak.
func (s *State) Preset() bool { return s.Workflow != Full }

// Active reports whether the change is neither archived nor abandoned.
func (s *State) Active() bool { return !s.Archived && !s.Abandoned }

// Status is active, archived or abandoned.
func (s *State) Status() string {
	switch {
	case s.Archived:
		return "archived"
	case s.Abandoned:
		return "abandoned"
	}
	return "active"
}

// Later reports whether s comes after earlier in the life of one change. Other
// tools do not raise Version, so progress decides between equal versions.
func (s *State) Later(earlier *State) bool {
	switch {
	case s.Active() != earlier.Active():
		return earlier.Active()
	case s.Version != earlier.Version && s.Version > 0:
		return s.Version > earlier.Version
	case s.CheckEpoch != earlier.CheckEpoch:
		return s.CheckEpoch > earlier.CheckEpoch
	case s.VerifyFailures != earlier.VerifyFailures && s.VerifyResult != Pass && earlier.VerifyResult != Pass:
		return s.VerifyFailures > earlier.VerifyFailures
	case s.Phase != earlier.Phase:
		return slices.Index(Phases(), s.Phase) > slices.Index(Phases(), earlier.Phase)
	}
	return earlier.Version == 0 // comet never wrote it, so there is nothing of comet's to lose
}

// CheckName refuses anything but lower-case words and numbers joined by hyphens.
func CheckName(name string) error {
	valid := name != "" && len(name) <= 100 && name != "archive" &&
		!strings.HasPrefix(name, "-") && !strings.HasSuffix(name, "-") && !strings.Contains(name, "--") &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
	if valid {
		return nil
	}
	return fault.New("CHANGE_NAME_INVALID", "%q is not a change name", text.Clip(name, 120)).
		Hint("Use up to 100 lower-case letters, digits and single hyphens, like add-login. `archive` is reserved.")
}

// Readiness lists what must still be decided before a full change can be built.
type Readiness struct {
	MissingFields []string       `json:"missingFields"`
	InvalidFields []InvalidField `json:"invalidFields"`
}

// InvalidField is a value that conflicts with another.
type InvalidField struct {
	Field  string `json:"field"`
	Reason string `json:"reason"`
}

// Readiness judges the build configuration. A preset is always ready.
func (s *State) Readiness() Readiness {
	r := Readiness{MissingFields: []string{}, InvalidFields: []InvalidField{}}
	if s.Preset() {
		return r
	}
	needed := []string{"build_mode", "tdd_mode", "review_mode"}
	if s.BuildMode == "subagent-driven-development" {
		needed = append(needed, "subagent_dispatch")
	}
	for _, key := range needed {
		if value, _ := s.Get(key); value == Null {
			r.MissingFields = append(r.MissingFields, key)
		}
	}
	if s.BuildMode == "autonomous" && s.ReviewMode == "off" {
		r.InvalidFields = append(r.InvalidFields, InvalidField{"review_mode", "an autonomous build needs a review"})
	}
	if s.BuildMode == "direct" && (s.DirectOverride == nil || !*s.DirectOverride) {
		const reason = "a full change builds directly only with the user's override"
		r.InvalidFields = append(r.InvalidFields, InvalidField{"direct_override", reason})
	}
	return r
}
