package workflow

import (
	"context"

	"comet/workflow/internal/adoption"
)

// AdoptionOptions choose what AdoptProject takes over.
type AdoptionOptions = adoption.Options

// Adoption is the result of AdoptProject.
type Adoption = adoption.Result

// AdoptedChange is one change of an Adoption.
type AdoptedChange = adoption.Change

// AdoptedChecks are the checks of an Adoption.
type AdoptedChecks = adoption.Checks

// AdoptedMap is the map of an Adoption.
type AdoptedMap = adoption.Map

// AdoptionStatus is how far one of those has been taken over.
type AdoptionStatus = adoption.Status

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
