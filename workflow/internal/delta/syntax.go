package delta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// operation is the keyword of a delta section.
type operation string

const (
	opAdded    operation = "ADDED"
	opModified operation = "MODIFIED"
	opRemoved  operation = "REMOVED"
	opRenamed  operation = "RENAMED"
)

// operationOf returns the operation that a section title names, or "".
func operationOf(title string) operation {
	for _, op := range [...]operation{opAdded, opModified, opRemoved, opRenamed} {
		if rest, ok := cutKeyword(title, string(op)); ok && strings.EqualFold(rest, "Requirements") {
			return op
		}
	}
	return ""
}

// heading parses a heading at column 0. The level is 0 for any other line.
func heading(text string) (level int, title string) {
	rest := strings.TrimLeft(text, "#")
	level = len(text) - len(rest)
	if level == 0 || level > 6 || !startsWithSpace(rest) {
		return 0, ""
	}
	if title = trimTitle(rest); title == "" {
		return 0, ""
	}
	return level, title
}

// trimTitle drops surrounding space and closing hashes, but keeps "C#" whole.
func trimTitle(title string) string {
	for {
		title = strings.TrimSpace(title)
		rest := strings.TrimRight(title, "#")
		if last, _ := utf8.DecodeLastRuneInString(rest); rest != "" && !unicode.IsSpace(last) {
			return title
		}
		if rest == "" {
			return ""
		}
		title = rest
	}
}

// requirementHeader parses "### Requirement: name" at column 0.
func requirementHeader(text string) (name string, ok bool) {
	rest, ok := strings.CutPrefix(text, "###")
	if !ok {
		return "", false
	}
	name, ok = cutLabel(rest, "Requirement")
	return trimTitle(name), ok
}

func formatHeader(name string) string { return "### Requirement: " + name }

func scenarioName(title string) string {
	if name, ok := cutLabel(title, "Scenario"); ok {
		return name
	}
	return title
}

// cutKeyword removes a leading keyword, in any case, and the space around it.
func cutKeyword(text, keyword string) (rest string, ok bool) {
	text = strings.TrimSpace(text)
	if len(text) < len(keyword) || !strings.EqualFold(text[:len(keyword)], keyword) {
		return "", false
	}
	return strings.TrimSpace(text[len(keyword):]), true
}

// cutLabel removes a leading keyword and its colon.
func cutLabel(text, keyword string) (rest string, ok bool) {
	if rest, ok = cutKeyword(text, keyword); !ok {
		return "", false
	}
	return cutColon(rest)
}

func cutColon(text string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(text, ":"); !ok {
		rest, ok = strings.CutPrefix(text, "：")
	}
	return strings.TrimSpace(rest), ok
}

// cutListMarker trims text and removes its bullet or number, if it has one.
func cutListMarker(text string) (rest string, ok bool) {
	text = strings.TrimSpace(text)
	markers := "-*+"
	if rest = strings.TrimLeft(text, "0123456789"); rest != text {
		markers = ".)"
	}
	if rest == "" || !strings.Contains(markers, rest[:1]) || strings.HasPrefix(rest, "**") {
		return text, false
	}
	return strings.TrimSpace(rest[1:]), true
}

// requirementReference parses a requirement header that may be inline code.
func requirementReference(text string) (name string, ok bool) {
	header := strings.TrimLeft(text, "`")
	if ticks := text[:len(text)-len(header)]; ticks != "" {
		// Text after the closing backticks is a remark, not part of the name.
		if end := strings.LastIndexByte(header, '`'); end >= 0 {
			header = strings.TrimSuffix(header[:end+1], ticks)
		}
	}
	return requirementHeader(strings.TrimSpace(header))
}

// isMetadata reports whether text is a "**Key**: value" line.
func isMetadata(text string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(text), "**")
	if !ok {
		return false
	}
	_, rest, _ = strings.Cut(rest, "**")
	_, ok = cutColon(rest)
	return ok
}

// isNormative reports whether text has the word SHALL or MUST. Only ASCII
// continues a word, since Chinese puts no spaces around one.
func isNormative(text string) bool {
	separates := func(r rune) bool {
		return r > unicode.MaxASCII || (r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r))
	}
	for word := range strings.FieldsFuncSeq(text, separates) {
		if word == "SHALL" || word == "MUST" {
			return true
		}
	}
	return false
}

func startsWithSpace(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsSpace(first)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// fold gives the key under which names that differ only in case or spacing meet.
func fold(name string) string { return strings.ToLower(oneLine(name)) }

// withoutComments removes HTML comments, which templates leave behind.
func withoutComments(text string) string {
	var visible strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, "<!--")
		visible.WriteString(before)
		_, text, _ = strings.Cut(rest, "-->")
	}
	return strings.TrimSpace(visible.String())
}
