package baseline

import (
	"context"
	"slices"
	"strings"

	"comet/engine/git"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/testcode"
)

// arrival is other people's work that a merge or a rebase brought in: the commits from fork to tip.
type arrival struct {
	fork, tip string
	// mixed means that some of them are the change's own, as after its pull request was merged.
	mixed bool
}

// moveForward applies each arrival to the base, file by file.
func (b *Base) moveForward(ctx context.Context, content *evidence.Content, dir string) error {
	present := testcode.TreeOf(content.Files)
	for _, a := range b.keeper.arrivals(ctx, b.Commit, dir) {
		before, err := b.keeper.treeOf(ctx, a.fork, content)
		if err != nil {
			return err
		}
		after, err := b.keeper.treeOf(ctx, a.tip, content)
		if err != nil {
			return err
		}
		for _, name := range after.Differences(before) {
			switch b.Tree[name] {
			case before[name], after[name]:
				b.Tree.Take(name, after)
			default:
				b.Tree.Take(name, present)
				b.Blended = append(b.Blended, name)
			}
		}
		b.Commit = a.tip
		b.HasOwnWork = b.HasOwnWork || a.mixed
	}
	return nil
}

// move is one entry of HEAD's reflog.
type move struct {
	commit  string
	parents []string
	// action is what Git did, such as "commit", "merge main" or "rebase (start)".
	action string
	detail string
}

// incoming returns the commit that the move brought in from elsewhere, or "".
func (m move) incoming() string {
	merges := strings.HasPrefix(m.action, "merge") || strings.HasPrefix(m.action, "pull") ||
		m.action == "commit (merge)"
	switch {
	case strings.HasSuffix(m.action, "(start)") || merges && strings.HasPrefix(m.detail, "Fast-forward"):
		return m.commit
	case merges && len(m.parents) > 1:
		return m.parents[1]
	}
	return ""
}

// made reports whether the move created a commit, and did not just go to it.
func (m move) made(commit string) bool {
	goesTo := m.action == "checkout" || m.action == "reset" || strings.HasSuffix(m.action, "(finish)")
	return m.commit == commit && !goesTo && m.incoming() != commit
}

// arrivals reads, oldest first, what has come in since a commit and is still in HEAD's history. Only
// the reflog tells commits that were pulled or rebased onto from the change's own. dir is its folder.
func (k *Keeper) arrivals(ctx context.Context, since, dir string) (found []arrival) {
	top := k.repo().Top
	if since == "" {
		return nil
	}
	listed, _ := git.Run(ctx, top, "rev-list", "HEAD", "^"+since, "--")
	if listed == "" {
		return nil
	}
	newer := strings.Fields(listed)
	moves := k.reflog(ctx)
	for i := 1; i < len(moves); i++ {
		tip := moves[i].incoming()
		if tip == "" || !slices.Contains(newer, tip) {
			continue
		}
		previous := moves[i-1].commit
		fork, err := git.Run(ctx, top, "merge-base", previous, tip)
		if err != nil {
			continue
		}
		mixed := k.alters(ctx, fork, tip, dir)
		madeHere := slices.ContainsFunc(moves[:i], func(m move) bool { return m.made(tip) })
		if mixed && madeHere {
			// The change was merged into another branch, so what arrives is that branch.
			tip, mixed = previous, false
		}
		// A rebase onto one of the change's own commits brings nothing.
		if fork != tip {
			found = append(found, arrival{fork, tip, mixed})
		}
	}
	return found
}

// alters reports whether a commit from fork to tip touches a folder of the project.
func (k *Keeper) alters(ctx context.Context, fork, tip, dir string) bool {
	root := string(k.Inputs.Layout.Root)
	commit, _ := git.Run(ctx, root, "rev-list", "--max-count=1", tip, "^"+fork, "--", dir)
	return commit != ""
}

// reflog returns HEAD's last moves, oldest first. A repository may keep none.
func (k *Keeper) reflog(ctx context.Context) (moves []move) {
	entries, _ := git.Fields(ctx, k.repo().Top,
		"log", "--walk-reflogs", "-z", "--max-count=2000", "--no-show-signature", "--format=%H %P%x09%gs", "HEAD", "--")
	for _, entry := range slices.Backward(entries) {
		commits, subject, _ := strings.Cut(entry, "\t")
		ids := strings.Fields(commits)
		action, detail, _ := strings.Cut(subject, ": ")
		moves = append(moves, move{ids[0], ids[1:], action, detail})
	}
	return moves
}

// forkPoint is the base of a change that began elsewhere: its recorded commit, or where its branch
// has since left the main one. It is "" if this clone has neither.
func (k *Keeper) forkPoint(ctx context.Context, r *changes.Row) string {
	top, l := k.repo().Top, k.Inputs.Layout
	point := git.Commit(ctx, top, r.BaseRevision(l.Root))
	current := k.repo().Branch(ctx)
	for _, main := range []string{"origin/HEAD", "main", "master"} {
		if main == current || point == "" {
			continue
		}
		fork, err := git.Run(ctx, top, "merge-base", "HEAD", main)
		if err == nil && git.IsAncestor(ctx, top, point, fork) && !l.InCommit(ctx, fork, r.Dir) {
			point = fork
		}
	}
	return point
}
