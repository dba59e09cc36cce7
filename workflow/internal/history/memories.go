package history

import (
	"slices"
	"strings"

	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
	"comet/workflow/internal/notes"
)

// Memory is one of a module's memories on the map.
type Memory struct {
	NodeID string `json:"nodeId"`
	Title  string `json:"title"`
	// Kind is that of a note, or "" for another memory.
	Kind  notes.Kind `json:"kind,omitempty"`
	Text  string     `json:"text"`
	Files []string   `json:"files"`
	At    text.Opt   `json:"at"`
}

// memoriesOf returns a node's memories, newest first. Rules are not among them.
func memoriesOf(m *maps.Map, node *tree.Node) (memories []Memory) {
	for _, item := range slices.Backward(m.Visible(node).Fields.Objects("memories")) {
		note, _ := notes.OfMemory(item)
		if note.Kind != notes.Rule && note.Text != "" {
			memories = append(memories, Memory{
				NodeID: node.ID, Title: node.Title(), Kind: note.Kind, Text: note.Text, Files: note.Files, At: note.At,
			})
		}
	}
	return memories
}

// MemoriesAbout returns the memories of the module that owns a file, those that name the file first.
// The root also keeps what concerns files that nobody owns, so it gives only those that name this one or none.
func MemoriesAbout(m *maps.Map, found *Found) ([]Memory, error) {
	root, err := m.Root()
	if root == nil {
		return nil, err
	}
	owner, _, err := m.Owner(found.Names[0])
	if err != nil {
		return nil, err
	}
	var own, others []Memory
	if owner != nil && owner.ID != root.ID {
		for _, memory := range memoriesOf(m, owner) {
			if memory.about(found) {
				own = append(own, memory)
			} else {
				others = append(others, memory)
			}
		}
	}
	ownsAll := owner != nil && owner.ID == root.ID || found.Names[0] == "."
	for _, memory := range memoriesOf(m, root) {
		if memory.about(found) {
			own = append(own, memory)
		} else if ownsAll && len(memory.Files) == 0 {
			others = append(others, memory)
		}
	}
	return append(own, others...), nil
}

func (m Memory) about(found *Found) bool { return found.About(notes.Note{Files: m.Files}) }

// SearchMemories returns the memories that have every one of some words.
func SearchMemories(m *maps.Map, words Words) (found []Memory, err error) {
	const enough = 1000
	hits, err := m.Search(strings.Join(words, " "), enough)
	if err != nil {
		return nil, err
	}
	searched := map[string]bool{}
	for _, hit := range hits {
		if hit.In != "memories" || searched[hit.NodeID] {
			continue
		}
		searched[hit.NodeID] = true
		node, err := m.Node(hit.NodeID)
		if err != nil {
			return nil, err
		}
		lacksWords := func(memory Memory) bool { return !words.AllIn(memory.Text) }
		found = append(found, slices.DeleteFunc(memoriesOf(m, node), lacksWords)...)
	}
	return found, nil
}
