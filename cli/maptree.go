package cli

import (
	"slices"
	"strings"

	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
)

type mapTreeCmd struct{ subtree }

func (cmd *mapTreeCmd) run(c *call) (*reply, error) {
	result, err := onMap(c, func(s *maps.Service) (*tree.Branch, error) {
		return maps.Read(c.ctx, s, func(m *maps.Map) (*tree.Branch, error) { return m.Branch(cmd.Node, cmd.Depth) })
	})
	if err != nil {
		return nil, err
	}
	top := result.data.(*tree.Branch)
	if top.ID == tree.DocumentID && len(top.Children) == 0 {
		result.text = "The map has no root yet."
		return result, nil
	} else if top.ID == tree.DocumentID {
		top = top.Children[0]
	}
	result.text = columns(outline(top, "", ""))
	return result, nil
}

func outline(b *tree.Branch, lead, below string) [][]string {
	var notes []string
	if b.Proposal() != tree.Accepted {
		notes = append(notes, b.Proposal())
	}
	for _, count := range []struct {
		n    int
		noun string
	}{{len(b.OpenItems("bugs")), "bug"}, {len(b.OpenItems("todos")), "TODO"}, {len(b.Fields.List("memories")), "memo"}} {
		if count.n > 0 {
			notes = append(notes, strings.NewReplacer("memos", "memories", "memo", "memory").Replace(text.Count(count.n, count.noun)))
		}
	}
	title := text.Clip(text.OneLine(b.Title()), 60)
	if b.Cut {
		title += " …"
	}
	rows := [][]string{{lead + title, b.ID, text.OneLine(text.Some(b.Fields.Strings("owns"), 2)), strings.Join(notes, ", ")}}
	// Old _inbox children have an order of their own, and come last.
	children := slices.Concat(slices.DeleteFunc(slices.Clone(b.Children), func(child *tree.Branch) bool { return child.Inbox }),
		slices.DeleteFunc(slices.Clone(b.Children), func(child *tree.Branch) bool { return !child.Inbox }))
	for i, child := range children {
		if i == len(children)-1 {
			rows = append(rows, outline(child, below+"└─ ", below+"   ")...)
		} else {
			rows = append(rows, outline(child, below+"├─ ", below+"│  ")...)
		}
	}
	return rows
}
