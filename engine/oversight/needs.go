package oversight

import (
	"context"
	"slices"

	"comet/engine/archives"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Where names the map in which something is settled.
type Where struct {
	View  string   `json:"view"`
	Label text.Opt `json:"label"`
}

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
}

// Publication is a Session's work that is not in Main yet.
type Publication struct {
	Where
	*archives.Readiness
}

// Conflict is a disagreement between a Session and Main.
type Conflict struct {
	Where
	maps.Conflict
}

// Needs is what waits for a human on the map.
type Needs struct {
	Proposals    []Proposal    `json:"proposals"`
	Publications []Publication `json:"publications"`
	Conflicts    []Conflict    `json:"conflicts"`
}

// Needs publishes what needs no human for that, and lists the rest.
func (s Service) Needs(ctx context.Context) (*Needs, error) {
	if _, err := archives.PublishReady(ctx, s.DB, s.Project); err != nil {
		return nil, err
	}
	open, err := store.View(ctx, s.DB, loadUnpublished)
	if err != nil {
		return nil, err
	}
	needs := &Needs{Proposals: []Proposal{}, Publications: []Publication{}, Conflicts: []Conflict{}}
	if err := needs.add(ctx, s.Main(), Where{View: maps.MainID}); err != nil {
		return nil, err
	}
	for _, session := range open.holders {
		service := s.at(&session)
		where := Where{View: sessionView + session.ID, Label: text.Opt(session.Label())}
		if slices.Contains(open.edited, session.LineageID()) {
			if err := needs.add(ctx, service, where); err != nil {
				return nil, err
			}
		}
		if slices.Contains(open.archived, session.LineageID()) && len(needs.Publications) < maxPublications {
			readiness, err := archives.Ready(ctx, service)
			if err != nil {
				return nil, err
			}
			needs.Publications = append(needs.Publications, Publication{Where: where, Readiness: readiness})
		}
	}
	return needs, nil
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

// add lists one map's proposals and conflicts.
func (n *Needs) add(ctx context.Context, s *maps.Service, where Where) error {
	_, err := maps.Read(ctx, s, func(m *maps.Map) (*Needs, error) {
		conflicts, err := m.WholeConflicts()
		if err != nil {
			return nil, err
		}
		for _, conflict := range conflicts {
			n.Conflicts = append(n.Conflicts, Conflict{Where: where, Conflict: conflict})
		}
		return n, n.addProposals(m, where)
	})
	return err
}

func (n *Needs) addProposals(m *maps.Map, where Where) error {
	proposed, err := m.ByKey(tree.Proposed)
	if err != nil {
		return err
	}
	main := maps.MainAt(m.Tx(), m.BaseRev)
	for _, node := range proposed {
		if len(n.Proposals) == maxProposals {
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
		n.Proposals = append(n.Proposals, Proposal{
			Where:       where,
			Version:     m.Name,
			ID:          node.ID,
			Title:       node.Title(),
			Purpose:     node.Fields.Text("purpose"),
			ParentID:    parent.ID,
			ParentTitle: parent.Title(),
			Owns:        text.List(node.Fields.Strings("owns")),
			Evidence:    maps.Evidence(node),
		})
	}
	return nil
}

// How many of each Needs lists.
const (
	maxProposals    = 500
	maxPublications = 20
)
