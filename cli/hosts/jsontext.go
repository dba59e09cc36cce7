package hosts

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
)

// jsonText is a valid JSON file. Edits splice it, so every byte of the user's stays as it was.
type jsonText struct{ path, content string }

// node is where one value lies in a jsonText. Any edit outdates the nodes after it.
type node struct {
	key string
	// lead is where the key starts, or the value if it has none.
	lead, start, end int
}

const blank = " \t\r\n"

// container is a kind of value that holds others, written empty.
type container string

const (
	object container = "{}"
	array  container = "[]"
)

func parseJSON(path, content string) (*jsonText, error) {
	if strings.Trim(content, blank) == "" {
		content = "{}\n"
	}
	j := &jsonText{path, content}
	if err := text.JSON(path, []byte(content), new(json.RawMessage)); err != nil {
		return nil, err
	}
	return j, j.expect(j.root(), object, "the file")
}

func (j *jsonText) root() node {
	return node{start: j.skip(0, blank), end: len(strings.TrimRight(j.content, blank))}
}

func (j *jsonText) skip(at int, characters string) int {
	return len(j.content) - len(strings.TrimLeft(j.content[at:], characters))
}

func (j *jsonText) is(n node, kind container) bool { return j.content[n.start] == kind[0] }

func (j *jsonText) expect(n node, kind container, what string) error {
	if j.is(n, kind) {
		return nil
	}
	noun := "object"
	if kind == array {
		noun = "array"
	}
	return fault.New("HOST_CONFIG_INVALID", "%s must be a JSON %s", what, noun).At(j.path, j.line(n)).
		Hint("Correct the file, then run the command again.")
}

func (j *jsonText) line(n node) int { return text.LineAt([]byte(j.content), n.start) }

// decode fills v with as much of n as fits it.
func (j *jsonText) decode(n node, v any) { _ = json.Unmarshal([]byte(j.content[n.start:n.end]), v) }

// children returns an object's members or an array's elements.
func (j *jsonText) children(n node) (found []node) {
	if !j.is(n, object) && !j.is(n, array) {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(j.content[n.start:n.end]))
	offset := func() int { return n.start + int(decoder.InputOffset()) }
	_, _ = decoder.Token() // the text is valid, so nothing here fails
	for decoder.More() {
		child := node{lead: j.skip(offset(), blank+",")}
		if j.is(n, object) {
			key, _ := decoder.Token()
			child.key, _ = key.(string)
		}
		var value json.RawMessage
		_ = decoder.Decode(&value)
		child.start, child.end = offset()-len(value), offset()
		found = append(found, child)
	}
	return found
}

// find follows keys from n. Of a repeated key the last counts, as it does for the hosts.
func (j *jsonText) find(n node, keys ...string) (node, bool) {
	for _, key := range keys {
		members := slices.DeleteFunc(j.children(n), func(member node) bool { return member.key != key })
		if len(members) == 0 {
			return node{}, false
		}
		n = members[len(members)-1]
	}
	return n, true
}

// ensure returns the container at keys, making it and the objects above it where they are missing.
func (j *jsonText) ensure(kind container, keys ...string) (node, error) {
	parent, last := j.root(), len(keys)-1
	if last > 0 {
		var err error
		if parent, err = j.ensure(object, keys[:last]...); err != nil {
			return node{}, err
		}
	}
	if _, found := j.find(parent, keys[last]); !found {
		j.add(parent, keys[last], json.RawMessage(kind))
	}
	n, _ := j.find(j.root(), keys...)
	return n, j.expect(n, kind, strings.Join(keys, "."))
}

// add appends a member, or with no key an element, in the file's own indentation.
func (j *jsonText) add(parent node, key string, value any) {
	newline, step := text.Newline([]byte(j.content)), "  "
	if top := j.children(j.root()); len(top) > 0 && j.indentAt(top[0].lead) != "" {
		step = j.indentAt(top[0].lead)
	}
	outer := j.indentAt(parent.start)
	var entry bytes.Buffer
	entry.WriteString("\n" + outer + step)
	if key != "" {
		entry.WriteString(text.Encode(key) + ": ")
	}
	_ = json.Indent(&entry, []byte(text.Encode(value)), outer+step, step)
	added := strings.ReplaceAll(entry.String(), "\n", newline)
	if siblings := j.children(parent); len(siblings) > 0 {
		end := siblings[len(siblings)-1].end
		j.splice(end, end, ","+added)
	} else {
		j.splice(parent.start+1, parent.end-1, added+newline+outer)
	}
}

func (j *jsonText) indentAt(at int) string {
	start := strings.LastIndexByte(j.content[:at], '\n') + 1
	return j.content[start:j.skip(start, " \t")]
}

// cut removes the last node of a path that starts at the root, and each container that this would empty.
func (j *jsonText) cut(path ...node) {
	parent, child := path[len(path)-2], path[len(path)-1]
	siblings := j.children(parent)
	switch i := slices.Index(siblings, child); {
	case i > 0:
		j.splice(siblings[i-1].end, child.end, "")
	case len(siblings) > 1:
		j.splice(child.lead, siblings[1].lead, "")
	case len(path) > 2:
		j.cut(path[:len(path)-1]...)
	default:
		j.splice(parent.start+1, parent.end-1, "")
	}
}

func (j *jsonText) splice(from, to int, with string) {
	j.content = j.content[:from] + with + j.content[to:]
}

// remains returns the text, or "" if it has no member but the given ones.
func (j *jsonText) remains(boilerplate ...string) string {
	for _, member := range j.children(j.root()) {
		if !slices.Contains(boilerplate, member.key) {
			return j.content
		}
	}
	return ""
}
