package tasks

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"comet/engine/fault"
)

// likeness is how much a line that is no task looks like an open one.
type likeness int

const (
	unlike    likeness = iota
	mentioned          // an open box stands somewhere in the text
	doubtful           // a box leads the line, but is ticked, struck out, a legend or perhaps an array
	openTask           // an open box leads the line, or a cell of a table
)

// reportLookalikes says where a reader sees a checkbox and Markdown has no task.
func (s *scanner) reportLookalikes() {
	for number := 1; number < len(s.starts); number++ {
		like := s.likenessOf(number)
		by, hidden := s.hidden[number]
		switch {
		case like == unlike, hidden && like == mentioned:
		case !hidden:
			s.report(fault.Issue{Code: "TASK_NOT_LIST_ITEM", Warning: like != openTask, Line: number,
				Message: "this checkbox is not a Markdown list item, so it is not counted",
				Remediation: "Write it as `- [ ] text` with ASCII brackets and plain spaces, " +
					"after a blank line and no deeper than its list, or put it in a code fence."})
		case by.closed:
			s.report(fault.Issue{Code: "TASK_HIDDEN", Warning: true, Line: number,
				Message:     "a checkbox in a " + by.kind + " is not a task",
				Remediation: "Move it out if it is real work."})
		default:
			const message = "the %s opened on line %d never closes, and hides the checkbox on line %d"
			s.report(fault.Issue{Code: "TASK_FENCE_UNCLOSED", Line: by.opened,
				Message: fmt.Sprintf(message, by.kind, by.opened, number), Remediation: "Close the " + by.kind + "."})
		}
	}
}

func (s *scanner) likenessOf(number int) likeness {
	if boxEnd, isTask := s.boxEnds[number]; isTask {
		if s.likeness(string(s.source[boxEnd:s.starts[number]])) == unlike {
			return unlike
		}
		return mentioned // a second box on a task's line
	}
	line := s.line(number)
	mark, listed := listedBox(line)
	if !listed {
		return s.likeness(line)
	}
	if !isTick(mark) {
		return openTask
	}
	if _, after, _ := strings.Cut(line, "]"); s.continuesLink(after) {
		return mentionIn(withoutCode(appearance(after)))
	}
	return max(doubtful, s.likeness(line))
}

// listedBox returns the mark of a box that directly follows something like a list marker.
func listedBox(line string) (string, bool) {
	line = strings.TrimLeftFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '>' })
	rest := strings.TrimLeft(line, "-+*•–—－0123456789.)、")
	if len(rest) == len(line) {
		return "", false
	}
	return checkbox(strings.TrimSpace(rest))
}

// likeness judges a line as it appears to a reader.
func (s *scanner) likeness(line string) likeness {
	if !mayShowBox(line) {
		return unlike
	}
	line = appearance(line)
	like := unlike
	for cell := range strings.SplitSeq(withoutCode(line), "|") {
		like = max(like, s.cellLikeness(cell, strings.HasPrefix(line, "|")))
	}
	return like
}

// cellLikeness judges a line, or one cell of a table's row.
func (s *scanner) cellLikeness(cell string, inTable bool) likeness {
	first, found := findBox(cell)
	if !found {
		return unlike
	}
	if !isLabel(first.before) {
		return mentionIn(cell)
	}
	words := strings.Trim(first.after, " *_")
	switch {
	case first.mark == "" && words == "" && !inTable: // an empty array
		return unlike
	case isTick(first.mark) && (inTable || s.continuesLink(first.after)):
		return mentionIn(first.after)
	case first.mark == "" && (words == "" || first.before == ""), first.mark != "" && first.mark != " ":
		return doubtful
	case strings.Contains(first.before, "~~"), strings.HasPrefix(words, "="), strings.HasPrefix(words, "means "):
		return doubtful
	}
	return openTask
}

// mentionIn looks for an open box among words. One in quotes, or that follows a name as an index does, is none.
func mentionIn(words string) likeness {
	for {
		before, after, found := strings.Cut(words, "[ ]")
		if !found {
			return unlike
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		if !isWordRune(last) && !strings.ContainsRune(`"'“‘「`, last) {
			return mentioned
		}
		words = after
	}
}

// box is a pair of brackets with at most a mark between them.
type box struct{ before, mark, after string }

func findBox(cell string) (box, bool) {
	for at := 0; ; at++ {
		next := strings.IndexByte(cell[at:], '[')
		if next < 0 {
			return box{}, false
		}
		at += next
		end := strings.IndexByte(cell[at:min(at+len("[ ]"), len(cell))], ']')
		if end < 0 {
			continue
		}
		mark, after := cell[at+1:at+end], cell[at+end+1:]
		following, _ := utf8.DecodeRuneInString(after)
		// Only the usual marks may touch a word, unlike []byte or [-](link).
		touches := isWordRune(following) || strings.ContainsRune("([<,.:;", following)
		if mark == " " || isTick(mark) || !touches && strings.Trim(mark, "-~/_?") == "" {
			return box{cell[:at], mark, after}, true
		}
	}
}

func isWordRune(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }

// isLabel reports whether text only numbers or decorates a box that follows: "- **1.2", "### Task 3:", "(a)".
func isLabel(text string) bool {
	if last, _ := utf8.DecodeLastRuneInString(text); isWordRune(last) && !unicode.IsDigit(last) {
		return false // an index, as in a[]
	}
	text = strings.ToLower(withoutTags(text))
	punctuated := strings.ContainsAny(text, ".)") // "a)" numbers an item, where "A" starts a sentence
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		letters := len(word) == 1 || strings.Trim(word, "ivx") == ""
		switch {
		case strings.ContainsFunc(word, unicode.IsDigit), strings.Trim(word, "一二三四五六七八九十") == "":
		case letters && punctuated:
		case slices.Contains([]string{"task", "step", "phase", "todo", "任务", "步骤", "待办"}, word):
		default:
			return false
		}
	}
	return true
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
