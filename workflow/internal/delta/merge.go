package delta

import (
	"fmt"
	"slices"
)

// Target is the main spec that a delta merges into.
type Target struct {
	// Capability and Change fill in the title and placeholder Purpose of a new spec.
	Capability, Change string
	// Text is ignored unless Exists is set.
	Text   string
	Exists bool
	// MayRetire lets the delta remove the last requirement, as the change's
	// retire_capabilities setting does.
	MayRetire bool
}

// Result is the outcome of a merge.
type Result struct {
	// Text is the merged spec: the target's own text unless Changed is set, and
	// empty if Retired is.
	Text string
	// Changed means that the file must be written or, with Retired, deleted.
	Changed, Retired bool
	// The counts leave out entries that the spec already showed.
	Added, Modified, Removed, Renamed int
}

// Merge applies the delta's renames, removals, modifications and additions, in
// that order. It keeps every byte that they do not touch, and inserted text
// takes the spec's line ending.
//
// The findings are those of the merge and the structural errors of the main
// spec. The Result is meaningful only if neither Parse nor Merge found an error.
func (d *Delta) Merge(t Target) (Result, []Finding) {
	if !t.Exists {
		t.Text = ""
	}
	text := t.Text
	if isBlank(text) {
		text = d.skeleton(t)
	}
	m := &merger{delta: d, target: t, inSpec: report{inSpec: true}, unresolved: map[string]bool{}}
	m.draft = newDraft(readSpec(&m.inSpec, text, d.ownHeadings()))
	m.inSpec.findings = slices.DeleteFunc(m.inSpec.findings, func(f Finding) bool { return f.Warning })

	for _, r := range d.renames {
		m.rename(r)
	}
	for _, e := range d.removed.list {
		m.remove(e)
	}
	for _, e := range d.modified.list {
		m.modify(e)
	}
	for _, e := range d.added.list {
		m.add(e)
	}
	m.checkRoomToAdd()
	emptied := m.result.Removed > 0 && len(m.draft.byName) == 0
	if emptied {
		m.checkRetirement()
	}

	m.inSpec.keepOnlyConflict(t.Text)
	findings := append(m.inSpec.byLine(), m.inDelta.byLine()...)
	result := m.result
	switch {
	case slices.ContainsFunc(findings, isError), result == Result{}:
		result = Result{Text: t.Text}
	case emptied:
		result.Changed, result.Retired = true, true
	default:
		result.Changed, result.Text = true, m.draft.render()
	}
	return result, findings
}

func (d *Delta) skeleton(t Target) string {
	purpose := d.purpose
	if purpose == "" {
		purpose = fmt.Sprintf("TBD: say what this capability is for. The change %s introduced it.", oneLine(t.Change))
	}
	return fmt.Sprintf("# %s Specification\n\n## Purpose\n%s\n\n## Requirements\n", oneLine(t.Capability), purpose)
}

type merger struct {
	delta           *Delta
	target          Target
	draft           *draft
	result          Result
	inDelta, inSpec report
	// unresolved holds the new names of failed renames, so that one mistake
	// gives one finding.
	unresolved map[string]bool
}

func (m *merger) rename(r rename) {
	from, to := r.from.name, r.to.name
	source := m.draft.byName[from]
	// An earlier rename may have taken away what looked like this one's result.
	movedOn := m.draft.spec.has(to) && m.draft.byName[to] == nil
	if !movedOn && m.delta.renameApplied(m.draft.spec, r) {
		// A lookalike of FROM suggests a typo, unless the delta itself put it there.
		if near := m.draft.nearMiss(from); source == nil && near != "" && near != to && !m.adds(near) {
			m.missing(r.from, opRenamed)
		}
		return
	}
	if source == nil {
		m.missing(r.from, opRenamed)
		m.unresolved[to] = true
		return
	}
	// Unbound first, so that a rename may change only case or spacing.
	m.draft.unbind(source)
	taken := to
	if m.draft.byName[to] == nil {
		taken = m.draft.nearMiss(to)
	}
	if taken != "" {
		m.inDelta.add(codeExists, r.to.line,
			fmt.Sprintf("requirement %s cannot be renamed to %s: the spec already has %s", quoted(from), quoted(to),
				quoted(taken)),
			"Choose another name for TO.")
		m.draft.bind(source, from)
		m.unresolved[to] = true
		return
	}
	m.draft.bind(source, to)
	m.result.Renamed++
}

func (m *merger) adds(name string) bool { return m.delta.added.byName[name] != nil }

func (m *merger) remove(e *entry) {
	if m.unresolved[e.name] {
		return
	}
	if s := m.draft.byName[e.name]; s != nil {
		m.warnOfLostAside(s, e)
		m.draft.unbind(s)
		s.removed = true
		m.result.Removed++
	} else if near := m.draft.nearMiss(e.name); near != "" && !m.adds(near) {
		m.missing(e, opRemoved)
	} else {
		message := fmt.Sprintf("REMOVED requirement %s is not in the spec", quoted(e.name))
		m.inDelta.warn(e.line, message+m.nearestTo(e.name),
			"Check the name, or delete the entry if the requirement is already gone.")
	}
}

// nearestTo ends a message about a name that the spec lacks.
func (m *merger) nearestTo(name string) string {
	meant := m.draft.nearest(name)
	if meant == "" {
		return ""
	}
	return fmt.Sprintf("; the nearest is %s", quoted(meant))
}

func (m *merger) modify(e *entry) {
	s := m.draft.byName[e.name]
	switch {
	case m.unresolved[e.name]:
	case s == nil:
		m.missing(e, opModified)
	case !sameContent(m.draft.content(s), e.content):
		m.checkScenariosKept(s.original, e)
		m.warnOfLostAside(s, e)
		s.replacement = e
		m.result.Modified++
	}
}

func (m *merger) add(e *entry) {
	if s := m.draft.byName[e.name]; s != nil {
		if !sameContent(m.draft.content(s), e.content) {
			m.inDelta.add(codeExists, e.line,
				fmt.Sprintf("ADDED requirement %s is already in the spec with other text", quoted(e.name)),
				"Move the block to MODIFIED to replace it, or give it another name.")
		}
		return
	}
	if near := m.draft.nearMiss(e.name); near != "" {
		m.inDelta.add(codeExists, e.line,
			fmt.Sprintf("ADDED requirement %s differs from %s only in case or spacing", quoted(e.name), quoted(near)),
			fmt.Sprintf("Edit %s instead, or choose a distinct name.", quoted(near)))
		return
	}
	m.draft.add(&slot{replacement: e}, e.name)
	m.result.Added++
}

func (m *merger) missing(e *entry, op operation) {
	message := fmt.Sprintf("%s requirement %s is not in the spec", op, quoted(e.name))
	remedy := "Copy the name from the main spec, or list a new requirement under ADDED."
	if near := m.draft.nearMiss(e.name); near != "" {
		message += fmt.Sprintf(", which has %s", quoted(near))
		remedy = fmt.Sprintf("Write the name exactly as %s.", quoted(near))
	} else if !m.target.Exists {
		message = fmt.Sprintf("%s requirement %s is missing: capability %s has no spec yet", op, quoted(e.name),
			quoted(m.target.Capability))
		remedy = "List the requirement under ADDED, or correct the name of the capability's folder."
	} else {
		message += m.nearestTo(e.name)
	}
	m.inDelta.add(codeMissing, e.line, message, remedy)
}

// warnOfLostAside points out notes that a reader would not take for part of the
// requirement that e replaces or removes.
func (m *merger) warnOfLostAside(s *slot, e *entry) {
	aside := s.original.aside
	if aside == "" {
		return
	}
	for l := range lines(e.content) {
		if tidy(l.text) == aside {
			return
		}
	}
	m.inDelta.warn(e.line,
		fmt.Sprintf("%s and its text are inside requirement %s and will be deleted", quoted(aside), quoted(e.name)),
		`To keep them, move them under their own "## " heading in the main spec.`)
}

// checkRoomToAdd rejects additions that would land in an unclosed fence.
func (m *merger) checkRoomToAdd() {
	o, list := m.draft.spec.outline, m.draft.spec.list
	if m.result.Added == 0 || o.unclosed == nil || o.unclosed.hidden.number != 0 {
		return // a fence that hides structure is reported already
	}
	if list == nil || o.endsInOpenFence(list) {
		m.inSpec.invalid(o.unclosed.line, o.unclosed.neverClosed()+" and would hide the added requirements",
			closeFenceRemedy)
	}
}

func (m *merger) checkRetirement() {
	message := fmt.Sprintf("the delta removes every requirement of capability %s", quoted(m.target.Capability))
	if !m.target.MayRetire {
		m.inDelta.add(codeEmptied, m.delta.removed.list[0].line, message,
			`Keep or add a requirement, or set "retire_capabilities: true" `+
				`in the change's .openspec.yaml to delete the spec.`)
	}
	if what, line := m.draft.spec.otherContent(); line != 0 && m.target.MayRetire {
		m.inSpec.add(codeEmptied, line, fmt.Sprintf("%s, but deleting its spec would also lose %s", message, what),
			"Move or delete that content first, or keep a requirement.")
	}
}
