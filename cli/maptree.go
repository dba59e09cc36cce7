package cli

import (
	"fmt"
	"strings"

	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
)

type mapTreeCmd struct{ subtree }

func (cmd *mapTreeCmd) run(c *call) (*reply, error) {
	service, err := c.maps()
	if err != nil {
		return nil, err
	}
	top, err := maps.Read(c.ctx, service, func(m *maps.Map) (*tree.Branch, error) {
		return m.Branch(cmd.Node, cmd.Depth)
	})
	if err != nil {
		return nil, err
	}
	return &reply{data: top, text: describeTree(top)}, nil
}

func describeTree(top *tree.Branch) string {
	if top.ID == tree.DocumentID {
		if len(top.Children) == 0 {
			return "The map has no root yet."
		}
		top = top.Children[0]
	}
	return columns(outline(top, "", ""))
}

// outline returns a row for each node. lead is drawn before the first row, and below before the others.
func outline(b *tree.Branch, lead, below string) [][]string {
	title := text.Clip(text.OneLine(b.Title()), 60)
	if b.Cut {
		title += " …"
	}
	owns := text.OneLine(text.Some(b.Fields.Strings("owns"), 2))
	rows := [][]string{{lead + title, b.ID, owns, remarksOn(b)}}
	children := inboxLast(b.Children)
	for i, child := range children {
		if i == len(children)-1 {
			rows = append(rows, outline(child, below+"└─ ", below+"   ")...)
		} else {
			rows = append(rows, outline(child, below+"├─ ", below+"│  ")...)
		}
	}
	return rows
}

func remarksOn(b *tree.Branch) string {
	var remarks []string
	if b.Proposal() != tree.Accepted {
		remarks = append(remarks, b.Proposal())
	}
	if bugs := len(b.OpenItems("bugs")); bugs > 0 {
		remarks = append(remarks, text.Count(bugs, "bug"))
	}
	if todos := len(b.OpenItems("todos")); todos > 0 {
		remarks = append(remarks, text.Count(todos, "TODO"))
	}
	switch memories := len(b.Fields.List("memories")); {
	case memories == 1:
		remarks = append(remarks, "1 memory")
	case memories > 1:
		remarks = append(remarks, fmt.Sprintf("%d memories", memories))
	}
	return strings.Join(remarks, ", ")
}

// inboxLast puts the children of an old _inbox, which have an order of their own, after the others.
func inboxLast(children []*tree.Branch) []*tree.Branch {
	var usual, fromInbox []*tree.Branch
	for _, child := range children {
		if child.Inbox {
			fromInbox = append(fromInbox, child)
		} else {
			usual = append(usual, child)
		}
	}
	return append(usual, fromInbox...)
}
