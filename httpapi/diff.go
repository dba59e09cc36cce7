package httpapi

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"
)

type diffLine struct {
	// Op is a space, "+", "-", or "…" for unchanged lines that are left out.
	Op   string `json:"op"`
	Text string `json:"text"`
	// Before and After are its numbers in the two texts, or 0 in one that lacks it.
	Before int `json:"before,omitempty"`
	After  int `json:"after,omitempty"`
}

// diffLines compares two texts, whatever their line endings.
func diffLines(before, after []byte) []diffLine {
	// A CR that stands alone ends no line for Git or a compiler, so it must not shift the numbers.
	before = bytes.ReplaceAll(before, []byte("\r\n"), []byte("\n"))
	after = bytes.ReplaceAll(after, []byte("\r\n"), []byte("\n"))
	unified := string(diff.Diff("before", before, "after", after))
	_, hunks, _ := strings.Cut(unified, "+++ after\n")
	lines := []diffLine{}
	var inBefore, inAfter int
	for line := range strings.Lines(hunks) {
		op, content := line[:1], strings.TrimSuffix(line[1:], "\n")
		switch op {
		case "@":
			ranges := strings.Fields(line) // @@ -START,COUNT +START,COUNT @@
			inBefore, inAfter = startOf(ranges[1]), startOf(ranges[2])
			if len(lines) > 0 {
				lines = append(lines, diffLine{Op: "…"})
			}
		case " ":
			lines = append(lines, diffLine{Op: op, Text: content, Before: inBefore, After: inAfter})
			inBefore++
			inAfter++
		case "-":
			lines = append(lines, diffLine{Op: op, Text: content, Before: inBefore})
			inBefore++
		case "+":
			lines = append(lines, diffLine{Op: op, Text: content, After: inAfter})
			inAfter++
		}
	}
	return lines
}

// unseenIn names what the lines of two texts' diff do not show.
func unseenIn(before, after []byte) (unseen []string) {
	if !utf8.Valid(before) || !utf8.Valid(after) {
		unseen = append(unseen, "not-utf8")
	}
	if len(before) == 0 || len(after) == 0 {
		return unseen
	}
	crlf, lf := []byte("\r\n"), []byte("\n")
	switch had, has := bytes.Contains(before, crlf), bytes.Contains(after, crlf); {
	case has && !had:
		unseen = append(unseen, "crlf-added")
	case had && !has:
		unseen = append(unseen, "crlf-removed")
	}
	switch had, has := bytes.HasSuffix(before, lf), bytes.HasSuffix(after, lf); {
	case has && !had:
		unseen = append(unseen, "final-newline-added")
	case had && !has:
		unseen = append(unseen, "final-newline-removed")
	}
	return unseen
}

func startOf(hunkRange string) int {
	digits, _, _ := strings.Cut(hunkRange[1:], ",")
	start, _ := strconv.Atoi(digits) // the library has written it
	return start
}
