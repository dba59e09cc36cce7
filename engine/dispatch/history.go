package dispatch

import (
	"encoding/json"
	"slices"

	"comet/engine/text"
	"comet/engine/tree"
)

// step is one event in an assignment's history. Its JSON is part of a stored format: see docs/teams.md.
type step struct {
	// ID tells apart two events of one name that two clones made from the same stage.
	ID    string `json:"id"`
	Event string `json:"event"`
	By    string `json:"by"`
	From  string `json:"from"`
	To    string `json:"to"`
	// Version is the assignment's before the event.
	Version int    `json:"version"`
	At      string `json:"at"`
	// Clone is "" in the clone that made the event. SessionID is "" for a person's, and for comet's own.
	Clone     string `json:"clone,omitempty"`
	SessionID string `json:"session,omitempty"`
	remarks
}

// remarks are what an event keeps besides the change of stage.
type remarks struct {
	Reason string `json:"reason,omitempty"`
	// Replaced has the fields of the item that the event changed in Main, as they were; null for an absent one.
	Replaced tree.Object `json:"replaced,omitempty"`
}

// column is a list that is kept as JSON, and decoded only when it is needed.
type column[T any] string

func columnOf[T any](items []T) column[T] { return column[T](text.Encode(text.List(items))) }

func (c column[T]) items() (items []T) {
	_ = json.Unmarshal([]byte(c), &items) // columnOf wrote it
	return items
}

func (c column[T]) with(item T) column[T] { return columnOf(append(c.items(), item)) }

// sharedSteps counts the events with which two histories both begin.
func sharedSteps(a, b []step) int {
	n := 0
	for n < min(len(a), len(b)) && a[n].ID == b[n].ID {
		n++
	}
	return n
}

// movedIn names the clone that made the last event, or is "" for this one.
func (r *Record) movedIn() string {
	history := r.History.items()
	if len(history) == 0 {
		return ""
	}
	return history[len(history)-1].Clone
}

func (s step) withdraws() bool { return s.Event == "withdraw" }

func (s step) editsItem() bool { return len(s.Replaced) > 0 }

func wasWithdrawn(history []step) bool { return slices.ContainsFunc(history, step.withdraws) }

func (r *Record) withdrawn() bool { return wasWithdrawn(r.History.items()) }

// retests counts the times that a test was taken from its Tester.
func (r *Record) retests() int {
	return len(slices.DeleteFunc(r.History.items(), func(s step) bool { return s.Event != "retest" }))
}
