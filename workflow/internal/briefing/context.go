// Package briefing says where the work stands to a reader who knows nothing, in under 4 KB.
// Everything in it that someone stored is data, and is quoted.
package briefing

import (
	mapnews "comet/engine/briefing"
	"comet/workflow/internal/rules"
)

// Context is the briefing. Its fields are in the order of their claim on the space.
type Context struct {
	// Change is "" when there is none to go by.
	Change   string       `json:"-"`
	Workflow string       `json:"-"`
	Goal     string       `json:"goal"`
	Phase    string       `json:"phase"`
	Progress Progress     `json:"progress"`
	Task     *Task        `json:"task,omitempty"`
	Failure  *Failure     `json:"failure,omitempty"`
	Next     rules.Action `json:"-"`
	// NextCommand is that step's command, or with none its words.
	NextCommand string `json:"next"`

	Rules []Remark `json:"rules,omitempty"`
	// Notes are the decisions, dead ends and review remarks, and Unresolved the checkpoint's open points.
	Notes      []Remark `json:"notes,omitempty"`
	Unresolved []string `json:"unresolved,omitempty"`
	// Files are the source that the change has altered, or with no change the source that is altered all the same.
	Files     []string `json:"files,omitempty"`
	Documents []string `json:"documents,omitempty"`
	// Known is what earlier work has left on those files.
	Known   []Remark   `json:"known,omitempty"`
	Omitted []Omission `json:"omitted,omitempty"`

	// Checkpoint, Skill, About and Signals are in the text alone: a recovery has them in fields of its own.
	Checkpoint string `json:"-"`
	Skill      string `json:"-"`
	// About are lines on the Session, its plan and its inbox. They come before any list.
	About   []string         `json:"-"`
	Signals []mapnews.Signal `json:"-"`
	// NoStrays means that Git was asked for source that changed under no change, and has none.
	NoStrays bool `json:"-"`
}

// Progress counts the tasks.
type Progress struct {
	Total     int `json:"total"`
	Completed int `json:"completed"`
}

// Task is the one in hand.
type Task struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Failure is a check whose last run failed.
type Failure struct {
	Command  string `json:"command"`
	ExitCode int    `json:"exitCode"`
	// Tests are the first few that failed. A command without test results has Output, its log's last lines.
	Tests     []FailedTest `json:"tests,omitempty"`
	MoreTests int          `json:"moreTests,omitempty"`
	Output    []string     `json:"output,omitempty"`
	Log       string       `json:"log,omitempty"`
	// Edited means that its inputs have changed since.
	Edited bool `json:"edited,omitempty"`
}

// FailedTest is one test of a Failure. A suite that did not build has no Test.
type FailedTest struct {
	Suite   string `json:"suite,omitempty"`
	Test    string `json:"test"`
	Message string `json:"message,omitempty"`
}

// Remark is one stored line: a note, a memory, a work item or an earlier change.
type Remark struct {
	// ID is a rule's, for retiring it.
	ID   string `json:"id,omitempty"`
	Kind string `json:"kind,omitempty"`
	// On names the files, the node or the change that it belongs to.
	On   string `json:"on,omitempty"`
	Text string `json:"text"`
}

// Omission counts what did not fit.
type Omission struct {
	What    string `json:"what"`
	Count   int    `json:"count"`
	Command string `json:"command"`
}
