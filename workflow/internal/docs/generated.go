package docs

import (
	"fmt"
	"strings"

	"comet/engine/text"
)

const sealOpening = "<!-- Written by comet, which leaves it alone once it is edited: "

// Sealed ends a text that comet wrote with a line by which an edit shows. edition tells equal texts apart.
func Sealed(body string, edition int) []byte {
	return fmt.Appendf(nil, "%s\n%s%s %d -->\n", body, sealOpening, sealOf(body), edition)
}

// sealOf ignores spacing and line endings, which Git and editors change unasked.
func sealOf(body string) string { return text.Hash(text.OneLine(body))[:12] }

// Says reports whether the document is this text as comet sealed it, in any edition.
func (d Document) Says(body string) bool { return d.seal() == sealOf(body) }

// Replaceable reports whether nobody's words are lost if comet writes the document anew.
func (d Document) Replaceable() bool { return d.Err == nil && !d.Written() || d.seal() != "" }

// seal returns the document's seal, or "" if it has none or was edited since.
func (d Document) seal() string {
	if d.File == nil {
		return ""
	}
	content := string(d.File.Text)
	start := strings.LastIndex(content, sealOpening)
	if start < 0 {
		return ""
	}
	seal := sealOf(content[:start])
	inside, after, _ := strings.Cut(content[start+len(sealOpening):], "-->")
	if !strings.HasPrefix(inside, seal) || strings.TrimSpace(after) != "" {
		return ""
	}
	return seal
}
