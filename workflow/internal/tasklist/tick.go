package tasklist

import (
	"context"
	"fmt"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// operation is an edit of the tasks: its name for messages, and the phases that allow it.
type operation struct {
	name   string
	phases []string
}

func inBuild(name string) operation { return operation{name, []string{state.Build}} }

func beforeVerify(name string) operation {
	return operation{name, []string{state.Open, state.Design, state.Build}}
}

// edit runs fn under the write lock, on tasks that exist.
func (l *Lists) edit(
	ctx context.Context, c *changes.Change, op operation, fn func(*store.Tx, *changes.Row, *List) error,
) error {
	if err := c.RequireWorkable(); err != nil {
		return err
	}
	return l.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := r.InPhase(op.name, op.phases...); err != nil {
			return err
		}
		list, err := l.Mirror(tx, r)
		switch {
		case err != nil:
			return err
		case list.FileHash == "":
			return fault.New("ARTIFACT_MISSING", "the file is missing").At(r.TasksPath(), 0).
				Hint("Write it, or restore it from Git.")
		case list.Total == 0:
			return fault.New("TASKS_EMPTY", "there is no task").At(r.TasksPath(), 0).Listing(list.Issues).
				Hint("Add a line such as `- [ ] what to do`.")
		}
		return fn(tx, r, list)
	})
}

func idsRequired(r *changes.Row) error {
	return fault.New("TASK_IDS_REQUIRED", "some tasks have no ID").At(r.TasksPath(), 0).
		Hint("Run `comet state tasks %s --assign-ids`.", r.Name)
}

// AssignIDs gives an ID to each task that has none.
func (l *Lists) AssignIDs(ctx context.Context, c *changes.Change) error {
	return l.edit(ctx, c, beforeVerify("--assign-ids"), func(tx *store.Tx, r *changes.Row, list *List) error {
		if !list.NeedsIDs {
			return nil
		}
		if err := l.AssignIDsTx(tx, r); err != nil {
			return err
		}
		return l.Changes.Log(tx, r, "task.assign", "assigned task IDs")
	})
}

// AssignIDsTx is AssignIDs within the caller's transaction.
func (l *Lists) AssignIDsTx(tx *store.Tx, r *changes.Row) error {
	list, err := l.Mirror(tx, r)
	if err != nil || !list.NeedsIDs {
		return err
	}
	parsed, err := tasks.Parse(list.file.Path, list.file.Text)
	if err != nil {
		return err
	}
	edited := list.edited(parsed.AssignIDs(list.file.Text))
	if len(edited.Raw) > files.MaxDocument {
		return fault.New("TOO_LARGE", "with IDs it would pass the limit of 8 MiB").At(edited.Path, 0).
			Hint("Split the change.")
	}
	if _, err := replaceRows(tx, r.RunID, edited); err != nil {
		return err
	}
	return tx.EditFile(l.Root, edited.Path, list.file.Raw, edited.Raw)
}

func (l *List) edited(content []byte) *files.File {
	return &files.File{Path: l.file.Path, Text: content, Raw: l.file.Edited(content)}
}

// Tick is a task that is now done.
type Tick struct {
	Task *tasks.Task
	// PlanSynced means that the plan document copies the ticks, and shows this one.
	PlanSynced bool
}

// Complete ticks one task, provided that the tasks are still as the caller read them.
func (l *Lists) Complete(ctx context.Context, c *changes.Change, id, revision string) (tick Tick, err error) {
	err = l.edit(ctx, c, inBuild("task-complete"), func(tx *store.Tx, r *changes.Row, list *List) (err error) {
		if !tasks.SameRevision(list.Revision, revision) {
			return fault.New("REVISION_CONFLICT", "tasks.md is not at the revision given").At(r.TasksPath(), 0).
				Hint("Re-read the task with `comet state tasks %s`, "+
					"and check that the work still meets it before you tick it.", r.Name)
		}
		if list.NeedsIDs {
			return idsRequired(r)
		}
		tick, err = l.tick(tx, r, list, id)
		return err
	})
	return tick, err
}

// CompleteFix ticks the one task that `comet fix` wrote.
func (l *Lists) CompleteFix(ctx context.Context, c *changes.Change) error {
	return l.edit(ctx, c, inBuild("task-complete"), func(tx *store.Tx, r *changes.Row, list *List) error {
		_, err := l.tick(tx, r, list, r.FixTask)
		return err
	})
}

// tick marks a task done. tasks.md is the authority, so it is written last and
// under the lock: if the commit is then lost, the next command mirrors the tick.
func (l *Lists) tick(tx *store.Tx, r *changes.Row, list *List, id string) (Tick, error) {
	task, err := ByID(tx, r, id)
	if err != nil {
		return Tick{}, err
	}
	if task.Completed { // perhaps by a run that was killed before its commit
		if err := dropClaim(tx, r.RunID, id); err != nil {
			return Tick{}, err
		}
		synced, err := l.syncPlan(tx, r)
		return Tick{task, synced}, err
	}
	if err := l.endClaim(tx, r, task); err != nil {
		return Tick{}, err
	}
	task.Completed = true
	edited := list.edited(tasks.Mark(list.file.Text, []tasks.Task{*task}, func(tasks.Task) string { return "x" }))
	if err := tickRows(tx, list, task, edited); err != nil {
		return Tick{}, err
	}
	if list.Completed == 0 {
		if err := l.OnFirstTick(tx, r); err != nil {
			return Tick{}, err
		}
	}
	if err := l.Changes.Log(tx, r, "task.complete", fmt.Sprintf("ticked %s: %s", id, task.Text)); err != nil {
		return Tick{}, err
	}
	synced, err := l.syncPlan(tx, r)
	if err != nil {
		return Tick{}, err
	}
	return Tick{task, synced}, l.Root.Replace(edited.Path, edited.Raw)
}

func tickRows(tx *store.Tx, list *List, task *tasks.Task, edited *files.File) error {
	if string(list.file.Text[task.MarkStart:task.MarkEnd]) != " " { // the offsets of later tasks may move
		_, err := replaceRows(tx, list.RunID, edited)
		return err
	}
	err := tx.Exec("UPDATE tasks SET completed = 1 WHERE run_id = ? AND id = ?", list.RunID, string(task.ID))
	if err != nil {
		return err
	}
	const count = "UPDATE task_lists SET completed = completed + 1, file_hash = ? WHERE run_id = ?"
	return tx.Exec(count, text.Hash(edited.Raw), list.RunID)
}

// CheckOff confirms that a file has exactly one task with this text, and that it is ticked.
func (l *Lists) CheckOff(path, wanted string) (*tasks.Task, error) {
	document := docs.Read(l.Root, path, "")
	if document.File == nil {
		return nil, fault.Refusal("ARTIFACT_MISSING", document.Problems(), "cannot read %s", path)
	}
	list, err := tasks.Parse(path, document.File.Text)
	if err != nil {
		return nil, err
	}
	differs := func(t tasks.Task) bool { return text.OneLine(t.Text) != text.OneLine(wanted) }
	switch matches := slices.DeleteFunc(list.Tasks, differs); {
	case len(matches) != 1:
		return nil, fault.New("TASK_NOT_FOUND", "expected one task with that text, and found %d", len(matches)).
			At(path, 0).Hint("Give the task's whole text, without its box and ID marker.")
	case !matches[0].Completed:
		return nil, fault.New("TASKS_OPEN", "the task is not ticked").At(path, matches[0].Line).
			Hint("Tick it with `comet state task-complete` once its work is verified.")
	default:
		return &matches[0], nil
	}
}
