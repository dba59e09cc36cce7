package workflow

import (
	"context"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/probe"
	"comet/workflow/internal/state"
)

// ProbeRequest is a user's words, and what the agent knows of them.
type ProbeRequest struct {
	Text       string
	InFlow     bool
	NonTrivial bool
}

// Probe says whether a request continues an unfinished change. Unlike the other
// operations, it answers when the configuration is broken, and db is nil outside a project.
func Probe(ctx context.Context, db *store.DB, p *project.Project, actor store.Actor, request ProbeRequest) (*probe.Result, error) {
	facts := probe.Facts{Request: request.Text, InFlow: request.InFlow, NonTrivial: request.NonTrivial}
	if db == nil {
		return probe.Decide(facts), nil
	}
	s, badConfig := New(db, p, actor)
	if badConfig != nil {
		facts.BadConfig = badConfig.Error()
		return probe.Decide(facts), nil //nolint:nilerr // the answer is to ask the user
	}
	facts.Disabled = s.config.AmbientResume != nil && !*s.config.AmbientResume
	found, err := s.survey(ctx, false)
	if err != nil {
		return nil, err
	}
	selected, err := store.View(ctx, db, s.selected)
	if err != nil {
		return nil, err
	}
	for _, entry := range found {
		candidate, err := s.candidate(ctx, entry)
		if err != nil {
			return nil, err
		}
		if candidate != nil {
			candidate.Selected = candidate.Name == selected
			facts.Candidates = append(facts.Candidates, *candidate)
		}
	}
	if len(facts.Candidates) > 0 {
		facts.Dirty, err = s.dirtySource(ctx)
	}
	return probe.Decide(facts), err
}

// candidate returns nil for a change that turns out to be delivered.
func (s *Service) candidate(ctx context.Context, entry surveyed) (*probe.Candidate, error) {
	candidate, c := &probe.Candidate{Name: entry.name}, entry.change
	switch {
	case fault.Is(entry.err, "STATE_NOT_INITIALIZED"):
		candidate.Stateless = true
		return candidate, nil
	case c == nil:
		candidate.Invalid = entry.err.Error()
		return candidate, nil
	}
	candidate.Phase = text.Opt(c.Phase)
	if c.Archived {
		f, err := s.facts(ctx, c, thorough)
		if err != nil || f.Delivery == "" {
			return nil, err
		}
		candidate.Undelivered = true
		return candidate, nil
	}
	if proposal := docs.Read(files.Dir(c.Home), c.file(docs.Proposal), c.Name); proposal.Written() {
		candidate.Words = string(proposal.File.Text)
	}
	switch {
	case c.drift != nil:
		candidate.Invalid, candidate.Recorded = c.drift.Error(), true
	case fault.Is(c.away, "BRANCH_MISMATCH") && c.Isolation != "worktree": // a lost worktree is simply made again
		candidate.Decision = probe.OtherBranch
	case c.VerifyResult == "fail":
		candidate.Decision = probe.VerifyFailed
	case c.Phase == state.Build && c.BuildPause != "":
		candidate.Decision = probe.Paused
	case c.Phase == state.Archive && c.ArchiveConfirmation != "confirmed":
		candidate.Decision = probe.Unconfirmed
	}
	return candidate, nil
}
