// Package archives turns finished work into memories on the map, and publishes
// a Session's map once that work has reached the main branch.
package archives

import (
	"cmp"
	gomaps "maps"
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
	if strings.TrimSpace(w.Summary+w.Decisions+w.Next) == "" && len(w.Files) == 0 || len(w.Summary+w.Decisions+w.Next+w.Verification) > maxText {
		return fault.New("INVALID_ARGUMENT", "an archive says something, in at most %d bytes", maxText).Hint("Pass --summary with what the next agent should know, and --files.")
	}
	lists := []*[]string{&w.Files}
	for i := range w.Assignments {
		lists = append(lists, &w.Assignments[i].Files)
	}
	if w.Proposal != nil {
		lists = append(lists, &w.Proposal.Files)
	}
	for _, list := range lists {
		for i, file := range *list {
			if (*list)[i], err = files.Clean(strings.TrimSpace(file)); err != nil {
				return err
			}
		}
		*list = slices.Compact(slices.Sorted(slices.Values(*list)))
	}
	return nil
}

// Reconciliation says where an archive's files went.
type Reconciliation struct {
	Key         string              `json:"key"`
	Files       []string            `json:"files"`
	Mapped      map[string][]string `json:"mapped"`
	Assignments []FileAssignment    `json:"assignments"`
	// Unclassified files have no owner, assignment or proposal. Uncovered ones have no owner.
	Unclassified []string `json:"unclassified"`
	Uncovered    []string `json:"uncovered"`
	// Ungranted are the owners that got no memory, which only a change's archive tolerates.
	Ungranted         []string `json:"ungranted,omitempty"`
	ProposedID        text.Opt `json:"proposedId"`
	ProposalDuplicate bool     `json:"proposalDuplicate"`
	Operations        int      `json:"operations"`
	OperationID       string   `json:"operationId"`
}

// Reconciled is the result of Reconcile.
type Reconciled struct {
	*maps.Result
	Reconciliation Reconciliation `json:"reconciliation"`
}

// Terms are what the caller of Reconcile adds to the agent's words.
type Terms struct {
	PlanID string
	// Fallback are the nodes that get the memory if no file leads to one.
	Fallback []string
	// Strict refuses unclassified files. Lenient passes over owners that are not granted.
	Strict, Lenient bool
}

// Reconcile adds the work as one memory to each node that owns some of its
// files. The same Session, files and words never add a second one.
func Reconcile(m *maps.Map, work Work, terms Terms) (*Reconciled, error) {
	if err := cmp.Or(work.Normalize(), m.Editable()); err != nil {
		return nil, err
	}
	key := text.Hash(text.Encode([]any{m.Seat.ID, terms.PlanID, work.Files, work.Summary, work.Decisions, work.Next}))[:32]
	r := &Reconciliation{Key: key, Files: text.List(work.Files), Mapped: map[string][]string{}, Assignments: text.List(work.Assignments),
		Unclassified: []string{}, Uncovered: []string{}, OperationID: "archive-" + key}
	if err := r.classify(m, work); err != nil {
		return nil, err
	}
	if terms.Strict && len(r.Unclassified) > 0 {
		return nil, unclassified(r, terms.Fallback)
	}
	memory, before := work.memory(m, key, terms.PlanID), m.Name
	if work.Proposal != nil {
		if err := r.propose(m, *work.Proposal, memory); err != nil {
			return nil, err
		}
	}
	if len(r.Mapped) == 0 && r.ProposedID == "" {
		for _, id := range terms.Fallback {
			r.Mapped[id] = []string{}
		}
	}
	for _, id := range slices.Sorted(gomaps.Keys(r.Mapped)) {
		if err := r.remember(m, id, memory); terms.Lenient && fault.Is(err, "FORBIDDEN") {
			r.Ungranted = append(r.Ungranted, id)
		} else if err != nil {
			return nil, err
		}
	}
	result, err := m.Commit(r.OperationID, "archive")
	if err != nil {
		return nil, err
	}
	result.ResultIDs, result.Duplicate = r.NodeIDs(), m.Name == before && len(r.NodeIDs()) > 0
	return &Reconciled{result, *r}, nil
}

// NodeIDs returns the nodes that hold the memory.
func (r *Reconciliation) NodeIDs() []string {
	ids := slices.DeleteFunc(slices.Sorted(gomaps.Keys(r.Mapped)), func(id string) bool { return slices.Contains(r.Ungranted, id) })
	if r.ProposedID != "" {
		ids = append(ids, string(r.ProposedID))
	}
	return text.List(ids)
}

func invalidAssignment(format string, args ...any) error {
	return fault.New("INVALID_ASSIGNMENT", format, args...).Hint("An assignment gives a reason, an accepted node, and archived files that no node owns, each once.")
}

// classify sorts each file: to its owner, an assignment, the proposal, or nowhere.
func (r *Reconciliation) classify(m *maps.Map, work Work) error {
	free := map[string]bool{}
	for _, file := range work.Files {
		owner, _, err := m.Owner(file)
		if err != nil {
			return err
		}
		if free[file] = owner == nil; owner == nil {
			r.Uncovered = append(r.Uncovered, file)
		} else {
			r.Mapped[owner.ID] = append(r.Mapped[owner.ID], file)
		}
	}
	for _, a := range work.Assignments {
		node, err := m.Require(a.NodeID)
		if err != nil {
			return err
		}
		if node.Proposal() != tree.Accepted || strings.TrimSpace(a.Reason) == "" || len(a.Files) == 0 {
			return invalidAssignment("the assignment to %s lacks a reason, files, or an accepted node", a.NodeID)
		}
		for _, file := range a.Files {
			if !free[file] {
				return invalidAssignment("%s is not among the archive's unowned files", file)
			}
			free[file], r.Mapped[node.ID] = false, append(r.Mapped[node.ID], file)
		}
	}
	if work.Proposal != nil {
		for _, file := range work.Proposal.Files {
			if _, archived := free[file]; !archived {
				return fault.New("INVALID_PROPOSAL", "%s is not among the archived files", file).Hint("A proposal's evidence is what this work changed.")
			}
			free[file] = false
		}
	}
	r.Unclassified = slices.DeleteFunc(append([]string{}, r.Uncovered...), func(file string) bool { return !free[file] })
	return nil
}

func unclassified(r *Reconciliation, candidates []string) error {
	ready := Work{Assignments: append(slices.Clone(r.Assignments), FileAssignment{NodeID: append(candidates, "NODE")[0], Reason: "These files support this node's work", Files: r.Unclassified})}
	return fault.New("UNCLASSIFIED_FILES", "no node owns %s", text.Some(r.Unclassified, 5)).With(ready).
		Hint("If they belong to that node, add this to --input: %s. For a new responsibility, give a proposal instead.", text.Clip(text.Encode(ready), 1500))
}

func (w *Work) memory(m *maps.Map, key, planID string) tree.Object {
	parts := []string{w.Summary}
	for _, part := range [][2]string{{"Decisions: ", w.Decisions}, {"Next: ", w.Next}} {
		if part[1] != "" {
			parts = append(parts, part[0]+part[1])
		}
	}
	memory := tree.Object{"text": cmp.Or(strings.TrimSpace(strings.Join(parts, "\n")), "Changed "+text.Some(w.Files, 5)), "state": "success",
		"archiveKey": key, "session": m.Caller.SessionID, "recorded_at": m.Tx().Timestamp()}
	for name, value := range map[string]string{"plan_id": planID, "verification": w.Verification} {
		if value != "" {
			memory[name] = value
		}
	}
	if w.Assessment != nil {
		memory["assessment"] = tree.Object{"decision": w.Assessment.Decision, "reason": w.Assessment.Reason}.Value()
	}
	return memory
}

// maxPaths bounds the files that one memory names; the archive's receipt has them all.
const maxPaths = 100

func (r *Reconciliation) remember(m *maps.Map, id string, memory tree.Object) error {
	node, err := m.Writable(id)
	if err != nil || slices.ContainsFunc(node.Fields.Objects("memories"), func(old tree.Object) bool { return old.Text("archiveKey") == r.Key }) {
		return err
	}
	paths := r.Mapped[id]
	memory = memory.With(tree.Object{"paths": tree.Array(paths[:min(len(paths), maxPaths)]...)})
	for _, a := range r.Assignments {
		if a.NodeID == id {
			memory["assignmentEvidence"] = append(memory.List("assignmentEvidence"), tree.Object{"reason": a.Reason, "files": tree.Array(a.Files...)}.Value())
		}
	}
	m.Put(node.Appending("memories", memory))
	r.Operations++
	return nil
}

func (r *Reconciliation) propose(m *maps.Map, p maps.Proposal, memory tree.Object) error {
	parent, err := m.Require(p.ParentID)
	if err != nil {
		return err
	}
	if parent.Proposal() != tree.Accepted {
		return fault.New("INVALID_PROPOSAL", "the parent %s is not accepted", parent.ID).Hint("Propose it under an accepted node.")
	}
	id := "P" + text.Hash(r.Key + text.Encode(p))[:16]
	existing, err := m.Node(id)
	if existing == nil && err == nil {
		if existing, err = m.RivalOf(id, p.Title, p.Files); existing != nil && existing.Proposal() != tree.Proposed {
			existing = nil // an accepted node has that title, which the create below refuses
		}
	}
	if err != nil {
		return err
	}
	if r.ProposedID, r.ProposalDuplicate = text.Opt(id), existing != nil; existing == nil {
		r.Operations++
		_, err = m.Stage(p.Operation(id, "work", p.Files, memory))
		return err
	}
	r.ProposedID = text.Opt(existing.ID)
	if allowed, err := m.MayWrite(existing); !allowed {
		return err
	}
	return r.remember(m, existing.ID, memory)
}
