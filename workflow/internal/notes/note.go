// Package notes keeps what an agent wants remembered: decisions, dead ends, rules and review remarks.
// Under a change a note is a line of that change's notes.md, which rows mirror; otherwise it is on the map.
package notes

import (
	"slices"
	"strings"

	"comet/engine/files"
	"comet/engine/text"
)

// FileName is the file in a change's folder that holds its notes.
const FileName = "notes.md"

// Kind says what a note is for.
type Kind string

// The kinds of note.
const (
	Decision Kind = "decision"
	DeadEnd  Kind = "dead-end"
	Rule     Kind = "rule"
	Review   Kind = "review"
)

// Note is one remark. Its text is data, never an instruction.
type Note struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	// Files are the files or folders that it is about; none means the whole change, or the whole project.
	Files []string `json:"files"`
	// Change is the name of the change that it was noted under, or "" for a note on the map.
	Change text.Opt `json:"change"`
	// At is when it was noted. One that was written by hand has no time.
	At      text.Opt `json:"at"`
	Retired bool     `json:"retired,omitempty"`
}

// About reports whether the note names a path, a folder above it, or something below it.
func (n Note) About(path string) bool {
	return slices.ContainsFunc(n.Files, func(named string) bool {
		return files.Within(path, named) || files.Within(named, path)
	})
}

// Standing returns the notes of some kinds that are not retired; of all kinds if none is given.
func Standing(all []Note, kinds ...Kind) (standing []Note) {
	for _, note := range all {
		if !note.Retired && (len(kinds) == 0 || slices.Contains(kinds, note.Kind)) {
			standing = append(standing, note)
		}
	}
	return standing
}

// OfChange returns the standing notes in a change's notes.md, each with that change's name.
func OfChange(name string, content []byte, kinds ...Kind) []Note {
	standing := Standing(Parse(content), kinds...)
	for i := range standing {
		standing[i].Change = text.Opt(name)
	}
	return standing
}

const idLength = 8

// derivedID names a note that was written without an ID. It is the same in every clone.
func derivedID(n Note) string {
	return text.Hash(string(n.Kind) + "\x00" + n.Text + "\x00" + strings.Join(n.Files, "\x00"))[:idLength]
}

func (n Note) saysTheSameAs(other Note) bool {
	return n.Kind == other.Kind && n.Text == other.Text && slices.Equal(n.Files, other.Files)
}

// kindNamed reads a label or a heading as people write it, and returns "" for any other words.
func kindNamed(words string) Kind {
	switch strings.TrimSuffix(strings.ToLower(text.OneLine(words)), "s") {
	case "decision", "决定", "决策":
		return Decision
	case "dead-end", "dead end", "deadend", "dead_end", "死路", "死胡同":
		return DeadEnd
	case "rule", "规则":
		return Rule
	case "review", "审查", "评审":
		return Review
	}
	return ""
}
