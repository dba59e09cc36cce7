package delta

import (
	"iter"
	"strings"
)

// line is one line of a file, without its ending.
type line struct {
	text   string
	number int
	start  int // byte offset
	// fence is the number of the line that opened the enclosing code fence, or
	// 0 outside one. Both delimiters count as inside.
	fence       int
	closesFence bool
	// reopensFence marks a fenced line that would close the fence but for its
	// info string, the usual trace of a forgotten closing line.
	reopensFence bool
}

func (l line) end() int { return l.start + len(l.text) }

// lines yields the lines of text, which must start outside a fence.
func lines(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		var open fence
		for start, number := 0, 1; start < len(text); number++ {
			length := strings.IndexAny(text[start:], "\r\n")
			if length < 0 {
				length = len(text) - start
			}
			l := line{text: text[start : start+length], number: number, start: start}
			open.track(&l)
			if !yield(l) {
				return
			}
			start = l.end() + 1
			if strings.HasPrefix(text[l.end():], "\r\n") {
				start++
			}
		}
	}
}

// fence is the code fence that is open, if line is not 0.
type fence struct {
	marker string
	line   int
}

func (f *fence) track(l *line) {
	marker, info := fenceMarker(l.text)
	if f.line == 0 {
		if marker != "" {
			*f = fence{marker: marker, line: l.number}
			l.fence = l.number
		}
		return
	}
	l.fence = f.line
	if strings.HasPrefix(marker, f.marker) {
		l.closesFence, l.reopensFence = info == "", info != ""
	}
	if l.closesFence {
		*f = fence{}
	}
}

// fenceMarker splits a fence delimiter into its run of backticks or tildes and
// the text after it. The marker is empty for any other line.
func fenceMarker(text string) (marker, info string) {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(info, "`") {
		return "", "" // inline code
	}
	return text[:len(text)-len(info)], info
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func toLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// lineEnding returns the commonest line ending of text, LF by default.
func lineEnding(text string) string {
	crlf := strings.Count(text, "\r\n")
	lf, cr := strings.Count(text, "\n")-crlf, strings.Count(text, "\r")-crlf
	switch {
	case lf >= crlf && lf >= cr:
		return "\n"
	case crlf >= cr:
		return "\r\n"
	default:
		return "\r"
	}
}
