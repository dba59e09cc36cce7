package delta

import (
	"fmt"
	"strings"
)

// Parse parses a delta spec and lists, by line, the errors and warnings that
// need no main spec. The Delta is never nil.
func Parse(text string) (*Delta, []Finding) {
	o := parseOutline(text, nil)
	p := &parser{outline: o, delta: &Delta{}}
	for _, s := range o.sections {
		p.readSection(s)
	}
	if purpose, line := o.purpose(); line != 0 {
		p.delta.purpose = purpose
		checkPurpose(&p.report, purpose, line)
	}
	// Merged into the middle of a spec, an open fence would hide what follows.
	checkFences(&p.report, o, true)
	checkLookalikes(&p.report, o)
	p.checkNotEmpty()
	p.checkOverlaps()
	p.checkRenames()
	p.collapseRenames()
	p.keepOnlyConflict(text)
	return p.delta, p.byLine()
}

type parser struct {
	report
	outline *outline
	delta   *Delta

	firstSection *section
	entryCount   int // includes rejected entries
	pairs        []rename
	froms, tos   entries
}

func (p *parser) readSection(s *section) {
	op, countBefore := operationOf(s.title), p.entryCount
	switch op {
	case opAdded:
		p.readBlocks(s, op, &p.delta.added)
	case opModified:
		p.readBlocks(s, op, &p.delta.modified)
	case opRemoved:
		p.readRemovals(s)
	case opRenamed:
		p.readRenames(s)
	default:
		p.rejectBlocks(s)
		return
	}
	if p.firstSection == nil {
		p.firstSection = s
	}
	if p.entryCount == countBefore && withoutComments(s.intro.of(p.outline.text)) != "" {
		p.warn(s.line, fmt.Sprintf("the %s section has text but no entry", op), entryRemedy(op))
	}
}

func entryRemedy(op operation) string {
	if op == opRenamed {
		return `Write "- FROM: ### Requirement: <old name>" and, on the next line, "- TO: ### Requirement: <new name>".`
	}
	return `Start each entry with "### Requirement: <name>".`
}

// rejectBlocks keeps a mistyped heading from dropping requirements unnoticed.
func (p *parser) rejectBlocks(s *section) {
	place := "above the first section"
	if s.title != "" {
		place = "under " + quoted(s.title).String() + ", which is not a delta section"
	}
	for _, b := range s.blocks {
		p.invalid(b.line, fmt.Sprintf("requirement %s is %s", quoted(b.name), place),
			`Move it under "## ADDED Requirements", "## MODIFIED Requirements" or "## REMOVED Requirements".`)
	}
}

func (p *parser) readBlocks(s *section, op operation, into *entries) {
	for _, b := range s.blocks {
		e := &entry{name: b.name, line: b.line, scenarios: b.scenarios}
		e.content, e.givenUp = cutDeclarations(b.content(p.outline.text))
		p.record(into, string(op), e)
		checkBlock(&p.report, b, codeDeltaInvalid)
	}
}

// record adds e to the entries of one role, unless its name is empty or taken.
func (p *parser) record(into *entries, role string, e *entry) bool {
	p.entryCount++
	if !checkNamed(&p.report, e.name, e.line) {
		return false
	}
	earlier := into.add(e)
	if earlier != nil {
		p.invalid(e.line,
			fmt.Sprintf("requirement %s is listed as %s twice, first on line %d", quoted(e.name), role, earlier.line),
			"Keep one of the two entries.")
	}
	return earlier == nil
}

// eachLine visits the unfenced lines of s.
func (p *parser) eachLine(s *section, visit func(text string, number int)) {
	for l := range lines(s.of(p.outline.text)) {
		if l.fence == 0 {
			visit(l.text, s.line+l.number-1)
		}
	}
}

func (p *parser) readRemovals(s *section) {
	p.eachLine(s, func(text string, number int) {
		item, isItem := cutListMarker(text)
		name, ok := requirementHeader(text)
		if isItem {
			name, ok = requirementReference(item)
		}
		if ok {
			p.record(&p.delta.removed, string(opRemoved), &entry{name: name, line: number})
		} else if resemblesRemoval(text) {
			p.warn(number, fmt.Sprintf("%s is not read as a removal", quoted(text)), entryRemedy(opRemoved))
		}
	})
}

// resemblesRemoval reports whether text names a requirement in a form that is
// too loose to delete it on. Headings are left to checkLookalikes.
func resemblesRemoval(text string) bool {
	item, _ := cutListMarker(text)
	_, labelled := cutLabel(strings.TrimLeft(item, "`*# "), "Requirement")
	_, isHeading := lookalikeTitle(text)
	return labelled && !isHeading
}

func (p *parser) readRenames(s *section) {
	for _, b := range s.blocks {
		p.entryCount++
		p.invalid(b.line, fmt.Sprintf("requirement %s is under RENAMED without FROM or TO", quoted(b.name)),
			entryRemedy(opRenamed))
	}
	var from *entry
	var fromValid bool
	rejectPending := func() {
		if from != nil {
			p.invalid(from.line, fmt.Sprintf("FROM %s has no TO", quoted(from.name)), entryRemedy(opRenamed))
		}
	}
	p.eachLine(s, func(text string, number int) {
		item, _ := cutListMarker(text)
		if value, ok := cutRenameKey(item, "FROM"); ok {
			rejectPending()
			from, fromValid = p.readRenameSide(&p.froms, "FROM", value, number)
		} else if value, ok := cutRenameKey(item, "TO"); ok {
			to, toValid := p.readRenameSide(&p.tos, "TO", value, number)
			if from == nil {
				p.invalid(number, fmt.Sprintf("TO %s has no FROM", quoted(to.name)), entryRemedy(opRenamed))
			} else if fromValid && toValid {
				p.pairs = append(p.pairs, rename{from, to})
			}
			from = nil
		}
	})
	rejectPending()
}

// cutRenameKey removes "KEY:", "**KEY**:" or "**KEY:**".
func cutRenameKey(item, key string) (value string, ok bool) {
	if rest, bold := strings.CutPrefix(item, "**"); bold {
		item = strings.Replace(rest, "**", "", 1)
	}
	return cutLabel(item, key)
}

func (p *parser) readRenameSide(into *entries, key, value string, number int) (side *entry, valid bool) {
	name, ok := requirementReference(value)
	if !ok {
		p.entryCount++
		p.invalid(number, fmt.Sprintf("%s %s is not a requirement header", key, quoted(value)), entryRemedy(opRenamed))
		return &entry{name: value, line: number}, false
	}
	side = &entry{name: name, line: number}
	return side, p.record(into, key, side)
}

func (p *parser) collapseRenames() {
	d := p.delta
	endingIn := map[string]int{}
	for _, pair := range p.pairs {
		i, chained := endingIn[pair.from.name]
		if chained {
			d.renames[i].to = pair.to
		} else {
			i = len(d.renames)
			d.renames = append(d.renames, pair)
		}
		endingIn[pair.to.name] = i
	}
	d.renamedFrom = make(map[string]rename, len(d.renames))
	for _, r := range d.renames {
		d.renamedFrom[r.from.name] = r
		if r.from.name == r.to.name {
			p.invalid(r.to.line, fmt.Sprintf("requirement %s is renamed to itself", quoted(r.to.name)),
				"Give TO the new name, or delete the rename.")
		}
	}
}
