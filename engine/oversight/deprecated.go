package oversight

import (
	"context"
	"slices"
)

// Desk is the old name of Service.
//
// Deprecated: use Service.
type Desk = Service

// Needs is what waits for a human on the map.
//
// Deprecated: use Card.
type Needs struct {
	Proposals    []Proposal    `json:"proposals"`
	Publications []Publication `json:"publications"`
	Conflicts    []Conflict    `json:"conflicts"`
}

// Needs publishes what needs no human for that, and lists the rest.
//
// Deprecated: use PublishReady and Cards.
func (s Service) Needs(ctx context.Context) (*Needs, error) {
	if err := s.PublishReady(ctx); err != nil {
		return nil, err
	}
	cards, err := s.Cards(ctx, nil)
	if err != nil {
		return nil, err
	}
	publications := []Publication{}
	for _, card := range Subjects[ShownPublication](cards, KindPublication) {
		publications = append(publications, card.Publication)
	}
	return &Needs{
		Proposals:    Subjects[Proposal](cards, KindProposal),
		Publications: publications,
		Conflicts:    append([]Conflict{}, slices.Concat(Subjects[[]Conflict](cards, KindConflict)...)...),
	}, nil
}
