package workflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// claim is one agent's hold on one task. Subagents share their parent's Session, so a token tells them apart.
type claim struct {
	RunID  string `db:"run_id"`
	TaskID string `db:"task_id"`
	// TokenHash is "" once it was released.
	TokenHash  string `db:"token_hash"`
	SessionID  string `db:"session_id"`
	LeaseMS    int64  `db:"lease_ms"`
	ExpiresAt  string `db:"expires_at"`
	Checkpoint string `db:"checkpoint"`
}

func (c *claim) live(tx *store.Tx) bool { return c.TokenHash != "" && c.ExpiresAt > tx.Timestamp() }

func (c *claim) renew(tx *store.Tx) error {
	c.ExpiresAt = store.Timestamp(tx.Now.Add(time.Duration(c.LeaseMS) * time.Millisecond))
	return tx.Put("claims", "run_id, task_id", c)
}

func (c *claim) checkpoint() *Checkpoint {
	saved := &Checkpoint{}
	if store.ScanJSON(c.Checkpoint, saved) != nil {
		return nil
	}
	return saved
}

// Holding makes the following operations speak for the claim with this token, which may be "".
func (s *Service) Holding(token string) *Service {
	s.claimToken = token
	return s
}

// owns goes by the token if the caller has one, and else by the Session, which outlives a compaction.
func (s *Service) owns(c *claim) bool {
	if s.claimToken != "" {
		return c.TokenHash == text.Hash(s.claimToken)
	}
	return c.TokenHash != "" && c.SessionID == s.actor.SessionID
}

// Conditions on a row of tasks, whose run_id is ?1.
const (
	isReady = `NOT completed AND (waits_for = '[]' OR NOT EXISTS
		(SELECT 1 FROM json_each(waits_for) WHERE value IN (SELECT id FROM tasks WHERE run_id = ?1 AND NOT completed)))`
	isUnclaimed = "id NOT IN (SELECT task_id FROM claims WHERE run_id = ?1 AND token_hash <> '' AND expires_at > ?2)"
)

// firstReady returns the first task whose dependencies are done, or nil. With unclaimed, nobody may hold it.
func firstReady(tx *store.Tx, runID string, unclaimed bool) (*Task, error) {
	query, args := "SELECT "+taskColumns+" FROM tasks WHERE run_id = ?1 AND "+isReady, []any{runID}
	if unclaimed {
		query, args = query+" AND "+isUnclaimed, append(args, tx.Timestamp())
	}
	return store.One[Task](tx, query+" ORDER BY position LIMIT 1", args...)
}

func claimOn(tx *store.Tx, runID, taskID string) (*claim, error) {
	return store.One[claim](tx, "SELECT * FROM claims WHERE run_id = ? AND task_id = ?", runID, taskID)
}

func claimLost(name string) error {
	return fault.New("CLAIM_LOST", "that token holds no task of %s: its task is done, was released, or went to another after the lease lapsed", name).
		Hint("Stop working on it, and run `comet state task-claim %s`.", name)
}

// heldClaim returns the claim of the caller's token. A lapsed one still counts until another takes the task.
func (s *Service) heldClaim(tx *store.Tx, r *row) (*claim, error) {
	held, err := store.One[claim](tx, "SELECT * FROM claims WHERE run_id = ? AND token_hash = ?", r.RunID, text.Hash(s.claimToken))
	if held == nil {
		return nil, cmp.Or(err, claimLost(r.Name))
	}
	return held, nil
}

func requireReady(tx *store.Tx, r *row, task *Task) error {
	if len(task.After) == 0 {
		return nil
	}
	open, err := store.All[string](tx, "SELECT id FROM tasks WHERE run_id = ? AND NOT completed AND id IN (SELECT value FROM json_each(?))", r.RunID, task.After)
	if len(open) == 0 {
		return err
	}
	return fault.New("TASK_NOT_READY", "%s waits for %s", task.ID, text.Some(open, 5)).At(r.tasksPath(), task.Line).Hint("Finish those first; `comet state next %s` names a task that is ready.", r.Name)
}

func taskClaimed(r *row, c *claim) error {
	return fault.New("TASK_CLAIMED", "another agent holds %s until %s", c.TaskID, c.ExpiresAt).Hint("Take another with `comet state task-claim %s`.", r.Name)
}

// endClaim lets a task be ticked: it must be ready, and not another's.
func (s *Service) endClaim(tx *store.Tx, r *row, task *Task) error {
	c, err := claimOn(tx, r.RunID, string(task.ID))
	switch err = cmp.Or(err, requireReady(tx, r, task)); {
	case err != nil:
		return err
	case s.claimToken != "" && (c == nil || !s.owns(c)):
		return claimLost(r.Name)
	case c == nil:
		return nil
	case c.live(tx) && !s.owns(c):
		return taskClaimed(r, c)
	}
	return tx.Exec("DELETE FROM claims WHERE run_id = ? AND task_id = ?", r.RunID, c.TaskID)
}

// Claimed is the result of ClaimTask.
type Claimed struct {
	Position
	Task      *Task  `json:"task"`
	Token     string `json:"token"`
	ExpiresAt string `json:"expiresAt"`
	Revision  string `json:"revision"`
	// Resumed means that another agent had the task before, and may have left work.
	Resumed    bool        `json:"resumed"`
	Checkpoint *Checkpoint `json:"checkpoint"`
}

// ClaimTask gives the caller one ready task that nobody holds: the one named,
// or the first. With a token it renews that claim instead.
func (s *Service) ClaimTask(ctx context.Context, name, id string, lease time.Duration) (*Claimed, error) {
	c, err := s.findWritable(ctx, name, "task-claim", state.Build)
	if err != nil {
		return nil, err
	}
	result := &Claimed{Token: cmp.Or(s.claimToken, text.RandomID(20))}
	err = s.editTasks(ctx, c, "task-claim", func(tx *store.Tx, r *row, list *taskList) (entry *note, err error) {
		var held *claim
		switch {
		case list.NeedsIDs:
			return nil, fault.New("TASK_IDS_REQUIRED", "some tasks have no ID").At(r.tasksPath(), 0).Hint("Run `comet state tasks %s --assign-ids`.", r.Name)
		case s.claimToken != "":
			if held, err = s.heldClaim(tx, r); err == nil && id != "" && id != held.TaskID {
				err = fault.New("INVALID_ARGUMENT", "that token holds %s, not %s", held.TaskID, text.Clip(id, 100)).Hint("Leave out --token to claim another task.")
			} else if err == nil {
				result.Task, err = taskByID(tx, r, held.TaskID)
			}
		default:
			if result.Task, held, err = claimable(tx, r, list, id); err == nil {
				result.Resumed, entry = held.ExpiresAt != "", &note{"task.claim", fmt.Sprintf("claimed %s: %s", held.TaskID, result.Task.Text), nil}
			}
		}
		if err != nil {
			return nil, err
		}
		held.TokenHash, held.SessionID, held.LeaseMS = text.Hash(result.Token), s.actor.SessionID, lease.Milliseconds()
		err = held.renew(tx)
		result.ExpiresAt, result.Revision, result.Checkpoint = held.ExpiresAt, list.Revision, held.checkpoint()
		return entry, err
	})
	if err != nil {
		return nil, err
	}
	result.Position, err = s.Holding(result.Token).locate(ctx, c, quick)
	return result, err
}

// claimable returns a task that can be claimed, with its earlier claim or a new one.
func claimable(tx *store.Tx, r *row, list *taskList, id string) (task *Task, c *claim, err error) {
	if id == "" {
		task, err = firstReady(tx, r.RunID, true)
	} else if task, err = taskByID(tx, r, id); err == nil {
		err = requireReady(tx, r, task)
	}
	switch {
	case err != nil:
		return nil, nil, err
	case list.Completed == list.Total || task != nil && task.Completed:
		return nil, nil, fault.New("TASKS_DONE", "%s is ticked", cmp.Or(id, "every task")).Hint("Run `comet state next %s`.", r.Name)
	case task == nil:
		return nil, nil, fault.New("NO_TASK_READY", "each open task is held by another agent, or waits for one that is").Hint("Wait, then run `comet state task-claim %s` again.", r.Name)
	}
	if c, err = claimOn(tx, r.RunID, string(task.ID)); c != nil && c.live(tx) {
		err = taskClaimed(r, c)
	}
	return task, cmp.Or(c, &claim{RunID: r.RunID, TaskID: string(task.ID)}), err
}

// ReleaseTask gives a claimed task back, with its checkpoint: the token's, or else the Session's claim on id.
func (s *Service) ReleaseTask(ctx context.Context, name, id string) (*Position, error) {
	c, err := s.findWritable(ctx, name, "task-release")
	if err != nil {
		return nil, err
	}
	err = s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
		held, err := claimOn(tx, r.RunID, id)
		if id == "" {
			held, err = s.heldClaim(tx, r)
		}
		switch {
		case err != nil || held == nil || held.TokenHash == "":
			return nil, err
		case held.live(tx) && !s.owns(held):
			return nil, taskClaimed(r, held)
		}
		held.TokenHash = ""
		return &note{"task.release", "released " + held.TaskID, nil}, tx.Put("claims", "run_id, task_id", held)
	})
	if err != nil {
		return nil, err
	}
	position, err := s.Holding("").locate(ctx, c, quick)
	return &position, err
}

// checkpointClaim keeps a checkpoint with the caller's claim, whose lease it renews.
func (s *Service) checkpointClaim(tx *store.Tx, r *row, p *Checkpoint) error {
	held, err := s.heldClaim(tx, r)
	if err != nil {
		return err
	}
	if len(p.TaskIDs) != 1 || p.TaskIDs[0] != held.TaskID {
		return fault.New("CHECKPOINT_INVALID", "a claim's checkpoint is about its own task").Hint(`Give "taskIds":[%q].`, held.TaskID)
	}
	held.Checkpoint = text.Encode(p)
	return cmp.Or(held.renew(tx), storeReviewRounds(tx, r, p))
}

// ClaimSummary is one open claim.
type ClaimSummary struct {
	TaskID string `json:"taskId"`
	// Status is yours, held, lapsed or released.
	Status    string `json:"status"`
	ExpiresAt string `json:"expiresAt"`
	Stage     string `json:"stage,omitempty"`
}

// readClaims finds the next task, and the claims that bear on it: the caller's own first, then those left behind.
func (s *Service) readClaims(tx *store.Tx, runID string, l *loaded) error {
	claims, err := store.All[claim](tx, "SELECT * FROM claims WHERE run_id = ?1 AND task_id IN (SELECT id FROM tasks WHERE run_id = ?1 AND "+isReady+") ORDER BY expires_at", runID)
	if err != nil {
		return err
	}
	if l.Tasks.Next, err = firstReady(tx, runID, len(claims) > 0); l.Tasks.Next == nil && err == nil {
		l.Tasks.Next, err = firstReady(tx, runID, false)
		l.AllClaimed = true
	}
	order := []string{"yours", "lapsed", "released", "held"}
	status := func(c *claim) int {
		return slices.Index([]bool{s.owns(c) && (c.live(tx) || s.claimToken != ""), c.TokenHash != "" && !c.live(tx), c.TokenHash == "", true}, true)
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return status(&a) - status(&b) })
	for i, c := range claims {
		saved := c.checkpoint()
		summary := ClaimSummary{c.TaskID, order[status(&c)], c.ExpiresAt, cmp.Or(saved, &Checkpoint{}).Stage}
		if l.claims = append(l.claims, summary); i > 0 || summary.Status == "held" || summary.Status == "released" {
			continue
		}
		l.Claim = &rules.ClaimFacts{TaskID: c.TaskID, Lapsed: summary.Status == "lapsed"}
		if summary.Status == "yours" {
			l.Claim.Token, l.claimCheckpoint = s.claimToken, saved
		}
	}
	return err
}

// preferClaimCheckpoint makes the caller's own claim's checkpoint the one that it sees.
func (l *loaded) preferClaimCheckpoint() {
	if l.Claim == nil || l.Claim.Lapsed || l.claimCheckpoint == nil && l.Claim.Token == "" {
		return
	}
	p := l.claimCheckpoint
	l.checkpoint, l.checkpointStale, l.Checkpoint = p, p != nil && !tasks.SameRevision(l.list.Revision, p.Revision), nil
	if p != nil && !l.checkpointStale {
		l.Checkpoint = &rules.CheckpointFacts{TaskID: l.Claim.TaskID, Stage: p.Stage, Unresolved: len(p.Unresolved)}
	}
}
