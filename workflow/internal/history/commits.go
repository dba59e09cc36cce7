package history

import (
	"slices"
	"strings"

	"comet/engine/git"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/history/spans"
	"comet/workflow/internal/layout"
)

// leadIn is how many commits are kept from before a project's first change, whose work may have begun in them.
const leadIn = 1000

// newCommit is a commit on its way from Git to the index.
type newCommit struct {
	spans.Commit
	edits []git.Edit
}

// commitFrom keeps no edits of a commit at the edge of a shallow clone, which only seems to add every file.
func commitFrom(logged *git.Logged, atShallowEdge bool) newCommit {
	steps, edits := spans.Split(logged.Edits)
	if atShallowEdge {
		edits = nil
	}
	commit := spans.Commit{
		Hash: logged.Hash, Parents: logged.Parents, Time: logged.Time, Author: text.Hash(logged.Author)[:8],
		Subject: text.Clip(logged.Subject, 200), Steps: steps,
	}
	edits = slices.DeleteFunc(edits, func(edit git.Edit) bool { return !linkable(edit.Path) })
	commit.Growth = count(edits, git.Added) - count(edits, git.Deleted)
	return newCommit{commit, edits}
}

// linkable reports whether a file can lead to a change.
func linkable(file string) bool {
	return !startsWith(file, spans.Roots()...) && !layout.WithinAny(file, layout.ScratchFolders()) &&
		!strings.Contains(file, "\n")
}

// withoutPrehistory drops the commits that lie long before any change.
func withoutPrehistory(commits []newCommit) []newCommit {
	first := slices.IndexFunc(commits, func(commit newCommit) bool { return len(commit.Steps) > 0 })
	if first < 0 {
		first = len(commits)
	}
	return commits[max(first-leadIn, 0):]
}

func insertCommit(tx *store.Tx, commit newCommit) error {
	var files strings.Builder
	for _, edit := range commit.edits {
		files.WriteByte(edit.Status)
		files.WriteString(edit.Path)
		files.WriteByte('\n')
	}
	err := tx.Exec("INSERT OR IGNORE INTO history_commits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
		commit.Hash, strings.Join(commit.Parents, " "), commit.Time, commit.Author, commit.Subject, commit.Growth,
		store.List[spans.Step](commit.Steps), files.String())
	if err != nil {
		return err
	}
	for _, edit := range commit.edits {
		if edit.Status != git.Renamed || !linkable(edit.From) {
			continue
		}
		const insert = "INSERT OR IGNORE INTO history_renames SELECT ?, id, ? FROM history_commits WHERE hash = ?"
		if err := tx.Exec(insert, edit.Path, edit.From, commit.Hash); err != nil {
			return err
		}
	}
	return nil
}

func loadCommits(tx *store.Tx) (commits []spans.Commit, err error) {
	type row struct {
		ID, Time                       int64
		Growth                         int
		Hash, Parents, Author, Subject string
		Steps                          store.List[spans.Step]
	}
	err = store.Each(tx, func(r *row) error {
		commits = append(commits, spans.Commit{
			ID: r.ID, Hash: r.Hash, Parents: strings.Fields(r.Parents), Time: r.Time, Author: r.Author,
			Subject: r.Subject, Growth: r.Growth, Steps: r.Steps,
		})
		return nil
	}, "SELECT id, hash, parents, time, author, subject, growth, steps FROM history_commits ORDER BY id")
	return commits, err
}

func loadEdits(tx *store.Tx, commitID int64) (edits []git.Edit, err error) {
	var files string
	if _, err := tx.Get(&files, "SELECT files FROM history_commits WHERE id = ?", commitID); err != nil {
		return nil, err
	}
	for line := range strings.Lines(files) {
		edits = append(edits, git.Edit{Status: line[0], Path: line[1 : len(line)-1]})
	}
	return edits, nil
}
