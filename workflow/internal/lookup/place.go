package lookup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/state"
)

// place says why this worktree is not the change's home. It is, or can become it, if it is on the
// change's branch and the old home is gone or has left that branch.
func (f *Finder) place(ctx context.Context, r *changes.Row) *changes.Change {
	p, c := f.Layout.Project, &changes.Change{Row: *r}
	bound := string(r.BoundBranch)
	if p.Repo == nil {
		bound = ""
	}
	resolve := []string{"comet", "classic", "workspace", "resolve", r.Name}
	if r.Home != p.Dir() {
		home := p.Worktree(r.Home)
		if home != nil && (bound == "" || home.Branch(ctx) == bound || home.Repo.Detour() != nil) {
			c.WayHome = resolve
			c.Away = fault.New("WRONG_WORKTREE", "%s is at home in %s", r.Name, r.Home).
				Hint("Work there: `%s`.", text.Command("cd", r.Home))
			return c
		}
	}
	branch := p.Branch(ctx)
	if bound == "" || bound == branch {
		return c
	}
	here := cmp.Or(branch, "a detached HEAD")
	message := fmt.Sprintf("%s is bound to the branch %s, and this is %s", r.Name, bound, here)
	var hint string
	switch detour := p.Repo.Detour(); {
	case branch == "" && detour != nil:
		message, hint = fmt.Sprintf("%s is under way, so %s has to wait", detour.Name, r.Name), detourHint(detour)
	case !f.hasBranch(ctx, bound):
		message = fmt.Sprintf("%s is bound to the branch %s, which was deleted or renamed", r.Name, bound)
		hint = "Ask the user: " + f.withoutBranch(r, branch) + "."
	case r.Isolation == state.IsolationWorktree:
		c.WayHome = resolve
		hint = "Find its worktree, or make it again, with `" + text.Command(resolve...) + "`, and work there."
	case branch == "":
		hint = "Ask the user, then go back with `" + text.Command("git", "switch", bound) + "`."
	case !f.Layout.Root.Exists(r.Dir):
		hint = fmt.Sprintf("Ask the user: either `%s`, or merge that branch here and then run `comet state rebind %s`.",
			text.Command("git", "switch", bound), r.Name)
	default:
		hint = fmt.Sprintf("Ask the user: either `%s`, or move the change here with `comet state rebind %s`.",
			text.Command("git", "switch", bound), r.Name)
	}
	c.Away = fault.New("BRANCH_MISMATCH", "%s", message).Hint("%s", hint)
	return c
}

// detourHint says how to end a rebase or a bisection.
func detourHint(detour *git.Detour) string {
	finish := "`" + text.Command(detour.Finish...) + "`"
	if detour.Abort == nil {
		return "End it with " + finish + ", then run the command again."
	}
	return "Finish the rebase first: resolve any conflicts and `git add` them, then run " + finish +
		". Or take it back with `" + text.Command(detour.Abort...) + "`."
}

// hasBranch looks on the remotes too, since `git switch` does.
func (f *Finder) hasBranch(ctx context.Context, name string) bool {
	local, remote := "refs/heads/"+name, "refs/remotes/*/"+name
	refs, _ := git.Run(ctx, f.Layout.Project.Dir(), "for-each-ref", "--format=%(refname)", local, remote)
	return slices.ContainsFunc(strings.Fields(refs), func(ref string) bool {
		return ref == local || strings.HasPrefix(ref, "refs/remotes/") // local also matches name/other
	})
}

// BranchMissing returns the refusal for a change whose branch exists nowhere, or nil.
func (f *Finder) BranchMissing(ctx context.Context, c *changes.Change) error {
	if !c.OnOtherBranch() || f.hasBranch(ctx, string(c.BoundBranch)) {
		return nil
	}
	return fault.New("BRANCH_MISSING", "%s is bound to %s, which does not exist here", c.Name, c.BoundBranch).
		Hint("%s", fault.From(c.Away).Hint)
}

// withoutBranch lists the ways on that work once the change's branch is gone.
func (f *Finder) withoutBranch(r *changes.Row, current string) string {
	abandon := "give it up with `comet state abandon " + r.Name + "`"
	if current == "" || !f.Layout.Root.Exists(r.Dir) {
		return "switch to a branch that has its folder, which `git reflog` may help to find, or " + abandon
	}
	return "move it here with `comet state rebind " + r.Name + "`, or " + abandon
}
