package project

import "go.yaml.in/yaml/v3"

// UnmarshalYAML implements yaml.Unmarshaler.
//
// Deprecated: use [Project.Config], which also reports what it does not understand.
func (c *Commands) UnmarshalYAML(node *yaml.Node) error {
	file := newConfigFile(&Project{Getenv: func(string) string { return "" }}, ConfigPath, nil)
	return pins(c, new(bool))(value{node: node, key: "checks", file: file})
}
