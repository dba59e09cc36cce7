package briefing

import (
	"cmp"
	"slices"

	"comet/engine/files"
	"comet/engine/maps"
	"comet/engine/tree"
)

// Node is the latest that is known of one node.
type Node struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Memories []string `json:"memories,omitempty"`
	Bugs     []string `json:"bugs,omitempty"`
	Todos    []string `json:"todos,omitempty"`
	// More counts the memories and open items that are left out.
	More int `json:"-"`
}

// shown is how many a briefing has of each sort of a node's memories, of its bugs or TODOs, or of signals.
const shown = 3

// NodeOf returns a node's newest memories and the caller's open work on it, or nil if it has none.
func NodeOf(m *maps.Map, node *tree.Node) *Node { return nodeWith(m, node, nil) }

// nodeWith is NodeOf that prefers the memories of some files.
func nodeWith(m *maps.Map, node *tree.Node, inPlay []string) *Node {
	own, others := splitMemories(node, inPlay)
	return summarize(m, node, append(own, others...))
}

// OnFile returns the memories that name a file, and what else is known of the folder that it lies in.
// Either may be nil. The root stands in for a file that no node owns, and is no folder to any.
func OnFile(m *maps.Map, file string) (own, folder *Node, err error) {
	node, ownedPath, err := m.Owner(file)
	if err != nil {
		return nil, nil, err
	}
	if node == nil {
		if node, err = m.Root(); err != nil || node == nil {
			return nil, nil, err
		}
	}
	onFile, others := splitMemories(node, []string{file})
	if node.ParentID == tree.DocumentID && ownedPath != "." {
		others = slices.DeleteFunc(others, func(memory tree.Object) bool { return len(memory.Strings("paths")) > 0 })
	}
	if len(onFile) > 0 {
		own = &Node{ID: node.ID, Title: brief(node.Title(), 60), Memories: pickMemories(onFile)}
		own.More = len(onFile) - len(own.Memories)
	}
	return own, summarize(m, node, others), nil
}

// splitMemories returns a node's memories, newest first: those that name one of the files, and the others.
// Rules are not among them; they are told apart from any node.
func splitMemories(node *tree.Node, inPlay []string) (own, others []tree.Object) {
	covers := func(named string) bool {
		return slices.ContainsFunc(inPlay, func(file string) bool { return files.Within(file, named) })
	}
	for _, memory := range slices.Backward(node.Fields.Objects("memories")) {
		switch {
		case memory.Text("note") == "rule":
		case slices.ContainsFunc(memory.Strings("paths"), covers):
			own = append(own, memory)
		default:
			others = append(others, memory)
		}
	}
	return own, others
}

// pickMemories takes the first few of each sort, so that a run of small fixes pushes out neither what a person
// wrote nor a note.
func pickMemories(memories []tree.Object) []string {
	var written, noted, worked []string
	for _, memory := range memories {
		sort, words := &written, cmp.Or(memory.Text("text"), memory.Text("title"))
		switch kind := memory.Text("note"); {
		case kind != "":
			sort = &noted
			if kind != "decision" {
				words = kind + ": " + words
			}
		case memory.Text("archiveKey") != "" || memory.Text("recorded_at") != "":
			sort = &worked
		}
		if len(*sort) < shown {
			*sort = append(*sort, brief(words, 240))
		}
	}
	return slices.Concat(written, noted, worked)
}

func summarize(m *maps.Map, node *tree.Node, memories []tree.Object) *Node {
	node = m.Visible(node)
	n := &Node{
		ID:       node.ID,
		Title:    brief(node.Title(), 60),
		Memories: pickMemories(memories),
		Bugs:     newestOpen(m, node, "bugs", "unassigned_bugs"),
		Todos:    newestOpen(m, node, "todos"),
	}
	listed := len(n.Memories) + len(n.Bugs) + len(n.Todos)
	if listed == 0 {
		return nil
	}
	n.More = len(memories) + len(maps.OpenWorkOf(node)) - listed
	return n
}

func newestOpen(m *maps.Map, node *tree.Node, lists ...string) (lines []string) {
	for _, list := range lists {
		for _, item := range slices.Backward(node.OpenItems(list)) {
			if len(lines) == shown {
				return lines
			}
			id := tree.ItemID(item)
			if !m.Sees(item) {
				id += " (unassigned)"
			}
			lines = append(lines, brief(id+" "+item.Text("title"), 120))
		}
	}
	return lines
}
