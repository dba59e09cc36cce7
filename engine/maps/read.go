package maps

import (
	"context"
	"encoding/json"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Query says what to read.
type Query struct {
	// Node is the top of a subtree; "" reads the whole document.
	Node string
	// Depth limits the levels below the top; negative means all.
	Depth int
	// At is an earlier version of this map or of Main.
	At string
}

// Reading is a map, or one subtree of it, with the version to write against.
type Reading struct {
	*Status
	Doc      json.RawMessage `json:"doc,omitempty"`
	Node     json.RawMessage `json:"node,omitempty"`
	ParentID *text.Opt       `json:"parentId,omitempty"`
}

// Read returns what the caller may see. An agent is refused while a human has an unsaved draft.
func (s *Service) Read(ctx context.Context, query Query) (*Reading, error) {
	return Read(ctx, s, func(m *Map) (*Reading, error) {
		status, err := s.status(m)
		if err != nil {
			return nil, err
		}
		if query.At == "" {
			err = m.RequireNoDraft()
		} else {
			status.Version, status.ReadOnly = query.At, true
			err = m.goBack(query.At)
		}
		if err != nil {
			return nil, err
		}
		return m.reading(status, query)
	})
}

func (m *Map) reading(status *Status, query Query) (*Reading, error) {
	branch, err := m.Branch(query.Node, query.Depth)
	if err != nil {
		return nil, err
	}
	encoded, _ := branch.MarshalJSON() // it cannot fail
	if len(encoded) > files.MaxRequest && len(branch.Children) > 0 {
		return nil, fault.New("TOO_LARGE", "that is more than the limit of 16 MiB for one read").
			Hint("Read a part with --node ID and --depth N, or all of it with `comet map export`.")
	}
	if query.Node == "" {
		return &Reading{Status: status, Doc: encoded}, nil
	}
	parent := text.Opt(branch.ParentID)
	if parent == tree.DocumentID {
		parent = ""
	}
	return &Reading{Status: status, Node: encoded, ParentID: &parent}, nil
}

// goBack makes m read an earlier version.
func (m *Map) goBack(name string) error {
	const query = selectVersion + " WHERE map IN ('main', ?) AND version = ? ORDER BY rev DESC LIMIT 1"
	v, err := store.One[Version](m.tx, query, m.Map, name)
	if err != nil {
		return err
	}
	if v == nil {
		return fault.New("NOT_FOUND", "neither this map nor Main has had the version %q", text.Clip(name, 80)).
			Hint("Take a version from `comet map changes`.")
	}
	m.reset(at(m.tx, *v))
	return nil
}

// Branch returns a subtree, or for "" the whole document, as the caller may see it.
func (m *Map) Branch(id string, depth int) (*tree.Branch, error) {
	if id == "" {
		id = tree.DocumentID
		if depth >= 0 {
			depth++ // it counts from the root
		}
	} else if _, err := m.Require(id); err != nil {
		return nil, err
	}
	nodes, err := m.Subtree(id, depth)
	if err != nil {
		return nil, err
	}
	if nodes == nil {
		return nil, notFound(id)
	}
	if id == tree.DocumentID && m.Overlay() { // one side may have deleted the end of the other's flow
		if nodes[0], err = tree.WithoutDanglingFlows(nodes[0], m.Node); err != nil {
			return nil, err
		}
	}
	for i, node := range nodes {
		nodes[i] = m.Visible(node)
	}
	top := tree.Assemble(nodes)
	if depth < 0 {
		return top, nil
	}
	return top, m.markCut(top, idsOf(nodes))
}

// markCut marks the branches whose children lie below the depth that was read.
func (m *Map) markCut(top *tree.Branch, ids store.List[string]) error {
	query, args := m.query("DISTINCT parent_id", byParent, parentAmongArg, ids)
	parents, err := store.All[string](m.tx, query, args...)
	if err != nil {
		return err
	}
	slices.Sort(parents)
	top.Walk(func(b *tree.Branch, _ []*tree.Node) {
		_, isParent := slices.BinarySearch(parents, b.ID)
		b.Cut = isParent && len(b.Children) == 0
	})
	return nil
}

// Export returns the caller's whole map, or Main, and how many work items it hides from the caller.
func (s *Service) Export(ctx context.Context, main bool) (document *tree.Branch, hidden int, err error) {
	viewer := *s
	viewer.Caller.Shared = s.Caller.Shared || main
	document, err = Read(ctx, &viewer, func(m *Map) (*tree.Branch, error) {
		document, err := m.Branch("", -1)
		if err != nil {
			return nil, err
		}
		document.Walk(func(shown *tree.Branch, _ []*tree.Node) {
			for _, list := range tree.WorkLists() {
				hidden += len(m.cache[shown.ID].Fields.List(list)) - len(shown.Fields.List(list))
			}
		})
		return document, nil
	})
	return document, hidden, err
}
