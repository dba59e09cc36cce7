package httpapi

import (
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"comet/engine/text"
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
	before = []byte(text.LF(string(before)))
	after = []byte(text.LF(string(after)))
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

func startOf(hunkRange string) int {
	digits, _, _ := strings.Cut(hunkRange[1:], ",")
	start, _ := strconv.Atoi(digits) // the library has written it
	return start
}
