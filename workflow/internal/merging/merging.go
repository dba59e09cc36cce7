// Package merging follows a change's delta specs up to their merge: the bases that they were written
// against, the edits made after their tasks were ticked, and the merge's dry run.
package merging

import (
	"context"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/fingerprints"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/specs"
)

// Merger works on the delta specs of one worktree's changes.
type Merger struct {
	Changes changes.Table
	Layout  *layout.Layout
}

func (m *Merger) deltas(r *changes.Row) (*specs.Change, error) {
	return specs.Load(m.Layout.Root, m.Layout.SpecsRoot(), r.Dir, r.Name)
}

// DeltasRequired is true for a full change that OpenSpec manages, unless it opts out.
func DeltasRequired(r *changes.Row, options specs.Options) bool {
	return !r.Preset() && options.Present && !options.SkipSpecs
}

// Problems returns what is wrong with the deltas themselves, and what merging them now would find besides.
func (m *Merger) Problems(ctx context.Context, r *changes.Row) (own, forecast []fault.Issue, err error) {
	deltas, unreadable := m.deltas(r)
	switch {
	case unreadable != nil:
		return []fault.Issue{fault.AsIssue(unreadable)}, nil, nil
	case deltas.Count() == 0 && DeltasRequired(r, deltas.Options):
		return append(deltas.Issues, specs.Missing(r.Dir)), nil, nil
	case deltas.Count() == 0:
		return deltas.Issues, nil, nil
	}
	bases, err := m.Bases(ctx, r)
	return deltas.Issues, deltas.Forecast(bases), err
}

// Try returns the main specs as the merge would leave them. A file that cannot be read is a finding like any other.
func (m *Merger) Try(ctx context.Context, r *changes.Row) ([]specs.File, []fault.Issue, error) {
	bases, err := m.Bases(ctx, r)
	if err != nil {
		return nil, nil, err
	}
	deltas, unreadable := m.deltas(r)
	if unreadable != nil {
		return nil, []fault.Issue{fault.AsIssue(unreadable)}, nil
	}
	merged, issues := deltas.Merge(bases)
	openSpecOnly := r.RunID == ""
	if deltas.Count() == 0 && !deltas.Options.SkipSpecs && (openSpecOnly || DeltasRequired(r, deltas.Options)) {
		issues = append(issues, specs.Missing(r.Dir))
	}
	return merged, issues, nil
}

// Wording returns a hash of what the deltas say of each requirement, or nil if they cannot be read.
func (m *Merger) Wording(r *changes.Row) fingerprints.Fingerprint {
	wordings, err := specs.ReadWording(m.Layout.Root, r.Dir)
	if err != nil {
		return nil
	}
	hashes := fingerprints.Fingerprint{}
	for requirement, wording := range wordings {
		hashes[requirement] = fingerprints.OfText([]byte(wording))
	}
	return hashes
}

// NoteWording takes the requirements, as they are now, for those that the finished tasks meet.
func (m *Merger) NoteWording(tx *store.Tx, r *changes.Row) error {
	wording := m.Wording(r)
	if wording == nil {
		return nil
	}
	return wording.Save(tx, r.RunID, fingerprints.Ticked)
}

// Revised names the requirements that were edited since NoteWording.
func (m *Merger) Revised(tx *store.Tx, r *changes.Row) ([]string, error) {
	noted, err := fingerprints.Load(tx, r.RunID, fingerprints.Ticked)
	if noted == nil {
		return nil, err
	}
	present := m.Wording(r)
	if present == nil {
		return nil, nil
	}
	return present.Differences(noted), nil
}
