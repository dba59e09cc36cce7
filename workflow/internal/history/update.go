package history

import (
	"context"
	"maps"
	"slices"
	"sync"

	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/history/spans"
)

// update is one run that brings the index up to date. Its ledger is saved last, so one that is killed is repeated.
type update struct {
	*Index
	options Options
	head    string
	shallow []string

	ledger *ledger
	rows   map[string]*row
	// stale are the folders whose rows are to be written anew, by their paths.
	stale map[string]*folder
}

// Sizes of a transaction, which keep other commands from waiting long for the write lock.
const (
	commitsAtOnce = 5000
	changesAtOnce = 250
)

func (u *update) run(ctx context.Context) (_ *Status, err error) {
	if u.options.Rebuild || u.ledger.Basis != u.basis() {
		u.ledger = &ledger{Basis: u.basis(), Worktrees: map[string]bookmark{}}
		if err := u.DB.Write(ctx, clearIndex); err != nil {
			return nil, err
		}
	}
	if u.rows, err = store.View(ctx, u.DB, loadRows); err != nil {
		return nil, err
	}
	before := u.ledger.Worktrees[u.Layout.Project.Dir()]
	u.stale = map[string]*folder{}
	var reading sync.WaitGroup
	reading.Go(func() {
		u.markStale(func(dir string) bool { return u.rows[dir] == nil || slices.Contains(before.Watched, dir) })
	})
	commits, err := u.readCommits(ctx)
	reading.Wait()
	if err != nil {
		return nil, err
	}
	if err := u.saveCommits(ctx, commits); err != nil {
		return nil, err
	}
	edited := editedFolders(commits)
	u.markStale(func(dir string) bool { return edited[stepFolder(dir)] })
	if len(u.stale) > 0 || len(u.dirs) > 0 && !follows(commits, before.Head) {
		if err := u.relink(ctx); err != nil {
			return nil, err
		}
	}
	return store.Update(ctx, u.DB, u.finish)
}

func (u *update) markStale(isStale func(dir string) bool) {
	for _, dir := range u.dirs {
		if u.stale[dir] == nil && isStale(dir) {
			u.stale[dir] = readFolder(u.Layout.Root, dir)
		}
	}
}

// readCommits returns the commits that the index lacks.
func (u *update) readCommits(ctx context.Context) (commits []newCommit, err error) {
	tips := u.ledger.tips()
	if u.head == "" || slices.Contains(tips, u.head) {
		return nil, nil
	}
	if active, _ := u.Layout.ChangeFolders(); len(tips)+len(active)+len(u.dirs) == 0 {
		u.ledger.Skipped = true
		return []newCommit{{Commit: spans.Commit{Hash: u.head}}}, nil
	}
	commits, err = u.log(ctx, git.Range{Tip: u.head, Known: tips})
	if err != nil && ctx.Err() == nil { // a repository may lack the content of some old files
		commits, err = u.log(ctx, git.Range{Tip: u.head, Known: tips, ExactRenames: true})
	}
	if len(tips) == 0 {
		commits = withoutPrehistory(commits)
	}
	return commits, err
}

func (u *update) log(ctx context.Context, wanted git.Range) (commits []newCommit, err error) {
	p := u.Layout.Project
	err = p.Repo.Log(ctx, p.Dir(), wanted, func(logged *git.Logged) {
		commits = append(commits, commitFrom(logged, slices.Contains(u.shallow, logged.Hash)))
		if u.options.Progress != nil && len(commits)%200 == 0 {
			u.options.Progress(len(commits))
		}
	})
	return commits, err
}

func (u *update) saveCommits(ctx context.Context, commits []newCommit) error {
	for batch := range slices.Chunk(commits, commitsAtOnce) {
		err := u.DB.Write(ctx, func(tx *store.Tx) error {
			for _, commit := range batch {
				if err := insertCommit(tx, commit); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func editedFolders(commits []newCommit) map[string]bool {
	edited := map[string]bool{}
	for _, commit := range commits {
		for _, step := range commit.Steps {
			edited[step.Folder] = true
		}
	}
	return edited
}

// follows reports whether the new commits only go on from an earlier head, so that what was known still holds.
func follows(commits []newCommit, head string) bool {
	return slices.ContainsFunc(commits, func(commit newCommit) bool { return slices.Contains(commit.Parents, head) })
}

// relink writes the stale changes' rows, and those of changes that a rewritten history has in other commits.
func (u *update) relink(ctx context.Context) error {
	commits, err := store.View(ctx, u.DB, loadCommits)
	if err != nil {
		return err
	}
	history := spans.Follow(commits, u.head)
	u.markStale(func(dir string) bool { return u.rows[dir].ArchivedIn != hashOf(history.ArchivedIn(stepFolder(dir))) })
	if len(u.stale) == 0 {
		return nil
	}
	s, err := u.survey(ctx, history)
	if err != nil {
		return err
	}
	if u.ledger.Skipped && s.hasUnexplained() { // as when a sparse checkout hid the archive at first
		u.options.Rebuild = true
		_, err := u.run(ctx)
		return err
	}
	entries, err := store.View(ctx, u.DB, func(tx *store.Tx) ([]entry, error) { return s.entries(tx, u.stale) })
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(entries, changesAtOnce) {
		if err := u.DB.Write(ctx, func(tx *store.Tx) error { return replaceRows(tx, batch) }); err != nil {
			return err
		}
	}
	for _, e := range entries {
		u.rows[e.Dir] = e.row
	}
	return nil
}

func hashOf(commit *spans.Commit) string {
	if commit == nil {
		return ""
	}
	return commit.Hash
}

// finish drops the changes that no worktree has any more, and saves the ledger.
func (u *update) finish(tx *store.Tx) (*Status, error) {
	p := u.Layout.Project
	maps.DeleteFunc(u.ledger.Worktrees, func(root string, _ bookmark) bool { return p.Worktree(root) == nil })
	others := maps.Clone(u.rows)
	var here []*row
	for _, dir := range u.dirs {
		here = append(here, u.rows[dir])
		delete(others, dir)
	}
	roots := slices.Collect(maps.Keys(u.ledger.Worktrees))
	for dir := range others {
		if slices.ContainsFunc(roots, func(root string) bool { return files.Dir(root).Exists(dir) }) {
			continue
		}
		if err := deleteRow(tx, dir); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(here, func(a, b *row) int { return newestFirst(a.place, b.place) })
	mark := bookmark{Head: u.head, Watched: watched(here)}
	mark.Status = Status{Changes: len(here), Unknown: unknown(here, len(u.shallow) > 0 && len(here) > 0)}
	mark.Stamp = u.stamp(mark.Watched)
	u.ledger.Worktrees[p.Dir()] = mark
	return &mark.Status, tx.SetMeta(ledgerKey, text.Encode(u.ledger))
}
