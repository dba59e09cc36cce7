package delivery

import (
	"context"

	"comet/engine/git"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// mergeBase returns the branch that a merge is to reach: the one named, else the bound main branch, main or master.
func (d *Deliveries) mergeBase(ctx context.Context, q Request) (string, error) {
	candidates := []string{q.Into}
	if q.Into == "" {
		bound, err := store.View(ctx, d.Changes.DB, sessions.LoadMainBranch)
		if err != nil {
			return "", err
		}
		candidates = []string{"main", "master"}
		if bound != nil {
			candidates = append([]string{bound.Branch}, candidates...)
		}
	}
	for _, branch := range candidates {
		if branch == q.TargetBranch {
			return "", invalid("the change is on %s already, so there is nothing to merge", branch)
		}
		if git.Succeeds(ctx, d.Project.Dir(), "show-ref", "--verify", "--quiet", "refs/heads/"+branch) {
			return branch, nil
		}
	}
	return "", invalid("there is no branch %s to merge into", candidates[0])
}

// observeMerge notes whether the branch to merge into holds the archived folder as the change's own branch has it.
// So a squash or a rebase counts, and a merge that was reverted does not.
func (o observer) observeMerge(ctx context.Context, r *Record, tip string, v *Verification) {
	base := git.Commit(ctx, o.Project.Dir(), "refs/heads/"+r.Into)
	if tip == "" { // its own branch was deleted
		merged := o.lastTouch(ctx, base)
		v.Merged = merged != "" && o.holdsArchive(ctx, r, merged, base)
		if v.Merged && !v.ArchiveCommitted {
			v.ObservedCommit, v.CommitExists, v.ArchiveCommitted = text.Opt(merged), true, true
		}
		v.BranchGone = !v.Merged
		return
	}
	v.Merged = v.ArchiveCommitted && base != "" && o.holdsArchive(ctx, r, string(v.ObservedCommit), base)
}
