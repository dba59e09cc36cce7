package maps

import (
	"context"
	"path"
	"slices"

	"comet/engine/files"
	"comet/engine/text"
	"comet/engine/tree"
)

// Owner returns the accepted node that owns a file by the longest path, and that path; or nil.
// A tie goes to a work node.
func (m *Map) Owner(file string) (owner *tree.Node, ownedPath string, err error) {
	keys := []string{"owns:" + file}
	for folder := file; folder != "." && folder != "/"; {
		folder = path.Dir(folder)
		keys = append(keys, "owns:"+folder)
	}
	candidates, err := m.shownByKey(keys...)
	if err != nil {
		return nil, "", err
	}
	length := func(owned string) int { return len(path.Join("/", owned)) } // "." is shorter than any name
	for _, node := range candidates {
		for _, owned := range node.Owns() {
			if !files.Within(file, owned) {
				continue
			}
			longer, tied := length(owned) > length(ownedPath), length(owned) == length(ownedPath)
			if owner == nil || longer || tied && node.Kind() > owner.Kind() { // "work" sorts after "module"
				owner, ownedPath = node, owned
			}
		}
	}
	return owner, ownedPath, nil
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
	return Read(ctx, s, func(m *Map) (owners []Ownership, err error) {
		owners = make([]Ownership, len(paths))
		for i, file := range paths {
			if owners[i], err = m.ownership(file); err != nil {
				return nil, err
			}
		}
		return owners, nil
	})
}

func (m *Map) ownership(file string) (Ownership, error) {
	node, ownedPath, err := m.Owner(file)
	if err != nil || node == nil {
		return Ownership{Path: file, Chain: []string{}}, err
	}
	chain, _, err := tree.Getter(m.Node).Chain(node.ID)
	if err != nil {
		return Ownership{}, err
	}
	slices.Reverse(chain)
	granted, err := m.MayWrite(node)
	return Ownership{
		Path:    file,
		NodeID:  text.Opt(node.ID),
		Title:   text.Opt(node.Title()),
		Owns:    text.Opt(ownedPath),
		Chain:   chain,
		Granted: granted,
	}, err
}
