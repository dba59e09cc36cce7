package tasklist

import (
	"slices"

	"comet/engine/store"
	"comet/workflow/internal/tasks"
)

// Standing is how a claim bears on the caller.
type Standing string

// The standings, in the order in which they concern the caller.
const (
	Yours    Standing = "yours"
	Lapsed   Standing = "lapsed"
	Released Standing = "released"
	Held     Standing = "held"
)

func (s Standing) rank() int { return slices.Index([]Standing{Yours, Lapsed, Released, Held}, s) }

// OpenClaim is a claim on a task that is ready.
type OpenClaim struct {
	Claim
	Standing Standing
}

// Queue is what is left to do, as the caller sees it.
type Queue struct {
	// Next is the first task that is ready: a free one, unless AllClaimed.
	Next       *tasks.Task
	AllClaimed bool
	// Claims has the caller's own first, then those that were left behind.
	Claims []OpenClaim
}

// Conditions on a row of tasks, whose run_id is ?1.
const (
	isReady = `NOT completed AND (waits_for = '[]' OR NOT EXISTS (SELECT 1 FROM json_each(waits_for)
		WHERE value IN (SELECT id FROM tasks WHERE run_id = ?1 AND NOT completed)))`
	isFree     = "id NOT IN (SELECT task_id FROM claims WHERE run_id = ?1 AND token_hash <> '' AND expires_at > ?2)"
	readyTasks = "SELECT " + taskColumns + " FROM tasks WHERE run_id = ?1 AND " + isReady
)

func firstReady(tx *store.Tx, runID string) (*tasks.Task, error) {
	// Most tasks wait for none, and this query costs far less to compile.
	const firstOpen = "SELECT " + taskColumns + " FROM tasks WHERE run_id = ? AND NOT completed ORDER BY position LIMIT 1"
	task, err := store.One[tasks.Task](tx, firstOpen, runID)
	if task == nil || len(task.After) == 0 {
		return task, err
	}
	return store.One[tasks.Task](tx, readyTasks+" ORDER BY position LIMIT 1", runID)
}

func firstFree(tx *store.Tx, runID string) (*tasks.Task, error) {
	return store.One[tasks.Task](tx, readyTasks+" AND "+isFree+" ORDER BY position LIMIT 1", runID, tx.Timestamp())
}

// Queue finds the next task. Most changes never have a claim, and skip the work of weighing them.
func (l *Lists) Queue(tx *store.Tx, runID string) (q Queue, err error) {
	claimed, err := tx.Exists("SELECT 1 FROM claims WHERE run_id = ?", runID)
	if err != nil {
		return q, err
	}
	if claimed {
		if q.Claims, err = l.openClaims(tx, runID); err != nil {
			return q, err
		}
		if q.Next, err = firstFree(tx, runID); q.Next != nil || err != nil {
			return q, err
		}
	}
	q.Next, err = firstReady(tx, runID)
	q.AllClaimed = claimed || q.Next == nil
	return q, err
}

func (l *Lists) openClaims(tx *store.Tx, runID string) ([]OpenClaim, error) {
	claims, err := store.All[Claim](tx, `SELECT * FROM claims WHERE run_id = ?1
		AND task_id IN (SELECT id FROM tasks WHERE run_id = ?1 AND `+isReady+") ORDER BY expires_at", runID)
	open := make([]OpenClaim, len(claims))
	for i, claim := range claims {
		open[i] = OpenClaim{claim, l.standing(tx, &claim)}
	}
	slices.SortStableFunc(open, func(a, b OpenClaim) int { return a.Standing.rank() - b.Standing.rank() })
	return open, err
}

func (l *Lists) standing(tx *store.Tx, c *Claim) Standing {
	switch {
	case l.owns(c) && (c.live(tx) || l.Token != ""):
		return Yours
	case c.released():
		return Released
	case !c.live(tx):
		return Lapsed
	}
	return Held
}
