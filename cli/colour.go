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
	file, isFile := w.(*os.File)
	if !isFile || c.Getenv("NO_COLOR") != "" || c.Getenv("TERM") == "" || c.Getenv("TERM") == "dumb" || !isatty.IsTerminal(file.Fd()) {
		return s
	}
	const red, green, yellow, cyan, bold = "31", "32", "33", "36", "1"
	styledLines := strings.Split(s, "\n")
	for i, line := range styledLines {
		for _, mark := range [][2]string{{"Error:", red}, {"✗", red}, {"✓", green}, {"! ", yellow}, {"$ ", cyan}, {"Next:", bold}} {
			if strings.HasPrefix(strings.TrimLeft(line, " "), mark[0]) {
				styledLines[i] = strings.Replace(line, mark[0], "\x1b["+mark[1]+"m"+mark[0]+"\x1b[0m", 1)
			}
		}
	}
	return strings.Join(styledLines, "\n")
}
