package history

import (
	"slices"
	"strings"
	"unicode"

	"comet/engine/text"
	"comet/workflow/internal/docs"
)

const summaryLength = 300

// Summary says what a change did. A proposal describes a state of things that the change has ended,
// so its words never stand alone.
func Summary(proposal docs.Document, name, workflow string) string {
	summary, _ := describe(proposal, name, workflow)
	return summary
}

// describe also returns the problem that the change answered, unless the summary has it.
func describe(proposal docs.Document, name, workflow string) (summary, reason string) {
	problem, solution := problemAndSolution(proposal)
	problem, solution = text.Clip(problem, summaryLength), text.Clip(solution, summaryLength)
	isFix := workflow == "hotfix" || startsWith(name, "fix-", "hotfix-", "bugfix-")
	switch {
	case isFix && problem != "":
		return "Fixed: " + withoutVerb(problem), ""
	case solution != "":
		return "Changed: " + solution, problem
	case problem != "":
		return "Addressed: " + problem, ""
	}
	return "Archived: " + name, ""
}

func withoutVerb(problem string) string {
	for _, verb := range []string{"fix ", "fix: ", "fixed ", "fixed: ", "fixes "} {
		if len(problem) > len(verb) && strings.EqualFold(problem[:len(verb)], verb) {
			return problem[len(verb):]
		}
	}
	return problem
}

// section is a heading, in lower case and without its number, and the lines of prose below it.
type section struct {
	heading string
	lines   []string
}

func problemAndSolution(proposal docs.Document) (problem, solution string) {
	if !proposal.Written() {
		return "", ""
	}
	sections := sectionsOf(string(proposal.File.Text))
	problem = opening(sections, "why", "problem", "motivation", "background", "为什么", "问题", "背景", "动机")
	solution = opening(sections,
		"what changes", "what will change", "changes", "proposed", "solution", "summary", "goal",
		"改什么", "变更内容", "改动", "做什么", "方案", "目标", "概述")
	if problem == "" && solution == "" {
		problem = opening(sections, "")
	}
	return problem, solution
}

func sectionsOf(content string) []section {
	sections := []section{{}}
	lines := strings.Split(text.LF(content), "\n")
	skipUntil := "" // what ends the front matter, a fence or a comment
	for i, line := range lines {
		line = strings.TrimSpace(line)
		last := &sections[len(sections)-1]
		switch {
		case skipUntil != "":
			if strings.Contains(line, skipUntil) {
				skipUntil = ""
			}
		case i == 0 && line == "---", startsWith(line, "```", "~~~"):
			skipUntil = line[:3]
		case strings.HasPrefix(line, "<!--"):
			if !strings.Contains(line, "-->") {
				skipUntil = "-->"
			}
		case strings.HasPrefix(line, "###") && len(sections) > 1: // its text goes on the section above
			last.lines = append(last.lines, "")
		case strings.HasPrefix(line, "# "):
			sections = append(sections, section{}) // a title, whatever its words
		case strings.HasPrefix(line, "##"):
			notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
			sections = append(sections, section{heading: strings.ToLower(strings.TrimLeftFunc(line, notLetter))})
		case !startsWith(line, "|", "---"):
			last.lines = append(last.lines, line)
		}
	}
	return sections
}

// opening returns the start of the first section with prose under one of the headings, in their order.
func opening(sections []section, headings ...string) string {
	for _, heading := range headings {
		for _, s := range sections {
			if !strings.HasPrefix(s.heading, heading) {
				continue
			}
			if paragraph := firstParagraph(s.lines); paragraph != "" {
				return paragraph
			}
		}
	}
	return ""
}

// firstParagraph puts a paragraph, or a list, on one line. One that ends in a colon takes the next with it.
func firstParagraph(lines []string) string {
	paragraph := ""
	for _, line := range lines {
		introduces := strings.HasSuffix(paragraph, ":") || strings.HasSuffix(paragraph, "：")
		if line == "" && paragraph != "" && !introduces || len(paragraph) > summaryLength {
			break
		}
		item, isItem := cutListMarker(line)
		if isItem && paragraph != "" && !introduces {
			paragraph = strings.TrimRight(paragraph, ".;。；") + ";"
		}
		paragraph = text.OneLine(paragraph + " " + item)
	}
	return paragraph
}

func cutListMarker(line string) (item string, found bool) {
	marker, item, _ := strings.Cut(line, " ")
	if slices.Contains([]string{"-", "*", "+"}, marker) {
		return item, true
	}
	if end := strings.TrimLeft(marker, "0123456789"); end != marker && (end == "." || end == ")") {
		return item, true
	}
	return line, false
}

func startsWith(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
