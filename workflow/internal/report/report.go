// Package report writes the page that a reviewer reads instead of a change's files. It takes the
// change's folder and its receipt, so an archived change has the same page in every clone.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/delta"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/notes"
	"comet/workflow/internal/receipt"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// subject is the change that a page is about.
type subject struct {
	root      files.Dir
	name, dir string
	// receipt is empty if there is none.
	receipt receipt.Receipt
	// gaps are what the page cannot tell.
	gaps []string
}

// OfArchived returns the page of an archived folder.
func OfArchived(root files.Dir, dir string) Page {
	s := &subject{root: root, dir: dir, name: cmp.Or(layout.ArchivedName(path.Base(dir)), path.Base(dir))}
	found, err := receipt.Read(root, dir)
	switch {
	case err != nil:
		s.gaps = append(s.gaps, "Its checks and its proof are not known: "+fault.From(err).Message+".")
		return s.page("Archived, with a receipt that cannot be read.")
	case found == nil:
		s.gaps = append(s.gaps, "Its checks and its proof are not known.")
		return s.page("Archived without a receipt.")
	}
	s.receipt = *found
	confirmed := "An agent attested the user's yes."
	if found.Confirmed == receipt.Workbench {
		confirmed = "A person confirmed it in the workbench."
	}
	return s.page("Archived, with " + text.Count(len(found.Files), "changed file") + ". " + confirmed)
}

// OfDraft returns the page of a change that is not archived. standing is its phase, or that it was abandoned.
func OfDraft(root files.Dir, draft *receipt.Receipt, standing string) Page {
	s := &subject{root: root, dir: draft.Dir, name: draft.Change, receipt: *draft}
	changed := text.Count(len(draft.Files), "changed file")
	return s.page(fmt.Sprintf("Not archived (%s), with %s so far.", standing, changed))
}

func (s *subject) page(standing string) Page {
	top := "## " + Prose(s.name) + "\n\n" + standing + "\n"
	if p := s.receipt.Proof; p != nil && len(p.Lost) > 0 {
		top += "\n**" + text.Count(len(p.Lost), "test") + " lost:** see Proof.\n"
	}
	proposalFile, tasksFile := changes.ArtifactsIn(s.read(state.FileName))
	proposal := docs.Read(s.root, s.file(proposalFile), s.name)
	noted := notes.Parse(s.read(notes.FileName))
	sections := []section{
		s.why(proposal), s.whatChanges(proposal), s.requirements(), s.tasks(tasksFile),
		s.decisions(noted), s.proof(), s.checks(noted),
	}
	return fit(top, append(sections, s.unchecked()))
}

func (s *subject) file(name string) string { return path.Join(s.dir, name) }

// read returns nil for a file that is missing or unreadable.
func (s *subject) read(name string) []byte {
	file, err := s.root.ReadText(s.file(name), files.MaxDocument)
	if err != nil {
		s.gaps = append(s.gaps, name+" cannot be read.")
	}
	if file == nil {
		return nil
	}
	return file.Text
}

func bullets(texts []string) (lines []string) {
	for _, words := range texts {
		lines = append(lines, "- "+Prose(words))
	}
	return lines
}

func (s *subject) why(proposal docs.Document) section {
	reasons := passages(proposal, "why", "problem", "motivation", "background", "为什么", "问题", "背景", "动机")
	if summary := proposal.Summary(); reasons == nil && summary != "" {
		reasons = []string{summary}
	}
	lines := bullets(reasons)
	if len(reasons) == 1 {
		lines = []string{Prose(reasons[0])}
	}
	return section{"Why", []list{{lines: lines, whole: proposal.Path}}}
}

func (s *subject) whatChanges(proposal docs.Document) section {
	changed := passages(proposal, "what changes", "what will change", "changes", "solution", "改什么", "变更内容", "方案")
	return section{"What changes", []list{{lines: bullets(changed), whole: proposal.Path}}}
}

func (s *subject) requirements() section {
	capabilities, err := specs.Capabilities(s.root, s.file("specs"))
	if err != nil {
		s.gaps = append(s.gaps, "The delta specs cannot be read.")
	}
	var added, changed, removed []string
	for _, capability := range capabilities {
		content := s.read(path.Join("specs", capability, "spec.md"))
		parsed, _ := delta.Parse(string(content)) // `comet ci` reports its faults
		wording := parsed.Wording()
		for _, name := range slices.Sorted(maps.Keys(wording)) {
			which := Prose(name) + ", in " + Code(capability)
			switch operation, rest, _ := strings.Cut(wording[name], " "); operation {
			case "ADDED":
				added = append(added, "- Added: "+which)
			case "REMOVED":
				removed = append(removed, "- Removed: "+which)
			case "RENAMED":
				changed = append(changed, "- Renamed: "+Prose(rest)+" to "+which)
			default:
				changed = append(changed, "- Changed: "+which)
			}
		}
	}
	return section{"Requirements", []list{{lines: slices.Concat(removed, changed, added), whole: s.file("specs")}}}
}

func (s *subject) tasks(name string) section {
	parsed, err := tasks.Parse(s.file(name), s.read(name))
	if err != nil {
		s.gaps = append(s.gaps, name+" cannot be read: "+fault.From(err).Message+".")
		parsed = &tasks.List{}
	}
	var open, done []string
	for _, task := range parsed.Tasks {
		if task.Completed {
			done = append(done, task.Text)
		} else {
			open = append(open, task.Text)
		}
	}
	whole := s.file(name)
	return section{"Tasks", []list{
		{lead: "Dropped since Open:", lines: bullets(s.receipt.DroppedTasks), whole: s.file(receipt.FileName), urgent: true},
		{lead: "Still open:", lines: bullets(open), whole: whole},
		{lead: fmt.Sprintf("Done, %d of %d:", len(done), len(parsed.Tasks)), lines: bullets(done), whole: whole},
	}}
}

func (s *subject) notesOf(all []notes.Note, kind notes.Kind, lead string) list {
	var texts []string
	for _, note := range notes.Standing(all, kind) {
		texts = append(texts, note.Text)
	}
	return list{lead: lead, lines: bullets(texts), whole: s.file(notes.FileName)}
}

func (s *subject) decisions(all []notes.Note) section {
	return section{"Decisions", []list{
		s.notesOf(all, notes.Decision, ""),
		s.notesOf(all, notes.DeadEnd, "Tried and given up:"),
		s.notesOf(all, notes.Rule, "Rules from now on:"),
	}}
}
