package workflow

import "context"

// Gate is the result of a guard or a transition.
//
// Deprecated: use [Passage].
type Gate = Passage

// Dossier is everything about one change.
//
// Deprecated: use [Details].
type Dossier = Details

// Dossier describes a change.
//
// Deprecated: use [Service.Details].
func (s *Service) Dossier(ctx context.Context, runID string) (*Details, error) {
	return s.Details(ctx, runID)
}
