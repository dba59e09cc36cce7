package tree

import (
	"slices"
)

// Repair makes one tree of a map whose conflicts were just settled for one side.
// It removes no node.
type Repair struct {
	// Before is the map ahead of the settling, and Winner the side that was chosen. Each is a tree.
	Before, Winner Getter
	// RootID is the winner's root.
	RootID string
	// Changes are the settled nodes; nil deletes one. Reattach adds to them.
	Changes map[string]*Node
}

// Reattach hangs each of ids from the root again. A node that the winner has comes
// back, or goes to its place there; any other goes to its nearest ancestor that is left.
func (r Repair) Reattach(ids []string) error {
	result := r.Before.Over(r.Changes)
	for again := true; again; {
		again = false
		for _, id := range ids {
			node, err := r.mend(result, id)
			if err != nil {
				return err
			}
			if node != nil {
				r.Changes[node.ID], again = node, true
			}
		}
	}
	for _, id := range ids {
		if err := result.CheckRooted(id); err != nil {
			return err
		}
	}
	return nil
}

// mend returns one step towards the root for a node that is cut off, or nil.
func (r Repair) mend(result Getter, id string) (*Node, error) {
	if node, err := result(id); node == nil || id == DocumentID || r.RootID == "" {
		return nil, err
	}
	chain, rooted, err := result.Chain(id)
	if err != nil || rooted && chain[len(chain)-1] == r.RootID {
		return nil, err
	}
	loose := rooted // the link's parent is gone, or it is a second root
	for _, link := range slices.Backward(chain) {
		node, err := result(link)
		if err != nil {
			return nil, err
		}
		wanted, err := r.Winner(link)
		if err != nil {
			return nil, err
		}
		switch {
		case node == nil && wanted != nil:
			return wanted, nil
		case node == nil:
			loose = true
		case wanted != nil && wanted.ParentID != node.ParentID:
			return &Node{ID: link, Place: wanted.Place, Fields: node.Fields}, nil
		case loose:
			return r.lifted(result, node)
		}
	}
	return nil, nil
}

// lifted returns a node under its nearest ancestor that is left, or else under the root.
func (r Repair) lifted(result Getter, node *Node) (*Node, error) {
	ancestors, _, err := r.Before.Chain(node.ParentID)
	if err != nil {
		return nil, err
	}
	lifted := node.With(nil)
	lifted.ParentID = r.RootID
	for _, id := range ancestors {
		ancestor, err := result(id)
		if err != nil {
			return nil, err
		}
		if ancestor != nil {
			lifted.ParentID = id
			break
		}
	}
	return lifted, nil
}
