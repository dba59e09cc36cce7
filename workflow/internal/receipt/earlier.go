package receipt

import (
	"cmp"
	"context"
	"maps"
	"path"

	"comet/engine/git"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/gitrange"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/testcode"
)

// earlierOn returns the receipts that a branch adds, oldest first.
func earlierOn(ctx context.Context, l *layout.Layout, branch *gitrange.Range) ([]*Receipt, error) {
	changed, err := branch.Changed(ctx)
	if err != nil {
		return nil, err
	}
	var earlier []*Receipt
	for _, dir := range AddedIn(l, changed) {
		if other, _ := Read(l.Root, dir); other != nil { // `comet ci` reports one that cannot be read
			earlier = append(earlier, other)
		}
	}
	Sort(earlier)
	return earlier, nil
}

// editedSince returns the present ID of each file that differs from the newest receipt that names it.
func editedSince(earlier []*Receipt, present testcode.Tree) map[string]text.Opt {
	vouched := map[string]text.Opt{}
	for _, other := range earlier {
		maps.Copy(vouched, other.Named())
	}
	edited := map[string]text.Opt{}
	for name, id := range vouched {
		if present[name].ID != string(id) {
			edited[name] = text.Opt(present[name].ID)
		}
	}
	return edited
}

// StartOf returns where a change that is being opened begins. That is the worktree as it stands, unless a file was
// edited after its archive on this branch. The new receipt will vouch for that edit, so the proof must include it.
func StartOf(ctx context.Context, bases *baseline.Keeper, r *changes.Row) (*baseline.Start, error) {
	start, err := bases.Take(ctx, r)
	if start == nil || err != nil {
		return start, err
	}
	// The edits may be the work of a change that is under way.
	isShared, err := store.View(ctx, bases.DB, func(tx *store.Tx) (bool, error) {
		return tx.Exists("SELECT 1 FROM v_changes WHERE status = 'active' AND worktree = ?", r.Home)
	})
	if isShared || err != nil {
		return start, err
	}
	archiving, err := overtakenArchive(ctx, bases)
	if archiving != "" {
		start.Head, start.Uncommitted = archiving, nil
	}
	return start, err
}

// overtakenArchive returns the commit of the branch's last archive, if some receipt no longer holds. Otherwise it
// returns "". A later merge takes that commit's place, since its files are other people's.
func overtakenArchive(ctx context.Context, bases *baseline.Keeper) (string, error) {
	l := bases.Inputs.Layout
	branch := gitrange.OnBranch(ctx, l.Project)
	if branch == nil {
		return "", nil
	}
	earlier, err := earlierOn(ctx, l, branch)
	if len(earlier) == 0 {
		return "", err
	}
	content, err := bases.Inputs.Content(ctx)
	if err != nil || len(editedSince(earlier, testcode.TreeOf(content.Files))) == 0 {
		return "", err
	}
	newest := path.Join(earlier[len(earlier)-1].Dir, FileName)
	archiving, err := git.Run(ctx, l.Project.Dir(), "rev-list", "--max-count=1", "HEAD", "--", newest)
	if err != nil {
		return "", err
	}
	merge, err := git.Run(ctx, l.Project.Dir(), "rev-list", "--max-count=1", "--merges", "--ancestry-path",
		archiving+"..HEAD", "--")
	return cmp.Or(merge, archiving), err
}
