package oversight

import (
	"slices"

	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
)

// Outline is a whole map, with just enough to draw it.
type Outline struct {
	Version string         `json:"version"`
	Flows   []tree.Object  `json:"flows"`
	Nodes   []maps.Outline `json:"nodes"`
	// Partial means that Nodes and Gone are only the differences from the version that the caller has.
	Partial bool     `json:"partial,omitempty"`
	Gone    []string `json:"gone,omitempty"`
}

// OutlineOf returns a map's outline, or what has changed in it since a version that it still knows.
func OutlineOf(m *maps.Map, since string) (*Outline, error) {
	document, err := m.Document()
	if err != nil {
		return nil, err
	}
	o := &Outline{Version: m.Name, Flows: text.List(document.Fields.Objects("flows"))}
	if since != "" {
		o.Nodes, o.Gone, o.Partial, err = m.OutlineSince(since)
		if err != nil || o.Partial {
			return o, err
		}
	}
	o.Nodes, err = m.Outline()
	return o, err
}

// Node is one node, with what other nodes contribute to it.
type Node struct {
	Version   string       `json:"version"`
	ParentID  string       `json:"parentId"`
	Node      *tree.Branch `json:"node"`
	Inherited []Inherited  `json:"inherited"`
	Also      []Shared     `json:"also"`
}

// Inherited is an ancestor's memories.
type Inherited struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Memories []any  `json:"memories"`
}

// Shared is another node's item that names this one in its also.
type Shared struct {
	ID    string      `json:"id"`
	Title string      `json:"title"`
	List  string      `json:"list"`
	Item  tree.Object `json:"item"`
}

// NodeOf returns a node for the inspector.
func NodeOf(m *maps.Map, id string) (*Node, error) {
	node, err := m.Require(id)
	if err != nil {
		return nil, err
	}
	result := &Node{Version: m.Name, ParentID: node.ParentID, Node: &tree.Branch{Node: node}}
	if result.Inherited, err = inheritedBy(m, node); err != nil {
		return nil, err
	}
	result.Also, err = sharedWith(m, id)
	return result, err
}

func inheritedBy(m *maps.Map, node *tree.Node) ([]Inherited, error) {
	chain, _, err := tree.Getter(m.Node).Chain(node.ParentID)
	if err != nil {
		return nil, err
	}
	inherited := []Inherited{}
	for _, id := range chain {
		ancestor, _ := m.Node(id) // Chain has loaded it
		if ancestor == nil {
			continue
		}
		if memories := ancestor.Fields.List("memories"); len(memories) > 0 {
			inherited = append(inherited, Inherited{ID: id, Title: ancestor.Title(), Memories: memories})
		}
	}
	return inherited, nil
}

func sharedWith(m *maps.Map, id string) ([]Shared, error) {
	sharing, err := m.ByKey("also:" + id)
	if err != nil {
		return nil, err
	}
	shared := []Shared{}
	for _, other := range sharing {
		for _, list := range tree.ItemLists() {
			for _, item := range other.Fields.Objects(list) {
				if other.ID != id && slices.Contains(item.Strings("also"), id) {
					shared = append(shared, Shared{ID: other.ID, Title: other.Title(), List: list, Item: item})
				}
			}
		}
	}
	return shared, nil
}

// Work is an open bug or TODO.
type Work struct {
	NodeID    string      `json:"nodeId"`
	NodeTitle string      `json:"nodeTitle"`
	Kind      string      `json:"kind"`
	Item      tree.Object `json:"item"`
}

// OpenWork lists a map's open bugs and TODOs. Unassigned bugs have the node "$".
func OpenWork(m *maps.Map) ([]Work, error) {
	nodes, err := m.WithWork()
	if err != nil {
		return nil, err
	}
	if nodes, err = m.WithoutHidden(nodes); err != nil {
		return nil, err
	}
	work := []Work{}
	for _, node := range nodes {
		for _, open := range maps.OpenWorkOf(node) {
			work = append(work, Work{NodeID: node.ID, NodeTitle: node.Title(), Kind: open.Kind(), Item: open.Item})
		}
	}
	return work, nil
}
