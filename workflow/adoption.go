package workflow

import (
	"context"

	"comet/workflow/internal/adoption"
)

// The result of AdoptProject, and its options.
type (
	Adoption        = adoption.Result
	AdoptedChange   = adoption.Change
	AdoptedChecks   = adoption.Checks
	AdoptedMap      = adoption.Map
	AdoptionStatus  = adoption.Status
	AdoptionOptions = adoption.Options
)

// The statuses of an Adoption's parts.
const (
	AdoptionPending    = adoption.Pending
	AdoptionDone       = adoption.Adopted
	AdoptionKept       = adoption.Kept
	AdoptionUnreadable = adoption.Unreadable
)

func (s *Service) adopter() *adoption.Adopter {
	return &adoption.Adopter{
		Changes: s.changes, Layout: s.layout, Installer: s.installer(),
		Finder: s.finder, Tasks: s.tasks, Facts: s.facts,
	}
}

// AdoptProject shows what comet would take over from OpenSpec, Comet and Context Guard, and with Confirm does so.
// A refusal comes with the result.
func (s *Service) AdoptProject(ctx context.Context, options AdoptionOptions) (*Adoption, error) {
	return s.adopter().Adopt(ctx, options)
}

// Adoptable reports whether the project has a change or a map that comet has not taken over.
func (s *Service) Adoptable(ctx context.Context) (bool, error) { return s.adopter().Waiting(ctx) }
