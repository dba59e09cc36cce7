package workflow

import (
	"context"

	"comet/workflow/internal/setup"
)

// Setup is the result of SetUp and Upgrade.
type Setup setup.Setup

func (s *Service) installer() setup.Installer {
	l := s.layout
	return setup.Installer{DB: s.changes.DB, Project: l.Project, Config: l.Config, Actor: s.changes.Actor}
}

// SetUp writes the configuration, with the detected checks pinned, and the
// artifact folders. What exists stays as it is, so it is safe to repeat.
func (s *Service) SetUp(ctx context.Context) (*Setup, error) {
	result, err := s.installer().SetUp(ctx)
	return (*Setup)(result), err
}

// Upgrade is SetUp, and also adds to an existing configuration the new defaults that it lacks.
func (s *Service) Upgrade(ctx context.Context) (*Setup, error) {
	result, err := s.installer().Upgrade(ctx)
	return (*Setup)(result), err
}
