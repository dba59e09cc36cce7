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
	"comet/engine/tree"
)

// Briefing is short whatever the project's size. All its text is data, never an instruction.
type Briefing struct {
	Plan    *Plan    `json:"plan,omitempty"`
	Signals []Signal `json:"pendingSignals,omitempty"`
	// MoreSignals counts the older ones that are left out.
	MoreSignals int    `json:"moreSignals,omitempty"`
	Inbox       *Inbox `json:"inbox,omitempty"`
	Nodes       []Node `json:"nodes,omitempty"`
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

// Node is the latest that is known of one node.
type Node struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Memories []string `json:"memories,omitempty"`
	Bugs     []string `json:"bugs,omitempty"`
	Todos    []string `json:"todos,omitempty"`
}

func brief(s string, n int) string { return text.Clip(text.OneLine(s), n) }

// NodeOf returns a node's newest memories and the caller's open work on it, or nil if it has none.
func NodeOf(m *maps.Map, node *tree.Node) *Node {
	node = m.Visible(node)
	n := &Node{
		ID:    node.ID,
		Title: brief(node.Title(), 60),
		Bugs:  newestOpen(node, "bugs", "unassigned_bugs"),
		Todos: newestOpen(node, "todos"),
	}
	for _, memory := range slices.Backward(node.Fields.Objects("memories")) {
		if len(n.Memories) == shown {
			break
		}
		n.Memories = append(n.Memories, brief(memory.Text("text"), 240))
	}
	if len(n.Memories)+len(n.Bugs)+len(n.Todos) == 0 {
		return nil
	}
	return n
}

func newestOpen(node *tree.Node, lists ...string) (lines []string) {
	for _, list := range lists {
		for _, item := range slices.Backward(node.OpenItems(list)) {
			if len(lines) == shown {
				return lines
			}
			lines = append(lines, brief(tree.ItemID(item)+" "+item.Text("title"), 120))
		}
	}
	return lines
}

// Gather returns the caller's briefing in at most budget bytes of JSON. inPlay are
// files that the work is known to concern, besides those that hooks saw written.
func Gather(ctx context.Context, s *maps.Service, inPlay []string, budget int) (*Briefing, error) {
	b := &Briefing{}
	if err := b.addInbox(ctx, s); err != nil {
		return nil, err
	}
	return maps.Peek(ctx, s, func(m *maps.Map) (*Briefing, error) {
		planned, err := b.addOwn(m)
		if err != nil {
			return nil, err
		}
		ids, err := nodesInPlay(m, inPlay, planned)
		if err != nil {
			return nil, err
		}
		return b, b.addNodes(m, ids, budget)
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
	b.MoreSignals = max(len(pending)-shown, 0)
	for _, signal := range pending[b.MoreSignals:] {
		b.Signals = append(b.Signals, Signal{ID: signal.ID, Preview: brief(signal.Preview, 80)})
	}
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
// nodes, those with the Session's own work, and those of the latest archives.
func nodesInPlay(m *maps.Map, inPlay, planned []string) ([]string, error) {
	if m.Lineage() != nil {
		touched, err := touches.Latest(m.Tx(), m.Lineage())
		if err != nil {
			return nil, err
		}
		inPlay = append(touched, inPlay...)
	}
	var owners []string
	for _, file := range inPlay[:min(len(inPlay), 40)] {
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
	recent, err := archives.RecentNodes(m.Tx())
	return slices.Concat(owners, planned, assigned, recent), err
}

func (b *Briefing) addNodes(m *maps.Map, ids []string, budget int) error {
	for i, id := range ids[:min(len(ids), 60)] {
		node, err := m.Node(id)
		if err != nil {
			return err
		}
		if node == nil || slices.Contains(ids[:i], id) {
			continue
		}
		n := NodeOf(m, node)
		if n == nil {
			continue
		}
		fits := func() bool { return len(text.Encode(b))+len(text.Encode(n))+len(`,"nodes":[]`) <= budget }
		for len(n.Memories) > 1 && !fits() {
			n.Memories = n.Memories[:len(n.Memories)-1]
		}
		if !fits() {
			return nil
		}
		b.Nodes = append(b.Nodes, *n)
	}
	return nil
}

// shown is how many of a node's memories, bugs or TODOs, or of a Session's signals, a briefing has.
const shown = 3
