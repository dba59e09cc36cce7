package tasklist

import (
	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/tasks"
)

// AddRemark ends tasks.md with an open task for a person's remark.
func (l *Lists) AddRemark(tx *store.Tx, r *changes.Row, words string) error {
	list, err := l.Mirror(tx, r)
	if err != nil {
		return err
	}
	if list.FileHash == "" {
		return fault.New("ARTIFACT_MISSING", "the file is missing").At(r.TasksPath(), 0).Hint("Restore it from Git.")
	}
	content := tasks.WithRemark(list.file.Text, words)
	parsed, err := tasks.Parse(list.file.Path, content)
	if err != nil {
		return err
	}
	if len(parsed.Tasks) != list.Total+1 {
		return fault.New("TASK_INVALID", "a task at its end would be hidden").At(r.TasksPath(), 0).
			Hint("Close the code block or comment that is open there.")
	}
	edited := list.edited(parsed.AssignIDs(content))
	if _, err := replaceRows(tx, r.RunID, edited); err != nil {
		return err
	}
	return tx.EditFile(l.Root, edited.Path, list.file.Raw, edited.Raw)
}
