package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/tasks"
)

// taskList summarizes tasks.md as it was at FileHash, which is "" for no file.
type taskList struct {
	RunID     string                  `db:"run_id"`
	FileHash  string                  `db:"file_hash"`
	Revision  string                  `db:"revision"`
	Total     int                     `db:"total"`
	Completed int                     `db:"completed"`
	NeedsIDs  bool                    `db:"needs_ids"`
	Issues    store.List[fault.Issue] `db:"issues"`

	file *files.File // set by mirror
}

const taskColumns = "id, text, completed, line, mark_start, mark_end, waits_for"

func storedList(tx *store.Tx, runID string) (*taskList, error) {
	list := &taskList{RunID: runID}
	_, err := tx.Get(list, "SELECT * FROM task_lists WHERE run_id = ?", runID)
	return list, err
}

func allTasks(tx *store.Tx, runID string) ([]tasks.Task, error) {
	return store.All[tasks.Task](tx, "SELECT "+taskColumns+" FROM tasks WHERE run_id = ? ORDER BY position", runID)
}

func (s *Service) tasksFile(r *row) (raw []byte, hash string, err error) {
	if raw, err = s.project.Root.Read(r.tasksPath(), files.MaxDocument); raw != nil {
		hash = text.Hash(raw)
	}
	return raw, hash, err
}

// withTasks runs fn on a snapshot in which the rows mirror tasks.md, taking the
// write lock only if the file has changed. Away from home the rows stand as they are.
func (s *Service) withTasks(ctx context.Context, c *change, fn func(*store.Tx, *taskList) error) error {
	mirrored := c.Active() && c.away == nil
	hash := ""
	if mirrored {
		var err error
		if _, hash, err = s.tasksFile(&c.row); err != nil {
			return err
		}
	}
	stale := false
	err := s.db.Read(ctx, func(tx *store.Tx) error {
		list, err := storedList(tx, c.RunID)
		if stale = mirrored && list.FileHash != hash; stale || err != nil {
			return err
		}
		return fn(tx, list)
	})
	if !stale || err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		r, err := rowByID(tx, c.RunID)
		if err != nil || r == nil {
			return cmp.Or(err, moved(c.Name))
		}
		list, err := s.mirror(tx, r)
		if err != nil {
			return err
		}
		return fn(tx, list)
	})
}

// Refresh brings the rows of this worktree's changes up to their files, for a
// reader of the views. One unreadable file does not hold back the other changes.
func (s *Service) Refresh(ctx context.Context) error {
	found, err := s.survey(ctx, false)
	for _, entry := range found {
		if entry.change != nil {
			err = errors.Join(err, s.withTasks(ctx, entry.change, func(*store.Tx, *taskList) error { return nil }))
		}
	}
	return err
}

// mirror brings the rows up to tasks.md, under the write lock.
func (s *Service) mirror(tx *store.Tx, r *row) (*taskList, error) {
	list, err := storedList(tx, r.RunID)
	if err != nil {
		return nil, err
	}
	raw, hash, err := s.tasksFile(r)
	if err != nil {
		return nil, err
	}
	file := &files.File{Path: r.tasksPath(), Raw: raw}
	if file.Text, err = text.Decode(file.Path, raw); err != nil {
		return nil, err
	}
	if list.file = file; hash == list.FileHash {
		return list, nil
	}
	ticked, known := list.Completed, list.FileHash != ""
	if list, err = storeTasks(tx, r.RunID, file); err != nil || !known || list.Completed == ticked {
		return list, err
	}
	err = s.log(tx, r, &note{"task.edit", fmt.Sprintf("tasks.md was edited: %d of %d done", list.Completed, list.Total), nil})
	if fault.Is(err, "RECOVERY_REQUIRED") { // reads go on while the journal is damaged
		err = nil
	}
	return list, err
}

// storeTasks replaces the rows with those of file.
func storeTasks(tx *store.Tx, runID string, file *files.File) (*taskList, error) {
	parsed, err := tasks.Parse(file.Path, file.Text)
	if err != nil {
		return nil, err
	}
	list := &taskList{RunID: runID, Total: len(parsed.Tasks), Completed: parsed.Completed(), NeedsIDs: parsed.NeedsIDs(), Issues: parsed.Issues, file: file}
	if file.Raw != nil {
		list.FileHash, list.Revision = text.Hash(file.Raw), parsed.Revision
	}
	if err := tx.Exec("DELETE FROM tasks WHERE run_id = ?", runID); err != nil {
		return nil, err
	}
	err = tx.ExecEach("INSERT INTO tasks (run_id, position, "+taskColumns+") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", list.Total, func(i int) []any {
		t := parsed.Tasks[i]
		return []any{runID, i + 1, string(t.ID), t.Text, t.Completed, t.Line, t.MarkStart, t.MarkEnd, t.After}
	})
	if err != nil {
		return nil, err
	}
	return list, tx.Put("task_lists", "run_id", list)
}

// ticks maps each task's ID to whether it is ticked.
func ticks(tx *store.Tx, runID string) (map[text.Opt]bool, error) {
	// One row for all tasks: scanning a row costs more than splitting a string.
	var joined string
	if _, err := tx.Get(&joined, "SELECT coalesce(group_concat(completed || id, ' '), '') FROM tasks WHERE run_id = ? AND id <> ''", runID); err != nil {
		return nil, err
	}
	done := make(map[text.Opt]bool, len(joined)/10)
	for entry := range strings.FieldsSeq(joined) {
		done[text.Opt(entry[1:])] = entry[0] == '1'
	}
	return done, nil
}
