package oversight

import (
	"cmp"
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

// Needs publishes what passes its gate without a human, and lists the rest.
func (d Service) Needs(ctx context.Context) (*Needs, error) {
	needs := &Needs{[]Proposal{}, []Publication{}, []Conflict{}}
	if _, err := archives.PublishReady(ctx, d.DB, d.Project); err != nil {
		return nil, err
	}
	var holders []sessions.Session
	var edited, waiting []string
	err := d.DB.Read(ctx, func(tx *store.Tx) error {
		var errs [3]error
		holders, errs[0] = sessions.Holders(tx, -1)
		edited, errs[1] = maps.UnpublishedLineages(tx)
		waiting, errs[2] = archives.Waiting(tx)
		return cmp.Or(errs[:]...)
	})
	if err := cmp.Or(err, needs.add(ctx, d.Main(), Where{View: maps.MainID})); err != nil {
		return nil, err
	}
	for _, session := range holders {
		service, where := d.at(&session), Where{sessionView + session.ID, text.Opt(session.Label())}
		if slices.Contains(edited, session.Seat) {
			if err := needs.add(ctx, service, where); err != nil {
				return nil, err
			}
		}
		if slices.Contains(waiting, session.Seat) && len(needs.Publications) < 20 {
			readiness, err := archives.Ready(ctx, service)
			if err != nil {
				return nil, err
			}
			needs.Publications = append(needs.Publications, Publication{where, readiness})
		}
	}
	return needs, nil
}

// add lists one map's proposals and conflicts. A proposal that has reached Main is settled there.
func (n *Needs) add(ctx context.Context, s *maps.Service, where Where) error {
	_, err := maps.Read(ctx, s, func(m *maps.Map) (bool, error) {
		proposed, err1 := m.ByKey(tree.Proposed)
		conflicts, err2 := m.Conflicts()
		for _, conflict := range conflicts {
			n.Conflicts = append(n.Conflicts, Conflict{where, conflict})
		}
		main := maps.MainAt(m.Tx(), m.BaseRev)
		for _, node := range proposed {
			inMain, err1 := main.Node(node.ID)
			parent, err2 := m.Node(node.ParentID)
			if err := cmp.Or(err1, err2); err != nil {
				return false, err
			}
			if (!m.Overlay() || inMain == nil) && len(n.Proposals) < 500 {
				n.Proposals = append(n.Proposals, Proposal{where, m.Name, node.ID, node.Title(), node.Fields.Text("purpose"), parent.ID, parent.Title(),
					text.List(node.Fields.Strings("owns")), maps.Evidence(node)})
			}
		}
		return true, cmp.Or(err1, err2)
	})
	return err
}
