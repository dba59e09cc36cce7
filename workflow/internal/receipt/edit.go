package receipt

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
)

// Edit is how a file differs from an earlier version of it.
type Edit struct {
	// Before is the earlier version's blob ID.
	Before string `json:"before"`
	// Lines is the LinesBetween the two.
	Lines uint64 `json:"lines,string"`
}

// LinesBetween digests the lines that an edit adds and removes, wherever they stand. So it is the same
// after a merge with edits of other lines, and the digests of two edits add up to that of both.
func LinesBetween(before, after []byte) uint64 { return sumOfLines(after) - sumOfLines(before) }

func sumOfLines(content []byte) (sum uint64) {
	for line := range bytes.Lines(content) {
		hash := sha256.Sum256(bytes.TrimRight(line, "\r\n"))
		sum += binary.BigEndian.Uint64(hash[:])
	}
	return sum
}
