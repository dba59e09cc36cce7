package mapsync

import (
	"context"
	"time"

	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// outgoing is what may differ from the remote's, at one moment. So an event and its edit of Main leave together.
type outgoing struct {
	rev   int64
	at    time.Time
	nodes map[string]*tree.Node
	team  unsentTeam
}

// unpushed returns the IDs of the nodes that may differ from the remote's, some of them twice.
func (s *state) unpushed(main *maps.Map) ([]string, error) {
	ids, err := main.ChangedSince(s.Base.Rev)
	return append(ids, s.Base.Overruled...), err
}

func (s *state) outgoing(tx *store.Tx) (*outgoing, error) {
	main, err := maps.OpenMain(tx, store.Actor{})
	if err != nil {
		return nil, err
	}
	ids, err := s.unpushed(main)
	if err != nil {
		return nil, err
	}
	if err := main.Preload(ids); err != nil {
		return nil, err
	}
	out := &outgoing{rev: main.Rev, at: tx.Now, nodes: map[string]*tree.Node{}}
	for _, id := range ids {
		node, _ := main.Node(id) // it was preloaded
		out.nodes[id] = public(node)
	}
	if s.sharesTeam() {
		out.team, err = loadUnsentTeam(tx, s.Clone)
	}
	return out, err
}

func (o *outgoing) empty() bool { return len(o.nodes) == 0 && o.team.empty() }

// send pushes what differs from the remote's commits. lost is why the push failed, which may be a race.
func (s *Syncer) send(ctx context.Context, remote heads, together bool) (lost, err error) {
	out, err := store.View(ctx, s.DB, s.state.outgoing)
	if err != nil || out.empty() {
		return nil, err
	}
	main, team, err := s.build(ctx, remote, out)
	if err != nil {
		return nil, err
	}
	pushed := point{Commit: main.to, Rev: out.rev}
	if main.changed > 0 {
		if err := s.notePushing(ctx, pushed); err != nil {
			return nil, err
		}
		s.say("pushing %s", text.Count(main.changed, "node"))
	} else if team.changed > 0 {
		s.say("pushing Sessions and assignments")
	}
	// The team's ref orders events, so it goes first where the two cannot go as one.
	if lost = s.push(ctx, together, team, main); lost != nil {
		return lost, nil
	}
	s.state.Base = pushed
	if main.changed > 0 {
		s.state.Pushing, s.state.Pushed = nil, main.changed
	}
	if out.team.empty() {
		return nil, nil
	}
	return nil, s.update(ctx, func(tx *store.Tx) error {
		s.state.TeamBase, s.state.Sent = team.to, len(out.team.assignments)
		return out.team.markSent(tx)
	})
}

func (s *Syncer) build(ctx context.Context, remote heads, out *outgoing) (main, team advance, err error) {
	nodes, err := encodeNodes(out.nodes)
	if err != nil {
		return main, team, err
	}
	if main, err = s.commit(ctx, mainRef(), remote.main, out.at, nodes); err != nil {
		return main, team, err
	}
	work, err := out.team.files()
	if err != nil {
		return main, team, err
	}
	team, err = s.commit(ctx, teamRef(), remote.team, out.at, work)
	return main, team, err
}

// notePushing remembers a push of Main, which may arrive even if its result is never seen.
func (s *Syncer) notePushing(ctx context.Context, pushed point) error {
	return s.update(ctx, func(*store.Tx) error {
		unseen := s.state.Pushing[:min(len(s.state.Pushing), maxUnseen)]
		s.state.Pushing = append([]point{pushed}, unseen...)
		return nil
	})
}
