package spans

import (
	"slices"
	"strings"
	"unicode"
)

// Tie is how surely a commit belongs to a change.
type Tie int

// The ties, strongest first.
const (
	// Own commits touched the change's folder.
	Own Tie = iota
	// Alone commits were made while it was the only change under way.
	Alone
	// Shared commits may as well be another change's.
	Shared
	// Foreign commits were made while it was under way, but for something else.
	Foreign
)

// Tied is one commit of a change.
type Tied struct {
	*Commit
	Tie Tie
}

// Archived is a folder that is in the archive now.
type Archived struct {
	// Folder is as a Step names it.
	Folder string
	// Base is the commit that its state file says it started from, or "".
	Base string
	// UncommittedAt is when it was archived, in Unix seconds, if no commit has the folder; otherwise 0.
	UncommittedAt int64
}

const (
	// maxSharing is how many changes' folders a commit may touch and still be the work of each.
	maxSharing = 3
	// dormantAfter is how many seconds after its last commit a change stops competing for others'.
	dormantAfter = 14 * 24 * 60 * 60
)

// History is the changes of one tip.
type History struct {
	graph *graph
	lives *lives
	// underWay lists, for each commit, the changes whose span it lies in.
	underWay [][]*life
	// newestFinished is, for each commit, where the youngest of the changes archived by then began.
	newestFinished []int
}

// Follow finds the changes in the history of tip. commits lists parents first, and may have others' too.
func Follow(commits []Commit, tip string) *History {
	g := newGraph(commits, tip)
	return &History{graph: g, lives: follow(g)}
}

// Has reports whether a commit is in this history.
func (h *History) Has(hash string) bool { return h.graph.find(hash) != none }

// GrowthAfter returns by how many files the project has grown since a commit of this history.
func (h *History) GrowthAfter(commit *Commit) int {
	return h.graph.grown[h.graph.tip()] - h.graph.grown[h.graph.place[commit.Hash]]
}

// ArchivedIn returns the commit that put a folder in the archive, or nil.
func (h *History) ArchivedIn(folder string) *Commit {
	change := h.lives.in[folder]
	if change == nil || !change.archived {
		return nil
	}
	return &h.graph.commits[change.end]
}

// Measure lays out every change's span. It comes once, before CommitsOf.
func (h *History) Measure(archive []Archived) {
	for _, folder := range archive {
		change := h.lives.in[folder.Folder]
		if change == nil {
			change = h.adopt(folder)
		}
		change.base = h.graph.find(folder.Base)
	}
	h.underWay = make([][]*life, len(h.graph.commits))
	h.newestFinished = slices.Repeat([]int{none}, len(h.graph.commits))
	for _, change := range h.lives.all {
		change.span = h.spanOf(change)
		for _, at := range change.span {
			h.underWay[at] = append(h.underWay[at], change)
		}
		if change.archived {
			h.newestFinished[change.end] = max(h.newestFinished[change.end], change.own[0])
		}
	}
	for at := 1; at < len(h.newestFinished); at++ {
		h.newestFinished[at] = max(h.newestFinished[at], h.newestFinished[at-1])
	}
}

// adopt gives a life to a folder that no commit was seen to archive.
func (h *History) adopt(folder Archived) *life {
	change := h.lives.takeActive(folder.Folder)
	if change == nil {
		change = h.lives.begin(NameOf(folder.Folder))
	}
	change.end = none
	if len(change.own) > 0 {
		change.end = change.own[len(change.own)-1]
	}
	if folder.UncommittedAt != 0 {
		change.end = max(change.end, h.graph.newestAt(folder.UncommittedAt))
	}
	h.lives.in[folder.Folder] = change
	return change
}

func (h *History) spanOf(change *life) []int {
	if len(change.own) == 0 {
		return h.graph.lineDownTo(change.end, change.base)
	}
	first, last := change.own[0], change.end
	if last == none {
		last = h.graph.tip()
	}
	// Work often begins before the folder is first committed. A rebase puts other people's commits there too.
	early := h.graph.lineDownTo(h.graph.firstParent(first), change.base)
	early = slices.DeleteFunc(early, func(at int) bool { return !h.sharesAuthor(change, at) })
	return append(early, h.graph.between(first, last)...)
}

func (h *History) sharesAuthor(change *life, at int) bool {
	sameAuthor := func(own int) bool { return h.graph.commits[own].Author == h.graph.commits[at].Author }
	return slices.ContainsFunc(change.own, sameAuthor)
}

// CommitsOf returns the commits that may be an archived change's, oldest first.
func (h *History) CommitsOf(folder string) (tied []Tied) {
	change := h.lives.in[folder]
	places := slices.Concat(change.own, change.span, change.later)
	slices.Sort(places)
	for _, at := range slices.Compact(places) {
		tied = append(tied, Tied{&h.graph.commits[at], h.tie(change, at)})
	}
	return tied
}

func (h *History) tie(change *life, at int) Tie {
	sharing := h.lives.sharing[at]
	own, later := slices.Contains(change.own, at), slices.Contains(change.later, at)
	switch {
	case own && sharing <= maxSharing:
		return Own
	case own:
		return Shared
	case later && sharing == 1:
		return Alone
	case sharing > 0:
		return Foreign
	}
	claimant := h.soleClaimant(at)
	switch {
	case claimant == change:
		return Alone
	case claimant != nil || h.dormant(change, at):
		return Foreign
	}
	return Shared
}

// soleClaimant returns the one change that a commit which touched no change's folder was made for, or nil.
func (h *History) soleClaimant(at int) *life {
	underWay := h.underWay[at]
	if len(underWay) == 1 {
		return underWay[0]
	}
	var named, awake []*life
	words := strings.FieldsFunc(h.graph.commits[at].Subject, partsNames)
	for _, change := range underWay {
		if change.namedBy(words) {
			named = append(named, change)
		}
		if !h.dormant(change, at) {
			awake = append(awake, change)
		}
	}
	switch {
	case len(named) == 1:
		return named[0]
	case len(awake) == 1 && h.sharesAuthor(awake[0], at):
		return awake[0]
	}
	return nil
}

func partsNames(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// namedBy leaves out a name of one word, which a subject could have by chance.
func (c *life) namedBy(words []string) bool {
	isWord := func(name string) bool { return strings.Contains(name, "-") && slices.Contains(words, name) }
	return slices.ContainsFunc(c.names, isWord)
}

// dormant reports whether a change was left lying at a commit: for long, or for good while another ran its course.
func (h *History) dormant(change *life, at int) bool {
	last := change.lastTouch(at)
	if h.graph.commits[at].Time-h.graph.commits[last].Time > dormantAfter {
		return true
	}
	return !change.archived && h.newestFinished[at] > last
}

// BeforeOpening returns the commits that a change took in by being measured from a commit before its own start.
func (h *History) BeforeOpening(folder, measuredFrom string) (tied []Tied) {
	for _, at := range h.graph.lineDownTo(h.lives.in[folder].base, h.graph.find(measuredFrom)) {
		tied = append(tied, Tied{&h.graph.commits[at], Alone})
	}
	return tied
}

// After returns the commits that followed a change's archive, oldest first, and at most limit of them.
func (h *History) After(folder string, limit int) (after []*Commit) {
	end := h.lives.in[folder].end
	if end == none {
		return nil
	}
	for at := end + 1; at <= min(end+limit, h.graph.tip()); at++ {
		after = append(after, &h.graph.commits[at])
	}
	return after
}
