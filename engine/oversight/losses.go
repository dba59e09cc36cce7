package oversight

import (
	"context"

	"comet/engine/maps"
	"comet/engine/tree"
)

// Losses is what some operations would erase from a map at a version.
type Losses struct {
	BaseVersion string     `json:"baseVersion"`
	Nodes       []LostNode `json:"nodes"`
}

// LostNode is a node that would go, with the entries of its lists.
type LostNode struct {
	ID    string           `json:"id"`
	Title string           `json:"title"`
	Lists map[string][]any `json:"lists"`
}

// LossesOf tries operations on the map, and commits nothing.
func LossesOf(ctx context.Context, s *maps.Service, operations []maps.Operation) (*Losses, error) {
	return maps.Read(ctx, s, func(m *maps.Map) (*Losses, error) {
		before, err := m.Subtree(tree.DocumentID, -1)
		if err != nil {
			return nil, err
		}
		for _, operation := range operations {
			if _, err := m.Stage(operation); err != nil {
				return nil, err
			}
		}
		losses := &Losses{BaseVersion: m.Name, Nodes: []LostNode{}}
		for _, node := range before {
			after, err := m.Node(node.ID)
			if err != nil {
				return nil, err
			}
			if after == nil {
				losses.Nodes = append(losses.Nodes, lostNode(node))
			}
		}
		return losses, nil
	})
}

func lostNode(node *tree.Node) LostNode {
	lost := LostNode{ID: node.ID, Title: node.Title(), Lists: map[string][]any{}}
	for _, name := range tree.ItemLists() {
		if entries := node.Fields.List(name); len(entries) > 0 {
			lost.Lists[name] = entries
		}
	}
	return lost
}
