// Package archives turns finished work into memories on the map, and publishes
// a Session's map once that work has reached the main branch.
package archives

import (
	gomaps "maps"
	"slices"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
)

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
	// Strict refuses unclassified files. Lenient leaves their memory with Fallback,
	// and passes over owners that are not granted.
	Strict, Lenient bool
}

// Reconcile adds the work as one memory to each node that owns some of its
// files. The same Session, files and words never add a second one.
func Reconcile(m *maps.Map, work Work, terms Terms) (*Reconciled, error) {
	if err := work.Normalize(); err != nil {
		return nil, err
	}
	if err := m.Editable(); err != nil {
		return nil, err
	}
	r := newReconciliation(m.Lineage().ID, terms.PlanID, work)
	if err := r.classify(m, work); err != nil {
		return nil, err
	}
	if terms.Strict && len(r.Unclassified) > 0 {
		return nil, unclassified(r, terms.Fallback)
	}
	before := m.Name
	if err := r.stageMemories(m, work, terms); err != nil {
		return nil, err
	}
	result, err := m.Commit(r.OperationID, "archive")
	if err != nil {
		return nil, err
	}
	result.ResultIDs = r.NodeIDs()
	result.Duplicate = m.Name == before && len(result.ResultIDs) > 0
	return &Reconciled{Result: result, Reconciliation: *r}, nil
}

func newReconciliation(lineageID, planID string, work Work) *Reconciliation {
	identity := []any{lineageID, planID, work.Files, work.Summary, work.Decisions, work.Next}
	key := text.Hash(text.Encode(identity))[:32]
	return &Reconciliation{
		Key:          key,
		Files:        text.List(work.Files),
		Mapped:       map[string][]string{},
		Assignments:  text.List(work.Assignments),
		Unclassified: []string{},
		Uncovered:    []string{},
		OperationID:  "archive-" + key,
	}
}

func (r *Reconciliation) stageMemories(m *maps.Map, work Work, terms Terms) error {
	memory := work.memory(m, r.Key, terms.PlanID)
	if work.Proposal != nil {
		if err := r.propose(m, *work.Proposal, memory); err != nil {
			return err
		}
	}
	nowhere := len(r.Mapped) == 0 && r.ProposedID == ""
	if nowhere || terms.Lenient && len(r.Unclassified) > 0 {
		for _, id := range terms.Fallback {
			r.Mapped[id] = text.List(slices.Concat(r.Unclassified, r.Mapped[id]))
		}
	}
	for _, id := range slices.Sorted(gomaps.Keys(r.Mapped)) {
		err := r.remember(m, id, memory)
		if terms.Lenient && fault.Is(err, "FORBIDDEN") {
			r.Ungranted = append(r.Ungranted, id)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// NodeIDs returns the nodes that hold the memory.
func (r *Reconciliation) NodeIDs() []string {
	ids := slices.Sorted(gomaps.Keys(r.Mapped))
	ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(r.Ungranted, id) })
	if r.ProposedID != "" {
		ids = append(ids, string(r.ProposedID))
	}
	return text.List(ids)
}

// maxPaths bounds the files that one memory names; the archive's receipt has them all.
const maxPaths = 100

func (r *Reconciliation) remember(m *maps.Map, id string, memory tree.Object) error {
	node, err := m.Writable(id)
	if err != nil {
		return err
	}
	isThis := func(old tree.Object) bool { return old.Text("archiveKey") == r.Key }
	if slices.ContainsFunc(node.Fields.Objects("memories"), isThis) {
		return nil
	}
	paths := r.Mapped[id]
	memory = memory.With(tree.Object{"paths": tree.Array(paths[:min(len(paths), maxPaths)]...)})
	for _, a := range r.Assignments {
		if a.NodeID == id {
			evidence := tree.Object{"reason": a.Reason, "files": tree.Array(a.Files...)}
			memory["assignmentEvidence"] = append(memory.List("assignmentEvidence"), evidence.Value())
		}
	}
	m.Put(node.Appending("memories", memory))
	r.Operations++
	return nil
}

// propose stages a proposed node with the memory, or adds the memory to one that was proposed before.
func (r *Reconciliation) propose(m *maps.Map, p maps.Proposal, memory tree.Object) error {
	parent, err := m.Require(p.ParentID)
	if err != nil {
		return err
	}
	if parent.Proposal() != tree.Accepted {
		return fault.New("INVALID_PROPOSAL", "the parent %s is not accepted", parent.ID).
			Hint("Propose it under an accepted node.")
	}
	id := "P" + text.Hash(r.Key + text.Encode(p))[:16]
	earlier, err := proposedBefore(m, id, p)
	if err != nil {
		return err
	}
	if earlier == nil {
		r.ProposedID = text.Opt(id)
		r.Operations++
		_, err = m.Stage(p.Operation(id, "work", p.Files, memory))
		return err
	}
	r.ProposedID, r.ProposalDuplicate = text.Opt(earlier.ID), true
	if allowed, err := m.MayWrite(earlier); err != nil || !allowed {
		return err
	}
	return r.remember(m, earlier.ID, memory)
}

// proposedBefore returns the node that this proposal made, or an open proposal that it overlaps, or nil.
func proposedBefore(m *maps.Map, id string, p maps.Proposal) (*tree.Node, error) {
	if same, err := m.Node(id); err != nil || same != nil {
		return same, err
	}
	rival, err := m.RivalOf(id, p.Title, p.Files)
	if err != nil || rival == nil {
		return nil, err
	}
	if rival.Proposal() != tree.Proposed {
		return nil, nil // an accepted node has that title, so creating this one will be refused
	}
	return rival, nil
}
