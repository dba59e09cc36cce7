package maps

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/engine/tree"
)

func invalidFields(format string, args ...any) error {
	return fault.New("INVALID_FIELDS", format, args...).
		Hint("The editable fields are title, purpose, kind, state, owns, files, memories, ideas, todos, bugs and dormant.")
}

// fieldRule says who may write a field, and what it may hold.
type fieldRule struct {
	humanOnly bool
	// expected describes a valid value, for the error.
	expected string
	valid    func(any) bool
}

func ruleFor(name string) (fieldRule, bool) {
	oneOf := func(humanOnly bool, allowed ...string) fieldRule {
		return fieldRule{humanOnly, "one of " + strings.Join(allowed, ", "), func(v any) bool { s, _ := v.(string); return slices.Contains(allowed, s) }}
	}
	list := func(v any) bool { _, ok := v.([]any); return ok }
	textUpTo := func(humanOnly bool, limit int) fieldRule {
		return fieldRule{humanOnly, fmt.Sprintf("text of at most %d characters", limit), func(v any) bool { s, ok := v.(string); return ok && utf8.RuneCountInString(s) <= limit }}
	}
	switch name {
	case "title":
		return fieldRule{false, "text of 1 to 10000 characters", func(v any) bool { s, _ := v.(string); return tree.ValidTitle(s) }}, true
	case "purpose":
		return textUpTo(false, 100_000), true
	case "kind":
		return oneOf(false, "module", "work"), true
	case "state":
		return oneOf(false, "dirty", "untested", "success", "failed"), true
	case "owns", "files", "memories", "ideas", "todos", "bugs", "dormant":
		return fieldRule{false, "an array", list}, true
	case "proposal":
		return oneOf(true, tree.Proposed, tree.Accepted, tree.Cancelled), true
	case "isNew":
		return fieldRule{true, "true or false", func(v any) bool { _, ok := v.(bool); return ok }}, true
	case "access", "messages":
		return fieldRule{true, "an array", list}, true
	case "memoryDocument":
		return textUpTo(true, 12_000), true
	}
	return fieldRule{}, false
}

// withFields returns node with the caller's fields, checked. What was already there is not judged again.
func (m *Map) withFields(node *tree.Node, fields tree.Object) (*tree.Node, error) {
	edited := node.With(fields)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		rule, known := ruleFor(name)
		var err error
		switch {
		case !known:
			err = invalidFields("%q is not an editable field", text.Clip(name, 60))
		case rule.humanOnly && !m.Caller.Human() && (!m.coordinating || name != "memoryDocument"):
			err = m.Caller.RequireHuman("change " + name)
		case !rule.valid(fields[name]):
			err = invalidFields("%s must be %s", name, rule.expected)
		case name == "owns" || name == "files":
			err = checkPaths(name, fields, node.Fields)
		case slices.Contains(tree.WorkLists(), name):
			edited.Fields[name], err = m.scopedWork(node, name, fields.List(name))
		}
		if err == nil && slices.Contains(tree.ItemLists(), name) {
			err = m.checkItems(name, node.Fields.List(name), edited.Fields.List(name))
		}
		if err != nil {
			return nil, err
		}
	}
	if edited.ParentID == tree.DocumentID && edited.Proposal() == tree.Cancelled {
		return nil, invalidFields("the root cannot be cancelled")
	}
	return edited, m.checkWorkIDs(node, edited)
}

// checkPaths refuses new paths that leave the project, and patterns among owned ones.
func checkPaths(name string, fields, earlier tree.Object) error {
	paths, known := fields.Strings(name), earlier.Strings(name)
	if list, isList := fields[name].([]any); isList && len(paths) != len(list) {
		return invalidFields("%s must list paths", name)
	}
	for _, path := range paths {
		if slices.Contains(known, path) {
			continue
		}
		if _, err := files.Clean(path); err != nil {
			return err
		}
		if len(path) > 500 || name == "owns" && strings.ContainsAny(path, "*?") {
			return fault.New("INVALID_PATH", "%q is a pattern, or longer than 500 bytes", text.Clip(path, 80)).Hint("Name a file, or a folder such as src/api/.")
		}
	}
	return nil
}

// checkItems judges the items that are new or changed.
func (m *Map) checkItems(list string, before, after []any) error {
	known := make(map[string]bool, len(before))
	for _, value := range before {
		known[text.Encode(value)] = true
	}
	for _, value := range after {
		if known[text.Encode(value)] {
			continue
		}
		item := tree.AsObject(value)
		if item == nil || cmp.Or(item.Text("text"), item.Text("title")) == "" {
			return invalidFields("each of %s is an object with a text or a title", list)
		}
		if err := cmp.Or(checkPaths("files", item, nil), checkPaths("paths", item, nil)); err != nil {
			return err
		}
		for _, id := range item.Strings("also") {
			if other, err := m.Node(id); other == nil {
				return cmp.Or(err, fault.New("INVALID_REFERENCE", "also names %q, which is not a node", text.Clip(id, 140)).Hint("Correct or remove it."))
			}
		}
	}
	return nil
}
