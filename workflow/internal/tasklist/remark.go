package tasklist

import (
	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/tasks"
)

// AddRemarks ends tasks.md with an open task for each of a person's remarks.
func (l *Lists) AddRemarks(tx *store.Tx, r *changes.Row, remarks []string) error {
	list, err := l.Mirror(tx, r)
	if err != nil {
		return err
	}
	if list.FileHash == "" {
		return fault.New("ARTIFACT_MISSING", "the file is missing").At(r.TasksPath(), 0).Hint("Restore it from Git.")
	}
	content := list.file.Text
	for _, words := range remarks {
		content = tasks.WithRemark(content, words)
	}
	parsed, err := tasks.Parse(list.file.Path, content)
	if err != nil {
		return err
	}
	if len(parsed.Tasks) != list.Total+len(remarks) {
		return fault.New("TASK_INVALID", "a task at its end would be hidden").At(r.TasksPath(), 0).
			Hint("Close the code block or comment that is open there.")
	}
	edited := list.edited(parsed.AssignIDs(content))
	if _, err := replaceRows(tx, r.RunID, edited); err != nil {
		return err
	}
	return tx.EditFile(l.Root, edited.Path, list.file.Raw, edited.Raw)
}
