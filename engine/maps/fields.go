package maps

import (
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
	const editable = "title, purpose, kind, state, owns, files, memories, ideas, todos, bugs and dormant"
	return fault.New("INVALID_FIELDS", format, args...).Hint("The editable fields are %s.", editable)
}

// fieldRule says who may write a field, and what it may hold.
type fieldRule struct {
	by authority
	// expected describes a valid value, for the error.
	expected string
	valid    func(any) bool
}

func ruleFor(name string) (fieldRule, bool) {
	switch name {
	case "title":
		return fieldRule{anyone, "text of 1 to 10000 characters", isTitle}, true
	case "purpose":
		return textRule(anyone, 100_000), true
	case "kind":
		return choiceRule(anyone, "module", "work"), true
	case "state":
		return choiceRule(anyone, "dirty", "untested", "success", "failed"), true
	case "owns", "files", "memories", "ideas", "todos", "bugs", "dormant":
		return fieldRule{anyone, "an array", is[[]any]}, true
	case "proposal":
		return choiceRule(humanOnly, tree.Proposed, tree.Accepted, tree.Cancelled), true
	case "isNew":
		return fieldRule{humanOnly, "true or false", is[bool]}, true
	case "access", "messages":
		return fieldRule{humanOnly, "an array", is[[]any]}, true
	case "memoryDocument":
		return textRule(humanOrCoordinator, 12_000), true
	}
	return fieldRule{}, false
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func isTitle(value any) bool {
	title, _ := value.(string)
	return tree.ValidTitle(title)
}

func textRule(by authority, limit int) fieldRule {
	return fieldRule{by, fmt.Sprintf("text of at most %d characters", limit), func(value any) bool {
		given, isText := value.(string)
		return isText && utf8.RuneCountInString(given) <= limit
	}}
}

func choiceRule(by authority, allowed ...string) fieldRule {
	return fieldRule{by, "one of " + strings.Join(allowed, ", "), func(value any) bool {
		given, _ := value.(string)
		return slices.Contains(allowed, given)
	}}
}

// withFields returns node with the caller's fields, checked. What was already there is not judged again.
func (m *Map) withFields(node *tree.Node, fields tree.Object) (*tree.Node, error) {
	edited := node.With(nil)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		value, err := m.checkedField(node, fields, name)
		if err != nil {
			return nil, err
		}
		edited.Fields[name] = value
	}
	if edited.ParentID == tree.DocumentID && edited.Proposal() == tree.Cancelled {
		return nil, invalidFields("the root cannot be cancelled")
	}
	return edited, m.checkWorkIDs(node, edited)
}

// checkedField returns the value to store for one of the fields that the caller gives a node.
func (m *Map) checkedField(node *tree.Node, fields tree.Object, name string) (any, error) {
	rule, known := ruleFor(name)
	if !known {
		return nil, invalidFields("%q is not an editable field", text.Clip(name, 60))
	}
	if err := m.authorize(rule.by, "change "+name); err != nil {
		return nil, err
	}
	value := fields[name]
	switch {
	case !rule.valid(value):
		return nil, invalidFields("%s must be %s", name, rule.expected)
	case name == "owns" || name == "files":
		return value, checkPaths(name, fields, node.Fields)
	case slices.Contains(tree.WorkLists(), name):
		items, err := m.scopedWork(node, name, fields.List(name))
		if err != nil {
			return nil, err
		}
		return items, m.checkItems(name, node.Fields.List(name), items)
	case slices.Contains(tree.ItemLists(), name):
		return value, m.checkItems(name, node.Fields.List(name), fields.List(name))
	}
	return value, nil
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
			return fault.New("INVALID_PATH", "%q is a pattern, or longer than 500 bytes", text.Clip(path, 80)).
				Hint("Name a file, or a folder such as src/api/.")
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
		if err := m.checkItem(list, tree.AsObject(value)); err != nil {
			return err
		}
	}
	return nil
}

func (m *Map) checkItem(list string, item tree.Object) error {
	if item.Text("text") == "" && item.Text("title") == "" {
		return invalidFields("each of %s is an object with a text or a title", list)
	}
	if err := checkPaths("files", item, nil); err != nil {
		return err
	}
	if err := checkPaths("paths", item, nil); err != nil {
		return err
	}
	for _, id := range item.Strings("also") {
		other, err := m.Node(id)
		if err != nil {
			return err
		}
		if other == nil {
			return fault.New("INVALID_REFERENCE", "also names %q, which is not a node", text.Clip(id, 140)).
				Hint("Correct or remove it.")
		}
	}
	return nil
}
