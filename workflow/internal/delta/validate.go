package delta

import "fmt"

func (p *parser) checkNotEmpty() {
	switch s := p.firstSection; {
	case s == nil:
		p.invalid(1, "the delta has no ADDED, MODIFIED, REMOVED or RENAMED section",
			`Put the requirements under a heading such as "## ADDED Requirements".`)
	case p.entryCount == 0:
		p.invalid(s.line, "the delta has no entry in any section", entryRemedy(operationOf(s.title)))
	}
}

// checkOverlaps rejects a name that two sections claim.
func (p *parser) checkOverlaps() {
	d := p.delta
	check := func(a *entries, aOp operation, b *entries, bOp operation) {
		for _, e := range a.list {
			if other := b.byName[e.name]; other != nil {
				p.invalid(e.line,
					fmt.Sprintf("requirement %s is %s here and %s on line %d", quoted(e.name), aOp, bOp, other.line),
					"Keep it in one section; MODIFIED alone replaces a requirement.")
			}
		}
	}
	check(&d.modified, opModified, &d.added, opAdded)
	check(&d.removed, opRemoved, &d.added, opAdded)
	check(&d.removed, opRemoved, &d.modified, opModified)
}

// checkRenames rejects renames that contradict another section.
func (p *parser) checkRenames() {
	d := p.delta
	removed := make(map[string]*entry, len(d.removed.list))
	for _, e := range d.removed.list {
		removed[fold(e.name)] = e
	}
	for _, r := range p.pairs {
		from, to := quoted(r.from.name), quoted(r.to.name)
		if e := d.modified.byName[r.from.name]; e != nil {
			p.invalid(e.line,
				fmt.Sprintf("requirement %s is MODIFIED under the name it loses on line %d", from, r.from.line),
				fmt.Sprintf("Use the new name, %s, in the MODIFIED header.", to))
		}
		if e := removed[fold(r.from.name)]; e != nil {
			p.invalid(e.line,
				fmt.Sprintf("requirement %s is REMOVED here and RENAMED on line %d", quoted(e.name), r.from.line),
				"Keep either the removal or the rename.")
		}
		if e := d.added.byName[r.to.name]; e != nil {
			p.invalid(e.line,
				fmt.Sprintf("requirement %s is ADDED here and is the TO of the rename on line %d", to, r.to.line),
				"Move the block to MODIFIED, or give it another name.")
		}
	}
}
