package tasks

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"comet/engine/text"
)

// emptyBoxes are the characters that are drawn as one.
const emptyBoxes = "☐□▢◻◽⬜🔲🔳❏❐❑❒"

// mayShowBox is a quick test that spares most lines the work of appearance.
func mayShowBox(line string) bool {
	if strings.ContainsAny(line, "[&") || strings.Contains(line, "<i") || strings.Contains(line, "<I") {
		return true
	}
	return utf8.RuneCountInString(line) < len(line) && strings.ContainsAny(line, emptyBoxes+"［【〔")
}

// appearance returns a line as a reader sees it, with every empty box written as [ ].
func appearance(line string) string {
	var out strings.Builder
	for _, r := range html.UnescapeString(withInputsAsBoxes(withoutColour(line))) {
		switch {
		case r == '\\', unicode.Is(unicode.Cf, r), unicode.Is(unicode.Variation_Selector, r):
		case strings.ContainsRune("［【〔", r):
			out.WriteByte('[')
		case strings.ContainsRune("］】〕", r):
			out.WriteByte(']')
		case r >= utf8.RuneSelf && strings.ContainsRune(emptyBoxes, r):
			out.WriteString("[ ]")
		default:
			out.WriteRune(r)
		}
	}
	return text.OneLine(out.String())
}

// withoutColour removes a terminal's colour codes, which come along when output is pasted.
func withoutColour(line string) string {
	parts := strings.Split(line, "\x1b[")
	for i := 1; i < len(parts); i++ {
		rest := strings.TrimLeft(parts[i], "0123456789;:?")
		parts[i] = rest[min(1, len(rest)):]
	}
	return strings.Join(parts, "")
}

func withInputsAsBoxes(line string) string {
	return replaceTags(line, func(tag string) string {
		lower := strings.ToLower(tag)
		switch {
		case !strings.HasPrefix(lower, "<input") || !strings.Contains(lower, "checkbox"):
			return tag
		case strings.Contains(lower, " checked"):
			return "[x]"
		}
		return "[ ]"
	})
}

func withoutTags(line string) string { return replaceTags(line, func(string) string { return " " }) }

func replaceTags(line string, replace func(tag string) string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(line, "<")
		inside, after, closed := strings.Cut(rest, ">")
		if !closed {
			return out.String() + line
		}
		out.WriteString(before + replace("<"+inside+">"))
		line = after
	}
}

// withoutCode replaces each code span by a word. One that holds just a box, and leads the line, is a legend at most.
func withoutCode(line string) string {
	var out strings.Builder
	for first := true; ; first = false {
		before, rest, _ := strings.Cut(line, "`")
		ticks := "`" + rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
		code, after, closed := strings.Cut(rest[len(ticks)-1:], ticks)
		if !closed {
			return out.String() + line
		}
		out.WriteString(before)
		if first && code == "[ ]" && isLabel(before) {
			out.WriteString("[ ] =")
		} else {
			out.WriteString("code")
		}
		line = after
	}
}
