package history

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"comet/engine/git"
	"comet/workflow/internal/history/spans"
)

// limits say when a commit sweeps over the project instead of working on a part of it.
type limits struct {
	// files is the most that it may touch.
	files int
	// One that modifies at least few files may not modify more than percent of the project's files of their kinds.
	few, percent int
}

func limitsFor(tie spans.Tie) limits {
	if tie == spans.Own {
		return limits{files: 200, few: 20, percent: 80}
	}
	return limits{files: 100, few: 10, percent: 66}
}

// census counts the project's files by their extensions.
type census struct {
	total int
	kinds map[string]int
}

func censusOf(files []string) *census {
	c := &census{kinds: map[string]int{}}
	for _, file := range files {
		if linkable(file) && !vendored(file) {
			c.total++
			c.kinds[path.Ext(file)]++
		}
	}
	return c
}

// peers returns at most how many files of the edited kinds there were, before the project grew by some files.
func (c *census) peers(edits []git.Edit, growth int) (n int) {
	counted := map[string]bool{}
	for _, edit := range edits {
		if kind := path.Ext(edit.Path); edit.Status == git.Modified && !counted[kind] {
			counted[kind] = true
			n += c.kinds[kind]
		}
	}
	then := c.total - growth
	if n < count(edits, git.Modified) { // most of them are gone, so today's kinds say nothing
		return then
	}
	return min(n, then)
}

// sweeps reports whether edits exceed the limits. peers is asked only when it matters.
func (l limits) sweeps(edits []git.Edit, peers func([]git.Edit) int) bool {
	if len(edits) > l.files {
		return true
	}
	modified := count(edits, git.Modified)
	return modified >= l.few && modified*100 > peers(edits)*l.percent
}

// count leaves out vendored files, which are no part of the project's size.
func count(edits []git.Edit, status byte) (n int) {
	for _, edit := range edits {
		if edit.Status == status && !vendored(edit.Path) {
			n++
		}
	}
	return n
}

// deliberate returns the edits that were work on a change, and those that came with a sweep.
func deliberate(edits []git.Edit, l limits, peers func([]git.Edit) int) (kept, swept []git.Edit) {
	kept, swept = part(edits, func(edit git.Edit) bool { return !vendored(edit.Path) })
	if !l.sweeps(kept, peers) {
		return kept, swept
	}
	// A folder that arrived or left whole need not take the rest of its commit with it.
	crowd := map[string]int{}
	for _, edit := range kept {
		if edit.Status != git.Modified {
			crowd[topTwoFolders(edit.Path)]++
		}
	}
	kept, bulk := part(kept, func(edit git.Edit) bool {
		return edit.Status == git.Modified || crowd[topTwoFolders(edit.Path)] <= l.files/2
	})
	if l.sweeps(kept, peers) {
		return nil, edits
	}
	return kept, append(swept, bulk...)
}

func part(edits []git.Edit, keep func(git.Edit) bool) (kept, others []git.Edit) {
	for _, edit := range edits {
		if keep(edit) {
			kept = append(kept, edit)
		} else {
			others = append(others, edit)
		}
	}
	return kept, others
}

func topTwoFolders(file string) string {
	folders := strings.SplitN(path.Dir(file), "/", 3)
	return strings.Join(folders[:min(len(folders), 2)], "/")
}

// vendored takes vendor only at the top: further down it is as often a package about vendors.
func vendored(file string) bool {
	return startsWith(file, "vendor/", "third_party/", "node_modules/") || strings.Contains(file, "/node_modules/")
}

// mentions are the paths and file names in a change's documents.
type mentions map[string]bool

func mentionsIn(f *folder) mentions {
	found := mentions{}
	outsidePath := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/@+", r)
	}
	outsideASCIIPath := func(r rune) bool { return r > unicode.MaxASCII || outsidePath(r) }
	for _, splitter := range []func(rune) bool{outsidePath, outsideASCIIPath} { // Chinese sets no space around a path
		for word := range strings.FieldsFuncSeq(f.prose.String(), splitter) {
			if word = strings.TrimPrefix(strings.TrimRight(word, "."), "./"); strings.ContainsAny(word, "./") {
				found[word] = true
			}
		}
	}
	for _, capability := range f.capabilities {
		found[path.Join("specs", capability, "spec.md")] = true
	}
	return found
}

// among returns the edits of files that are named by their path, by the end of it, or by a name that only one has.
func (m mentions) among(edits []git.Edit) []git.Edit {
	namesakes := map[string]int{}
	for _, edit := range edits {
		namesakes[path.Base(edit.Path)]++
	}
	return slices.DeleteFunc(slices.Clone(edits), func(edit git.Edit) bool {
		end := edit.Path
		for !m[end] {
			_, shorter, hasFolder := strings.Cut(end, "/")
			if !hasFolder {
				return true
			}
			end = shorter
		}
		return end != edit.Path && namesakes[end] > 1
	})
}
