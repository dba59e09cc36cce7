package delta

import (
	"fmt"
	"strings"
)

// Requirement is one block of a main spec.
type Requirement struct {
	Name string `json:"name"`
	// Text is the whole block, right-trimmed, with LF line endings.
	Text      string   `json:"text"`
	Line      int      `json:"line"`
	Scenarios []string `json:"scenarios"`
}

// Spec is a parsed main spec.
type Spec struct {
	Purpose string
	// Requirements is in file order and holds each name once.
	Requirements []Requirement

	outline *outline
	list    *section // "## Requirements", or nil
	blocks  []*block // parallel to Requirements
	index   map[string]int
}

// ParseSpec parses a main spec and lists its errors and warnings by line. The
// Spec is never nil.
func ParseSpec(text string) (*Spec, []Finding) {
	r := &report{inSpec: true}
	s := readSpec(r, text, nil)
	if _, line := s.outline.purpose(); line != 0 {
		checkPurpose(r, s.Purpose, line)
	} else {
		r.warn(1, "the spec has no Purpose", `Add a "## Purpose" section that says what the capability is for.`)
	}
	if len(s.blocks) == 0 {
		r.warn(1, "the spec has no requirement", `Add one under "## Requirements".`)
	}
	for _, b := range s.blocks {
		checkBlock(r, b, codeWarning)
	}
	checkLookalikes(r, s.outline)
	r.keepOnlyConflict(text)
	return s, r.byLine()
}

// Find returns the requirement with exactly this name, in constant time.
func (s *Spec) Find(name string) (Requirement, bool) {
	i, ok := s.index[name]
	if !ok {
		return Requirement{}, false
	}
	return s.Requirements[i], true
}

// readSpec parses text and reports on its structure, but not its style. The headings in asText start no requirement.
func readSpec(r *report, text string, asText map[string]bool) *Spec {
	o := parseOutline(text, unlabelledHeaders(text, asText))
	s := &Spec{Requirements: []Requirement{}, outline: o, index: map[string]int{}}
	purpose, _ := o.purpose()
	s.Purpose = strings.TrimSpace(purpose)
	checkFences(r, o, false)
	for _, sec := range o.sections {
		if op := operationOf(sec.title); op != "" {
			r.invalid(sec.line, fmt.Sprintf(`the main spec has the delta heading "## %s Requirements"`, op),
				`Delete the heading and keep the current requirements under "## Requirements".`)
		}
		if s.list == nil && sec.is("Requirements") {
			s.list = sec
		}
		for _, b := range sec.blocks {
			s.add(r, sec, b)
		}
	}
	return s
}

func (s *Spec) add(r *report, sec *section, b *block) {
	if !checkNamed(r, b.name, b.line) {
		return
	}
	if sec != s.list {
		r.invalid(b.line, fmt.Sprintf(`requirement %s is outside the first "## Requirements" section`, quoted(b.name)),
			`Keep all requirements under one "## Requirements" heading, with no other "## " heading between them.`)
		return
	}
	if first, ok := s.Find(b.name); ok {
		r.invalid(b.line, fmt.Sprintf("requirement %s is already on line %d", quoted(b.name), first.Line),
			"Combine the two blocks or rename one.")
		return
	}
	scenarios := make([]string, len(b.scenarios))
	for i, sc := range b.scenarios {
		scenarios[i] = sc.name
	}
	s.index[b.name] = len(s.blocks)
	s.blocks = append(s.blocks, b)
	s.Requirements = append(s.Requirements,
		Requirement{Name: b.name, Text: tidy(b.of(s.outline.text)), Line: b.line, Scenarios: scenarios})
}

func (s *Spec) has(name string) bool {
	_, ok := s.index[name]
	return ok
}

// shows reports whether the spec has e under its name with the same text.
func (s *Spec) shows(e *entry) bool {
	i, ok := s.index[e.name]
	return ok && sameContent(s.blocks[i].content(s.outline.text), e.content)
}

// sameContent ignores what editors change unasked: blank lines and trailing
// spaces. Inside a fence both are significant.
func sameContent(a, b string) bool { return a == b || essence(a) == essence(b) }

func essence(text string) string {
	var out strings.Builder
	for l := range lines(text) {
		kept := l.text
		if l.fence == 0 || l.fence == l.number || l.closesFence {
			if kept = tidy(kept); kept == "" {
				continue
			}
		}
		out.WriteString(kept)
		out.WriteByte('\n')
	}
	return out.String()
}

// otherContent finds what deleting the file would lose besides its title,
// Purpose and requirements. The line is 0 if there is nothing.
func (s *Spec) otherContent() (what string, line int) {
	text := s.outline.text
	_, purposeLine := s.outline.purpose()
	for _, sec := range s.outline.sections {
		intro := withoutComments(toLF(sec.intro.of(text)))
		switch {
		case sec.title == "":
			if strings.HasPrefix(intro, "# ") {
				_, intro, _ = strings.Cut(intro, "\n")
			}
			if intro != "" {
				return "text above the first section", sec.line
			}
		case sec == s.list:
			if intro != "" {
				return "text above the first requirement", sec.line
			}
		case sec.line != purposeLine:
			return "the section " + quoted(sec.title).String(), sec.line
		}
	}
	for _, b := range s.blocks {
		if b.aside != "" {
			return "the heading " + quoted(b.aside).String(), b.line
		}
	}
	return "", 0
}
