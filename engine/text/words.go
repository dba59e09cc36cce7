package text

import (
	"strings"
	"unicode"
)

// Words returns s as FTS5 should index it. Each character of a script without spaces becomes a word of its own, so
// that any run of them is found as a phrase, however short. What is no part of a word is blanked, since FTS5 takes
// symbols newer than its tables for letters.
func Words(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for _, r := range s {
		switch {
		case writtenWithoutSpaces(r):
			out.WriteByte(' ')
			out.WriteRune(r)
			out.WriteByte(' ')
		case partOfWord(r):
			out.WriteRune(r)
		default:
			out.WriteByte(' ')
		}
	}
	return out.String()
}

func writtenWithoutSpaces(r rune) bool {
	return r > unicode.MaxLatin1 &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

func partOfWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

// Match returns the FTS5 query for text that has every term, each from the start of a word; or "" if no term has a
// word in it. Nothing in a term is taken for FTS5's syntax.
func Match(terms []string) string {
	var phrases []string
	for _, term := range terms {
		if words := OneLine(Words(term)); words != "" {
			phrases = append(phrases, `"`+words+`"*`)
		}
	}
	return strings.Join(phrases, " ")
}
