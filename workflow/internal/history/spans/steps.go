// Package spans works out which commits belong to which change, from what they did to the changes' folders.
// It does no I/O.
package spans

import (
	"slices"
	"strings"

	"comet/engine/git"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/notes"
	"comet/workflow/internal/state"
)

// Roots are the folders that hold changes, in both layouts: a project may have moved from one to the other.
func Roots() []string { return []string{"openspec/changes/", "docs/openspec/changes/"} }

// ArchivePrefix starts the name of an archived folder, below a root.
const ArchivePrefix = "archive/"

// Step is what one commit did to one change's folder.
type Step struct {
	// Folder is a change's name, or ArchivePrefix and the name of an archived folder.
	Folder string `json:"folder"`
	// From is the folder that its proposal was moved from, if any.
	From string `json:"from,omitempty"`
	// Added means that the folder gained a file, and Removed that it is gone.
	Added   bool `json:"added,omitempty"`
	Removed bool `json:"removed,omitempty"`
	// NotesOnly means that only notes.md was edited, as it is when a note is retired.
	NotesOnly bool `json:"notesOnly,omitempty"`
}

// Archived reports whether the folder is in the archive.
func (s Step) Archived() bool { return strings.HasPrefix(s.Folder, ArchivePrefix) }

// FolderOf splits a path into a change's folder, as a Step names it, and the rest. Any other path has no folder.
func FolderOf(file string) (folder, inside string) {
	for _, root := range Roots() {
		below, found := strings.CutPrefix(file, root)
		if !found {
			continue
		}
		name, archived := strings.CutPrefix(below, ArchivePrefix)
		name, inside, found = strings.Cut(name, "/")
		switch {
		case !found:
			return "", ""
		case archived:
			return ArchivePrefix + name, inside
		}
		return name, inside
	}
	return "", ""
}

// Split parts a commit's edits into steps and the edits of all other files.
func Split(edits []git.Edit) (steps []Step, others []git.Edit) {
	tallies := map[string]*tally{}
	for _, edit := range edits {
		folder, inside := FolderOf(edit.Path)
		fromFolder, fromInside := FolderOf(edit.From)
		if fromFolder != "" {
			tallyOf(tallies, fromFolder).count(git.Deleted, fromInside)
		}
		if folder == "" {
			others = append(others, edit)
			continue
		}
		t := tallyOf(tallies, folder)
		t.count(edit.Status, inside)
		if inside == docs.Proposal && fromInside == inside && fromFolder != folder {
			t.from = fromFolder
		}
	}
	for folder, t := range tallies {
		steps = append(steps, Step{
			Folder: folder, From: t.from, Added: t.added,
			Removed: t.lostArtifact && !t.written, NotesOnly: !t.beyondNotes,
		})
	}
	slices.SortFunc(steps, func(a, b Step) int { return strings.Compare(a.Folder, b.Folder) })
	return steps, others
}

// tally sums up one commit's edits in one folder.
type tally struct {
	from                                      string
	added, written, lostArtifact, beyondNotes bool
}

func tallyOf(tallies map[string]*tally, folder string) *tally {
	if tallies[folder] == nil {
		tallies[folder] = &tally{}
	}
	return tallies[folder]
}

func (t *tally) count(status byte, inside string) {
	t.beyondNotes = t.beyondNotes || status != git.Modified || inside != notes.FileName
	if status == git.Deleted {
		essential := []string{docs.Proposal, docs.Tasks, state.FileName}
		t.lostArtifact = t.lostArtifact || slices.Contains(essential, inside)
		return
	}
	t.written = true
	t.added = t.added || status != git.Modified
}
