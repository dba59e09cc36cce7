package maps

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"comet/engine/files"
	"comet/engine/text"
	"comet/engine/tree"
)

// Owner returns the accepted node with the longest claim on a path, and that claim; or nil.
// A tie goes to a work node.
func (m *Map) Owner(file string) (owner *tree.Node, claim string, err error) {
	var keys []string
	for prefix := file; ; prefix = path.Dir(prefix) {
		if keys = append(keys, "owns:"+prefix); prefix == "." || prefix == "/" {
			break
		}
	}
	candidates, err := m.ByKey(keys...)
	for _, node := range candidates {
		for _, owned := range node.Owns() {
			better := owner == nil || cmp.Or(len(path.Join("/", owned))-len(path.Join("/", claim)), strings.Compare(node.Kind(), owner.Kind())) > 0
			if files.Within(file, owned) && better {
				owner, claim = node, owned
			}
		}
	}
	return owner, claim, err
}

// Ownership is the node that a path belongs to.
type Ownership struct {
	Path   string   `json:"path"`
	NodeID text.Opt `json:"nodeId"`
	Title  text.Opt `json:"title"`
	Owns   text.Opt `json:"owns"`
	// Chain is the node and its ancestors, from the root down.
	Chain   []string `json:"chain"`
	Granted bool     `json:"granted"`
}

// Owners returns the owner of each path, which is relative to the root.
func (s *Service) Owners(ctx context.Context, paths []string) ([]Ownership, error) {
	return Read(ctx, s, func(m *Map) ([]Ownership, error) {
		owners := make([]Ownership, len(paths))
		for i, path := range paths {
			owners[i] = Ownership{Path: path, Chain: []string{}}
			node, claim, err := m.Owner(path)
			if node != nil {
				o := &owners[i]
				o.NodeID, o.Title, o.Owns = text.Opt(node.ID), text.Opt(node.Title()), text.Opt(claim)
				if o.Chain, _, err = tree.Getter(m.Node).Chain(node.ID); err == nil {
					slices.Reverse(o.Chain)
					o.Granted, err = m.MayWrite(node)
				}
			}
			if err != nil {
				return nil, err
			}
		}
		return owners, nil
	})
}
