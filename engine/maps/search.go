package maps

import (
	"errors"
	"slices"
	"strings"
	"unicode"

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
	parts := slices.Concat(item.Strings("paths"), item.Strings("keys"))
	for _, key := range []string{"id", "label", "fix", "guard", "cause", "trigger", "exp", "desc", "purpose", "text", "title"} {
		if part := item.Text(key); part != "" {
			parts = slices.Insert(parts, 0, part)
		}
	}
	return strings.Join(parts, " · ")
}

// spaced makes each character of a script without spaces a word of its own, so
// that FTS5 finds any run of them as a phrase, however short. It also blanks
// what is no part of a word, since FTS5 takes symbols newer than its tables for letters.
func spaced(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) {
			out.WriteString(" " + string(r) + " ")
		} else if unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r) {
			out.WriteRune(r)
		} else {
			out.WriteByte(' ')
		}
	}
	return out.String()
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
		return nil, fault.New("INVALID_ARGUMENT", "a search has from 1 to 1000 bytes of text, and a limit of at least 1").Hint("Run, for example, `comet map search login`.")
	}
	// FTS5 drops punctuation, so it only narrows; each candidate is then checked for the terms as typed.
	var phrases []string
	for _, term := range terms {
		if words := strings.Fields(spaced(term)); len(words) > 0 {
			phrases = append(phrases, `"`+strings.Join(words, " ")+`"*`)
		}
	}
	candidates, arg := "SELECT i.id, node_id, list, body FROM item_words w JOIN items i ON i.id = w.rowid WHERE item_words MATCH ? ORDER BY list <> '', rank", strings.Join(phrases, " ")
	if phrases == nil {
		candidates, arg = "SELECT id, node_id, list, body FROM items WHERE instr(body, ?)", strings.Trim(text.Encode(terms[0]), `"`)
	}
	hits, enough := []Hit{}, errors.New("enough")
	current := map[string]map[string]bool{}
	err := store.Each(m.tx, func(it *item) error {
		hit, err := m.hit(it, terms, current)
		if hit != nil {
			if hits = append(hits, *hit); len(hits) >= limit {
				return enough
			}
		}
		return err
	}, candidates, arg)
	if errors.Is(err, enough) {
		err = nil
	}
	return hits, err
}

// hit returns nil for an item that lacks a term, or is not in this version for this caller.
// current remembers each node's visible items.
func (m *Map) hit(it *item, terms []string, current map[string]map[string]bool) (*Hit, error) {
	var value any
	if err := decodeJSON(it.Body, &value); err != nil {
		return nil, err
	}
	found := searchable(value)
	lower := strings.ToLower(found)
	if it.NodeID == tree.DocumentID && it.List == headList || slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(lower, term) }) {
		return nil, nil
	}
	node, err := m.Node(it.NodeID)
	if node == nil || node.Proposal() == tree.Cancelled {
		return nil, err
	}
	if current[node.ID] == nil {
		current[node.ID] = map[string]bool{headList + text.Encode(headOf(node)): true}
		for _, list := range tree.ItemLists() {
			for _, shown := range m.Visible(node).Fields.List(list) {
				current[node.ID][list+text.Encode(shown)] = true
			}
		}
	}
	if !current[node.ID][it.List+it.Body] {
		return nil, nil
	}
	hit := &Hit{NodeID: node.ID, Title: text.Clip(node.Title(), 200), In: "node", Text: text.Clip(text.OneLine(found), 300)}
	if it.List != headList {
		hit.In, hit.ItemID = it.List, tree.ItemID(tree.AsObject(value))
	}
	return hit, nil
}
