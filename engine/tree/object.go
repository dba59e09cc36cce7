package tree

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Object is a user's JSON object. Nodes and their items stay in this form, so
// that old shapes and unknown metadata pass through untouched. It is shared
// between versions: change a copy, with With.
type Object map[string]any

// AsObject returns value as an Object, or nil if it is something else.
func AsObject(value any) Object {
	object, _ := value.(map[string]any)
	return object
}

// Value returns o in the form that JSON decoding gives, which equality relies on.
func (o Object) Value() any { return map[string]any(o) }

// Text returns a string field, or "".
func (o Object) Text(key string) string {
	value, _ := o[key].(string)
	return value
}

// List returns an array field, or nil.
func (o Object) List(key string) []any {
	list, _ := o[key].([]any)
	return list
}

// Objects returns the objects in an array field.
func (o Object) Objects(key string) (objects []Object) {
	for _, item := range o.List(key) {
		if object := AsObject(item); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// Strings reads a field that may be an array of strings or of {path} objects, or one comma-separated string.
func (o Object) Strings(key string) (values []string) {
	if joined, ok := o[key].(string); ok {
		for value := range strings.SplitSeq(joined, ",") {
			values = append(values, strings.TrimSpace(value))
		}
	}
	for _, item := range o.List(key) {
		value, _ := item.(string)
		values = append(values, cmp.Or(value, AsObject(item).Text("path")))
	}
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

// Has reports whether a field is there, even as null.
func (o Object) Has(key string) bool {
	_, present := o[key]
	return present
}

// With returns a copy of o with more fields.
func (o Object) With(fields Object) Object {
	merged := make(Object, len(o)+len(fields))
	maps.Copy(merged, o)
	maps.Copy(merged, fields)
	return merged
}

// Array returns values in the form that JSON decoding gives.
func Array(values ...string) []any {
	array := make([]any, len(values))
	for i, value := range values {
		array[i] = value
	}
	return array
}
