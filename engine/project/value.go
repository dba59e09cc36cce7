package project

import (
	"cmp"

	"go.yaml.in/yaml/v3"
)

// value is a node of a config file, with the key that it stands under.
type value struct {
	node *yaml.Node // never an alias; nil if the key is absent
	key  string
	file *configFile
}

// entry is a key of a mapping, with its value.
type entry struct {
	name  string
	line  int
	value value
}

func (v value) child(node *yaml.Node) (value, error) {
	v.node = cmp.Or(node.Alias, node)
	return v, v.file.spend(v.node)
}

func (v value) scalar() bool { return v.node.Kind == yaml.ScalarNode }

func (v value) empty() bool { return v.scalar() && (v.node.Value == "" || v.node.Tag == "!!null") }

func (v value) warnEmpty() {
	v.file.ignored(v.node.Line, v.key+" is empty, and has no effect", "Give it a value, or delete it.")
}

// text returns a single value, or "" if the key is absent.
func (v value) text() (string, error) {
	if v.node == nil {
		return "", nil
	}
	if !v.scalar() {
		return "", v.malformed("%s takes one value", v.key).Hint("Write the value after the colon, on the same line.")
	}
	return v.node.Value, nil
}

// items returns the items of a list. Any other value is a list of itself.
func (v value) items() ([]value, error) {
	if v.node == nil {
		return nil, nil
	}
	if v.node.Kind != yaml.SequenceNode {
		return []value{v}, nil
	}
	var items []value
	for _, node := range v.node.Content {
		item, err := v.child(node)
		if err != nil {
			return nil, err
		}
		if item.node.Tag == "!!null" && item.node.Value == "" {
			v.file.ignored(node.Line, "an item of "+v.key+" is empty", "Give it a value, or delete it.")
			continue
		}
		items = append(items, item)
	}
	return items, nil
}

// texts returns the items of a list of single values.
func (v value) texts() ([]value, error) {
	items, err := v.items()
	for _, item := range items {
		if !item.scalar() {
			return nil, item.malformed("%s takes a list of plain values", v.key).
				Hint("Check the indent, and put quotes around a value that has `: `, `{` or `[` in it.")
		}
	}
	return items, err
}

func textsOf(items []value) []string {
	var texts []string
	for _, item := range items {
		texts = append(texts, item.node.Value)
	}
	return texts
}

// entries returns the keys of a mapping, with those that `<<` merges into it.
func (v value) entries() ([]entry, error) {
	if v.node.Kind != yaml.MappingNode {
		return nil, v.malformed("%s takes keys", v.key).
			Hint("Write each as `key: value` on its own line, with a space after the colon.")
	}
	var entries, merged []entry
	lines := map[string]int{}
	for i := 0; i < len(v.node.Content); i += 2 {
		name, err := v.child(v.node.Content[i])
		if err != nil {
			return nil, err
		}
		if line, twice := lines[name.node.Value]; twice {
			return nil, name.malformed("the key %s is already on line %d", quote(name.node.Value), line).
				Hint("Keep one of the two. To pin several commands, list them under one key.")
		}
		lines[name.node.Value] = name.node.Line
		given, err := v.child(v.node.Content[i+1])
		if err != nil {
			return nil, err
		}
		if name.node.Tag != "!!merge" {
			entries = append(entries, entry{name.node.Value, name.node.Line, given})
		} else if merged, err = given.mergedEntries(); err != nil {
			return nil, err
		}
	}
	for _, e := range merged {
		if _, overridden := lines[e.name]; !overridden {
			lines[e.name] = e.line
			entries = append(entries, e)
		}
	}
	return entries, nil
}

func (v value) mergedEntries() ([]entry, error) {
	mappings, err := v.items()
	if err != nil {
		return nil, err
	}
	var merged []entry
	for _, mapping := range mappings {
		entries, err := mapping.entries()
		if err != nil {
			return nil, err
		}
		merged = append(merged, entries...)
	}
	return merged, nil
}
