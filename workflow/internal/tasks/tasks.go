// Package tasks reads and edits the checkboxes of tasks.md and of plans.
package tasks

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
)

// Task is one checkbox. The offsets count bytes of the decoded text.
type Task struct {
	ID        text.Opt `db:"id" json:"id"`
	Text      string   `db:"text" json:"text"`
	Completed bool     `db:"completed" json:"completed"`
	Line      int      `db:"line" json:"line"`
	// After are the IDs of the tasks that it waits for.
	After     store.List[string] `db:"waits_for" json:"after,omitempty"`
	MarkStart int                `db:"mark_start" json:"-"`
	MarkEnd   int                `db:"mark_end" json:"-"`

	lineEnd int // where the ID marker belongs
}

// List is a parsed tasks.md.
type List struct {
	Tasks []Task
	// Revision changes with any edit but a tick, a byte order mark or the line endings.
	Revision string
	// Issues are the lines that look like tasks and are not. Those that may hide open work block the guards.
	Issues []fault.Issue
}

const (
	idMarker  = "comet-task:"
	maxIssues = 20
)

// Parse reads tasks.md. path is for messages.
func Parse(path string, source []byte) (*List, error) {
	// First, since both sides of a conflict hold the same IDs.
	if err := text.RefuseConflict(path, source); err != nil {
		return nil, err
	}
	scanned, err := scan(path, source)
	if err != nil {
		return nil, err
	}
	scanned.reportLookalikes()
	list := new(scanned.list)
	lines := make(map[text.Opt]int, len(list.Tasks))
	for _, task := range list.Tasks {
		if first, taken := lines[task.ID]; taken && task.ID != "" {
			return nil, fault.New("TASK_ID_DUPLICATE", "task ID %s is already used on line %d", task.ID, first).
				At(path, task.Line).
				Hint("Delete the marker from one of the two, then run `comet state tasks --assign-ids`.")
		}
		if task.Text == "" {
			return nil, fault.New("TASK_INVALID", "the task has no text").At(path, task.Line).
				Hint("Describe the task, or delete the line.")
		}
		lines[task.ID] = task.Line
	}
	if err := list.checkOrder(path); err != nil {
		return nil, err
	}
	unticked := Mark(source, list.Tasks, func(Task) string { return " " })
	list.Revision = text.Hash(text.LF(string(unticked)))
	return list, nil
}

// shortRevision is how many digits of a revision are enough to name it.
const shortRevision = 12

// Abbreviate shortens a revision for a command line.
func Abbreviate(revision string) string { return revision[:min(len(revision), shortRevision)] }

// SameRevision reports whether given is revision, whole or abbreviated.
func SameRevision(revision, given string) bool {
	return len(given) >= shortRevision && strings.HasPrefix(revision, given)
}

// Completed counts the ticked tasks.
func (l *List) Completed() (n int) {
	for _, task := range l.Tasks {
		if task.Completed {
			n++
		}
	}
	return n
}

// NeedsIDs reports whether any task lacks an ID.
func (l *List) NeedsIDs() bool { return slices.ContainsFunc(l.Tasks, lacksID) }

func lacksID(task Task) bool { return task.ID == "" }

// Mark returns source with each task's mark replaced by what mark returns; "" keeps it.
func Mark(source []byte, tasks []Task, mark func(Task) string) []byte {
	out, copied := make([]byte, 0, len(source)+1), 0
	for _, task := range tasks {
		if replacement := mark(task); replacement != "" {
			out = append(append(out, source[copied:task.MarkStart]...), replacement...)
			copied = task.MarkEnd
		}
	}
	return append(out, source[copied:]...)
}

// AssignIDs returns source with a new ID on every task that has none.
func (l *List) AssignIDs(source []byte) []byte {
	var out bytes.Buffer
	copied := 0
	for _, task := range l.Tasks {
		if task.ID == "" {
			out.Write(source[copied:task.lineEnd])
			out.WriteString(Marker(text.RandomID(8)))
			copied = task.lineEnd
		}
	}
	out.Write(source[copied:])
	return out.Bytes()
}

// Marker returns what ends the line of the task with this ID.
func Marker(id string) string { return fmt.Sprintf(" <!-- %s%s -->", idMarker, id) }

func validID(id string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return len(id) <= 80 && strings.IndexAny(id, alphanumeric) == 0 && strings.Trim(id, alphanumeric+"_-") == ""
}

// comment is an HTML comment such as <!-- comet-task:ID -->, outside code spans.
type comment struct {
	value      string
	start, end int
}

// comments finds the comments on one line whose text starts with key.
func comments(line, key string) (found []comment) {
	ticks, lastTick := 0, strings.LastIndexByte(line, '`')
	for at := 0; ; {
		i := strings.Index(line[at:], "<!--")
		if i < 0 {
			return found
		}
		start := at + i
		ticks += strings.Count(line[at:start], "`")
		at = start + len("<!--")
		rest := strings.TrimLeft(line[at:], " \t")
		if len(rest) < len(key) || !strings.EqualFold(rest[:len(key)], key) || ticks%2 == 1 && lastTick > start {
			continue
		}
		value, after, closed := strings.Cut(rest[len(key):], "-->")
		if !closed {
			value = ""
		}
		at = len(line) - len(after)
		found = append(found, comment{strings.TrimSpace(value), start, at})
	}
}
