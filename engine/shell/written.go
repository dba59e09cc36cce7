package shell

import (
	"strings"
	"unicode"

	"comet/engine/system"
)

// SplitWritten is Split for a command that a person wrote into a file, where no shell will see it. A backslash that
// separates folders is kept. On Windows that is each one that is not before a quotation mark. Elsewhere it is those
// of a word in which one stands before a letter or a digit, where it would quote nothing.
func SplitWritten(on system.System, line string) ([]string, error) {
	var doubled strings.Builder
	for rest := line; rest != ""; {
		word := firstWord(rest)
		rest = rest[len(word):]
		if on == system.Windows || hasFolderBackslash(word) {
			word = keepBackslashes(word)
		}
		doubled.WriteString(word)
	}
	return split(doubled.String(), line)
}

// firstWord returns the line's first word, with the space that ends it.
func firstWord(line string) string {
	end := len(line)
	scan(line, func(i int, quote byte) bool {
		if quote == 0 && line[i] == ' ' {
			end = i + 1
		}
		return end == len(line)
	})
	return line[:end]
}

func hasFolderBackslash(word string) (found bool) {
	scan(word, func(i int, quote byte) bool {
		if quote == 0 && word[i] == '\\' {
			found = strings.IndexFunc(word[i+1:], isAlphanumeric) == 0
		}
		return !found
	})
	return found
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// keepBackslashes quotes each backslash that a shell would drop, but for one that quotes a quotation mark.
func keepBackslashes(word string) string {
	var kept strings.Builder
	scan(word, func(i int, quote byte) bool {
		if word[i] != '\\' || quote == '\'' {
			kept.WriteByte(word[i])
			return true
		}
		pair := word[i:min(i+2, len(word))]
		if pair != `\"` && pair != `\'` {
			pair = strings.ReplaceAll(pair, `\`, `\\`)
		}
		kept.WriteString(pair)
		return true
	})
	return kept.String()
}

// scan visits the bytes of a line with the quotation mark that is open there, until visit returns false. It passes
// over the byte that a backslash quotes.
func scan(line string, visit func(i int, quote byte) bool) {
	var quote byte
	for i := 0; i < len(line) && visit(i, quote); i++ {
		switch c := line[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == quote:
			quote = 0
		}
	}
}
