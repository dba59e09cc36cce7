package report

import (
	"slices"
	"strings"
	"unicode"

	"comet/engine/text"
	"comet/workflow/internal/docs"
)

// passages returns a proposal's paragraphs and list items that stand under one of some headings.
func passages(proposal docs.Document, headings ...string) (found []string) {
	if !proposal.Written() {
		return nil
	}
	var (
		// wantedLevel is that of the wanted heading, while below it.
		wantedLevel int
		// skipUntil ends the fence or the comment that is being passed over.
		skipUntil string
		continues bool
	)
	for line := range strings.Lines(text.LF(string(proposal.File.Text))) {
		line = strings.TrimSpace(line)
		item, isItem := cutListMarker(line)
		level, isText := headingLevel(line), false
		switch {
		case skipUntil != "":
			if strings.Contains(line, skipUntil) {
				skipUntil = ""
			}
		case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			skipUntil = line[:3]
		case strings.HasPrefix(line, "<!--"):
			if !strings.Contains(line, "-->") {
				skipUntil = "-->"
			}
		case level > 0 && (wantedLevel == 0 || level <= wantedLevel):
			wantedLevel = 0
			if level > 1 && startsWithAny(line, headings) {
				wantedLevel = level
			}
		case level > 0 || wantedLevel == 0 || line == "":
		case continues && !isItem:
			found[len(found)-1], isText = text.Clip(found[len(found)-1]+" "+line, maxText+1), true
		default:
			found, isText = append(found, item), true
		}
		continues = isText
	}
	return found
}

// headingLevel is 0 for a line that is no heading.
func headingLevel(line string) int {
	marker, _, _ := strings.Cut(line, " ")
	if strings.Trim(marker, "#") != "" {
		return 0
	}
	return len(marker)
}

func cutListMarker(line string) (item string, found bool) {
	marker, item, _ := strings.Cut(line, " ")
	afterNumber := strings.TrimLeft(marker, "0123456789")
	isNumber := afterNumber != marker && (afterNumber == "." || afterNumber == ")")
	if isNumber || slices.Contains([]string{"-", "*", "+"}, marker) {
		return item, true
	}
	return line, false
}

func startsWithAny(heading string, starts []string) bool {
	heading = strings.ToLower(strings.TrimLeftFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) }))
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(heading, start) })
}
