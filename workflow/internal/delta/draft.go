package delta

import "strings"

// draft is the requirement list of a spec while a merge edits it.
type draft struct {
	spec   *Spec
	slots  []*slot // the spec's requirements in order, then the added ones
	byName map[string]*slot
	// byFold may keep names that have left byName; nearMiss prunes them.
	byFold map[string][]string
	// comparisons counts the work of nearest.
	comparisons int
}

// slot is one requirement of a draft.
type slot struct {
	name        string
	original    *block // nil for an added requirement
	replacement *entry // nil while the original text stands
	removed     bool
}

func newDraft(s *Spec) *draft {
	d := &draft{spec: s, byName: map[string]*slot{}, byFold: map[string][]string{}}
	for _, b := range s.blocks {
		d.add(&slot{original: b}, b.name)
	}
	return d
}

func (d *draft) add(s *slot, name string) {
	d.slots = append(d.slots, s)
	d.bind(s, name)
}

func (d *draft) bind(s *slot, name string) {
	s.name = name
	d.byName[name] = s
	key := fold(name)
	d.byFold[key] = append(d.byFold[key], name)
}

func (d *draft) unbind(s *slot) { delete(d.byName, s.name) }

// nearMiss returns a current name that equals name but for case and spacing,
// or "".
func (d *draft) nearMiss(name string) string {
	key := fold(name)
	for names := d.byFold[key]; len(names) > 0; names = names[1:] {
		if d.byName[names[0]] != nil {
			d.byFold[key] = names
			return names[0]
		}
	}
	delete(d.byFold, key)
	return ""
}

// content returns the current text of s below its header.
func (d *draft) content(s *slot) string {
	if s.replacement != nil {
		return s.replacement.content
	}
	return s.original.content(d.spec.outline.text)
}

// header keeps the form of a heading that lacks "Requirement:".
func (s *slot) header(text string) string {
	if b := s.original; b != nil && b.unlabelled && s.name == b.name {
		return text[b.start:b.headerEnd]
	}
	return formatHeader(s.name)
}

// render splices the draft into the spec's text. It needs one slot to survive.
func (d *draft) render() string {
	text, blocks := d.spec.outline.text, d.spec.blocks
	eol := lineEnding(text)
	head, tail := d.frame(eol)

	var out strings.Builder
	out.Grow(len(text))
	out.WriteString(head)
	gap := ""
	for i, s := range d.slots {
		if s.removed {
			continue
		}
		out.WriteString(gap)
		switch {
		case s.replacement != nil:
			out.WriteString(s.header(text))
			out.WriteString(strings.ReplaceAll(s.replacement.content, "\n", eol))
		case s.name != s.original.name:
			out.WriteString(formatHeader(s.name))
			out.WriteString(text[s.original.headerEnd:s.original.end])
		default:
			out.WriteString(s.original.of(text))
		}
		// The blank lines between two blocks stay or go with the upper one.
		if gap = eol + eol; i+1 < len(blocks) {
			gap = text[blocks[i].end:blocks[i+1].start]
		}
	}
	out.WriteString(tail)
	if !endsWithNewline(tail) {
		out.WriteString(eol)
	}
	return out.String()
}

// frame returns the text before the first requirement and after the last.
func (d *draft) frame(eol string) (head, tail string) {
	text, blocks, list := d.spec.outline.text, d.spec.blocks, d.spec.list
	switch {
	case len(blocks) > 0:
		return text[:blocks[0].start], text[blocks[len(blocks)-1].end:]
	case list != nil:
		return text[:list.end] + eol + eol, text[list.end:]
	default:
		sections := d.spec.outline.sections
		end := sections[len(sections)-1].end
		return text[:end] + eol + eol + "## Requirements" + eol + eol, text[end:]
	}
}

func endsWithNewline(text string) bool {
	return strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r")
}
