package tasks

import (
	"strings"

	"comet/engine/text"
)

// remarkPrefix starts the ID of a task that a person's review has added.
const remarkPrefix = "review-"

// IsRemark reports whether the task is a remark with which a person sent the change back.
func (t *Task) IsRemark() bool { return strings.HasPrefix(string(t.ID), remarkPrefix) }

// WithRemark returns source with one more open task. words are one line, and cannot open a marker of their own.
func WithRemark(source []byte, words string) []byte {
	words = strings.ReplaceAll(words, "<!--", "<! --")
	line := "- [ ] Review: " + words + Marker(remarkPrefix+text.RandomID(8))
	newline := text.Newline(source)
	return []byte(strings.TrimRight(string(source), "\r\n") + newline + newline + line + newline)
}
