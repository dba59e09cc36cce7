// Package cards writes a map as files, for agents and tools that read rather than ask.
package cards

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"comet/engine/files"
	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
)

// Written is the result of Write.
type Written struct {
	Dir string `json:"dir"`
	maps.Projection
	Cards int `json:"cards"`
}

// Write writes a card for each node that is not cancelled, and the indexes, as the caller may see them.
func Write(ctx context.Context, s *maps.Service) (*Written, error) {
	all := index{Owns: []owned{}, Bugs: map[string]work{}, Todos: map[string]work{}}
	document, err := maps.Read(ctx, s, func(m *maps.Map) (*tree.Branch, error) {
		all.SourceVersion = m.Name
		return m.Branch("", -1)
	})
	if err != nil {
		return nil, err
	}
	generated := map[string]string{}
	document.Walk(func(b *tree.Branch, ancestors []*tree.Node) {
		if b.ID == tree.DocumentID || b.Proposal() == tree.Cancelled {
			return
		}
		var chain []string
		for _, ancestor := range ancestors[1:] { // the first is the document
			chain = append(chain, ancestor.ID)
		}
		chain = append(chain, b.ID)
		generated[b.ID+".md"] = card(b, chain, all.SourceVersion)
		if !slices.ContainsFunc(ancestors, func(n *tree.Node) bool { return n.Proposal() == tree.Cancelled }) {
			all.add(b.Node, chain)
		}
	})
	dir := files.Dir(s.DB.Dir().Abs(s.CardsDir()))
	projection := maps.Projection{Status: "ready", SourceVersion: text.Opt(all.SourceVersion)}
	result := &Written{Dir: string(dir), Cards: len(generated), Projection: projection}
	if err := writeCards(dir, generated); err != nil {
		return nil, err
	}
	if err := all.write(dir); err != nil {
		return nil, err
	}
	if err := replace(dir, maps.ProjectionFile, text.Indent(projection)); err != nil {
		return nil, err
	}
	return result, nil
}

// line keeps a user's text on one line, and unable to end the generated part.
func line(s string) string { return strings.ReplaceAll(text.OneLine(s), "<!--", "&lt;!--") }

func card(b *tree.Branch, chain []string, version string) string {
	var out strings.Builder
	fact := func(name, value string) { fmt.Fprintf(&out, "- %s: %s\n", name, cmp.Or(line(value), "-")) }
	section := func(heading, list string) {
		fmt.Fprintf(&out, "\n## %s\n", heading)
		for _, value := range b.Fields.List(list) {
			fmt.Fprintf(&out, "- %s\n", line(itemText(value)))
		}
	}
	fmt.Fprintf(&out, "# %s %s\n\n", b.ID, line(b.Title()))
	fact("sourceVersion", version)
	fact("kind", b.Kind())
	fact("state", b.Fields.Text("state"))
	fact("proposal", b.Proposal())
	fact("origin", b.Fields.Text("origin"))
	fact("parent", strings.TrimPrefix(b.ParentID, tree.DocumentID))
	fact("chain", strings.Join(chain, " > "))
	fact("purpose", b.Fields.Text("purpose"))
	fact("owns", strings.Join(b.Fields.Strings("owns"), ", "))
	section("记忆", "memories")
	section("Idea", "ideas")
	section("TODO", "todos")
	section("Bug", "bugs")
	out.WriteString("\n## 孩子\n")
	for _, child := range b.Children {
		if child.Proposal() != tree.Cancelled {
			fmt.Fprintf(&out, "- %s %s\n", child.ID, line(child.Title()))
		}
	}
	return out.String()
}

func itemText(value any) string {
	if plain, isText := value.(string); isText {
		return plain
	}
	item := tree.AsObject(value)
	words := cmp.Or(item.Text("text"), item.Text("title"))
	if status := item.Text("status"); status != "" {
		return fmt.Sprintf("%s [%s] %s", tree.ItemID(item), status, words)
	}
	return words
}
