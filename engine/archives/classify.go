package archives

import (
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
)

// classify sorts each file: to its owner, an assignment, the proposal, or nowhere.
func (r *Reconciliation) classify(m *maps.Map, work Work) error {
	free := map[string]bool{} // has every archived file
	for _, file := range work.Files {
		owner, _, err := m.Owner(file)
		if err != nil {
			return err
		}
		free[file] = owner == nil
		if owner == nil {
			r.Uncovered = append(r.Uncovered, file)
		} else {
			r.Mapped[owner.ID] = append(r.Mapped[owner.ID], file)
		}
	}
	for _, a := range work.Assignments {
		if err := r.assign(m, a, free); err != nil {
			return err
		}
	}
	if work.Proposal != nil {
		for _, file := range work.Proposal.Files {
			if _, archived := free[file]; !archived {
				return fault.New("INVALID_PROPOSAL", "%s is not among the archived files", file).
					Hint("A proposal's evidence is what this work changed.")
			}
			free[file] = false
		}
	}
	for _, file := range r.Uncovered {
		if free[file] {
			r.Unclassified = append(r.Unclassified, file)
		}
	}
	return nil
}

// assign takes an assignment's files out of the free ones.
func (r *Reconciliation) assign(m *maps.Map, a FileAssignment, free map[string]bool) error {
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
		free[file] = false
		r.Mapped[node.ID] = append(r.Mapped[node.ID], file)
	}
	return nil
}

func invalidAssignment(format string, args ...any) error {
	return fault.New("INVALID_ASSIGNMENT", format, args...).
		Hint("An assignment gives a reason, an accepted node, and archived files that no node owns, each once.")
}

// unclassified is the refusal of files that went nowhere, with an input that would assign them.
func unclassified(r *Reconciliation, candidates []string) error {
	suggested := FileAssignment{NodeID: "NODE", Reason: "These files support this node's work", Files: r.Unclassified}
	if len(candidates) > 0 {
		suggested.NodeID = candidates[0]
	}
	input := Work{Assignments: append(slices.Clone(r.Assignments), suggested)}
	const hint = "If they belong to that node, add this to --input: %s. " +
		"For a new responsibility, give a proposal instead."
	return fault.New("UNCLASSIFIED_FILES", "no node owns %s", text.Some(r.Unclassified, 5)).
		With(input).
		Hint(hint, text.Clip(text.Encode(input), 1500))
}
