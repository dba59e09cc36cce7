// Package probe decides whether a user's request continues an unfinished change.
package probe

import (
	"slices"
	"strings"

	"comet/engine/text"
)

// Candidate is a change that a request might mean.
type Candidate struct {
	Name     string   `json:"name"`
	Phase    text.Opt `json:"phase"`
	Selected bool     `json:"selected"`

	Stateless bool `json:"-"`
	// Undelivered means archived, with an authorized delivery still pending.
	Undelivered bool `json:"-"`
	// Invalid is why the state cannot be used. Recorded means that the database has a copy of it.
	Invalid  string   `json:"-"`
	Recorded bool     `json:"-"`
	Decision Decision `json:"-"`
	// Words is the text of the proposal, in which a request's distinctive words are sought.
	Words string `json:"-"`
}

// Decision is what a change waits for the user to decide, as its state says it.
type Decision string

// The decision points.
const (
	OtherBranch  Decision = "bound_branch is not the current branch"
	VerifyFailed Decision = "verify_result: fail"
	Paused       Decision = "build_pause: plan-ready"
	Unconfirmed  Decision = "archive_confirmation: pending"
)

// Facts is what the decision rests on.
type Facts struct {
	Request    string
	InFlow     bool
	NonTrivial bool
	Disabled   bool
	// BadConfig is why the configuration cannot be read.
	BadConfig  string
	Candidates []Candidate
	// Dirty are the uncommitted files outside the workflow's own folders.
	Dirty []string
}

// Result is the probe's answer.
type Result struct {
	SchemaVersion string      `json:"schema_version"`
	Workflow      text.Opt    `json:"workflow"`
	Skill         text.Opt    `json:"skill"`
	EntrySource   string      `json:"entrySource"`
	Action        string      `json:"action"`
	ChangeName    text.Opt    `json:"changeName"`
	Phase         text.Opt    `json:"phase"`
	NextCommand   text.Opt    `json:"nextCommand"`
	Argv          []string    `json:"argv,omitempty"`
	Confidence    string      `json:"confidence"`
	ReasonCode    string      `json:"reasonCode"`
	Reason        string      `json:"reason"`
	Question      string      `json:"question,omitempty"`
	Options       []Option    `json:"options,omitempty"`
	Evidence      []Evidence  `json:"evidence"`
	Candidates    []Candidate `json:"candidates"`
}

// Evidence is a quotation from the user, the state or the repository.
type Evidence struct {
	Source string `json:"source"`
	Quote  string `json:"quote"`
}

const (
	autoResume = "auto_resume"
	askUser    = "ask_user"
	outOfScope = "out_of_scope"
)

// situation is the facts, with the request read.
type situation struct {
	Facts
	request request
	// change is the candidate in question: the one named, or the only one.
	change Candidate
	named  bool
}

type row struct {
	applies              bool
	action, code, reason string
	ask                  func(*situation) (string, []Option)
}

// table is in order: the first row that applies decides.
func (s *situation) table() []row {
	c, r, several := s.change, s.request, len(s.Candidates) > 1
	isRelated := r.resumes() || s.named || r.shares(c.Name+" "+c.Words)
	return []row{
		{s.InFlow, outOfScope, "already-in-comet-flow", "already in Comet flow", nil},
		{r.optsOut(), outOfScope, "user-opted-out", "user opted out of Comet resume", nil},
		{s.Disabled, outOfScope, "ambient-resume-disabled", "ambient resume is disabled", nil},
		{s.BadConfig != "", askUser, "project-config-invalid", "project config is invalid", askConfig},
		{c.Invalid != "", askUser, "classic-state-invalid", "change state is invalid", askState},
		{len(s.Candidates) == 0, "none", "", "no active Comet changes", nil},
		{several && !s.named, askUser, "", "multiple active changes require a change name", askWhich},
		{len(s.Dirty) > 0, askUser, "", "uncommitted worktree changes require attribution", askAttribution},
		{c.Undelivered, askUser, "", "archived change has pending delivery", askDelivery},
		{c.Stateless, askUser, "", "active OpenSpec change is missing Comet state", askInit},
		{c.Decision != "", askUser, "", "active change is at a decision point", askDecision},
		{several, autoResume, "", "request names an active change", nil},
		{!s.NonTrivial && r.asks() && !r.resumes(), outOfScope, "", "user asked a question without workflow work", nil},
		{isRelated, autoResume, "", "single active change and request is related", nil},
		{s.NonTrivial, askUser, "", "single active change exists but request looks unrelated", askUnrelated},
		{true, outOfScope, "", "request is not workflow work", nil},
	}
}

// Decide answers the probe.
func Decide(facts Facts) *Result {
	s := &situation{Facts: facts, request: request(strings.ToLower(facts.Request))}
	named := slices.DeleteFunc(slices.Clone(facts.Candidates), func(c Candidate) bool { return !s.request.names(c.Name) })
	if s.named = len(named) == 1; s.named {
		s.change = named[0]
	} else if len(facts.Candidates) == 1 {
		s.change = facts.Candidates[0]
	}
	rows := s.table()
	chosen := rows[slices.IndexFunc(rows, func(r row) bool { return r.applies })]
	result := &Result{
		SchemaVersion: "comet.resume_probe.v2", Workflow: "classic", EntrySource: "ambient", Confidence: "none",
		Action: chosen.action, ReasonCode: chosen.code, Reason: chosen.reason,
		Evidence: s.evidence(), Candidates: text.List(facts.Candidates),
	}
	if chosen.code == "" {
		result.ReasonCode = "classic-" + strings.ReplaceAll(chosen.action, "_", "-")
	}
	switch chosen.action {
	case autoResume:
		result.Confidence, result.Argv = "high", recoverArgv(s.change.Name)
		result.Skill, result.NextCommand = "comet-classic", "/comet-classic"
	case askUser:
		result.Confidence = "low"
		result.Question, result.Options = chosen.ask(s)
	default:
		return result
	}
	result.ChangeName, result.Phase = text.Opt(s.change.Name), s.change.Phase
	return result
}

func (s *situation) evidence() []Evidence {
	found := []Evidence{}
	possible := []Evidence{
		{"user", text.OneLine(s.Request)},
		{"state", s.change.Invalid}, {"state", string(s.change.Decision)},
		{"repo", s.BadConfig}, {"repo", text.Some(s.Dirty, 5)},
	}
	for _, e := range possible {
		if e.Quote != "" {
			found = append(found, Evidence{e.Source, text.Clip(e.Quote, 240)})
		}
	}
	return found
}
