package delta

import (
	"strings"
	"unicode"
)

// unlabelledHeaders finds the requirements of a main spec whose heading lacks "Requirement:", as in
// "### REQ-7: Export", and maps their lines to their names. OpenSpec counts those too.
//
// Below a labelled requirement a heading may just be a part of it, so there it needs a number.
// A heading in asText stays text, as does one whose name is taken.
func unlabelledHeaders(text string, asText map[string]bool) map[int]string {
	var (
		inList, listSeen, belowLabelled bool
		// candidate is a heading that counts once a scenario or a SHALL follows it.
		candidate line
		lineOf    = map[string]int{}
		labelled  []string
	)
	for l := range lines(text) {
		if l.fence != 0 {
			continue
		}
		level, title := heading(l.text)
		name, isLabelled := requirementHeader(l.text)
		switch {
		case isLabelled:
			belowLabelled, candidate = true, line{}
			labelled = append(labelled, name)
		case level == 2:
			inList = !listSeen && strings.EqualFold(title, "Requirements")
			listSeen, candidate = listSeen || inList, line{}
		case level == 3 && inList && isNumbered(title):
			belowLabelled, candidate = false, l
		case level == 3 && inList && !belowLabelled:
			candidate = l
		case level == 3:
			candidate = line{}
		}
		if candidate.number == 0 {
			continue
		}
		_, name = heading(candidate.text)
		if isNumbered(name) || level == 4 || isNormative(l.text) {
			if lineOf[name] == 0 && !asText[name] {
				lineOf[name] = candidate.number
			}
			candidate = line{}
		}
	}
	for _, name := range labelled {
		delete(lineOf, name)
	}
	headers := make(map[int]string, len(lineOf))
	for name, number := range lineOf {
		headers[number] = name
	}
	return headers
}

// isNumbered reports whether a title starts with an identifier and a colon, such as "REQ-7:" or "FR1.2:".
func isNumbered(title string) bool {
	end := strings.IndexAny(title, ":：")
	if end < 0 {
		return false
	}
	id := strings.TrimSpace(title[:end])
	return strings.ContainsFunc(id, unicode.IsDigit) && !strings.ContainsFunc(id, unicode.IsSpace)
}

// ownHeadings returns the third-level headings inside the requirements that the delta adds or modifies.
func (d *Delta) ownHeadings() map[string]bool {
	titles := map[string]bool{}
	for _, list := range [...][]*entry{d.added.list, d.modified.list} {
		for _, e := range list {
			for l := range lines(e.content) {
				if level, title := heading(l.text); level == 3 && l.fence == 0 {
					titles[title] = true
				}
			}
		}
	}
	return titles
}
