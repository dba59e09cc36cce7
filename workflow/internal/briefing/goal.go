package briefing

import (
	"cmp"
	"slices"
	"strings"

	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/rules"
)

// Goal returns a proposal's opening. That is usually the problem alone, so the start of its section on what
// changes follows.
func Goal(proposal docs.Document) string {
	if !proposal.Written() {
		return ""
	}
	opening := proposal.Summary()
	remedy := docs.Document{File: &files.File{Text: []byte(whatChanges(string(proposal.File.Text)))}}.Summary()
	if remedy == "" || remedy == opening {
		return Brief(opening, 2*maxGoalPart)
	}
	return Brief(opening, maxGoalPart) + " → " + Brief(remedy, maxGoalPart)
}

// whatChanges returns the text after the heading that says what will be different, or "".
func whatChanges(proposal string) string {
	titles := strings.Fields("what change proposed solution goal 改什么 变更 改动 方案 目标")
	rest := text.LF(proposal)
	for line := range strings.Lines(rest) {
		rest = rest[len(line):]
		title := strings.ToLower(strings.TrimLeft(line, "#*0123456789.、 "))
		opens := func(word string) bool { return strings.HasPrefix(title, word) }
		if strings.HasPrefix(line, "##") && slices.ContainsFunc(titles, opens) {
			return rest
		}
	}
	return ""
}

// SetNext takes the next step, within the bounds of a briefing.
func (c *Context) SetNext(step rules.Action) {
	c.Next = step
	c.Next.Reason = Brief(step.Reason, maxReason)
	if len(text.Encode(step.Argv)) > maxCommand { // half a command is worse than none
		c.Next.Argv = []string{"comet", "state", "next", c.Change}
	}
	c.NextCommand = cmp.Or(text.Command(c.Next.Argv...), c.Next.Reason)
}

// SetUnresolved takes a checkpoint's open points.
func (c *Context) SetUnresolved(points []string) {
	for _, point := range points {
		c.Unresolved = append(c.Unresolved, Brief(point, maxPoint))
	}
}

// SetTask takes the task in hand.
func (c *Context) SetTask(id, words string) {
	c.Task = &Task{ID: Brief(id, maxOn), Text: Brief(words, maxTask)}
}
