package delivery

import (
	"cmp"
	"context"
	"fmt"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/state"
)

// Deliveries authorizes and observes the deliveries of one worktree's changes.
type Deliveries struct {
	Changes changes.Table
	Project *project.Project
}

// Read returns a change's delivery, or nil.
func (d *Deliveries) Read(ctx context.Context, c *changes.Change) (*Record, error) {
	return store.View(ctx, d.Changes.DB, func(tx *store.Tx) (*Record, error) { return Load(tx, c.RunID) })
}

// Observe looks at a delivery and stores what is new, so that later reads need no network.
// Only if online does it ask the remote.
func (d *Deliveries) Observe(ctx context.Context, c *changes.Change, r *Record, online bool) error {
	o := observer{Project: d.Project, Change: c.Name}
	if c.Archived {
		o.Dir = c.Dir
	}
	before := *r
	if err := o.observe(ctx, r, online); err != nil || r.Observed == before.Observed {
		return err
	}
	return d.Changes.WriteWhileReading(ctx, func(tx *store.Tx) error {
		n, err := tx.Changed(`UPDATE deliveries SET observed = ?, complete = ?
			WHERE authorization_id = ? AND commit_hash = ? AND pr_url = ?`,
			r.Observed, r.Complete, r.AuthorizationID, r.Commit, r.PRURL)
		if n == 0 || err != nil || r.Complete == before.Complete {
			return err
		}
		summary := fmt.Sprintf("%s delivery: %s", r.Action, r.Observed.Status)
		return d.Changes.LogData(tx, &c.Row, "delivery.observe", summary, r.Observed)
	})
}

// Authorize records the user's choice. Once recorded it takes only a commit and a prUrl, unless replace is set.
func (d *Deliveries) Authorize(ctx context.Context, c *changes.Change, request Request, replace bool) error {
	record, err := d.recordFor(ctx, c, request, replace)
	if err != nil {
		return err
	}
	return d.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := c.RequireSame(r); err != nil {
			return err
		}
		if err := tx.Put("deliveries", "run_id", record); err != nil {
			return err
		}
		summary := "authorized " + request.Action + " on " + request.TargetBranch
		return d.Changes.LogData(tx, r, "delivery.authorize", summary, record)
	})
}

func (d *Deliveries) recordFor(ctx context.Context, c *changes.Change, request Request, replace bool) (*Record, error) {
	earlier, err := d.Read(ctx, c)
	if err != nil {
		return nil, err
	}
	if earlier != nil && !replace {
		return earlier, earlier.amend(ctx, d.Project.Dir(), request)
	}
	if err := d.mayAuthorize(ctx, c, request); err != nil {
		return nil, err
	}
	return d.newRecord(ctx, c.RunID, request)
}

func (d *Deliveries) mayAuthorize(ctx context.Context, c *changes.Change, request Request) error {
	if err := c.RequireWorkable(); err != nil && !c.Archived {
		return err
	}
	if err := c.InPhase("delivery", state.Archive); err != nil {
		return err
	}
	if d.Project.Repo == nil {
		return fault.New("NOT_A_REPOSITORY", "a delivery needs a Git repository").Hint("Run `git init` first.")
	}
	branch, bound := d.Project.Branch(ctx), d.OwnBranch(ctx, c)
	if request.TargetBranch == branch && bound == branch {
		return nil
	}
	return fault.New("BRANCH_MISMATCH", "targetBranch is %s, the current branch is %s, and the change's own is %s",
		request.TargetBranch, cmp.Or(branch, "a detached HEAD"), cmp.Or(bound, "gone")).
		Hint("targetBranch is the change's own branch, not the base. Be on %s, and name it.", cmp.Or(bound, "a branch"))
}

// OwnBranch returns the branch that a change is delivered from. Once that is merged and deleted, it is the current one.
func (d *Deliveries) OwnBranch(ctx context.Context, c *changes.Change) string {
	bound := string(c.BoundBranch)
	if bound == "" || c.Archived && git.Commit(ctx, d.Project.Dir(), "refs/heads/"+bound) == "" {
		return d.Project.Branch(ctx)
	}
	return bound
}
