package delta

import "strings"

// Lineage is what a delta's own words say of the text that it was written from.
type Lineage int

const (
	// Undecided means that the delta has rewritten all that differs, or quotes nothing.
	Undecided Lineage = iota
	// FromEarlier means that it keeps a line which the requirement has lost, and lacks one which it has gained.
	FromEarlier
	// FromPresent means that it already has every edit.
	FromPresent
)

// LineageOf holds the delta against two texts of a requirement that Touched lists.
func (d *Delta) LineageOf(name, earlier, present string) Lineage {
	if r, renamed := d.renamedFrom[name]; renamed {
		name = r.to.name
	}
	modified := d.modified.byName[name]
	if modified == nil {
		return Undecided
	}
	before, now, written := lineSet(earlier), lineSet(present), lineSet(modified.content)
	var keepsLost, lacksGained bool
	for text := range before {
		keepsLost = keepsLost || !now[text] && written[text]
	}
	for text := range now {
		lacksGained = lacksGained || !before[text] && !written[text]
	}
	switch {
	case keepsLost && lacksGained:
		return FromEarlier
	case keepsLost || lacksGained:
		return Undecided
	}
	return FromPresent
}

func lineSet(text string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(text) {
		if !isBlank(line) {
			set[oneLine(line)] = true
		}
	}
	return set
}
