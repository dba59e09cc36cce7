package tasklist

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/tasks"
)

// Claim is one agent's hold on one task. Subagents share their parent's Session, so a token tells them apart.
type Claim struct {
	RunID  string `db:"run_id"`
	TaskID string `db:"task_id"`
	// TokenHash is "" once it was released.
	TokenHash string `db:"token_hash"`
	SessionID string `db:"session_id"`
	LeaseMS   int64  `db:"lease_ms"`
	ExpiresAt string `db:"expires_at"`
	// Checkpoint is the JSON of how far its task has come, or "".
	Checkpoint string `db:"checkpoint"`
}

func (c *Claim) released() bool { return c.TokenHash == "" }

func (c *Claim) live(tx *store.Tx) bool { return !c.released() && c.ExpiresAt > tx.Timestamp() }

func (c *Claim) save(tx *store.Tx) error { return tx.Put("claims", "run_id, task_id", c) }

// Renew stores the claim with a fresh lease.
func (c *Claim) Renew(tx *store.Tx) error {
	c.ExpiresAt = store.Timestamp(tx.Now.Add(time.Duration(c.LeaseMS) * time.Millisecond))
	return c.save(tx)
}

// owns goes by the token if the caller has one, and else by the Session, which outlives a compaction.
func (l *Lists) owns(c *Claim) bool {
	if l.Token != "" {
		return c.TokenHash == text.Hash(l.Token)
	}
	return !c.released() && c.SessionID == l.Changes.Actor.SessionID
}

func claimOn(tx *store.Tx, runID, taskID string) (*Claim, error) {
	return store.One[Claim](tx, "SELECT * FROM claims WHERE run_id = ? AND task_id = ?", runID, taskID)
}

func dropClaim(tx *store.Tx, runID, taskID string) error {
	return tx.Exec("DELETE FROM claims WHERE run_id = ? AND task_id = ?", runID, taskID)
}

func claimLost(name string) error {
	return fault.New("CLAIM_LOST", "that token holds no task of %s: "+
		"its task is done, was released, or went to another after the lease lapsed", name).
		Hint("Stop working on it, and run `comet state task-claim %s`.", name)
}

func taskClaimed(r *changes.Row, c *Claim) error {
	return fault.New("TASK_CLAIMED", "another agent holds %s until %s", c.TaskID, c.ExpiresAt).
		Hint("Take another with `comet state task-claim %s`.", r.Name)
}

// Held returns the claim of the caller's token. A lapsed one still counts until another takes the task.
func (l *Lists) Held(tx *store.Tx, r *changes.Row) (*Claim, error) {
	const query = "SELECT * FROM claims WHERE run_id = ? AND token_hash = ?"
	held, err := store.One[Claim](tx, query, r.RunID, text.Hash(l.Token))
	if held != nil || err != nil {
		return held, err
	}
	return nil, claimLost(r.Name)
}

func requireReady(tx *store.Tx, r *changes.Row, task *tasks.Task) error {
	if len(task.After) == 0 {
		return nil
	}
	open, err := OpenAmong(tx, r.RunID, task.After)
	if len(open) == 0 {
		return err
	}
	return fault.New("TASK_NOT_READY", "%s waits for %s", task.ID, text.Some(open, 5)).At(r.TasksPath(), task.Line).
		Hint("Finish those first; `comet state next %s` names a task that is ready.", r.Name)
}

// endClaim lets a task be ticked: it must be ready, and not another's.
func (l *Lists) endClaim(tx *store.Tx, r *changes.Row, task *tasks.Task) error {
	if err := requireReady(tx, r, task); err != nil {
		return err
	}
	c, err := claimOn(tx, r.RunID, string(task.ID))
	switch {
	case err != nil:
		return err
	case l.Token != "" && (c == nil || !l.owns(c)):
		return claimLost(r.Name)
	case c == nil:
		return nil
	case c.live(tx) && !l.owns(c):
		return taskClaimed(r, c)
	}
	return dropClaim(tx, r.RunID, c.TaskID)
}

// Claimed is a claim that the caller now holds.
type Claimed struct {
	*Claim
	Task            *tasks.Task
	Token, Revision string
	// Resumed means that another agent had the task before, and may have left work.
	Resumed bool
}

// Claim gives the caller one ready task that nobody holds: the one named, or the first.
// With a token it renews that claim instead. Afterwards the caller speaks for the claim.
func (l *Lists) Claim(ctx context.Context, c *changes.Change, id string, lease time.Duration) (*Claimed, error) {
	var claimed *Claimed
	take := l.takeFree
	if l.Token != "" {
		take = l.takeAgain
	}
	err := l.edit(ctx, c, inBuild("task-claim"), func(tx *store.Tx, r *changes.Row, list *List) (err error) {
		if list.NeedsIDs {
			return idsRequired(r)
		}
		if claimed, err = take(tx, r, list, id); err != nil {
			return err
		}
		claimed.Revision = list.Revision
		claimed.TokenHash = text.Hash(claimed.Token)
		claimed.SessionID = l.Changes.Actor.SessionID
		claimed.LeaseMS = lease.Milliseconds()
		return claimed.Renew(tx)
	})
	if err != nil {
		return nil, err
	}
	l.Token = claimed.Token
	return claimed, nil
}

func (l *Lists) takeAgain(tx *store.Tx, r *changes.Row, _ *List, id string) (*Claimed, error) {
	held, err := l.Held(tx, r)
	if err != nil {
		return nil, err
	}
	if id != "" && id != held.TaskID {
		return nil, fault.New("INVALID_ARGUMENT", "that token holds %s, not %s", held.TaskID, text.Clip(id, 100)).
			Hint("Leave out --token to claim another task.")
	}
	task, err := ByID(tx, r, held.TaskID)
	return &Claimed{Claim: held, Task: task, Token: l.Token}, err
}

func (l *Lists) takeFree(tx *store.Tx, r *changes.Row, list *List, id string) (*Claimed, error) {
	task, err := readyTask(tx, r, id)
	switch {
	case err != nil:
		return nil, err
	case list.Completed == list.Total || task != nil && task.Completed:
		return nil, fault.New("TASKS_DONE", "%s is ticked", cmp.Or(id, "every task")).
			Hint("Run `comet state next %s`.", r.Name)
	case task == nil:
		return nil, fault.New("NO_TASK_READY", "each open task is held by another agent, or waits for one that is").
			Hint("Wait, then run `comet state task-claim %s` again.", r.Name)
	}
	earlier, err := claimOn(tx, r.RunID, string(task.ID))
	if err != nil {
		return nil, err
	}
	if earlier != nil && earlier.live(tx) {
		return nil, taskClaimed(r, earlier)
	}
	claim := cmp.Or(earlier, &Claim{RunID: r.RunID, TaskID: string(task.ID)})
	claimed := &Claimed{Claim: claim, Task: task, Token: text.RandomID(20), Resumed: earlier != nil}
	return claimed, l.Changes.Log(tx, r, "task.claim", fmt.Sprintf("claimed %s: %s", task.ID, task.Text))
}

// readyTask returns the named task, or for "" the first that is free, or nil.
func readyTask(tx *store.Tx, r *changes.Row, id string) (*tasks.Task, error) {
	if id == "" {
		return firstFree(tx, r.RunID)
	}
	task, err := ByID(tx, r, id)
	if err != nil {
		return nil, err
	}
	return task, requireReady(tx, r, task)
}

// Release gives a claimed task back, with its checkpoint: the token's, or else the Session's claim on id.
func (l *Lists) Release(ctx context.Context, c *changes.Change, id string) error {
	err := l.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		held, err := claimOn(tx, r.RunID, id)
		if id == "" {
			held, err = l.Held(tx, r)
		}
		if err != nil || held == nil || held.released() {
			return err
		}
		if held.live(tx) && !l.owns(held) {
			return taskClaimed(r, held)
		}
		held.TokenHash = ""
		if err := held.save(tx); err != nil {
			return err
		}
		return l.Changes.Log(tx, r, "task.release", "released "+held.TaskID)
	})
	l.Token = ""
	return err
}
