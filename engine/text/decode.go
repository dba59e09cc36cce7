package text

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"comet/engine/fault"
)

// JSON decodes one JSON value into v, refusing keys that v does not have.
func JSON(name string, raw []byte, v any) error {
	data, err := Decode(name, raw)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	if err := decoder.Decode(v); err != nil {
		return invalidJSON(name, data, err)
	}
	end := int(decoder.InputOffset())
	if len(bytes.TrimSpace(data[end:])) > 0 {
		return fault.New("INVALID_JSON", "more text follows the JSON value").At(name, LineAt(data, end)).
			Hint("Keep one JSON value, then run the command again.")
	}
	return nil
}

func invalidJSON(name string, data []byte, err error) error {
	line, message := 0, strings.TrimPrefix(err.Error(), "json: ")
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = LineAt(data, max(int(syntax.Offset)-1, 0))
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line = LineAt(data, int(mismatch.Offset))
		message = fmt.Sprintf("%q cannot be a JSON %s", mismatch.Field, mismatch.Value)
		if mismatch.Field == "" {
			message = "the input cannot be a JSON " + mismatch.Value
		}
	} else if errors.Is(err, io.EOF) {
		message = "the input is empty"
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		line, message = LineAt(data, len(bytes.TrimSpace(data))), "the JSON ends before it is complete"
	}
	return fault.New("INVALID_JSON", "%s", message).At(name, line).Hint("Correct the JSON, then run the command again.")
}

// Encode writes v as compact JSON. v must be a value that JSON can hold.
func Encode(v any) string { return strings.TrimSuffix(encode(v, ""), "\n") }

// Indent writes v as a JSON file: two-space indents and a final newline.
func Indent(v any) string { return encode(v, "  ") }

func encode(v any, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return out.String()
}

// maxKeys bounds a mapping, since the library compares each key with every other.
const maxKeys = 10_000

func tooWide(node *yaml.Node) bool {
	return node.Kind == yaml.MappingNode && len(node.Content) > 2*maxKeys || slices.ContainsFunc(node.Content, tooWide)
}

// YAML decodes a YAML document into v. Keys that v does not have are ignored.
func YAML(name string, raw []byte, v any) error {
	data, err := Decode(name, raw)
	if err != nil {
		return err
	}
	var document yaml.Node
	if len(data) > 4*maxKeys && yaml.Unmarshal(data, &document) == nil && tooWide(&document) {
		return fault.New("TOO_LARGE", "a mapping has more than %d keys", maxKeys).At(name, 0).
			Hint("Remove the keys that are not needed.")
	}
	if err := yaml.Unmarshal(data, v); err != nil {
		return invalidYAML(name, data, err)
	}
	return nil
}

// invalidYAML takes the line from the library's message, the only place that has it.
func invalidYAML(name string, data []byte, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = mismatch.Errors[0]
	}
	line := 0
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	} else if failsOnFirstLine(data) {
		line = 1
	}
	return fault.New("INVALID_YAML", "%s", message).At(name, line).Hint("Correct the YAML, then run the command again.")
}

// failsOnFirstLine moves the text down, as the library numbers every line but the first.
func failsOnFirstLine(data []byte) bool {
	err := yaml.Unmarshal(append([]byte("\n"), data...), new(yaml.Node))
	return err != nil && strings.HasPrefix(err.Error(), "yaml: line ")
}

// YAMLValue writes s as a YAML value on one line, in quotes only if it needs them.
func YAMLValue(s string) string {
	var read []any
	if yaml.Unmarshal([]byte("["+s+"]"), &read) == nil && len(read) == 1 && read[0] == s {
		return s
	}
	return Encode(s)
}
