package notes

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"comet/engine/text"
)

// Parse returns the notes of a notes.md in the file's order, retired ones included. It cannot fail: whatever a
// person or a merge has left there is a note, apart from headings, comments and conflict markers.
func Parse(content []byte) []Note {
	entries := parseEntries(splitKeepingEnds(decode(content)))
	notes := make([]Note, len(entries))
	for i, e := range entries {
		notes[i] = e.Note
	}
	return notes
}

// decode returns a file's text without its byte order mark. Bytes that are not UTF-8 stay as they are.
func decode(content []byte) string {
	if decoded, err := text.Decode(FileName, content); err == nil {
		return string(decoded)
	}
	return strings.TrimPrefix(string(content), "\uFEFF")
}

// entry is a note, and the lines from first up to end that it was read from.
type entry struct {
	Note
	first, end int
}

func parseEntries(lines []string) []entry {
	var entries []entry
	section, wrapping := Decision, false
	for number, line := range lines {
		line = strings.TrimSpace(strings.ToValidUTF8(line, "\uFFFD"))
		if title, isHeading := heading(line); isHeading {
			section, wrapping = cmp.Or(kindNamed(title), Decision), false
			continue
		}
		line, isItem := cutListMarker(line)
		line, id, at := cutStamp(line)
		note, isLabelled := readLabel(line)
		switch {
		case isDecoration(line) && (!wrapping || id == ""):
			wrapping = false
			continue
		case wrapping && !isItem && !isLabelled:
			last := &entries[len(entries)-1]
			last.Text += " " + line
			last.ID, last.At, last.end = id, at, number+1
		default:
			note.Kind, note.ID, note.At = cmp.Or(note.Kind, section), id, at
			entries = append(entries, entry{Note: note, first: number, end: number + 1})
		}
		wrapping = id == ""
	}
	return identify(entries)
}

// identify gives each note an ID of its own. A merge repeats lines, and may leave two wordings under one ID.
func identify(entries []entry) (distinct []entry) {
	place := map[string]int{}
	for _, e := range entries {
		e.Text, e.Files = unescape(text.OneLine(e.Text)), text.List(e.Files)
		if e.Text == "" {
			continue
		}
		if i, taken := place[e.ID]; e.ID == "" || taken && !distinct[i].saysTheSameAs(e.Note) {
			e.ID = derivedID(e.Note)
		}
		if i, repeated := place[e.ID]; repeated && distinct[i].saysTheSameAs(e.Note) {
			distinct[i].Retired = distinct[i].Retired || e.Retired
			continue
		}
		place[e.ID] = len(distinct)
		distinct = append(distinct, e)
	}
	return distinct
}

func heading(line string) (title string, ok bool) {
	title = strings.TrimLeft(line, "#")
	if title == line || title != "" && title[0] != ' ' {
		return "", false
	}
	if note, isLabelled := readLabel(strings.TrimSpace(title)); isLabelled && note.Text != "" {
		return "", false
	}
	return strings.Trim(title, " #*:："), true
}

// isDecoration reports whether a line says nothing: it is blank, a ruler, a fence, a comment or a conflict marker.
func isDecoration(line string) bool {
	for _, marker := range []string{"<<<<<<<", "|||||||", ">>>>>>>", "```", "~~~"} {
		if strings.HasPrefix(line, marker) {
			return true
		}
	}
	isComment := strings.HasPrefix(line, "<!--") && strings.Index(line, "-->") == len(line)-len("-->")
	return isComment || strings.Trim(line, "-=*_ ") == ""
}

func cutListMarker(line string) (rest string, found bool) {
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end < 0 {
		return line, false
	}
	marker := line[:end]
	afterDigits := strings.TrimLeft(marker, "0123456789")
	isNumber := afterDigits != marker && (afterDigits == "." || afterDigits == ")")
	isHashes := strings.Trim(marker, "#") == "" // a note that was written as a heading
	if !isNumber && !isHashes && !slices.Contains([]string{"-", "*", "+", "•", ">"}, marker) {
		return line, false
	}
	return strings.TrimSpace(line[end:]), true
}

// cutStamp takes out the comment that holds a note's ID and time.
func cutStamp(line string) (rest, id string, at text.Opt) {
	start := strings.LastIndex(line, stampStart)
	if start < 0 || strings.HasSuffix(line[:start], `\`) {
		return line, "", ""
	}
	stamp, after, closed := strings.Cut(line[start+len(stampStart):], "-->")
	if !closed {
		return line, "", ""
	}
	id, when, _ := strings.Cut(text.OneLine(stamp), " ")
	if len(id) > 32 || strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		id = ""
	}
	if strings.Trim(when, "0123456789-:.TZ") != "" {
		when = ""
	}
	return strings.TrimSpace(line[:start] + after), id, text.Opt(when)
}

// readLabel reads "retired rule (`a.go`): text", of which all but the text is optional.
func readLabel(line string) (note Note, found bool) {
	end := strings.IndexAny(line, ":：(]")
	if end < 0 {
		return Note{Text: line}, false
	}
	label := strings.ToLower(strings.Trim(line[:end], "*_[ "))
	label, note.Retired = strings.CutPrefix(label, retiredLabel)
	rest, bracketed := strings.CutPrefix(line[end:], "]")
	note.Files, rest = cutFiles(strings.TrimLeft(rest, "* "))
	rest = strings.TrimLeft(rest, "* ")
	words := cutColon(rest)
	if note.Kind = kindNamed(label); note.Kind == "" || words == rest && !bracketed {
		return Note{Text: line}, false
	}
	note.Text = strings.TrimSpace(strings.TrimPrefix(words, "**"))
	return note, true
}

func cutColon(s string) string {
	if rest, found := strings.CutPrefix(s, "："); found {
		return rest
	}
	return strings.TrimPrefix(s, ":")
}

// cutFiles reads "(`a`, `b`)", or the same without the backticks, from the start of s.
func cutFiles(s string) (files []string, rest string) {
	opening, separator, closing := "(`", "`, `", "`)"
	if !strings.HasPrefix(s, opening) {
		opening, separator, closing = "(", ",", ")"
	}
	inside, opened := strings.CutPrefix(s, opening)
	list, rest, closed := strings.Cut(inside, closing)
	if !opened || !closed {
		return nil, s
	}
	for file := range strings.SplitSeq(strings.ReplaceAll(list, "`,`", "`, `"), separator) {
		if file = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(file), "./"), "/"); file != "" {
			files = append(files, file)
		}
	}
	return files, rest
}
