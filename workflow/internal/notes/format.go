package notes

import (
	"strings"

	"comet/engine/text"
)

const (
	title        = "# Notes"
	stampStart   = "<!-- comet-note:"
	retiredLabel = "retired "
)

// line writes a note as one list item.
func (n Note) line() string {
	label := string(n.Kind)
	if n.Retired {
		label = retiredLabel + label
	}
	if len(n.Files) > 0 {
		label += " (`" + strings.Join(n.Files, "`, `") + "`)"
	}
	stamp := text.OneLine(stampStart + " " + n.ID + " " + string(n.At) + " -->")
	return "- " + label + ": " + escape(n.Text) + " " + stamp
}

// escape keeps text from opening a tag, a comment or a link, and leaves the rest as it was typed.
func escape(s string) string {
	var escaped strings.Builder
	for i := range len(s) {
		next := byte(' ')
		if i+1 < len(s) {
			next = s[i+1]
		}
		opensTag := s[i] == '<' && next != ' ' && next != '='
		opensLink := s[i] == ']' && next == '('
		looksEscaped := s[i] == '\\' && strings.IndexByte(`\<]`, next) >= 0
		if opensTag || opensLink || looksEscaped {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(s[i])
	}
	return escaped.String()
}

func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	return strings.NewReplacer(`\\`, `\`, `\<`, `<`, `\]`, `]`).Replace(s)
}

// withNote returns a file's text with one more note at its end.
func withNote(content string, note Note) string {
	newline := text.Newline([]byte(content))
	switch {
	case strings.TrimSpace(content) == "":
		content = title + newline + newline
	case !strings.HasSuffix(content, "\n"):
		content += newline
	}
	return content + note.line() + newline
}

// withRetired returns a file's text with one note marked as retired. The other lines stay as they are.
func withRetired(content, id string) string {
	lines := splitKeepingEnds(content)
	for _, e := range parseEntries(lines) {
		if e.ID != id {
			continue
		}
		e.Retired = true
		before, after := strings.Join(lines[:e.first], ""), strings.Join(lines[e.end:], "")
		return before + e.line() + text.Newline([]byte(content)) + after
	}
	return content
}

// splitKeepingEnds cuts text after each LF, CRLF or lone CR.
func splitKeepingEnds(content string) (lines []string) {
	for line := range strings.Lines(content) {
		for {
			end := strings.IndexByte(strings.TrimSuffix(line, "\r\n"), '\r')
			if end < 0 {
				break
			}
			lines, line = append(lines, line[:end+1]), line[end+1:]
		}
		lines = append(lines, line)
	}
	return lines
}
