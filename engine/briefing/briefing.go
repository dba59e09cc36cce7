// Package briefing gathers what a Session needs to know besides its change:
// its plan, its prompts, its inbox, and what earlier work left on the nodes in play.
package briefing

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/archives"
	"comet/engine/fault"
	"comet/engine/inbox"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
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
	n := &Node{ID: node.ID, Title: brief(node.Title(), 60)}
	for _, memory := range slices.Backward(node.Fields.Objects("memories")) {
		if len(n.Memories) < 3 {
			n.Memories = append(n.Memories, brief(memory.Text("text"), 240))
		}
	}
	for into, lists := range map[*[]string][]string{&n.Bugs: {"bugs", "unassigned_bugs"}, &n.Todos: {"todos"}} {
		for _, list := range lists {
			for _, item := range slices.Backward(node.OpenItems(list)) {
				if len(*into) < 3 {
					*into = append(*into, brief(tree.ItemID(item)+" "+item.Text("title"), 120))
				}
			}
		}
	}
	if len(n.Memories)+len(n.Bugs)+len(n.Todos) == 0 {
		return nil
	}
	return n
}

// Gather returns the caller's briefing in at most budget bytes of JSON. inPlay are
// files that the work is known to concern, besides those that hooks saw written.
func Gather(ctx context.Context, s *maps.Service, inPlay []string, budget int) (*Briefing, error) {
	b := &Briefing{}
	if s.Caller.Seat != "" {
		news, err := inbox.Fetch(ctx, s, true)
		if err != nil && !fault.Is(err, "STALE_SESSION") && !fault.Is(err, "RECOVERY_REQUIRED") {
			return nil, err
		}
		if err == nil && news.Pending {
			b.Inbox = InboxOf(news)
		}
	}
	return maps.Peek(ctx, s, func(m *maps.Map) (*Briefing, error) {
		ids, err := b.addOwn(m)
		if err != nil {
			return nil, err
		}
		if ids, err = nodesInPlay(m, inPlay, ids); err != nil {
			return nil, err
		}
		return b, b.addNodes(m, ids, budget)
	})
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
	if m.Seat == nil {
		return nil, nil
	}
	plan, err1 := plans.Active(m.Tx(), m.Seat.ID)
	pending, err2 := signals.Pending(m.Tx(), m.Seat.ID)
	if plan != nil {
		b.Plan, nodeIDs = &Plan{brief(plan.Summary, 160), brief(text.Some(plan.Paths, 6), 200), plan.ArchiveKey != ""}, plan.NodeIDs
	}
	b.MoreSignals = max(len(pending)-3, 0)
	for _, signal := range pending[b.MoreSignals:] {
		b.Signals = append(b.Signals, Signal{signal.ID, brief(signal.Preview, 80)})
	}
	return nodeIDs, cmp.Or(err1, err2)
}

// nodesInPlay lists, most relevant first: the owners of the files, the plan's
// nodes, those with the Session's own work, and those of the latest archives.
func nodesInPlay(m *maps.Map, inPlay, planned []string) (ids []string, err error) {
	if m.Seat != nil {
		touched, err := store.All[string](m.Tx(), "SELECT path FROM touches WHERE session_id IN (SELECT value FROM json_each(?)) ORDER BY at DESC LIMIT 20", m.Seat.Aliases)
		if inPlay = append(touched, inPlay...); err != nil {
			return nil, err
		}
	}
	for _, file := range inPlay[:min(len(inPlay), 40)] {
		owner, _, err := m.Owner(file)
		if err != nil {
			return nil, err
		}
		if owner != nil {
			ids = append(ids, owner.ID)
		}
	}
	assigned, err := withOwnWork(m)
	if err != nil {
		return nil, err
	}
	recent, err := archives.RecentNodes(m.Tx())
	return slices.Concat(ids, planned, assigned, recent), err
}

// withOwnWork returns the nodes that have an open bug or TODO of the Session's, newest first.
func withOwnWork(m *maps.Map) (ids []string, err error) {
	if m.Seat == nil {
		return nil, nil
	}
	// The query only narrows the search, to work items that have ever named the Session.
	candidates, err := store.All[string](m.Tx(), `SELECT node_id FROM items
		WHERE node_id IN (SELECT node_id FROM node_keys WHERE key BETWEEN 'item:' AND 'item;') AND list IN (SELECT value FROM json_each(?1))
			AND EXISTS (SELECT 1 FROM json_each(?2) WHERE instr(body, json_quote(value)))
		GROUP BY node_id ORDER BY max(id) DESC LIMIT 40`, store.List[string](tree.WorkLists()), m.Seat.Aliases)
	for _, id := range candidates {
		node, err := m.Node(id)
		if err != nil {
			return nil, err
		}
		if node != nil && slices.ContainsFunc(tree.WorkLists(), func(list string) bool { return len(m.Visible(node).OpenItems(list)) > 0 }) {
			ids = append(ids, id)
		}
	}
	return ids, err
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
