package oversight

import (
	"context"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/shown"
	"comet/engine/text"
	"comet/engine/tree"
)

const maxProposals = 500

// Proposal is a node that awaits a human's yes or no.
type Proposal struct {
	Where
	Version     string      `json:"version"`
	ID          string      `json:"id"`
	Title       string      `json:"title"`
	Purpose     string      `json:"purpose"`
	ParentID    string      `json:"parentId"`
	ParentTitle string      `json:"parentTitle"`
	Owns        []string    `json:"owns"`
	Evidence    tree.Object `json:"evidence"`
	Digest      string      `json:"digest"`
}

func shownProposal(node *tree.Node) shown.Parts {
	return shown.Parts{{Name: "the place", Content: node.ParentID}, {Name: "the content", Content: node.Fields}}
}

func (found *survey) addProposals(m *maps.Map, where Where) error {
	proposed, err := m.ByKey(tree.Proposed)
	if err != nil {
		return err
	}
	if proposed, err = m.WithoutHidden(proposed); err != nil {
		return err
	}
	main := maps.MainAt(m.Tx(), m.BaseRev)
	for _, node := range proposed {
		if len(found.proposals) == maxProposals {
			break
		}
		inMain, err := main.Node(node.ID)
		if err != nil {
			return err
		}
		if m.Overlay() && inMain != nil { // one that has reached Main is settled there
			continue
		}
		parent, err := m.Node(node.ParentID)
		if err != nil {
			return err
		}
		found.proposals = append(found.proposals, Proposal{
			Where:       where,
			Version:     m.Name,
			ID:          node.ID,
			Title:       node.Title(),
			Purpose:     node.Fields.Text("purpose"),
			ParentID:    parent.ID,
			ParentTitle: parent.Title(),
			Owns:        text.List(node.Fields.Strings("owns")),
			Evidence:    maps.Evidence(node),
			Digest:      shownProposal(node).Digest(),
		})
	}
	return nil
}

func proposalCards(found *survey) (cards []Card) {
	for _, p := range found.proposals {
		cards = append(cards, Card{Key: p.View + " " + p.ID, View: p.View, Digest: p.Digest, Subject: p})
	}
	return cards
}

// Ruling is a person's one answer to some proposals.
type Ruling struct {
	// Outcome is accepted or cancelled.
	Outcome   string `json:"outcome"`
	Proposals []struct {
		ID     string `json:"id"`
		Digest string `json:"digest"`
	} `json:"proposals"`
}

// SettleProposals settles all of them as they were shown, or none. An edit elsewhere on the map does not matter.
func SettleProposals(ctx context.Context, s *maps.Service, ruling Ruling) (*maps.Result, error) {
	if ruling.Outcome != "accepted" && ruling.Outcome != tree.Cancelled {
		return nil, fault.New("INVALID_ARGUMENT", "a proposal is accepted or cancelled").Hint("Pass one of the two.")
	}
	return maps.Write(ctx, s, func(m *maps.Map) (*maps.Result, error) {
		var operations []maps.Operation
		for _, proposal := range ruling.Proposals {
			node, err := m.Require(proposal.ID)
			if err != nil {
				return nil, err
			}
			if err := shownProposal(node).Require(proposal.Digest, quoted(node.Title())); err != nil {
				return nil, err
			}
			fields := tree.Object{"proposal": ruling.Outcome, "isNew": false}
			operations = append(operations, maps.Operation{Type: "update", ID: node.ID, Fields: fields})
		}
		return apply(m, operations)
	})
}
