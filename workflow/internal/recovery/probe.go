package recovery

import (
	"context"

	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/probe"
	"comet/workflow/internal/state"
)

// AddCandidates fills in what the resume probe needs to know of the project.
func (r *Recoverer) AddCandidates(ctx context.Context, known *probe.Facts) error {
	ambient := r.Layout.Config.AmbientResume
	known.Disabled = ambient != nil && !*ambient
	found, err := r.Finder.Unfinished(ctx)
	if err != nil {
		return err
	}
	selected, err := r.Finder.Selected(ctx)
	if err != nil {
		return err
	}
	for _, entry := range found {
		candidate, err := r.candidate(ctx, entry)
		if err != nil {
			return err
		}
		if candidate != nil {
			candidate.Selected = candidate.Name == selected
			known.Candidates = append(known.Candidates, *candidate)
		}
	}
	if len(known.Candidates) > 0 {
		known.Dirty, err = r.Layout.DirtySource(ctx)
	}
	return err
}

// candidate returns nil for a change that turns out to be delivered.
func (r *Recoverer) candidate(ctx context.Context, entry lookup.Found) (*probe.Candidate, error) {
	candidate, c := &probe.Candidate{Name: entry.Name}, entry.Change
	switch {
	case lookup.IsUntracked(entry.Err):
		candidate.Stateless = true
		return candidate, nil
	case c == nil:
		candidate.Invalid = entry.Err.Error()
		return candidate, nil
	}
	candidate.Phase = text.Opt(c.Phase)
	if c.Archived {
		loaded, err := r.Facts.Load(ctx, c, facts.Thorough)
		if err != nil || loaded.Delivery.OrZero() == "" {
			return nil, err
		}
		candidate.Undelivered = true
		return candidate, nil
	}
	if proposal := docs.Read(files.Dir(c.Home), c.ProposalPath(), c.Name); proposal.Written() {
		candidate.Words = string(proposal.File.Text)
	}
	addDecision(candidate, c)
	return candidate, nil
}

// addDecision says what the user has to settle before the change can go on, if anything.
func addDecision(candidate *probe.Candidate, c *changes.Change) {
	switch {
	case c.Drift != nil:
		candidate.Invalid, candidate.Recorded = c.Drift.Error(), true
	case c.OnOtherBranch() && c.WayHome == nil: // a lost worktree is simply made again
		candidate.Decision = probe.OtherBranch
	case c.VerifyResult == state.Fail:
		candidate.Decision = probe.VerifyFailed
	case c.Phase == state.Build && c.BuildPause != "":
		candidate.Decision = probe.Paused
	case c.Phase == state.Archive && c.ArchiveConfirmation != state.Confirmed:
		candidate.Decision = probe.Unconfirmed
	}
}
