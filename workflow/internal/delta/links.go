package delta

import (
	"slices"
	"strings"
)

// Link is a scenario, with what its <!-- comet-test: NAME --> comments say.
type Link struct {
	Requirement, Scenario string
	Tests                 []string
}

// Links returns the scenarios of the requirements that the delta adds or modifies.
func (d *Delta) Links() (links []Link) {
	for _, e := range slices.Concat(d.added.list, d.modified.list) {
		links = append(links, Links(e.name, e.content)...)
	}
	return links
}

// Links returns the scenarios in a requirement's text.
func Links(requirement, content string) (links []Link) {
	fenced := false
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		}
		if fenced {
			continue
		}
		prose, tests := cutTestComments(line)
		if heading, isScenario := strings.CutPrefix(prose, "#### "); isScenario {
			links = append(links, Link{Requirement: requirement, Scenario: scenarioName(trimTitle(heading))})
		}
		if len(links) > 0 {
			links[len(links)-1].Tests = append(links[len(links)-1].Tests, tests...)
		}
	}
	return links
}

// cutTestComments returns a line without its comments, and the tests that those name.
func cutTestComments(line string) (prose string, tests []string) {
	for {
		before, rest, opened := strings.Cut(line, "<!--")
		comment, after, closed := strings.Cut(rest, "-->")
		if !opened || !closed {
			return strings.TrimSpace(prose + line), tests
		}
		name, _ := cutLabel(comment, "comet-test")
		if name = strings.Trim(name, "`"); name != "" {
			tests = append(tests, name)
		}
		prose, line = prose+before, after
	}
}
