package oversight

import (
	"context"
	"slices"

	"comet/engine/archives"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// Where names the map in which something is settled.
type Where struct {
	View  string   `json:"view"`
	Label text.Opt `json:"label"`
}

// Conflict is a disagreement between a Session and Main.
type Conflict struct {
	Where
	maps.Conflict
}

// surveyMaps finds the proposals, conflicts and publications of Main, and of each Session that differs from it.
func (s Service) surveyMaps(ctx context.Context, found *survey) error {
	open, err := store.View(ctx, s.DB, loadUnpublished)
	if err != nil {
		return err
	}
	if _, err := maps.Peek(ctx, s.Main(), found.adding(Where{View: mainView})); err != nil {
		return err
	}
	for _, session := range open.holders {
		service := s.at(&session)
		where := Where{View: sessionView + session.ID, Label: text.Opt(session.Label())}
		if slices.Contains(open.edited, session.LineageID()) {
			if _, err := maps.Read(ctx, service, found.adding(where)); err != nil {
				return err
			}
		}
		if slices.Contains(open.archived, session.LineageID()) && len(found.publications) < maxPublications {
			publication, err := publicationOf(ctx, service, where)
			if err != nil {
				return err
			}
			found.publications = append(found.publications, *publication)
		}
	}
	return nil
}

// unpublished is the Sessions that hold a lineage, and the IDs of the lineages with work that Main lacks.
type unpublished struct {
	holders          []sessions.Session
	edited, archived []string
}

func loadUnpublished(tx *store.Tx) (open unpublished, err error) {
	if open.holders, err = sessions.Holders(tx, -1); err != nil {
		return open, err
	}
	if open.edited, err = maps.UnpublishedLineages(tx); err != nil {
		return open, err
	}
	open.archived, err = archives.Waiting(tx)
	return open, err
}

// adding returns the read that adds one map's proposals and conflicts.
func (found *survey) adding(where Where) func(*maps.Map) (*survey, error) {
	return func(m *maps.Map) (*survey, error) {
		conflicts, err := m.WholeConflicts()
		if err != nil {
			return nil, err
		}
		for _, conflict := range conflicts {
			found.conflicts = append(found.conflicts, Conflict{Where: where, Conflict: conflict})
		}
		return found, found.addProposals(m, where)
	}
}

// conflictCards has one card for all the conflicts of a node, which are settled together.
func conflictCards(found *survey) (cards []Card) {
	byNode := map[string][]Conflict{}
	for _, conflict := range found.conflicts {
		key := conflict.View + " " + conflict.NodeID
		if byNode[key] == nil {
			cards = append(cards, Card{Key: key, View: conflict.View, Digest: conflict.Digest})
		}
		byNode[key] = append(byNode[key], conflict)
	}
	for i := range cards {
		cards[i].Subject = byNode[cards[i].Key]
	}
	return cards
}
