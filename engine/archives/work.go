package archives

import (
	"cmp"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
)

// Work is what a Session says of something that it has finished.
type Work struct {
	Summary     string           `json:"summary,omitempty"`
	Decisions   string           `json:"decisions,omitempty"`
	Next        string           `json:"next,omitempty"`
	Files       []string         `json:"files,omitempty"`
	Assignments []FileAssignment `json:"assignments,omitempty"`
	Proposal    *maps.Proposal   `json:"proposal,omitempty"`
	Reviews
}

// FileAssignment puts files that no node owns, such as tests, with the node that they serve.
type FileAssignment struct {
	NodeID string   `json:"nodeId"`
	Reason string   `json:"reason"`
	Files  []string `json:"files"`
}

// Reviews are the agent's judgments. comet checks that they exist, not that they are true.
type Reviews struct {
	Verification   string            `json:"verification,omitempty"`
	Assessment     *Assessment       `json:"assessment,omitempty"`
	ScopeReview    string            `json:"scope_review,omitempty"`
	FailureReview  string            `json:"failure_review,omitempty"`
	SubagentReview map[string]string `json:"subagent_review,omitempty"`
}

// Assessment says whether the work called for a new node: reuse, propose or none.
type Assessment struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
}

const maxText = 20_000

// Normalize cleans and sorts the paths, so that a retry has the same key.
func (w *Work) Normalize() (err error) {
	words := w.Summary + w.Decisions + w.Next
	empty := strings.TrimSpace(words) == "" && len(w.Files) == 0
	if empty || len(words)+len(w.Verification) > maxText {
		return fault.New("INVALID_ARGUMENT", "an archive says something, in at most %d bytes", maxText).
			Hint("Pass --summary with what the next agent should know, and --files.")
	}
	if w.Files, err = normalized(w.Files); err != nil {
		return err
	}
	for i := range w.Assignments {
		if w.Assignments[i].Files, err = normalized(w.Assignments[i].Files); err != nil {
			return err
		}
	}
	if w.Proposal != nil {
		w.Proposal.Files, err = normalized(w.Proposal.Files)
	}
	return err
}

func normalized(paths []string) (cleaned []string, err error) {
	for i, path := range paths {
		if paths[i], err = files.Clean(strings.TrimSpace(path)); err != nil {
			return nil, err
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), nil
}

// memory returns the work as an item of a node's memories.
func (w *Work) memory(m *maps.Map, key, planID string) tree.Object {
	words := w.Summary
	if w.Decisions != "" {
		words += "\nDecisions: " + w.Decisions
	}
	if w.Next != "" {
		words += "\nNext: " + w.Next
	}
	memory := tree.Object{
		"text":        cmp.Or(strings.TrimSpace(words), "Changed "+text.Some(w.Files, 5)),
		"state":       "success",
		"archiveKey":  key,
		"session":     m.Caller.SessionID,
		"recorded_at": m.Tx().Timestamp(),
	}
	if planID != "" {
		memory["plan_id"] = planID
	}
	if w.Verification != "" {
		memory["verification"] = w.Verification
	}
	if w.Assessment != nil {
		memory["assessment"] = tree.Object{"decision": w.Assessment.Decision, "reason": w.Assessment.Reason}.Value()
	}
	return memory
}
