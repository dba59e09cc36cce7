package tree

import (
	"slices"

	"comet/engine/fault"
)

// Getter returns a node of some version of a map, or nil.
type Getter func(id string) (*Node, error)

// Over returns get with changes laid over it. A nil change is a deletion.
func (get Getter) Over(changes map[string]*Node) Getter {
	return func(id string) (*Node, error) {
		if node, changed := changes[id]; changed {
			return node, nil
		}
		return get(id)
	}
}

// Chain returns id and its ancestors, upwards. It stops at a missing node, a
// cycle or the depth limit, and then reports that the node is not rooted.
func (get Getter) Chain(id string) (chain []string, rooted bool, err error) {
	for id != DocumentID {
		if len(chain) == MaxDepth || slices.Contains(chain, id) {
			return chain, false, nil
		}
		chain = append(chain, id)
		node, err := get(id)
		if node == nil || err != nil {
			return chain, false, err
		}
		id = node.ParentID
	}
	return chain, true, nil
}

// CheckRooted refuses a node that does not hang from the root within the depth limit.
func (get Getter) CheckRooted(id string) error {
	node, err := get(id)
	if node == nil || err != nil {
		return err
	}
	chain, rooted, err := get.Chain(id)
	if err != nil || rooted {
		return err
	}
	if len(chain) == MaxDepth {
		return fault.New("TOO_LARGE", "%s would lie deeper than the limit of %d", id, MaxDepth).
			Hint("Put it nearer to the root.")
	}
	return fault.New("INVALID_MOVE", "%s would be cut off from the root, at %s", id, chain[len(chain)-1]).
		Hint("Move it under a node that stays, and that is not below itself.")
}

// WithoutDanglingFlows returns the document without the flows that have lost an end.
func WithoutDanglingFlows(document *Node, get Getter) (*Node, error) {
	flows := document.Fields.List("flows")
	kept := []any{}
	for _, flow := range flows {
		dangling, err := get.dangles(AsObject(flow))
		if err != nil {
			return nil, err
		}
		if !dangling {
			kept = append(kept, flow)
		}
	}
	if len(kept) == len(flows) {
		return document, nil
	}
	return document.With(Object{"flows": kept}), nil
}

func (get Getter) dangles(flow Object) (bool, error) {
	if flow == nil { // what is no object has no ends, and passes through
		return false, nil
	}
	for _, end := range []string{"from", "to"} {
		node, err := get(flow.Text(end))
		if err != nil {
			return false, err
		}
		if node == nil || node.ID == DocumentID {
			return true, nil
		}
	}
	return false, nil
}
