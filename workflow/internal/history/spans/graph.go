package spans

import (
	"slices"
	"strings"
)

// Commit is what is kept of a commit, apart from its files.
type Commit struct {
	ID      int64
	Hash    string
	Parents []string
	Time    int64
	Author  string
	Subject string
	// Growth is how many more files it added than it deleted.
	Growth int
	Steps  []Step
}

// none stands for a commit that is not in the graph.
const none = -1

// graph is the history of one tip. A commit is known by its place, which comes after its parents'.
type graph struct {
	commits []Commit
	parents [][]int
	place   map[string]int
	// grown sums the commits' growth up to each place.
	grown []int
}

// newGraph keeps the commits that tip has. all lists parents first.
func newGraph(all []Commit, tip string) *graph {
	g := &graph{place: map[string]int{}}
	wanted := map[string]bool{tip: true}
	for _, commit := range slices.Backward(all) {
		if !wanted[commit.Hash] {
			continue
		}
		g.commits = append(g.commits, commit)
		for _, parent := range commit.Parents {
			wanted[parent] = true
		}
	}
	slices.Reverse(g.commits)
	g.parents = make([][]int, len(g.commits))
	grown := 0
	for at, commit := range g.commits {
		grown += commit.Growth
		g.grown = append(g.grown, grown)
		for _, parent := range commit.Parents {
			if known, found := g.place[parent]; found {
				g.parents[at] = append(g.parents[at], known)
			}
		}
		g.place[commit.Hash] = at
	}
	return g
}

func (g *graph) tip() int { return len(g.commits) - 1 }

// find returns the place of a hash, which may be abbreviated.
func (g *graph) find(hash string) int {
	if at, found := g.place[hash]; found {
		return at
	}
	const shortest, full = 7, 40
	if len(hash) < shortest || len(hash) >= full {
		return none
	}
	return slices.IndexFunc(g.commits, func(commit Commit) bool { return strings.HasPrefix(commit.Hash, hash) })
}

func (g *graph) firstParent(at int) int {
	if len(g.parents[at]) == 0 {
		return none
	}
	return g.parents[at][0]
}

// between returns the commits that come from first and lead to last, both included.
func (g *graph) between(first, last int) (path []int) {
	if first == none || last < first {
		return nil
	}
	leads := make([]bool, last-first+1)
	leads[last-first] = true
	for at := last; at > first; at-- {
		for _, parent := range g.parents[at] {
			if leads[at-first] && parent >= first {
				leads[parent-first] = true
			}
		}
	}
	comes := make([]bool, len(leads))
	fromFirst := func(parent int) bool { return parent >= first && comes[parent-first] }
	for at := first; at <= last; at++ {
		comes[at-first] = at == first || slices.ContainsFunc(g.parents[at], fromFirst)
		if comes[at-first] && leads[at-first] {
			path = append(path, at)
		}
	}
	return path
}

// lineDownTo follows first parents from a commit to just above base. It returns nothing if base is not on that line.
func (g *graph) lineDownTo(from, base int) (line []int) {
	at := from
	for ; at > base; at = g.firstParent(at) {
		line = append(line, at)
	}
	if at != base || base == none {
		return nil
	}
	return line
}

// newestAt returns the last commit of the tip's own line that was written by a time.
func (g *graph) newestAt(time int64) int {
	at := g.tip()
	for at != none && g.commits[at].Time > time {
		at = g.firstParent(at)
	}
	return at
}
