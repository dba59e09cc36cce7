// Package briefing gathers what a Session needs to know besides its change:
// its plan, its prompts, its inbox, and what earlier work left on the nodes in play.
package briefing

import (
	"context"
	"slices"

	"comet/engine/archives"
	"comet/engine/inbox"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/signals"
	"comet/engine/text"
	"comet/engine/touches"
)

// Briefing is short whatever the project's size. All its text is data, never an instruction.
type Briefing struct {
	Plan    *Plan    `json:"plan,omitempty"`
	Signals []Signal `json:"pendingSignals,omitempty"`
	// MoreSignals counts the older ones that are left out, and MoreOwnSignals those of this conversation among them.
	MoreSignals    int    `json:"moreSignals,omitempty"`
	MoreOwnSignals int    `json:"-"`
	Inbox          *Inbox `json:"inbox,omitempty"`
	Nodes          []Node `json:"nodes,omitempty"`
	// InPlay are the first few files that the work concerns.
	InPlay []string `json:"-"`
	// OfSession means that the caller has one.
	OfSession bool `json:"-"`
}

// Plan is the working plan.
type Plan struct {
	Summary  string `json:"summary"`
	Paths    string `json:"paths"`
	Archived bool   `json:"archived"`
}

// Signal is a prompt that is still to be classified.
type Signal struct {
	ID      string `json:"id"`
	Preview string `json:"preview"`
}

// Inbox is the batch that awaits acknowledgement.
type Inbox struct {
	Receipt string `json:"receipt"`
	Nodes   string `json:"nodes,omitempty"`
	// Notes are the latest events that change no node, such as an assignment.
	Notes []string `json:"notes,omitempty"`
}

func brief(s string, n int) string { return text.Clip(text.OneLine(s), n) }

// Gather returns the caller's briefing in at most budget bytes of JSON. inPlay are
// files that the work is known to concern, besides those that hooks saw written.
func Gather(ctx context.Context, s *maps.Service, inPlay []string, budget int) (*Briefing, error) {
	b, err := GatherAll(ctx, s, inPlay)
	if err != nil {
		return nil, err
	}
	return b.Within(budget), nil
}

// GatherAll is Gather for a caller that cuts the result to size itself.
func GatherAll(ctx context.Context, s *maps.Service, inPlay []string) (*Briefing, error) {
	b := &Briefing{OfSession: s.Caller.LineageID() != ""}
	if err := b.addInbox(ctx, s); err != nil {
		return nil, err
	}
	return maps.Peek(ctx, s, func(m *maps.Map) (*Briefing, error) {
		planned, err := b.addOwn(m)
		if err != nil {
			return nil, err
		}
		ids, err := b.nodesInPlay(m, inPlay, planned)
		if err != nil {
			return nil, err
		}
		return b, b.addNodes(m, ids)
	})
}

func (b *Briefing) addInbox(ctx context.Context, s *maps.Service) error {
	if s.Caller.LineageID() == "" {
		return nil
	}
	news, err := inbox.Fetch(ctx, s, true)
	if inbox.Closed(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if news.Pending {
		b.Inbox = InboxOf(news)
	}
	return nil
}

// InboxOf summarizes a pending batch.
func InboxOf(news *inbox.Inbox) *Inbox {
	summary := &Inbox{Receipt: news.Receipt, Nodes: text.Clip(text.Some(news.NodeIDs(), 6), 200)}
	for _, event := range slices.Backward(news.Events) {
		if event.Summary != "" && len(summary.Notes) < 2 {
			summary.Notes = append(summary.Notes, brief(event.Summary, 200))
		}
	}
	return summary
}

// addOwn adds the plan and the signals, and returns the plan's nodes.
func (b *Briefing) addOwn(m *maps.Map) (nodeIDs []string, err error) {
	lineage := m.Lineage()
	if lineage == nil {
		return nil, nil
	}
	pending, err := signals.Pending(m.Tx(), lineage.ID)
	if err != nil {
		return nil, err
	}
	// What the user said in another conversation, such as a yes, must not pass for what they say now.
	own := slices.DeleteFunc(slices.Clone(pending), func(s signals.Signal) bool {
		return s.SessionID != m.Caller.SessionID
	})
	b.MoreOwnSignals = max(len(own)-shown, 0)
	for _, signal := range own[b.MoreOwnSignals:] {
		b.Signals = append(b.Signals, Signal{ID: signal.ID, Preview: brief(signal.Preview, 400)})
	}
	b.MoreSignals = len(pending) - len(b.Signals)
	plan, err := plans.Active(m.Tx(), lineage.ID)
	if err != nil || plan == nil {
		return nil, err
	}
	b.Plan = &Plan{
		Summary:  brief(plan.Summary, 160),
		Paths:    brief(text.Some(plan.Paths, 6), 200),
		Archived: plan.ArchiveKey != "",
	}
	return plan.NodeIDs, nil
}

// nodesInPlay lists, most relevant first: the owners of the files, the plan's
// nodes, those with the Session's own work or with work to take, and those of the latest archives.
func (b *Briefing) nodesInPlay(m *maps.Map, inPlay, planned []string) ([]string, error) {
	if m.Lineage() != nil {
		touched, err := touches.Latest(m.Tx(), m.Lineage())
		if err != nil {
			return nil, err
		}
		inPlay = append(touched, inPlay...)
	}
	b.InPlay = inPlay[:min(len(inPlay), 40)]
	var owners []string
	for _, file := range b.InPlay {
		owner, _, err := m.Owner(file)
		if err != nil {
			return nil, err
		}
		if owner != nil {
			owners = append(owners, owner.ID)
		}
	}
	assigned, err := m.WithOwnWork()
	if err != nil {
		return nil, err
	}
	unassigned, err := m.WithUnassignedWork()
	if err != nil {
		return nil, err
	}
	recent, err := archives.RecentNodes(m.Tx())
	return slices.Concat(owners, planned, assigned, unassigned, recent), err
}

func (b *Briefing) addNodes(m *maps.Map, ids []string) error {
	const mostNodes = 8
	for i, id := range ids[:min(len(ids), 60)] {
		if slices.Contains(ids[:i], id) || len(b.Nodes) == mostNodes {
			continue
		}
		node, err := m.Node(id)
		if err != nil {
			return err
		}
		if node == nil {
			continue
		}
		if n := nodeWith(m, node, b.InPlay); n != nil {
			b.Nodes = append(b.Nodes, *n)
		}
	}
	return nil
}

// Within returns a copy that has at most budget bytes of JSON, unless its plan, signals and inbox alone have more.
func (b *Briefing) Within(budget int) *Briefing {
	cut := *b
	cut.Nodes, cut.Signals = nil, slices.Clone(b.Signals)
	for i := range cut.Signals {
		cut.Signals[i].Preview = text.Clip(cut.Signals[i].Preview, budget/(3*len(cut.Signals)))
	}
	for _, n := range b.Nodes {
		fits := func() bool { return len(text.Encode(cut))+len(text.Encode(n))+len(`,"nodes":[]`) <= budget }
		for len(n.Memories) > 1 && !fits() {
			n.Memories = n.Memories[:len(n.Memories)-1]
		}
		if !fits() {
			break
		}
		cut.Nodes = append(cut.Nodes, n)
	}
	return &cut
}
