package workflow

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// Task is one checkbox of tasks.md.
type Task = tasks.Task

// Progress counts a change's tasks.
type Progress struct {
	Total     int `json:"total"`
	Completed int `json:"completed"`
}

// Tasks is the result of the task commands.
type Tasks struct {
	Position
	Authority string `json:"authority"`
	Revision  string `json:"revision"`
	NeedsIDs  bool   `json:"needsIds"`
	// PlanSync is none, synced or mapping-required.
	PlanSync string `json:"planSync"`
	// Tasks is all of them from ListTasks, the ticked one from CompleteTask, and none from SyncPlan.
	Tasks    []Task        `json:"tasks"`
	Progress Progress      `json:"progress"`
	Issues   []fault.Issue `json:"issues"`
}

const mappingRequired = "mapping-required"

func (s *Service) tasksResult(ctx context.Context, c *change, listed []Task, synced bool) (*Tasks, error) {
	f, err := s.facts(ctx, c, quick)
	if err != nil {
		return nil, err
	}
	t := f.Tasks
	result := &Tasks{Position: s.position(c, f), Authority: t.Path, Revision: t.Revision, NeedsIDs: t.NeedsIDs, PlanSync: "none",
		Tasks: text.List(listed), Progress: Progress{t.Total, t.Completed}, Issues: text.List(t.Issues)}
	if len(f.Unmapped) > 0 {
		result.PlanSync = mappingRequired
	} else if synced {
		result.PlanSync = "synced"
	}
	return result, nil
}

func (l *taskList) require(r *row) error {
	switch {
	case l.FileHash == "":
		return fault.New("ARTIFACT_MISSING", "the file is missing").At(r.tasksPath(), 0).Hint("Write it, or restore it from Git.")
	case l.Total == 0:
		return fault.New("TASKS_EMPTY", "there is no task").At(r.tasksPath(), 0).Listing(l.Issues).Hint("Add a line such as `- [ ] what to do`.")
	}
	return nil
}

// ListTasks returns every task, after giving IDs to those without if assign is set.
func (s *Service) ListTasks(ctx context.Context, name string, assign bool) (*Tasks, error) {
	c, err := s.find(ctx, name)
	if err == nil && assign {
		err = s.editTasks(ctx, c, "--assign-ids", func(tx *store.Tx, r *row, list *taskList) (*note, error) { return s.assignIDs(tx, r, list) })
	}
	if err != nil {
		return nil, err
	}
	var listed []Task
	err = s.withTasks(ctx, c, func(tx *store.Tx, _ *taskList) (err error) {
		listed, err = allTasks(tx, c.RunID)
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.tasksResult(ctx, c, listed, false)
}

// editTasks runs fn under the write lock, on tasks that exist, before Verify.
func (s *Service) editTasks(ctx context.Context, c *change, operation string, fn func(*store.Tx, *row, *taskList) (*note, error)) error {
	if err := c.writable(); err != nil {
		return err
	}
	return s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
		phases := []string{state.Open, state.Design, state.Build}
		if operation == "task-complete" {
			phases = phases[2:]
		}
		if err := r.inPhase(operation, phases...); err != nil {
			return nil, err
		}
		list, err := s.mirror(tx, r)
		if err == nil {
			err = list.require(r)
		}
		if err != nil {
			return nil, err
		}
		return fn(tx, r, list)
	})
}

func (s *Service) assignIDs(tx *store.Tx, r *row, list *taskList) (*note, error) {
	if !list.NeedsIDs {
		return nil, nil
	}
	parsed, err := tasks.Parse(list.file.Path, list.file.Text)
	if err != nil {
		return nil, err
	}
	edited := &files.File{Path: list.file.Path, Text: parsed.AssignIDs(list.file.Text)}
	if edited.Raw = list.file.Edited(edited.Text); len(edited.Raw) > files.MaxDocument {
		return nil, fault.New("TOO_LARGE", "with IDs it would pass the limit of 8 MiB").At(edited.Path, 0).Hint("Split the change.")
	}
	if _, err := storeTasks(tx, r.RunID, edited); err != nil {
		return nil, err
	}
	return &note{"task.assign", "assigned task IDs", nil}, tx.EditFile(s.project.Root, edited.Path, list.file.Raw, edited.Raw)
}

// CompleteTask ticks one task, provided that the tasks are still as the caller read them.
func (s *Service) CompleteTask(ctx context.Context, name, id, revision string) (*Tasks, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	var task *Task
	synced := false
	err = s.editTasks(ctx, c, "task-complete", func(tx *store.Tx, r *row, list *taskList) (_ *note, err error) {
		switch {
		case !tasks.SameRevision(list.Revision, revision):
			return nil, fault.New("REVISION_CONFLICT", "tasks.md is not at the revision given").At(r.tasksPath(), 0).
				Hint("Re-read the task with `comet state tasks %s`, and check that the work still meets it before you tick it.", r.Name)
		case list.NeedsIDs:
			return nil, fault.New("TASK_IDS_REQUIRED", "some tasks have no ID").At(r.tasksPath(), 0).Hint("Run `comet state tasks %s --assign-ids`.", r.Name)
		}
		task, synced, err = s.tick(tx, r, list, id)
		return nil, err
	})
	if err != nil {
		return nil, err
	}
	task.Text = text.Clip(task.Text, briefText)
	return s.tasksResult(ctx, c, []Task{*task}, synced)
}

func taskByID(tx *store.Tx, r *row, id string) (*Task, error) {
	task, err := store.One[Task](tx, "SELECT "+taskColumns+" FROM tasks WHERE run_id = ? AND id = ? AND id <> ''", r.RunID, id)
	if task == nil && err == nil {
		err = fault.New("TASK_NOT_FOUND", "no task has the ID %q", text.Clip(id, 100)).At(r.tasksPath(), 0).Hint("List the IDs with `comet state tasks %s`.", r.Name)
	}
	return task, err
}

// tick marks a task done. tasks.md is the authority, so it is written last and
// under the lock: if the commit is then lost, the next command mirrors the tick.
func (s *Service) tick(tx *store.Tx, r *row, list *taskList, id string) (task *Task, synced bool, err error) {
	if task, err = taskByID(tx, r, id); err != nil {
		return nil, false, err
	}
	if task.Completed { // perhaps by a run that was killed before its commit
		if err := tx.Exec("DELETE FROM claims WHERE run_id = ? AND task_id = ?", r.RunID, id); err != nil {
			return nil, false, err
		}
		synced, err = s.syncPlan(tx, r)
		return task, synced, err
	}
	if err := s.endClaim(tx, r, task); err != nil {
		return nil, false, err
	}
	task.Completed = true
	edited := &files.File{Path: list.file.Path, Text: tasks.Mark(list.file.Text, []Task{*task}, func(Task) string { return "x" })}
	edited.Raw = list.file.Edited(edited.Text)
	if string(list.file.Text[task.MarkStart:task.MarkEnd]) == " " { // one byte changes, so the other rows stay true
		err = tx.Exec("UPDATE tasks SET completed = 1 WHERE run_id = ? AND id = ?", r.RunID, id)
		if err == nil {
			err = tx.Exec("UPDATE task_lists SET completed = completed + 1, file_hash = ? WHERE run_id = ?", text.Hash(edited.Raw), r.RunID)
		}
	} else {
		_, err = storeTasks(tx, r.RunID, edited)
	}
	if err == nil {
		err = s.log(tx, r, &note{"task.complete", fmt.Sprintf("ticked %s: %s", id, task.Text), nil})
	}
	if err == nil {
		synced, err = s.syncPlan(tx, r)
	}
	if err == nil {
		err = s.project.Root.Replace(edited.Path, edited.Raw)
	}
	return task, synced, err
}

// syncPlan copies the ticks into a legacy plan, and reports whether there is one.
// A plan that cannot be read is the guard's to report.
func (s *Service) syncPlan(tx *store.Tx, r *row) (bool, error) {
	document := docs.Read(s.project.Root, string(r.Plan), r.Name)
	plan := s.parsePlan(&document)
	if plan == nil || !plan.Legacy() {
		return false, nil
	}
	done, err := ticks(tx, r.RunID)
	if err != nil {
		return false, err
	}
	synced, changed := plan.Synced(done)
	if s.synced = (syncedPlan{synced, plan}); changed {
		err = tx.EditFile(s.project.Root, document.Path, document.File.Raw, document.File.Edited(synced))
	}
	return true, err
}

// syncedPlan spares a tick the second parse of a long plan: what maps to which task does not depend on the marks.
type syncedPlan struct {
	text []byte
	plan *tasks.Plan
}

// planToMap is parsePlan for a caller that does not look at the marks.
func (s *Service) planToMap(document *docs.Document) *tasks.Plan {
	if s.synced.plan != nil && document.File != nil && bytes.Equal(document.File.Text, s.synced.text) {
		return s.synced.plan
	}
	return s.parsePlan(document)
}

// parsePlan returns nil for a plan that is absent or unreadable, and records why in document.
func (s *Service) parsePlan(document *docs.Document) *tasks.Plan {
	if document.File == nil {
		return nil
	}
	plan, err := tasks.ParsePlan(document.Path, document.File.Text)
	if err != nil {
		document.File, document.Err = nil, err
	}
	return plan
}

// SyncPlan copies the ticks into a legacy plan whose checkboxes all map to tasks.
func (s *Service) SyncPlan(ctx context.Context, name string) (*Tasks, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	f, err := s.facts(ctx, c, quick)
	if err != nil {
		return nil, err
	}
	if f.PlanDocument.Err != nil {
		return nil, f.PlanDocument.Err
	}
	synced := false
	err = s.editTasks(ctx, c, "sync-plan", func(tx *store.Tx, r *row, _ *taskList) (_ *note, err error) {
		if len(f.Unmapped) == 0 {
			synced, err = s.syncPlan(tx, r)
		}
		return nil, err
	})
	if err != nil {
		return nil, err
	}
	result, err := s.tasksResult(ctx, c, nil, synced)
	if err != nil || result.PlanSync != mappingRequired {
		return result, err
	}
	for _, unmapped := range f.Unmapped[:min(len(f.Unmapped), rules.NamedUnmapped)] {
		result.Issues = append(result.Issues, unmapped.Issue(string(c.Plan)))
	}
	return result, fault.New("PLAN_MAPPING_REQUIRED", "the plan and tasks.md do not correspond in %s", text.Count(len(f.Unmapped), "place")).
		Listing(result.Issues).Hint("Map each by its ID, then run `comet state sync-plan %s` again.", c.Name)
}

// CheckOff confirms that a file has exactly one task with this text, and that it is ticked.
func (s *Service) CheckOff(name, wanted string) (*Task, error) {
	rel, err := s.project.Rel(name)
	if err != nil {
		return nil, err
	}
	document := docs.Read(s.project.Root, rel, "")
	if document.File == nil {
		return nil, refusal("ARTIFACT_MISSING", document.Problems(), "cannot read %s", rel)
	}
	list, err := tasks.Parse(rel, document.File.Text)
	if err != nil {
		return nil, err
	}
	matches := slices.DeleteFunc(list.Tasks, func(t Task) bool { return text.OneLine(t.Text) != text.OneLine(wanted) })
	switch {
	case len(matches) != 1:
		return nil, fault.New("TASK_NOT_FOUND", "expected one task with that text, and found %d", len(matches)).At(rel, 0).Hint("Give the task's whole text, without its box and ID marker.")
	case !matches[0].Completed:
		return nil, fault.New("TASKS_OPEN", "the task is not ticked").At(rel, matches[0].Line).Hint("Tick it with `comet state task-complete` once its work is verified.")
	}
	return &matches[0], nil
}
