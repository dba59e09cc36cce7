// Package tasklist keeps rows that mirror each change's tasks.md, ticks tasks, and lets agents claim them.
package tasklist

import (
	"context"
	"fmt"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/fingerprints"
	"comet/workflow/internal/tasks"
)

// Lists works on the task lists of one worktree, for one caller.
type Lists struct {
	Changes changes.Table
	Root    files.Dir
	// Token is the claim that the caller speaks for, or "".
	Token string
	// OnFirstTick runs in the transaction that finishes a change's first task.
	OnFirstTick func(*store.Tx, *changes.Row) error

	synced syncedPlan
}

// List summarizes tasks.md as it was at FileHash, which is "" for no file.
type List struct {
	RunID     string                  `db:"run_id"`
	FileHash  string                  `db:"file_hash"`
	Revision  string                  `db:"revision"`
	Total     int                     `db:"total"`
	Completed int                     `db:"completed"`
	NeedsIDs  bool                    `db:"needs_ids"`
	Issues    store.List[fault.Issue] `db:"issues"`

	file *files.File // set by Mirror
}

const taskColumns = "id, text, completed, line, mark_start, mark_end, waits_for"

func storedList(tx *store.Tx, runID string) (*List, error) {
	list := &List{RunID: runID}
	_, err := tx.Get(list, "SELECT * FROM task_lists WHERE run_id = ?", runID)
	return list, err
}

// All returns a change's tasks in the file's order.
func All(tx *store.Tx, runID string) ([]tasks.Task, error) {
	return store.All[tasks.Task](tx, "SELECT "+taskColumns+" FROM tasks WHERE run_id = ? ORDER BY position", runID)
}

// ByID returns a task that must exist.
func ByID(tx *store.Tx, r *changes.Row, id string) (*tasks.Task, error) {
	query := "SELECT " + taskColumns + " FROM tasks WHERE run_id = ? AND id = ? AND id <> ''"
	task, err := store.One[tasks.Task](tx, query, r.RunID, id)
	if task != nil || err != nil {
		return task, err
	}
	return nil, fault.New("TASK_NOT_FOUND", "no task has the ID %q", text.Clip(id, 100)).At(r.TasksPath(), 0).
		Hint("List the IDs with `comet state tasks %s`.", r.Name)
}

// OpenAmong returns those of ids that are not ticked, in the file's order.
func OpenAmong(tx *store.Tx, runID string, ids store.List[string]) ([]string, error) {
	return store.All[string](tx, `SELECT id FROM tasks
		WHERE run_id = ? AND NOT completed AND id IN (SELECT value FROM json_each(?)) ORDER BY position`, runID, ids)
}

// Ticks maps each task's ID to whether it is ticked.
func Ticks(tx *store.Tx, runID string) (map[text.Opt]bool, error) {
	// One row for all tasks: scanning a row costs more than splitting a string.
	const query = "SELECT coalesce(group_concat(completed || id, ' '), '') FROM tasks WHERE run_id = ? AND id <> ''"
	var joined string
	if _, err := tx.Get(&joined, query, runID); err != nil {
		return nil, err
	}
	done := make(map[text.Opt]bool, len(joined)/10)
	for entry := range strings.FieldsSeq(joined) {
		done[text.Opt(entry[1:])] = entry[0] == '1'
	}
	return done, nil
}

// ReadFile returns tasks.md as it is now, and its hash, which is "" for no file.
func (l *Lists) ReadFile(r *changes.Row) (raw []byte, hash string, err error) {
	if raw, err = l.Root.Read(r.TasksPath(), files.MaxDocument); raw != nil {
		hash = text.Hash(raw)
	}
	return raw, hash, err
}

// View runs fn on a snapshot in which the rows mirror tasks.md, taking the write
// lock only if the file has changed. Away from home the rows stand as they are.
func (l *Lists) View(ctx context.Context, c *changes.Change, fn func(*store.Tx, *List) error) error {
	mirrored := c.Active() && c.Away == nil
	hash := ""
	if mirrored {
		var err error
		if _, hash, err = l.ReadFile(&c.Row); err != nil {
			return err
		}
	}
	stale := false
	err := l.Changes.DB.Read(ctx, func(tx *store.Tx) error {
		list, err := storedList(tx, c.RunID)
		if stale = mirrored && list.FileHash != hash; stale || err != nil {
			return err
		}
		return fn(tx, list)
	})
	if !stale || err != nil {
		return err
	}
	return l.Changes.DB.Write(ctx, func(tx *store.Tx) error {
		r, err := changes.ByID(tx, c.RunID)
		if err != nil {
			return err
		}
		if r == nil {
			return changes.Moved(c.Name)
		}
		list, err := l.Mirror(tx, r)
		if err != nil {
			return err
		}
		return fn(tx, list)
	})
}

// Refresh brings a change's rows up to its tasks.md.
func (l *Lists) Refresh(ctx context.Context, c *changes.Change) error {
	return l.View(ctx, c, func(*store.Tx, *List) error { return nil })
}

// Tasks returns every task, as tasks.md has them now.
func (l *Lists) Tasks(ctx context.Context, c *changes.Change) (all []tasks.Task, err error) {
	err = l.View(ctx, c, func(tx *store.Tx, _ *List) (err error) {
		all, err = All(tx, c.RunID)
		return err
	})
	return all, err
}

// Mirror brings the rows up to tasks.md, under the write lock.
func (l *Lists) Mirror(tx *store.Tx, r *changes.Row) (*List, error) {
	stored, err := storedList(tx, r.RunID)
	if err != nil {
		return nil, err
	}
	raw, hash, err := l.ReadFile(r)
	if err != nil {
		return nil, err
	}
	stored.file = &files.File{Path: r.TasksPath(), Raw: raw}
	if stored.file.Text, err = text.Decode(r.TasksPath(), raw); err != nil {
		return nil, err
	}
	if hash == stored.FileHash {
		return stored, nil
	}
	list, err := replaceRows(tx, r.RunID, stored.file)
	if err != nil || list.Completed == stored.Completed {
		return list, err
	}
	if stored.Completed == 0 && r.Active() {
		if err := l.firstTickByHand(tx, r); err != nil {
			return nil, err
		}
	}
	if stored.FileHash == "" {
		return list, nil
	}
	summary := fmt.Sprintf("tasks.md was edited: %d of %d done", list.Completed, list.Total)
	if err := l.Changes.Log(tx, r, "task.edit", summary); !fault.Is(err, "RECOVERY_REQUIRED") {
		return list, err
	}
	return list, nil // reads go on while the journal is damaged
}

// firstTickByHand keeps a wording that was noted earlier: an edit since may have come after the tick.
func (l *Lists) firstTickByHand(tx *store.Tx, r *changes.Row) error {
	noted, err := fingerprints.Load(tx, r.RunID, fingerprints.Ticked)
	if noted != nil || err != nil {
		return err
	}
	return l.OnFirstTick(tx, r)
}

func replaceRows(tx *store.Tx, runID string, file *files.File) (*List, error) {
	parsed, err := tasks.Parse(file.Path, file.Text)
	if err != nil {
		return nil, err
	}
	list := &List{
		RunID: runID, Total: len(parsed.Tasks), Completed: parsed.Completed(), NeedsIDs: parsed.NeedsIDs(),
		Issues: parsed.Issues, file: file,
	}
	if file.Raw != nil {
		list.FileHash, list.Revision = text.Hash(file.Raw), parsed.Revision
	}
	if err := tx.Exec("DELETE FROM tasks WHERE run_id = ?", runID); err != nil {
		return nil, err
	}
	const insert = "INSERT INTO tasks (run_id, position, " + taskColumns + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
	err = tx.ExecEach(insert, list.Total, func(i int) []any {
		t := parsed.Tasks[i]
		return []any{runID, i + 1, string(t.ID), t.Text, t.Completed, t.Line, t.MarkStart, t.MarkEnd, t.After}
	})
	if err != nil {
		return nil, err
	}
	return list, tx.Put("task_lists", "run_id", list)
}
