package text

import (
	"bytes"

	"comet/engine/fault"
)

// markerSize is the length of Git's conflict markers, unless conflict-marker-size sets another.
const markerSize = 7

// ConflictMarker returns the line of the first conflict marker that Git left in content, or 0.
//
// A conflict can lie within a code fence, so fences excuse nothing: indent an example to keep it.
// A line of equals signs alone is a heading's underline, and markers shorter than Git's usual
// ones count only as a whole set.
func ConflictMarker(content []byte) (line int) {
	var opened, divided [markerSize]int // by size: the lines of a short conflict that may be under way
	number := 0
	for current := range bytes.Lines(bytes.TrimPrefix(content, []byte("\uFEFF"))) {
		number++
		sign, size, labelled := marker(bytes.TrimRight(current, " \t\r\n"))
		switch {
		case size == 0:
		case size >= markerSize:
			if sign == '<' || labelled {
				return number
			}
		case sign == '<' && labelled:
			opened[size] = number
		case sign == '=':
			divided[size] = number
		case sign == '>' && labelled && opened[size] > 0 && divided[size] > opened[size]:
			return opened[size]
		}
	}
	return 0
}

// marker reads a line that has a marker's form: a run of one sign, then nothing or a space and a label.
func marker(line []byte) (sign byte, size int, labelled bool) {
	if len(line) == 0 || bytes.IndexByte([]byte("<|=>"), line[0]) < 0 {
		return 0, 0, false
	}
	sign = line[0]
	label := bytes.TrimLeft(line, string(line[:1]))
	labelled = len(label) > 0
	// A banner, such as ">>>>>>> Title <<<<<<<", ends in signs as well.
	if labelled && (label[0] != ' ' || sign == '=' || bytes.IndexByte([]byte("<|>"), label[len(label)-1]) >= 0) {
		return 0, 0, false
	}
	return sign, len(line) - len(label), labelled
}

// RefuseConflict returns the error for a file that still has conflict markers, or nil.
func RefuseConflict(name string, content []byte) error {
	line := ConflictMarker(content)
	if line == 0 {
		return nil
	}
	return fault.New("CONFLICT_MARKERS", "a merge conflict is not resolved").At(name, line).
		Hint("Keep the right text and delete Git's marker lines. If they are an example, indent them.")
}
