package cli

import (
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"

	"comet/engine/text"
)

// styled makes s safe for a terminal and, if w is one, colours the marks that start its lines.
func (c *call) styled(w io.Writer, s string) string {
	s = text.Printable(s)
	if !c.takesColour(w) {
		return s
	}
	var out strings.Builder
	for line := range strings.Lines(s) {
		out.WriteString(colourMark(line))
	}
	return out.String()
}

func (c *call) takesColour(w io.Writer) bool {
	file, isFile := w.(*os.File)
	if !isFile {
		return false
	}
	if term := c.Getenv("TERM"); term == "" || term == "dumb" || c.Getenv("NO_COLOR") != "" {
		return false
	}
	return isatty.IsTerminal(file.Fd())
}

func colourMark(line string) string {
	const red, green, yellow, cyan, bold, reset = "\x1b[31m", "\x1b[32m", "\x1b[33m", "\x1b[36m", "\x1b[1m", "\x1b[0m"
	marks := []struct{ text, style string }{
		{"Error:", red}, {"✗", red}, {"✓", green}, {"! ", yellow}, {"$ ", cyan}, {"Next:", bold},
	}
	for _, mark := range marks {
		if strings.HasPrefix(strings.TrimLeft(line, " "), mark.text) {
			return strings.Replace(line, mark.text, mark.style+mark.text+reset, 1)
		}
	}
	return line
}
