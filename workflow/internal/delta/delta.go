package delta

// Delta is a parsed delta spec. Nothing changes it after Parse.
type Delta struct {
	purpose                  string
	added, modified, removed entries
	// renames has chains collapsed: A to B and then B to C is A to C.
	renames     []rename
	renamedFrom map[string]rename
}

// entry is a requirement that a delta section names.
type entry struct {
	name string
	line int
	// Only ADDED and MODIFIED entries have content and scenarios.
	content   string
	scenarios []scenario
	// givenUp are the scenarios that it declares renamed or removed.
	givenUp []string
}

type rename struct{ from, to *entry }

// entries holds each name once, in file order.
type entries struct {
	list   []*entry
	byName map[string]*entry
}

// add appends e, unless its name is taken: then it returns the earlier entry.
func (es *entries) add(e *entry) (earlier *entry) {
	if earlier = es.byName[e.name]; earlier != nil {
		return earlier
	}
	if es.byName == nil {
		es.byName = map[string]*entry{}
	}
	es.byName[e.name] = e
	es.list = append(es.list, e)
	return nil
}

// Touched lists the requirements that the delta renames, removes or modifies,
// once each, under the names they have in the main spec before the merge.
func (d *Delta) Touched() []string {
	var names []string
	seen := map[string]bool{}
	for _, r := range d.renames {
		names = append(names, r.from.name)
		seen[r.from.name], seen[r.to.name] = true, true
	}
	for _, list := range [...][]*entry{d.removed.list, d.modified.list} {
		for _, e := range list {
			if !seen[e.name] {
				seen[e.name] = true
				names = append(names, e.name)
			}
		}
	}
	return names
}

// Applied reports whether s already shows all that the delta does to a
// requirement listed by Touched. It is false for any other name.
func (d *Delta) Applied(s *Spec, name string) bool {
	if r, ok := d.renamedFrom[name]; ok {
		modified := d.modified.byName[r.to.name]
		return d.renameApplied(s, r) && (modified == nil || s.shows(modified))
	}
	if d.removed.byName[name] != nil {
		return !s.has(name)
	}
	modified := d.modified.byName[name]
	return modified != nil && s.shows(modified)
}

func (d *Delta) renameApplied(s *Spec, r rename) bool {
	// The delta may reuse the old name for an added requirement, or go on to
	// remove the new one.
	vacated := !s.has(r.from.name) || d.addedIn(s, r.from.name)
	survives := d.removed.byName[r.to.name] == nil
	return vacated && s.has(r.to.name) == survives
}

// addedIn reports whether s has name as the result of one of the ADDED entries.
func (d *Delta) addedIn(s *Spec, name string) bool {
	added := d.added.byName[name]
	return added != nil && s.shows(added)
}
