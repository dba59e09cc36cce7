// Package cards writes a map as files, for agents and tools that read rather than ask.
package cards

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
)

// Everything between the markers is replaced; everything outside them is a person's and stays.
const (
	startMarker = "<!-- context-guard:generated:start -->"
	endMarker   = "<!-- context-guard:generated:end -->"
	notesLabel  = "<!-- Notes outside the markers are kept, but the map is the authority. -->"
)

// Written is the result of Write.
type Written struct {
	Dir string `json:"dir"`
	maps.Projection
	Cards int `json:"cards"`
}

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
	Tasks         map[string]work `json:"tasks,omitzero"`
}

// Write writes a card for each node that is not cancelled, and the indexes, as the caller may see them.
func Write(ctx context.Context, s *maps.Service) (*Written, error) {
	all := index{Owns: []owned{}, Bugs: map[string]work{}, Tasks: map[string]work{}}
	document, err := maps.Read(ctx, s, func(m *maps.Map) (*tree.Branch, error) {
		all.SourceVersion = m.Name
		return m.Branch("", -1)
	})
	if err != nil {
		return nil, err
	}
	dir, generated := files.Dir(s.DB.Dir().Abs(s.CardsDir())), map[string]string{}
	document.Walk(func(b *tree.Branch, ancestors []*tree.Node) {
		if b.ID != tree.DocumentID && b.Proposal() != tree.Cancelled {
			var chain []string
			for _, ancestor := range ancestors[1:] {
				chain = append(chain, ancestor.ID)
			}
			generated[b.ID+".md"] = card(b, append(chain, b.ID), all.SourceVersion)
			all.add(b.Node, append(chain, b.ID))
		}
	})
	result := &Written{Dir: string(dir), Cards: len(generated), Projection: maps.Projection{Status: "ready", SourceVersion: text.Opt(all.SourceVersion)}}
	if err := writeCards(dir, generated); err != nil {
		return nil, err
	}
	for _, file := range []struct {
		name    string
		content any
	}{
		{"owns-index.json", index{SourceVersion: all.SourceVersion, Owns: all.Owns}}, {"bugs-index.json", all.Bugs},
		{"tasks-index.json", all.Tasks}, {"jump-index.json", all}, {maps.ProjectionFile, result.Projection},
	} {
		if err := replace(dir, file.name, text.Indent(file.content)); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (x *index) add(node *tree.Node, chain []string) {
	cardPath := "cards/" + node.ID + ".md"
	for _, claim := range node.Fields.Strings("owns") {
		if node.Proposal() == tree.Accepted {
			x.Owns = append(x.Owns, owned{claim, node.ID, node.Title(), node.Kind(), cardPath, chain})
		}
	}
	for list, into := range map[string]map[string]work{"bugs": x.Bugs, "todos": x.Tasks} {
		for _, item := range node.Fields.Objects(list) {
			into[tree.ItemID(item)] = work{item.Text("title"), text.List(item.Strings("keys")), item.Text("status"), cardPath, chain}
		}
	}
}

// line keeps a user's text on one line, and unable to end the generated part.
func line(s string) string { return strings.ReplaceAll(text.OneLine(s), "<!--", "&lt;!--") }

func card(b *tree.Branch, chain []string, version string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s %s\n\n", b.ID, line(b.Title()))
	for _, fact := range [][2]string{{"sourceVersion", version}, {"kind", b.Kind()}, {"state", b.Fields.Text("state")}, {"proposal", b.Proposal()},
		{"origin", b.Fields.Text("origin")}, {"parent", strings.TrimPrefix(b.ParentID, tree.DocumentID)}, {"chain", strings.Join(chain, " > ")},
		{"purpose", b.Fields.Text("purpose")}, {"owns", strings.Join(b.Fields.Strings("owns"), ", ")}} {
		fmt.Fprintf(&out, "- %s: %s\n", fact[0], cmp.Or(line(fact[1]), "-"))
	}
	for _, section := range [][2]string{{"记忆", "memories"}, {"Idea", "ideas"}, {"TODO", "todos"}, {"Bug", "bugs"}} {
		fmt.Fprintf(&out, "\n## %s\n", section[0])
		for _, value := range b.Fields.List(section[1]) {
			item := tree.AsObject(value)
			plain, _ := value.(string)
			if status := item.Text("status"); status != "" {
				plain = fmt.Sprintf("%s [%s] ", tree.ItemID(item), status)
			}
			fmt.Fprintf(&out, "- %s\n", line(plain+cmp.Or(item.Text("text"), item.Text("title"))))
		}
	}
	out.WriteString("\n## 孩子\n")
	for _, child := range b.Children {
		if child.Proposal() != tree.Cancelled {
			fmt.Fprintf(&out, "- %s %s\n", child.ID, line(child.Title()))
		}
	}
	return out.String()
}

func writeCards(dir files.Dir, generated map[string]string) error {
	if err := os.MkdirAll(dir.Abs("cards"), 0o700); err != nil {
		return unwritable(string(dir), err)
	}
	existing, err := dir.List("cards")
	if err != nil {
		return err
	}
	for _, entry := range existing {
		if _, wanted := generated[entry.Name()]; !wanted && path.Ext(entry.Name()) == ".md" {
			generated[entry.Name()] = "" // its node is gone
		}
	}
	for name, content := range generated {
		if err := writeCard(dir, "cards/"+name, content); err != nil {
			return err
		}
	}
	return nil
}

func writeCard(dir files.Dir, name, generated string) error {
	file, err := dir.ReadText(name, 4*files.MaxRequest)
	if err != nil {
		return err
	}
	old := ""
	if file != nil {
		old = string(file.Text)
	}
	before, rest, _ := strings.Cut(old, startMarker)
	_, after, marked := strings.Cut(rest, endMarker)
	switch {
	case !marked && generated == "":
		return nil
	case !marked:
		before, after = "", "\n"+notesLabel+"\n"+old
	}
	if generated != "" {
		return replace(dir, name, before+startMarker+"\n"+generated+endMarker+after)
	}
	if strings.TrimSpace(strings.Replace(before+after, notesLabel, "", 1)) == "" {
		return dir.Remove(name)
	}
	return replace(dir, name, before+after)
}

// replace swaps a file in whole. It does not sync: there may be thousands, and all can be written again.
func replace(dir files.Dir, name, content string) error {
	temp := dir.Abs(name + "." + text.RandomID(6) + files.TempSuffix)
	err := os.WriteFile(temp, []byte(content), 0o600)
	if err == nil {
		err = os.Rename(temp, dir.Abs(name))
	}
	if err != nil {
		return unwritable(dir.Abs(name), err)
	}
	return nil
}

func unwritable(name string, err error) error {
	return fault.New("FILE_UNWRITABLE", "cannot write the cards: %v", err).At(name, 0).Hint("Read nodes with `comet map read --node ID` instead.")
}
