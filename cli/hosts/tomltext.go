package hosts

import (
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"comet/engine/fault"
	"comet/engine/text"
)

// tomlEdit sets table.key to value, or with no value deletes it.
//
// No TOML library writes a file back with its comments, so each edit is made in
// the text, and is accepted only if the result parses to exactly what was meant.
type tomlEdit struct {
	table, key string
	value      any
	// candidates are versions of the whole file, the best first.
	candidates []string
	// byHand tells the user how to make the edit, if no candidate is right.
	byHand string
}

// apply returns the first candidate that differs from content in nothing but the edit.
func (e tomlEdit) apply(path, content string) (string, error) {
	wantedRest, _ := e.split(content)
	for _, candidate := range e.candidates {
		rest, value := e.split(candidate)
		if rest != nil && reflect.DeepEqual(rest, wantedRest) && reflect.DeepEqual(orNil(value), orNil(e.value)) {
			return emptyIfBlank(candidate), nil
		}
	}
	return "", fault.New("HOST_CONFLICT", "comet cannot edit %s in the form that it has here", e.table).At(path, 0).
		Hint("%s, then run the command again.", e.byHand)
}

func emptyIfBlank(content string) string {
	if strings.TrimSpace(content) == "" {
		return ""
	}
	return content
}

// split parses content into the edited value and all the rest, which is nil for invalid TOML.
func (e tomlEdit) split(content string) (rest map[string]any, value any) {
	rest = map[string]any{}
	if toml.Unmarshal([]byte(content), &rest) != nil {
		return nil, nil
	}
	table, _ := rest[e.table].(map[string]any)
	value = table[e.key]
	delete(table, e.key)
	if len(table) == 0 {
		delete(rest, e.table)
	}
	return rest, value
}

// orNil counts an empty list as no list.
func orNil(value any) any {
	if items, isList := value.([]any); isList && len(items) == 0 {
		return nil
	}
	return value
}

// tomlList gives items the type that a parsed list has.
func tomlList(items []string) (values []any) {
	for _, item := range items {
		values = append(values, item)
	}
	return values
}

// rewrites returns one version of content for each match, with that match replaced.
func rewrites(content, pattern string, replace func(match string) string) (versions []string) {
	for _, at := range regexp.MustCompile(pattern).FindAllStringIndex(content, -1) {
		start, end := at[0], at[1]
		versions = append(versions, content[:start]+replace(content[start:end])+content[end:])
	}
	return versions
}

func erase(string) string { return "" }

// blankLineBefore matches the blank line that appendBlock may have put before a block.
const blankLineBefore = `(?:^\r?\n)?`

func appendBlock(content, block string) string {
	switch {
	case content == "":
	case strings.HasSuffix(content, "\n"):
		block = "\n" + block
	default:
		block = "\n\n" + block
	}
	return content + strings.ReplaceAll(block, "\n", text.Newline([]byte(content)))
}
