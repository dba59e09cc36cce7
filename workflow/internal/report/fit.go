package report

import (
	"fmt"
	"sort"
	"strings"
)

// MaxSize is the most that GitHub takes for a pull request's body. Counting bytes errs on the safe side.
const MaxSize = 65_536

// list is some lines of the page, which may be cut.
type list struct {
	// lead stands above the lines, if there are any.
	lead  string
	lines []string
	// whole is the file that has them all.
	whole string
	// urgent lines are the last to be cut.
	urgent bool
}

type section struct {
	heading string
	lists   []list
}

// Page is a report.
type Page struct {
	Markdown string
	// Omitted counts the lines that were cut to fit MaxSize.
	Omitted int
}

// fit gives each list as many lines as leave the page within MaxSize.
func fit(top string, sections []section) Page {
	const shortestLine = len("- x\n")
	tooMany := sort.Search(MaxSize/shortestLine, func(lines int) bool {
		return len(render(top, sections, lines).Markdown) > MaxSize
	})
	return render(top, sections, max(tooMany-1, 0))
}

func render(top string, sections []section, linesEach int) (page Page) {
	var out strings.Builder
	out.WriteString(top)
	for _, s := range sections {
		heading := "\n### " + s.heading + "\n"
		for _, l := range s.lists {
			if len(l.lines) > 0 {
				out.WriteString(heading)
				heading = ""
				page.Omitted += l.write(&out, linesEach)
			}
		}
	}
	if page.Omitted > 0 {
		fmt.Fprintf(&out, "\n%d lines were cut, so that this page fits a pull request.\n", page.Omitted)
	}
	page.Markdown = out.String()
	return page
}

func (l list) write(out *strings.Builder, limit int) (omitted int) {
	const urgentShare = 10
	if l.urgent {
		limit *= urgentShare
	}
	if l.lead != "" {
		out.WriteString("\n" + l.lead + "\n")
	}
	out.WriteString("\n")
	shown := l.lines[:min(len(l.lines), limit)]
	for _, line := range shown {
		out.WriteString(line + "\n")
	}
	if omitted = len(l.lines) - len(shown); omitted > 0 {
		fmt.Fprintf(out, "- … and %d more, cut here: see %s.\n", omitted, Code(l.whole))
	}
	return omitted
}
