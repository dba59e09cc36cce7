package project

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// configFile sorts the entries of one config.yaml under the known keys, and warns of the rest.
type configFile struct {
	warnings
	project *Project
	keys    []key
	source  []byte
	lines   []string
	values  map[string]value
	// spent counts the bytes that were visited, which aliases can multiply.
	spent int
}

func newConfigFile(p *Project, path string, keys []key) *configFile {
	return &configFile{warnings: warnings{path: path}, project: p, keys: keys, values: map[string]value{}}
}

// value returns what the file gives for a key. Its node is nil if that is nothing.
func (f *configFile) value(name string) value {
	return cmp.Or(f.values[name], value{key: name, file: f})
}

func (f *configFile) parse(raw []byte) (err error) {
	if len(raw) == 0 {
		return nil
	}
	if f.source, err = text.Decode(f.path, raw); err != nil {
		return err
	}
	var document yaml.Node
	if err := text.YAML(f.path, f.source, &document); err != nil {
		return err
	}
	f.warnOfLaterDocuments()
	if len(document.Content) == 0 {
		return nil
	}
	root := value{node: document.Content[0], key: "the configuration", file: f}
	if root.empty() {
		return nil
	}
	entries, err := root.entries()
	if err != nil {
		return err
	}
	flat := f.isFlat(entries)
	for _, e := range entries {
		prefix := ""
		if flat && f.isChangeDefault(e) {
			prefix = "classic."
		}
		if err := f.readEntry(prefix, e); err != nil {
			return err
		}
	}
	return nil
}

// isFlat recognises the file of an early rpamis/comet, which began with the keys of classic, in no section.
func (f *configFile) isFlat(entries []entry) bool {
	isLater := func(e entry) bool { return e.name == "schema" || e.name == "classic" }
	return len(entries) > 0 && f.isChangeDefault(entries[0]) && !slices.ContainsFunc(entries, isLater)
}

func (f *configFile) isChangeDefault(e entry) bool {
	k, _ := f.key("classic." + e.name)
	return k.variable != ""
}

func (f *configFile) key(name string) (key, bool) {
	i := slices.IndexFunc(f.keys, func(k key) bool { return k.name == name })
	if i < 0 {
		return key{}, false
	}
	return f.keys[i], true
}

func (f *configFile) isSection(name string) bool {
	prefix := name + "."
	return slices.ContainsFunc(f.keys, func(k key) bool { return strings.HasPrefix(k.name, prefix) })
}

func (f *configFile) readSection(section value) error {
	entries, err := section.entries()
	if err != nil {
		return err
	}
	for _, e := range entries {
		if err := f.readEntry(section.key+".", e); err != nil {
			return err
		}
	}
	return nil
}

func (f *configFile) readEntry(prefix string, e entry) error {
	v := e.value
	v.key = prefix + e.name
	k, isKey := f.key(v.key)
	switch {
	case strings.HasPrefix(e.name, "x-"): // a place for anchors and for other tools
	case strings.Contains(e.name, "."), !isKey && !f.isSection(v.key):
		f.warnUnknown(prefix, e)
	case isKey && k.read == nil:
		return f.findMisplaced(v)
	case v.empty():
		v.warnEmpty()
	case isKey:
		f.values[v.key] = v
	default:
		return f.readSection(v)
	}
	return nil
}

// findMisplaced looks through a section of rpamis/comet for comet's own keys, which an indent has put there.
func (f *configFile) findMisplaced(section value) error {
	if section.node.Kind != yaml.MappingNode {
		return nil
	}
	entries, err := section.entries()
	if err != nil {
		return err
	}
	for _, e := range entries {
		own := func(k key) bool { return !k.shared && slices.Contains(strings.Split(k.name, "."), e.name) }
		if slices.ContainsFunc(f.keys, own) || f.isSection(e.name) {
			f.warnUnknown(section.key+".", e)
			continue
		}
		e.value.key = text.Clip(section.key+"."+e.name, 120)
		if err := f.findMisplaced(e.value); err != nil {
			return err
		}
	}
	return nil
}

// warnUnknown names the nearest key. siblings are valid beside the entry, though not in the table.
func (f *configFile) warnUnknown(prefix string, e entry, siblings ...string) {
	if f.full() {
		return
	}
	meant := f.nearestKey(prefix, e.name, siblings)
	remedy := "Write `" + meant + "` at the start of its line, without an indent, or delete the key."
	if section, name, nested := strings.Cut(meant, "."); nested {
		remedy = "Write `" + name + "` indented under `" + section + "`, or delete the key."
	} else if slices.Contains(siblings, meant) {
		remedy = "Write `" + meant + "`, or delete the key. A pin has: " + strings.Join(siblings, ", ") + "."
	}
	message := "the key " + quote(prefix+e.name) + " is unknown and has no effect; the nearest is " + meant
	f.add(codeUnknownKey, e.line, message, remedy)
}

// nearestKey prefers a key of the same section, unless one elsewhere is spelt more alike.
func (f *configFile) nearestKey(prefix, name string, siblings []string) string {
	best, lowest := "", 0
	consider := func(candidate, spelling string, beside bool) {
		cost := distance(name, spelling)
		if !beside {
			cost = 2*cost + 1
		}
		if best == "" || cost < lowest {
			best, lowest = candidate, cost
		}
	}
	for _, sibling := range siblings {
		consider(sibling, sibling, true)
	}
	for _, k := range f.keys {
		last := k.name[strings.LastIndex(k.name, ".")+1:]
		for _, spelling := range append([]string{last, k.name}, k.mistaken...) {
			consider(k.name, spelling, k.name == prefix+last)
		}
		if section, _, nested := strings.Cut(k.name, "."); nested {
			consider(section, section, prefix == "")
		}
	}
	return best
}

func (f *configFile) warnOfLaterDocuments() {
	if !bytes.Contains(f.source, []byte("---")) && !bytes.Contains(f.source, []byte("\n...")) {
		return
	}
	decoder := yaml.NewDecoder(bytes.NewReader(f.source))
	for count := 0; ; count++ {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil || count > 0 && !(value{node: document.Content[0]}).empty() {
			f.ignored(document.Line, "a second YAML document follows the first, and has no effect",
				"Delete the `---` or `...` between them.")
			return
		}
	}
}

// spend refuses a file whose aliases repeat more than any real one does.
func (f *configFile) spend(node *yaml.Node) error {
	const perNode = 16
	if f.spent += perNode + len(node.Value); f.spent > 4*files.MaxSettings {
		return fault.New("TOO_LARGE", "too many values, or aliases that never end").At(f.path, node.Line).
			Hint("Remove the keys and aliases that are not needed.")
	}
	return nil
}

// linesFrom returns the file's lines, starting with a 1-based one.
func (f *configFile) linesFrom(line int) []string {
	if f.lines == nil {
		f.lines = strings.Split(text.LF(string(f.source)), "\n")
	}
	return f.lines[min(line-1, len(f.lines)):]
}
