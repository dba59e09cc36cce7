package specs

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"comet/engine/files"
	"comet/engine/text"
)

// OptionsFile is where OpenSpec keeps a change's settings.
const OptionsFile = ".openspec.yaml"

// Options is a change's .openspec.yaml.
type Options struct {
	Present            bool   `yaml:"-"`
	Schema             string `yaml:"schema"`
	Created            string `yaml:"created"`
	SkipSpecs          bool   `yaml:"skip_specs"`
	RetireCapabilities bool   `yaml:"retire_capabilities"`
	// Provisional means that comet wrote skip_specs, which then yields to a delta spec.
	Provisional bool `yaml:"-"`
}

const provisionalSkip = "skip_specs: true # comet takes this line out once there is a delta spec"

// ReadOptions reads a change's .openspec.yaml.
func ReadOptions(root files.Dir, dir string) (options Options, err error) {
	name := path.Join(dir, OptionsFile)
	raw, err := root.Read(name, files.MaxSettings)
	if raw == nil || err != nil {
		return options, err
	}
	options.Present, options.Provisional = true, bytes.Contains(raw, []byte(provisionalSkip))
	return options, text.YAML(name, raw, &options)
}

// OptionsWithoutDeltas returns the .openspec.yaml with which OpenSpec accepts a change that has no delta spec.
func OptionsWithoutDeltas(schema, day string) []byte {
	return fmt.Appendf(nil, "schema: %s\ncreated: %s\n%s\n", text.YAMLValue(schema), day, provisionalSkip)
}

// WithoutProvisionalSkip returns such a file as it must be once there is a delta spec.
func WithoutProvisionalSkip(raw []byte) []byte {
	isSkip := func(line []byte) bool { return bytes.Contains(line, []byte(provisionalSkip)) }
	return bytes.Join(slices.DeleteFunc(slices.Collect(bytes.Lines(raw)), isSkip), nil)
}
