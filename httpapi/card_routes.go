package httpapi

import (
	"slices"

	"comet/engine/maps"
	"comet/engine/oversight"
	"comet/engine/text"
	"comet/workflow"
)

// cards first publishes what needs no person for that.
func (s *site) cards(r *request) ([]oversight.Card, error) {
	if err := s.PublishReady(r.ctx); err != nil {
		return nil, err
	}
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	cards, err := service.Cards(r.ctx)
	if err != nil {
		return nil, err
	}
	return cards, s.ForgetSettled(r.ctx, cards)
}

func (s *site) listCards(r *request) (object, error) {
	cards, err := s.cards(r)
	return object{"cards": cards}, err
}

// needs holds the subjects of some kinds of card, in the lists that came before cards.
type needs struct {
	Proposals    []oversight.Proposal         `json:"proposals"`
	Archives     []workflow.Waiting           `json:"archives"`
	Reviews      []oversight.Assignment       `json:"reviews"`
	Publications []oversight.ShownPublication `json:"publications"`
	Conflicts    []oversight.Conflict         `json:"conflicts"`
}

func (s *site) needs(r *request) (needs, error) {
	cards, err := s.cards(r)
	byNode := oversight.Subjects[[]oversight.Conflict](cards, oversight.KindConflict)
	return needs{
		Proposals:    oversight.Subjects[oversight.Proposal](cards, oversight.KindProposal),
		Archives:     oversight.Subjects[workflow.Waiting](cards, oversight.KindArchive),
		Reviews:      oversight.Subjects[oversight.Assignment](cards, oversight.KindPlan, oversight.KindResult),
		Publications: oversight.Subjects[oversight.ShownPublication](cards, oversight.KindPublication),
		Conflicts:    text.List(slices.Concat(byNode...)),
	}, err
}

type dismissal struct {
	Key    string `json:"key"`
	Digest string `json:"digest"`
}

func (s *site) dismissCard(r *request, in dismissal) (nothing, error) {
	return nothing{}, s.Dismiss(r.ctx, in.Key, in.Digest)
}

type recall struct {
	Key string `json:"key"`
}

func (s *site) recallCard(r *request, in recall) (nothing, error) {
	return nothing{}, s.Recall(r.ctx, in.Key)
}

type changeAnswer struct {
	RunID  string `json:"runId"`
	Answer string `json:"answer"`
	Digest string `json:"digest"`
}

func (s *site) unblockChange(r *request, in changeAnswer) (nothing, error) {
	service, err := s.workflow(r)
	if err != nil {
		return nothing{}, err
	}
	return nothing{}, service.Unblock(r.ctx, in.RunID, in.Answer, in.Digest)
}

func settleProposals(r *request, in oversight.Ruling) (*maps.Result, error) {
	return oversight.SettleProposals(r.ctx, r.maps, in)
}

type chosenImport struct {
	Digest     string           `json:"digest"`
	Operations []maps.Operation `json:"operations"`
}

func applyImport(r *request, in chosenImport) (*maps.Result, error) {
	return oversight.Import(r.ctx, r.maps, in.Digest, in.Operations)
}
