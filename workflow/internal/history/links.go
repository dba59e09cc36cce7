package history

import (
	"maps"
	"slices"

	"comet/engine/git"
	"comet/engine/store"
	"comet/workflow/internal/history/spans"
)

// link ties a file to a change, by a commit that touched it.
type link struct {
	path     string
	commitID int64
}

const (
	// noCommit marks an edit that no known commit holds.
	noCommit = 0
	// onlyNoted marks a path that one of the change's notes names, touched or not.
	onlyNoted = -1
	// lateCommits is how many commits after an archive are searched for the files of its receipt.
	lateCommits = 100
)

// linker finds the files of one change.
type linker struct {
	tx      *store.Tx
	history *spans.History
	census  func() *census
	folder  *folder

	mentions mentions
	links    []link
}

// fromCommits links the files of the commits that belong to the change, and its uncommitted files.
func (l *linker) fromCommits(uncommitted []git.Edit) error {
	for _, commit := range l.history.CommitsOf(stepFolder(l.folder.dir)) {
		if commit.Tie == spans.Foreign {
			continue
		}
		edits, err := loadEdits(l.tx, commit.ID)
		if err != nil {
			return err
		}
		if commit.Tie == spans.Shared {
			l.add(commit.ID, l.mentioned(edits))
		} else {
			l.addCommitted(commit, edits)
		}
	}
	l.addUncommitted(uncommitted)
	return nil
}

// fromReceipt links the files of the receipt, each by the change's surest commits that touched it.
func (l *linker) fromReceipt() error {
	folder := stepFolder(l.folder.dir)
	sure, unsure := l.history.BeforeOpening(folder, l.folder.receiptBase), []spans.Tied{}
	for _, commit := range l.history.CommitsOf(folder) {
		if commit.Tie <= spans.Alone {
			sure = append(sure, commit)
		} else {
			unsure = append(unsure, commit)
		}
	}
	slices.SortStableFunc(unsure, func(a, b spans.Tied) int { return int(a.Tie - b.Tie) })
	for _, commit := range l.history.After(folder, lateCommits) {
		unsure = append(unsure, spans.Tied{Commit: commit, Tie: spans.Foreign})
	}
	missing := maps.Clone(l.folder.receipt)
	maps.DeleteFunc(missing, func(file string, _ bool) bool { return !linkable(file) })
	for _, commit := range sure {
		if err := l.take(commit, l.folder.receipt, missing); err != nil {
			return err
		}
	}
	for _, commit := range unsure {
		if len(missing) == 0 {
			break
		}
		if err := l.take(commit, missing, missing); err != nil {
			return err
		}
	}
	var rest []git.Edit
	for _, file := range slices.Sorted(maps.Keys(missing)) {
		rest = append(rest, git.Edit{Status: git.Added, Path: file})
	}
	l.addUncommitted(rest)
	return nil
}

// take links those of the wanted files that a commit touched, and strikes them from missing.
func (l *linker) take(commit spans.Tied, wanted, missing map[string]bool) error {
	edits, err := loadEdits(l.tx, commit.ID)
	if err != nil {
		return err
	}
	edits, others := part(edits, func(edit git.Edit) bool { return wanted[edit.Path] })
	l.addCommitted(commit, edits)
	for _, edit := range edits {
		delete(missing, edit.Path)
	}
	if commit.Tie == spans.Own { // a receipt lists source, and not the specs that the archive rewrote
		merged, _ := part(others, func(edit git.Edit) bool { return l.folder.hasDeltaFor(edit.Path) })
		l.add(commit.ID, merged)
	}
	return nil
}

func (l *linker) addCommitted(commit spans.Tied, edits []git.Edit) {
	l.addDeliberate(commit.ID, edits, limitsFor(commit.Tie), l.history.GrowthAfter(commit.Commit))
}

func (l *linker) addUncommitted(edits []git.Edit) {
	l.addDeliberate(noCommit, edits, limitsFor(spans.Own), 0)
}

// addDeliberate takes from a sweep only the files that the change's documents name.
func (l *linker) addDeliberate(commitID int64, edits []git.Edit, within limits, growthSince int) {
	peers := func(edits []git.Edit) int { return l.census().peers(edits, growthSince) }
	kept, swept := deliberate(edits, within, peers)
	l.add(commitID, kept)
	l.add(commitID, l.mentioned(swept))
}

func (l *linker) mentioned(edits []git.Edit) []git.Edit {
	if len(edits) == 0 {
		return nil
	}
	if l.mentions == nil {
		l.mentions = mentionsIn(l.folder)
	}
	return l.mentions.among(edits)
}

func (l *linker) add(commitID int64, edits []git.Edit) {
	for _, edit := range edits {
		l.links = append(l.links, link{edit.Path, commitID})
	}
}
