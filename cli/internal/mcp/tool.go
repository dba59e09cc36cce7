package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"comet/engine/text"
)

// Tool is one entry of tools/list, with its work.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Annotations map[string]bool `json:"annotations"`
	InputSchema *schema         `json:"inputSchema"`

	run func(ctx context.Context, arguments json.RawMessage) (output string, succeeded bool)
}

// NewTool describes a tool that destroys nothing and stays on this machine. Its arguments are the fields of In: one
// without omitempty is required, and a `help` tag describes it.
func NewTool[In any](name, description string, readOnly bool, run func(context.Context, In) (string, bool)) Tool {
	input := schemaOf(reflect.TypeFor[In]())
	return Tool{
		Name:        name,
		Description: description,
		InputSchema: input,
		Annotations: map[string]bool{
			"readOnlyHint":    readOnly,
			"destructiveHint": false,
			"idempotentHint":  false,
			"openWorldHint":   false,
		},
		run: func(ctx context.Context, arguments json.RawMessage) (string, bool) {
			var in In
			if err := input.decode(arguments, &in); err != nil {
				return "the arguments do not fit the tool's schema: " + err.Error(), false
			}
			return run(ctx, in)
		},
	}
}

// schema is a JSON Schema. Each value has one type, since some hosts refuse ["null", "array"].
type schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	// Additional is false for a struct, and the schema of the values for a map.
	Additional any `json:"additionalProperties,omitempty"`
}

func schemaOf(of reflect.Type) *schema {
	switch of.Kind() {
	case reflect.String:
		return &schema{Type: "string"}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int:
		return &schema{Type: "integer"}
	case reflect.Pointer:
		return schemaOf(of.Elem())
	case reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(of.Elem())}
	case reflect.Map:
		return &schema{Type: "object", Additional: schemaOf(of.Elem())}
	case reflect.Struct:
		return schemaOfStruct(of)
	default:
		panic(fmt.Sprintf("no schema for %s", of))
	}
}

func schemaOfStruct(of reflect.Type) *schema {
	whole := &schema{Type: "object", Properties: map[string]*schema{}, Additional: false}
	for _, field := range reflect.VisibleFields(of) {
		if field.Anonymous {
			continue
		}
		name, isOptional := strings.CutSuffix(field.Tag.Get("json"), ",omitempty")
		property := schemaOf(field.Type)
		property.Description = field.Tag.Get("help")
		whole.Properties[name] = property
		if !isOptional {
			whole.Required = append(whole.Required, name)
		}
	}
	return whole
}

// decode refuses an argument that is missing, unknown or of another type.
func (s *schema) decode(arguments json.RawMessage, into any) error {
	var given any
	_ = json.Unmarshal(arguments, &given) // it is valid JSON, or absent
	if given == nil {
		given = object{}
	}
	if err := s.checkRequired(given); err != nil {
		return err
	}
	return text.JSON("arguments", arguments, into)
}

func (s *schema) checkRequired(value any) error {
	if s == nil {
		return nil
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			if err := s.Items.checkRequired(item); err != nil {
				return err
			}
		}
	case object:
		for _, name := range s.Required {
			if _, isGiven := value[name]; !isGiven {
				return fmt.Errorf("%q is missing", name)
			}
		}
		for name, property := range s.Properties {
			if err := property.checkRequired(value[name]); err != nil {
				return err
			}
		}
	}
	return nil
}
