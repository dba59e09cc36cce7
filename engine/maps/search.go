package maps

import (
	"errors"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// searchable returns the words of an item that people wrote.
func searchable(value any) string {
	item := tree.AsObject(value)
	if item == nil {
		plain, _ := value.(string)
		return plain
	}
	fields := []string{"title", "text", "purpose", "desc", "exp", "trigger", "cause", "guard", "fix", "label", "id"}
	var parts []string
	for _, field := range fields {
		if part := item.Text(field); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(slices.Concat(parts, item.Strings("paths"), item.Strings("keys")), " · ")
}

// Hit is one node or item that has every word of a search.
type Hit struct {
	NodeID string `json:"nodeId"`
	Title  string `json:"title"`
	// In is node, or the list that holds the item.
	In     string `json:"in"`
	ItemID string `json:"itemId,omitempty"`
	Text   string `json:"text"`
}

// Search finds the text that the caller can see, best match first. Words match from their start.
func (m *Map) Search(query string, limit int) ([]Hit, error) {
	terms := strings.Fields(strings.ToLower(query))
	if len(terms) == 0 || len(query) > 1000 || limit < 1 {
		const message = "a search has from 1 to 1000 bytes of text, and a limit of at least 1"
		return nil, fault.New("INVALID_ARGUMENT", message).Hint("Run, for example, `comet map search login`.")
	}
	s := search{m: m, terms: terms, shown: map[string]map[string]bool{}}
	candidates, arg := s.candidates()
	hits := []Hit{}
	enough := errors.New("enough")
	err := store.Each(m.tx, func(it *item) error {
		hit, err := s.hit(it)
		if err != nil || hit == nil {
			return err
		}
		hits = append(hits, *hit)
		if len(hits) == limit {
			return enough
		}
		return nil
	}, candidates, arg)
	if errors.Is(err, enough) {
		return hits, nil
	}
	return hits, err
}

type search struct {
	m     *Map
	terms []string
	// shown remembers, for each node, the list and body of the items that the caller sees in this version.
	shown map[string]map[string]bool
}

// candidates returns the query for the items that may match. FTS5 drops punctuation, so it only narrows the search.
func (s search) candidates() (query, arg string) {
	match := text.Match(s.terms)
	if match == "" {
		asStored := strings.Trim(text.Encode(s.terms[0]), `"`)
		return "SELECT id, node_id, list, body FROM items WHERE instr(body, ?)", asStored
	}
	const ranked = `SELECT i.id, node_id, list, body FROM item_words w JOIN items i ON i.id = w.rowid
		WHERE item_words MATCH ? ORDER BY list <> '', rank`
	return ranked, match
}

// hit returns nil for an item that lacks a term as it was typed, or is not in this version for this caller.
func (s search) hit(it *item) (*Hit, error) {
	if it.NodeID == tree.DocumentID && it.List == headList {
		return nil, nil
	}
	value, err := it.value()
	if err != nil {
		return nil, err
	}
	found := searchable(value)
	lower := strings.ToLower(found)
	if slices.ContainsFunc(s.terms, func(term string) bool { return !strings.Contains(lower, term) }) {
		return nil, nil
	}
	node, err := s.m.Node(it.NodeID)
	if err != nil || node == nil {
		return nil, err
	}
	if hidden, err := s.m.Hidden(node); err != nil || hidden || !s.shownOn(node)[it.List+it.Body] {
		return nil, err
	}
	hit := &Hit{
		NodeID: node.ID,
		Title:  text.Clip(node.Title(), 200),
		In:     "node",
		Text:   text.Clip(text.OneLine(found), 300),
	}
	if it.List != headList {
		hit.In, hit.ItemID = it.List, tree.ItemID(tree.AsObject(value))
	}
	return hit, nil
}

func (s search) shownOn(node *tree.Node) map[string]bool {
	if shown := s.shown[node.ID]; shown != nil {
		return shown
	}
	shown := map[string]bool{headList + text.Encode(headOf(node)): true}
	visible := s.m.Visible(node)
	for _, list := range tree.ItemLists() {
		for _, item := range visible.Fields.List(list) {
			shown[list+text.Encode(item)] = true
		}
	}
	s.shown[node.ID] = shown
	return shown
}
