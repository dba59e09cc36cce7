// Package history is the project's memory from Git: which archived changes touched a file, and what they said.
// Its rows are an index of the archive and of the commits, which all worktrees share. Each worktree
// sees the changes whose folders it has.
package history

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/layout"
)

// Index is one worktree's view of the index. Make one for each request: it remembers the archive's listing.
type Index struct {
	DB     *store.DB
	Layout *layout.Layout

	dirs []string
}

func (x *Index) listArchive() {
	if x.dirs == nil {
		x.dirs = text.List(archivedDirs(x.Layout))
	}
}

// Options choose how to update the index.
type Options struct {
	// Rebuild throws the index away first.
	Rebuild bool
	// Progress, which may be nil, is told now and then how many commits have been read.
	Progress func(commits int)
}

// Status is what the index has for a worktree.
type Status struct {
	Changes int `json:"changes"`
	// Unknown says, in sentences, what could not be found out.
	Unknown []string `json:"unknown"`
}

const (
	ledgerKey = "history"
	// format goes up when the same history would give other rows.
	format = 2
)

// ledger is how far the index has got.
type ledger struct {
	// Basis changes when all must be read again, as after a shallow clone is deepened.
	Basis string `json:"basis"`
	// Skipped means that the commits from before the project had any change were not read.
	Skipped   bool                `json:"skipped"`
	Worktrees map[string]bookmark `json:"worktrees"`
}

// bookmark is where one worktree stood when it was last indexed.
type bookmark struct {
	Status
	Head string `json:"head"`
	// Watched are the newest folders that may change without a commit: the uncommitted and the damaged.
	Watched []string `json:"watched"`
	// Stamp sums up the archive's listing and the watched folders.
	Stamp string `json:"stamp"`
}

func loadLedger(tx *store.Tx) (*ledger, error) {
	stored, err := tx.Meta(ledgerKey)
	l := &ledger{}
	if json.Unmarshal([]byte(stored), l) != nil || l.Worktrees == nil {
		l = &ledger{Worktrees: map[string]bookmark{}}
	}
	return l, err
}

// tips returns the commits whose whole history has been read.
func (l *ledger) tips() (tips []string) {
	for mark := range maps.Values(l.Worktrees) {
		if mark.Head != "" && !slices.Contains(tips, mark.Head) {
			tips = append(tips, mark.Head)
		}
	}
	return tips
}

// Update brings the index up to HEAD and to the archive as it is on disk. If neither has moved it starts no
// process and writes nothing.
func (x *Index) Update(ctx context.Context, options Options) (*Status, error) {
	u := &update{Index: x, options: options}
	x.listArchive()
	if repo := x.Layout.Project.Repo; repo != nil {
		u.head, u.shallow = repo.Head(ctx), repo.Shallow()
	}
	if status, err := u.current(ctx); status != nil || err != nil {
		return status, err
	}
	lock := flock.New(x.Layout.Project.DBPath + ".history.lock")
	defer lock.Close()
	// Best effort, as a sandbox may forbid it: then the first write says why.
	_, _ = lock.TryLockContext(ctx, 20*time.Millisecond)
	if status, err := u.current(ctx); status != nil || err != nil {
		return status, err
	}
	return u.run(ctx)
}

// current returns the status if there is nothing to do.
func (u *update) current(ctx context.Context) (_ *Status, err error) {
	if u.ledger, err = store.View(ctx, u.DB, loadLedger); err != nil {
		return nil, err
	}
	mark := u.ledger.Worktrees[u.Layout.Project.Dir()]
	if u.options.Rebuild || u.ledger.Basis != u.basis() || mark.Head != u.head || mark.Stamp != u.stamp(mark.Watched) {
		return nil, nil
	}
	return &mark.Status, nil
}

func (u *update) basis() string { return text.Hash(fmt.Sprint(format, u.shallow))[:16] }

func (x *Index) stamp(watched []string) string {
	parts := slices.Clone(x.dirs)
	for _, dir := range watched {
		parts = append(parts, store.Timestamp(lastWritten(x.Layout.Root, dir)))
	}
	return text.Hash(strings.Join(parts, "\x00"))[:16]
}

func clearIndex(tx *store.Tx) error {
	for _, statement := range []string{
		"DELETE FROM history_commits",
		"DELETE FROM history_renames",
		"DELETE FROM history_changes",
		"DELETE FROM history_links",
		"DELETE FROM history_specs",
		"INSERT INTO history_words (history_words) VALUES ('delete-all')",
	} {
		if err := tx.Exec(statement); err != nil {
			return err
		}
	}
	return tx.SetMeta(ledgerKey, "")
}
