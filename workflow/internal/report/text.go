package report

import (
	"strings"
	"unicode"

	"comet/engine/text"
)

// maxText bounds one piece of users' text, in bytes before it is escaped.
const maxText = 600

func oneLine(s string) string { return text.Clip(text.Printable(text.OneLine(s)), maxText) }

// Code shows users' text in a code span, inside which no host finds markup, a mention or a link.
func Code(s string) string {
	s = oneLine(s)
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if s == "" || len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}

// Prose shows users' text as one line of plain words. It keeps their code spans, and no other markup.
func Prose(s string) string {
	s = oneLine(s)
	pieces := []string{s}
	if strings.Count(s, "`")%2 == 0 && !strings.Contains(s, "``") {
		pieces = strings.Split(s, "`")
	}
	out := ""
	for i, piece := range pieces {
		if i%2 == 1 {
			piece = Code(piece)
		} else {
			piece = plainWords(piece)
		}
		if strings.HasSuffix(out, "`") && strings.HasPrefix(piece, "`") { // or two fences would read as one
			out += " "
		}
		out += piece
	}
	return withoutBlockMarker(out)
}

func plainWords(s string) string {
	words := strings.Split(s, " ")
	for i, word := range words {
		if isReference(word) {
			words[i] = Code(word)
		} else {
			words[i] = escaped(word)
		}
	}
	return strings.Join(words, " ")
}

// isReference reports whether a host may make a mention, a link, an emoji or a formula of a word.
// GitHub looks for those after it has read the Markdown, so a backslash does not stop it.
func isReference(word string) bool {
	lower := strings.ToLower(word)
	return strings.ContainsAny(word, "@#$`") || strings.Count(word, ":") > 1 ||
		strings.Contains(word, "://") || strings.Contains(lower, "www.") || strings.Contains(lower, "gh-")
}

func escaped(word string) string {
	var out strings.Builder
	for _, r := range word {
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case strings.ContainsRune(`\*_[]>|~&!%`, r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// withoutBlockMarker keeps the start of a line from opening a list, a rule or one of GitLab's quick actions.
func withoutBlockMarker(line string) string {
	if strings.IndexAny(line, "-+=/") == 0 {
		return `\` + line
	}
	rest := strings.TrimLeftFunc(line, unicode.IsDigit)
	marker, _, _ := strings.Cut(rest, " ")
	if rest != line && (marker == "." || marker == ")") {
		return line[:len(line)-len(rest)] + `\` + rest
	}
	return line
}
