package briefing

import (
	"slices"

	mapnews "comet/engine/briefing"
	"comet/engine/text"
	"comet/workflow/internal/notes"
)

// The lengths of single items, in bytes.
const (
	maxGoalPart = 280
	maxTask     = 300
	maxReason   = 450
	maxCommand  = 300
	maxRule     = 600
	maxNote     = 400
	maxPoint    = 140
	maxKnown    = 240
	maxOn       = 100
)

// OfNote returns a note as a briefing shows it.
func OfNote(note notes.Note) Remark {
	remark := Remark{Kind: string(note.Kind), On: Brief(text.Some(note.Files, 3), maxOn)}
	if note.Kind == notes.Rule {
		remark.ID, remark.Text = Brief(note.ID, 32), Brief(note.Text, maxRule)
	} else {
		remark.Text = Brief(note.Text, maxNote)
	}
	return remark
}

// OfRules puts first the rules that bear on the files in play: those for the whole project, and those that name one.
// The oldest lead, so that no rule is pushed out by later ones.
func OfRules(rules []notes.Note, inPlay []string) []Remark {
	var bearing, others []Remark
	for _, rule := range rules {
		if len(rule.Files) == 0 || slices.ContainsFunc(inPlay, rule.About) {
			bearing = append(bearing, OfNote(rule))
		} else {
			others = append(others, OfNote(rule))
		}
	}
	return append(bearing, others...)
}

// OfWork takes the notes of some work, oldest first. The kinds take turns, each with its newest first,
// so that many of one kind do not hide another.
func OfWork(noted []notes.Note) (remarks []Remark) {
	var queues [][]Remark
	for _, kind := range []notes.Kind{notes.DeadEnd, notes.Review, notes.Decision} {
		var queue []Remark
		for _, note := range slices.Backward(notes.Standing(noted, kind)) {
			queue = append(queue, OfNote(note))
		}
		queues = append(queues, queue)
	}
	for turn := range len(noted) {
		for _, queue := range queues {
			if turn < len(queue) {
				remarks = append(remarks, queue[turn])
			}
		}
	}
	return remarks
}

// OfNode returns a node's memories and open work items. node may be nil.
func OfNode(node *mapnews.Node) (remarks []Remark) {
	if node == nil {
		return nil
	}
	on := Brief(node.ID+" "+node.Title, maxOn)
	add := func(kind string, items []string) {
		for _, item := range items {
			remarks = append(remarks, Remark{Kind: kind, On: on, Text: item})
		}
	}
	add("memory", node.Memories)
	add("open bug", node.Bugs)
	add("TODO", node.Todos)
	return remarks
}

// OfPast returns what an archived change did.
func OfPast(name, date, summary string) Remark {
	return Remark{Kind: "change", On: Brief(date+" "+name, maxOn), Text: Brief(summary, maxKnown)}
}

// Unsaid returns the remarks whose words are not among the said ones, nor repeated.
func Unsaid(remarks []Remark, said ...[]Remark) (unsaid []Remark) {
	const compared = 120 // one thing may have been cut to two lengths
	seen := map[string]bool{}
	for _, remark := range slices.Concat(said...) {
		seen[text.Clip(remark.Text, compared)] = true
	}
	for _, remark := range remarks {
		if key := text.Clip(remark.Text, compared); !seen[key] {
			seen[key] = true
			unsaid = append(unsaid, remark)
		}
	}
	return unsaid
}
