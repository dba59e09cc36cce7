package workflow

import (
	"context"

	"comet/workflow/internal/setup"
)

// Setup is the result of SetUp and Upgrade.
type Setup = setup.Result

// SetUp writes the configuration, with the detected checks pinned, and the
// artifact folders. What exists stays as it is, so it is safe to repeat.
func (s *Service) SetUp(ctx context.Context) (*Setup, error) {
	return setup.Installer{DB: s.db, Project: s.project, Config: s.config, Actor: s.actor}.SetUp(ctx)
}

// Upgrade is SetUp, and also adds to an existing configuration the new defaults that it lacks.
func (s *Service) Upgrade(ctx context.Context) (*Setup, error) {
	return setup.Installer{DB: s.db, Project: s.project, Config: s.config, Actor: s.actor}.Upgrade(ctx)
}
