// Package text turns users' bytes into text and values, and values into text
// that is safe to show.
package text

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	bom "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"comet/engine/fault"
)

// Decode reads UTF-8, or whatever a byte order mark announces. name is for the error.
func Decode(name string, raw []byte) ([]byte, error) {
	// The validator is not BOMOverride's fallback, which a UTF-8 mark would skip.
	decoded, _, err := transform.Bytes(transform.Chain(bom.BOMOverride(transform.Nop), encoding.UTF8Validator), raw)
	if err != nil {
		return nil, fault.New("ENCODING_INVALID", "the text is not UTF-8").At(name, LineAt(decoded, len(decoded))).
			Hint("Save it as UTF-8.")
	}
	return decoded, nil
}

// LineAt returns the 1-based line that holds the byte at offset.
func LineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}

// LF returns s with every line ending written as "\n".
func LF(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// Newline returns the line ending that data uses.
func Newline(data []byte) string {
	if bytes.Contains(data, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// Hash returns the SHA-256 of data in hex.
func Hash[T string | []byte](data T) string {
	sum := sha256.Sum256([]byte(data))
	return hex.EncodeToString(sum[:])
}

// RandomID returns n random lower-case letters and digits; n is at most 26.
func RandomID(n int) string { return strings.ToLower(rand.Text()[:n]) }

// Clip shortens s to at most n bytes, marking the cut with an ellipsis.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	n = max(n-len("…"), 0)
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n] + "…"
}

// OneLine folds all white space, line breaks included, into single spaces.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Printable replaces the characters that a terminal would obey instead of show.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return '\uFFFD'
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// Some lists the first n items and counts the rest.
func Some(items []string, n int) string {
	if len(items) <= n {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:n], ", "), len(items)-n)
}

// Count writes n with its noun, in the plural unless n is 1.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Command writes argv as a line that can be pasted into a POSIX shell.
func Command(argv ...string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=@%+,", r)
	}
	words := make([]string, len(argv))
	for i, word := range argv {
		if word == "" || strings.ContainsFunc(word, special) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words[i] = word
	}
	return strings.Join(words, " ")
}

// Opt is a string that JSON shows as null when it is empty.
type Opt string

// MarshalJSON implements json.Marshaler.
func (o Opt) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(o))
}

// List returns items, or an empty list where JSON would otherwise show null.
func List[S ~[]E, E any](items S) S {
	if items == nil {
		return S{}
	}
	return items
}

// IsUUID reports whether s is a UUID in its usual form.
func IsUUID(s string) bool {
	if len(s) != 36 || s[8] != '-' || s[13] != '-' || s[18] != '-' || s[23] != '-' {
		return false
	}
	digits, err := hex.DecodeString(strings.ReplaceAll(s, "-", ""))
	return err == nil && len(digits) == 16
}
