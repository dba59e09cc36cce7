package cards

import (
	"comet/engine/files"
	"comet/engine/text"
	"comet/engine/tree"
)

type owned struct {
	Path  string   `json:"path"`
	Node  string   `json:"node"`
	Title string   `json:"title"`
	Kind  string   `json:"kind"`
	Card  string   `json:"card"`
	Chain []string `json:"chain"`
}

type work struct {
	Title  string   `json:"title"`
	Keys   []string `json:"keys"`
	Status string   `json:"status"`
	Card   string   `json:"card"`
	Chain  []string `json:"chain"`
}

type index struct {
	SourceVersion string          `json:"sourceVersion"`
	Owns          []owned         `json:"owns"`
	Bugs          map[string]work `json:"bugs,omitzero"`
	Todos         map[string]work `json:"tasks,omitzero"`
}

func (x *index) add(node *tree.Node, chain []string) {
	card := "cards/" + node.ID + ".md"
	if node.Proposal() == tree.Accepted {
		for _, path := range node.Fields.Strings("owns") {
			entry := owned{Path: path, Node: node.ID, Title: node.Title(), Kind: node.Kind(), Card: card, Chain: chain}
			x.Owns = append(x.Owns, entry)
		}
	}
	list := func(name string, into map[string]work) {
		for _, item := range node.Fields.Objects(name) {
			into[tree.ItemID(item)] = work{
				Title:  item.Text("title"),
				Keys:   text.List(item.Strings("keys")),
				Status: item.Text("status"),
				Card:   card,
				Chain:  chain,
			}
		}
	}
	list("bugs", x.Bugs)
	list("todos", x.Todos)
}

func (x *index) write(dir files.Dir) error {
	for _, file := range []struct {
		name    string
		content any
	}{
		{"owns-index.json", index{SourceVersion: x.SourceVersion, Owns: x.Owns}},
		{"bugs-index.json", x.Bugs},
		{"tasks-index.json", x.Todos},
		{"jump-index.json", x},
	} {
		if err := replace(dir, file.name, text.Indent(file.content)); err != nil {
			return err
		}
	}
	return nil
}
