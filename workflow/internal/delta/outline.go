package delta

import (
	"cmp"
	"strings"
	"unicode"
)

// outline is the structure that deltas and main specs share.
type outline struct {
	text string
	// sections starts with the untitled text before the first "## " heading.
	sections []*section
	// lookalikes resemble structure but are read as plain text.
	lookalikes []line
	// unclosed is the fence still open at the end of the text, if any.
	unclosed *fenceSpan
	// overruns are fences that seem to end at the closing line of a later one.
	overruns []*fenceSpan
}

// span is a range of bytes that neither starts nor ends with a blank line. It
// leaves out the last line ending.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

func (s *span) extend(l line) {
	if s.end == 0 {
		s.start = l.start
	}
	s.end = l.end()
}

// section is a "## " heading and everything up to the next one.
type section struct {
	span
	title  string
	line   int
	intro  span // between the heading and the first block
	blocks []*block
}

// block is a requirement header and everything up to the next one or the end
// of the section.
type block struct {
	span
	name      string
	line      int
	headerEnd int
	// unlabelled means that the header lacks "Requirement:".
	unlabelled bool
	scenarios  []scenario
	// The body ends at the first heading. Its metadata counts only when it has
	// no prose.
	prose, metadata bodyPart
	pastBody        bool
	// aside is the first heading that is inside the block only because nothing
	// ended it, such as "### Notes".
	aside string
}

type scenario struct {
	name string
	line int
}

type bodyPart struct{ present, normative bool }

// fenceSpan is a code fence and the first line of structure that it covers.
type fenceSpan struct {
	line             int
	hidden           line
	hidesRequirement bool
	overrun          bool
}

// parseOutline also starts a block on each line that unlabelled has a name for.
func parseOutline(text string, unlabelled map[int]string) *outline {
	current := &section{line: 1}
	o := &outline{text: text, sections: []*section{current}}
	for l := range lines(text) {
		if isBlank(l.text) {
			continue
		}
		if l.fence != 0 {
			o.noteFenced(l)
			current.addContent(l)
			continue
		}
		if name, labelled := requirementHeader(l.text); labelled || unlabelled[l.number] != "" {
			name = cmp.Or(name, unlabelled[l.number])
			b := &block{name: name, line: l.number, headerEnd: l.end(), unlabelled: !labelled}
			current.blocks = append(current.blocks, b)
			current.addContent(l)
			continue
		}
		if isLookalike(l.text) {
			o.lookalikes = append(o.lookalikes, l)
		}
		level, title := heading(l.text)
		if level == 2 {
			current = &section{span: span{l.start, l.end()}, title: title, line: l.number}
			o.sections = append(o.sections, current)
			continue
		}
		if b := current.addContent(l); b != nil {
			b.read(l, level, title)
		}
	}
	return o
}

// addContent extends the section over l and returns the block l is in, if any.
func (s *section) addContent(l line) *block {
	s.extend(l)
	if len(s.blocks) == 0 {
		s.intro.extend(l)
		return nil
	}
	last := s.blocks[len(s.blocks)-1]
	last.extend(l)
	return last
}

func (b *block) read(l line, level int, title string) {
	b.pastBody = b.pastBody || level > 0
	switch {
	case level == 4:
		b.scenarios = append(b.scenarios, scenario{name: scenarioName(title), line: l.number})
	case level > 0 && level < 4 && b.aside == "":
		b.aside = strings.TrimSpace(l.text)
	case !b.pastBody:
		part := &b.prose
		if isMetadata(l.text) {
			part = &b.metadata
		}
		part.present = true
		part.normative = part.normative || isNormative(l.text)
	}
}

func (b *block) body() bodyPart {
	if b.prose.present {
		return b.prose
	}
	return b.metadata
}

// content returns the block below its header, starting with a line ending.
func (b *block) content(text string) string { return tidy(text[b.headerEnd:b.end]) }

func tidy(text string) string { return strings.TrimRightFunc(toLF(text), unicode.IsSpace) }

func (o *outline) noteFenced(l line) {
	if l.fence == l.number {
		o.unclosed = &fenceSpan{line: l.number}
		return
	}
	f := o.unclosed
	switch {
	case l.closesFence:
		o.unclosed = nil
		if f.overrun {
			o.overruns = append(o.overruns, f)
		}
	case l.reopensFence:
		f.overrun = f.hidesRequirement
	case !f.hidesRequirement:
		_, f.hidesRequirement = requirementHeader(l.text)
		level, _ := heading(l.text)
		if f.hidden.number == 0 && (f.hidesRequirement || level == 2 || level == 4) {
			f.hidden = l
		}
	}
}

// purpose returns the text and line of the first Purpose section. The line is
// 0 without one, and the text is empty when it is only comments.
func (o *outline) purpose() (text string, line int) {
	for _, s := range o.sections {
		if s.is("Purpose") {
			if text = tidy(s.intro.of(o.text)); withoutComments(text) == "" {
				text = ""
			}
			return text, s.line
		}
	}
	return "", 0
}

func (s *section) is(title string) bool { return strings.EqualFold(s.title, title) }

// endsInOpenFence reports whether text added after s would become code.
func (o *outline) endsInOpenFence(s *section) bool {
	return o.unclosed != nil && s == o.sections[len(o.sections)-1]
}

// Names lists the requirements that a text has headers for, in any section.
func Names(text string) (names []string) {
	for _, s := range parseOutline(text, nil).sections {
		for _, b := range s.blocks {
			names = append(names, b.name)
		}
	}
	return names
}
