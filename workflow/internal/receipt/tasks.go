package receipt

import (
	"maps"
	"slices"

	"comet/engine/store"
	"comet/workflow/internal/fingerprints"
	"comet/workflow/internal/tasklist"
)

// opened has the text of each task, by its ID, as Open was left.
const opened fingerprints.Moment = "opened"

// NoteTasks remembers the tasks that a change leaves Open with. They must have their IDs.
func NoteTasks(tx *store.Tx, runID string) error {
	all, err := tasklist.All(tx, runID)
	if err != nil {
		return err
	}
	agreed := fingerprints.Fingerprint{}
	for _, task := range all {
		agreed[string(task.ID)] = task.Text
	}
	return agreed.Save(tx, runID, opened)
}

// droppedTasks returns the noted tasks of which neither the ID nor the text is left.
func droppedTasks(tx *store.Tx, runID string) ([]string, error) {
	agreed, err := fingerprints.Load(tx, runID, opened)
	if agreed == nil {
		return nil, err
	}
	all, err := tasklist.All(tx, runID)
	kept := map[string]bool{}
	for _, task := range all {
		delete(agreed, string(task.ID))
		kept[task.Text] = true
	}
	return slices.DeleteFunc(slices.Sorted(maps.Values(agreed)), func(text string) bool { return kept[text] }), err
}
