package maps_test

import (
	"maps"
	"slices"
	"strings"
)

// The model keeps every map as a whole copy, and shares no code with the product.

// modelNode is comparable. Its zero value is no node.
type modelNode struct {
	Parent, Title, Purpose string
	// Position is taken from the product, as an opaque mark that a node was moved.
	Position       float64
	Memories, Bugs set
}

func (n modelNode) exists() bool { return n.Parent != "" }

// set is sorted words, joined by spaces.
type set string

func setOf(words ...string) set {
	return set(strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), " "))
}

func (s set) words() []string { return strings.Fields(string(s)) }

func (s set) plus(other set) set { return setOf(append(s.words(), other.words()...)...) }

func (s set) minus(other set) set {
	inOther := func(word string) bool { return slices.Contains(other.words(), word) }
	return setOf(slices.DeleteFunc(s.words(), inOther)...)
}

type modelMap map[string]modelNode

func (m modelMap) ids() []string { return slices.Sorted(maps.Keys(m)) }

func (m modelMap) put(id string, node modelNode) {
	if m[id] = node; !node.exists() {
		delete(m, id)
	}
}

// under reports whether id is ancestor or hangs below it.
func (m modelMap) under(id, ancestor string) bool {
	for range len(m) + 1 {
		if id == ancestor {
			return true
		}
		id = m[id].Parent
	}
	return false
}

func (m modelMap) isTree() bool {
	return m["T0"].Parent == "$" && !slices.ContainsFunc(m.ids(), func(id string) bool { return !m.under(id, "T0") })
}

// modelSession is a Session's map, with what it last took from Main.
type modelSession struct {
	view, base modelMap
	// followed is Main at the last merge. It differs from base where a node was held back.
	followed modelMap
	// listed is every bug that Main has had on a node since its base.
	listed    map[string]set
	published bool
}

// edited ends the conflict of a node that is now just as in Main.
func (s *modelSession) edited(id string) {
	if s.view[id] == s.followed[id] && s.base[id] != s.followed[id] {
		s.base.put(id, s.followed[id])
	}
}

func (s *modelSession) rebased(id string, main modelMap) {
	s.base.put(id, main[id])
	s.listed[id] = main[id].Bugs
}

// sides gives bugs to Main, but for those that it has never heard of.
func (s *modelSession) sides(id string, main modelMap) (base, ours, theirs modelNode) {
	base, ours, theirs = s.base[id], s.view[id], main[id]
	if base.exists() && ours.exists() && theirs.exists() {
		base.Bugs, ours.Bugs = theirs.Bugs, theirs.Bugs.plus(ours.Bugs.minus(s.listed[id]))
	}
	return base, ours, theirs
}

func threeWay[T comparable](base, ours, theirs T, take string) (merged T, clean bool) {
	if ours == base || ours == theirs {
		return theirs, true
	}
	if theirs == base || take == "session" {
		return ours, theirs == base
	}
	return theirs, false
}

func mergeModel(base, ours, theirs modelNode, take string) (merged modelNode, conflicts []string) {
	merged, clean := threeWay(base, ours, theirs, take)
	if clean {
		return merged, nil
	}
	if !ours.exists() || !theirs.exists() {
		return merged, []string{"(node)"}
	}
	place := func(n modelNode) modelNode { return modelNode{Parent: n.Parent, Position: n.Position} }
	if merged, clean = threeWay(place(base), place(ours), place(theirs), take); !clean && ours.Parent == theirs.Parent {
		merged = place(theirs)
	} else if !clean {
		conflicts = append(conflicts, "parentId")
	}
	if merged.Purpose, clean = threeWay(base.Purpose, ours.Purpose, theirs.Purpose, take); !clean {
		conflicts = append(conflicts, "purpose")
	}
	if merged.Title, clean = threeWay(base.Title, ours.Title, theirs.Title, take); !clean {
		conflicts = append(conflicts, "title")
	}
	removed := base.Memories.minus(ours.Memories).plus(base.Memories.minus(theirs.Memories))
	merged.Memories = ours.Memories.plus(theirs.Memories).minus(removed)
	merged.Bugs = ours.Bugs.plus(theirs.Bugs)
	return merged, conflicts
}

// content is a node without its place.
func (n modelNode) content() modelNode {
	if n.exists() {
		n.Parent, n.Position = "anywhere", 0
	}
	return n
}
