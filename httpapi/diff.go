package httpapi

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"comet/engine/text"
)

type diffLine struct {
	// Op is a space, "+", "-", or "…" for unchanged lines that are left out.
	Op   string `json:"op"`
	Text string `json:"text"`
}

// diffLines compares two texts, whatever their line endings.
func diffLines(before, after []byte) []diffLine {
	before = []byte(text.LF(string(before)))
	after = []byte(text.LF(string(after)))
	unified := string(diff.Diff("before", before, "after", after))
	_, hunks, _ := strings.Cut(unified, "+++ after\n")
	lines := []diffLine{}
	for line := range strings.Lines(hunks) {
		switch op := line[:1]; op {
		case "@":
			if len(lines) > 0 {
				lines = append(lines, diffLine{Op: "…"})
			}
		case " ", "+", "-":
			lines = append(lines, diffLine{Op: op, Text: strings.TrimSuffix(line[1:], "\n")})
		}
	}
	return lines
}
