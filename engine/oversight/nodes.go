package oversight

import (
	"cmp"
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
	}
	if !o.Partial && err == nil {
		o.Nodes, err = m.Outline()
	}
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
	result := &Node{m.Name, node.ParentID, &tree.Branch{Node: node}, []Inherited{}, []Shared{}}
	chain, _, err1 := tree.Getter(m.Node).Chain(node.ParentID)
	sharing, err2 := m.ByKey("also:" + id)
	for _, above := range chain {
		if ancestor, _ := m.Node(above); ancestor != nil && len(ancestor.Fields.List("memories")) > 0 {
			result.Inherited = append(result.Inherited, Inherited{above, ancestor.Title(), ancestor.Fields.List("memories")})
		}
	}
	for _, other := range sharing {
		for _, list := range tree.ItemLists() {
			for _, item := range other.Fields.Objects(list) {
				if other.ID != id && slices.Contains(item.Strings("also"), id) {
					result.Also = append(result.Also, Shared{other.ID, other.Title(), list, item})
				}
			}
		}
	}
	return result, cmp.Or(err1, err2)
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
	work := []Work{}
	for _, node := range nodes {
		for _, list := range tree.WorkLists() {
			for _, item := range node.OpenItems(list) {
				if node.Proposal() != tree.Cancelled {
					work = append(work, Work{node.ID, node.Title(), (&maps.WorkItem{List: list}).Kind(), item})
				}
			}
		}
	}
	return work, err
}
