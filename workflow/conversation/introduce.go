package conversation

import (
	"context"
	"fmt"
	"slices"

	mapnews "comet/engine/briefing"
	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/briefing"
)

// What one hook tells at most, of files that are about to be edited for the first time.
const (
	maxIntroduced   = 2
	maxIntroduction = 2000
)

// introduce returns the top of `comet why` for the files that the Session has not edited in this context.
func (c *Conversation) introduce(ctx context.Context, gates gates, targets []target) (lines []string, err error) {
	var said []briefing.Remark
	introduced := 0
	for _, t := range targets {
		remarks, more, err := c.knownOf(ctx, gates, t)
		if err != nil {
			return nil, err
		}
		if remarks = briefing.Unsaid(remarks, said); len(remarks) == 0 {
			continue
		}
		said = append(said, remarks...)
		lines = append(lines, introduction(t.Path, remarks, more)...)
		if introduced++; introduced == maxIntroduced {
			break
		}
	}
	return lines, nil
}

// knownOf returns a file's own entries, then those of its folder and of the project that were not told before.
func (c *Conversation) knownOf(ctx context.Context, gates gates, t target) (_ []briefing.Remark, more int, err error) {
	var own, folder *mapnews.Node
	var told []string
	err = c.db.Read(ctx, func(tx *store.Tx) (err error) {
		if told, err = c.session.MarksAmong(tx, toldOfFile+t.Path, toldOfRules); err != nil {
			return err
		}
		if slices.Contains(told, toldOfFile+t.Path) {
			return nil
		}
		own, folder, err = c.untoldMemories(tx, t.Path)
		return err
	})
	if err != nil || slices.Contains(told, toldOfFile+t.Path) {
		return nil, 0, err
	}
	changes, err := gates.of(c, t.project)
	if err != nil {
		return nil, 0, err
	}
	top, err := changes.TopOfWhy(ctx, t.Path)
	if err != nil {
		return nil, 0, err
	}
	if slices.Contains(told, toldOfRules) {
		top.ProjectRules = nil
	}
	for _, node := range []*mapnews.Node{own, folder} {
		if node != nil {
			top.More += node.More
		}
	}
	return slices.Concat(top.Own, briefing.OfNode(own), top.ProjectRules, briefing.OfNode(folder)), top.More, nil
}

func (c *Conversation) untoldMemories(tx *store.Tx, file string) (own, folder *mapnews.Node, err error) {
	m, err := maps.Open(tx, c.caller)
	if err != nil {
		return nil, nil, err
	}
	if own, folder, err = mapnews.OnFile(m, file); err != nil || folder == nil {
		return own, nil, err
	}
	if told, err := c.session.HasMark(tx, toldOfNode+folder.ID); err != nil || told {
		return own, nil, err
	}
	return own, folder, nil
}

func introduction(file string, remarks []briefing.Remark, more int) []string {
	lines := []string{"comet: what is known of " + quote(file) + ". " + briefing.DataNotice}
	size := 0
	for _, line := range briefing.Lines(remarks) {
		if size += len(line); size > maxIntroduction {
			more++
			continue
		}
		lines = append(lines, line)
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("%d more: %s", more, quote(text.Command("comet", "why", file))))
	}
	return lines
}

// markIntroduced notes that the Session has edited files, and so has been told of them.
func (c *Conversation) markIntroduced(tx *store.Tx, targets []target) error {
	for _, t := range targets {
		first, err := c.session.Mark(tx, toldOfFile+t.Path)
		if err != nil {
			return err
		}
		if !first {
			continue
		}
		_, folder, err := c.untoldMemories(tx, t.Path)
		if err != nil {
			return err
		}
		marks := []string{toldOfRules}
		if folder != nil {
			marks = append(marks, toldOfNode+folder.ID)
		}
		for _, mark := range marks {
			if _, err := c.session.Mark(tx, mark); err != nil {
				return err
			}
		}
	}
	return nil
}
