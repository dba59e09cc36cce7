package tasks

import (
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
)

const afterMarker = "comet-after:"

// takeDependencies moves a line's <!-- comet-after:ID,ID --> markers into task and returns the rest.
func (s *scanner) takeDependencies(task *Task, line string, number int) (string, error) {
	rest, copied := "", 0
	for _, marker := range comments(line, afterMarker) {
		ids := strings.FieldsFunc(marker.value, func(r rune) bool { return strings.ContainsRune(",，、 \t", r) })
		if len(ids) == 0 || slices.ContainsFunc(ids, func(id string) bool { return !validID(id) }) {
			return "", fault.New("TASK_INVALID", "the comet-after marker is malformed").At(s.path, number).
				Hint("Write <!-- comet-after:ID,ID --> before the task's own ID marker.")
		}
		task.After = append(task.After, ids...)
		rest, copied = rest+line[copied:marker.start], marker.end
	}
	return strings.TrimSpace(rest + line[copied:]), nil
}

// checkOrder refuses a task that waits for an unknown one, or in the end for itself.
func (l *List) checkOrder(path string) error {
	index, waiting, waitedBy := map[string]int{}, make([]int, len(l.Tasks)), map[int][]int{}
	for i, task := range l.Tasks {
		index[string(task.ID)] = i
	}
	var ready []int
	for i, task := range l.Tasks {
		for _, id := range task.After {
			other, known := index[id]
			if !known {
				return fault.New("TASK_DEPENDENCY_UNKNOWN", "the task waits for %s, which no task has as its ID", id).
					At(path, task.Line).Hint("Correct the comet-after marker.")
			}
			waitedBy[other] = append(waitedBy[other], i)
		}
		if waiting[i] = len(task.After); waiting[i] == 0 {
			ready = append(ready, i)
		}
	}
	for n := 0; n < len(ready); n++ {
		for _, i := range waitedBy[ready[n]] {
			if waiting[i]--; waiting[i] == 0 {
				ready = append(ready, i)
			}
		}
	}
	if len(ready) == len(l.Tasks) {
		return nil
	}
	return l.cycle(path, index, waiting)
}

// cycle follows the tasks that never became ready until one comes up twice.
func (l *List) cycle(path string, index map[string]int, waiting []int) error {
	at := 0
	for waiting[at] == 0 {
		at++
	}
	var trail []string
	step := map[int]int{}
	for step[at] == 0 {
		trail = append(trail, string(l.Tasks[at].ID))
		step[at] = len(trail)
		for _, id := range l.Tasks[at].After {
			if waiting[index[id]] > 0 {
				at = index[id]
				break
			}
		}
	}
	circle := trail[step[at]-1:]
	return fault.New("TASK_DEPENDENCY_CYCLE", "these tasks wait for each other: %s", text.Some(circle, 8)).
		At(path, l.Tasks[at].Line).Hint("Remove one of their comet-after entries.")
}
