package state

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
)

// Render writes the state as .comet.yaml.
func (s *State) Render() []byte {
	out := []byte("# Written by comet. Change it with `comet state set`, not by hand.\n")
	for _, f := range s.fields() {
		if f.key == "abandoned" && !s.Abandoned {
			continue
		}
		value := f.get()
		if f.clean != nil && value != Null {
			value = quoteIfNeeded(value)
		}
		out = append(out, f.key+": "+value+"\n"...)
	}
	return append(out, s.OtherKeys...)
}

// quoteIfNeeded leaves bare only what every YAML reader takes for the same string.
func quoteIfNeeded(value string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	bare := strings.IndexAny(value, letters) == 0 && strings.Trim(value, letters+"0123456789-_./") == "" &&
		!strings.Contains(" y n yes no on off true false null ", " "+strings.ToLower(value)+" ")
	if bare {
		return value
	}
	return strconv.Quote(value)
}

// Parse reads a .comet.yaml of any age. Only workflow and phase must be there.
// A file without a run_id gets one that every clone derives alike.
func Parse(path, change string, raw []byte) (*State, error) {
	var document yaml.Node
	if err := text.YAML(path, raw, &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, damaged(path, 1, "expected lines of the form `key: value`")
	}
	s := New(Full, project.Classic{Language: "en", ContextCompression: "off", AutoTransition: "true"})
	s.Workflow, s.Phase, s.ClassicProfile = "", "", ""
	if err := s.read(path, document.Content[0].Content); err != nil {
		return nil, err
	}
	switch {
	case s.Workflow == "" || s.Phase == "":
		return nil, damaged(path, 0, "workflow and phase are both required")
	case s.Archived && (s.Phase != Archive || s.Abandoned):
		return nil, damaged(path, 0, "archived is true, but the phase is %s", s.Phase)
	}
	s.RunID = cmp.Or(s.RunID, DerivedID(change, string(s.CreatedAt), string(s.BaseRef)))
	return &s, nil
}

func damaged(path string, line int, format string, args ...any) error {
	return fault.New("INVALID_YAML", format, args...).At(path, line).Hint("Restore the file from Git.")
}

func (s *State) read(path string, pairs []*yaml.Node) error {
	seen, other := map[string]bool{}, yaml.Node{Kind: yaml.MappingNode}
	for i := 0; i < len(pairs); i += 2 {
		key, value := pairs[i], pairs[i+1]
		if seen[key.Value] {
			return fault.New("INVALID_YAML", "%s appears twice", key.Value).At(path, key.Line).
				Hint("Keep one of the two lines.")
		}
		seen[key.Value] = true
		f, known := s.field(key.Value)
		switch {
		case !known:
			key.HeadComment = ""
			other.Content = append(other.Content, key, value)
		case value.Kind != yaml.ScalarNode:
			return damaged(path, value.Line, "%s must be a single value", key.Value)
		case value.Tag == "!!null" || value.Value == "" || value.Value == Null:
			f.clear()
		default:
			if err := invalidValue(key.Value, value.Value, f.set(value.Value), path, value.Line); err != nil {
				return err
			}
		}
	}
	if len(other.Content) == 0 {
		return nil
	}
	kept, err := yaml.Marshal(&other)
	if err != nil {
		return err
	}
	if yaml.Unmarshal(kept, new(yaml.Node)) != nil {
		return fault.New("INVALID_YAML", "the keys that comet does not use cannot be kept apart from its own").
			At(path, other.Content[0].Line).Hint("Write their values out, with no alias.")
	}
	s.OtherKeys = string(kept)
	return nil
}

func (s *State) otherKey(key string) (string, bool) {
	var other map[string]yaml.Node
	if yaml.Unmarshal([]byte(s.OtherKeys), &other) != nil {
		return "", false
	}
	value, present := other[key]
	return value.Value, present
}

// DerivedID returns a UUID that depends only on parts.
func DerivedID(parts ...string) string {
	h := text.Hash(strings.Join(parts, "\x00"))
	return fmt.Sprintf("%s-%s-8%s-8%s-%s", h[:8], h[8:12], h[13:16], h[17:20], h[20:32])
}
