package setup

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/text"
)

// yamlFile adds keys to a YAML file, and leaves every byte that it has in place.
type yamlFile struct {
	raw   []byte
	lines []string   // with their endings
	root  *yaml.Node // of kind zero, if the file has no keys
	data  map[string]any
}

func parseYAML(raw []byte) (*yamlFile, error) {
	source, err := text.Decode(project.ConfigPath, raw)
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := text.YAML(project.ConfigPath, source, &document); err != nil {
		return nil, err
	}
	f := &yamlFile{raw: raw, lines: slices.Collect(strings.Lines(string(source))), root: &yaml.Node{}}
	if len(document.Content) > 0 && document.Content[0].Kind == yaml.MappingNode {
		f.root = document.Content[0]
	}
	_ = document.Decode(&f.data) // what fails here fails the comparison after an edit as well
	return f, nil
}

// gives reports whether the file has a value for a key.
func (f *yamlFile) gives(key string) bool {
	var value any = f.data
	for name := range strings.SplitSeq(key, ".") {
		mapping, _ := value.(map[string]any)
		value = mapping[name]
	}
	list, isList := value.([]any)
	return value != nil && value != "" && (!isList || len(list) > 0)
}

// with returns the file with one more key. It fails unless all else then means what it did.
func (f *yamlFile) with(setting newDefault, before string) ([]byte, bool) {
	raw := f.encode(strings.Join(f.insert(setting, before), ""))
	edited, err := parseYAML(raw)
	if err != nil || !edited.gives(setting.key) {
		return nil, false
	}
	return raw, reflect.DeepEqual(without(f.data, setting), without(edited.data, setting))
}

// without deletes a key from data, and its section if that has nothing else.
func without(data map[string]any, setting newDefault) map[string]any {
	section, name := setting.split()
	if inner, _ := data[section].(map[string]any); section == "" {
		delete(data, name)
	} else if delete(inner, name); len(inner) == 0 {
		delete(data, section)
	}
	if len(data) == 0 {
		return nil
	}
	return data
}

func (f *yamlFile) insert(setting newDefault, before string) []string {
	section, _ := setting.split()
	at := f.indexOf(section)
	if at < 0 {
		return f.insertAtTop(setting, before)
	}
	key, mapping := f.root.Content[at], f.root.Content[at+1]
	if mapping.Style&yaml.FlowStyle != 0 {
		return f.insertInBraces(mapping, setting.inline())
	}
	indent := key.Column + 1
	if len(mapping.Content) > 0 {
		indent = mapping.Content[0].Column - 1
	}
	added := slices.Concat(setting.commentLines(), setting.block())
	return f.insertLines(f.endAbove(at+2), prefixed(strings.Repeat(" ", indent), added))
}

// insertAtTop adds a key of the top level, or a new section that holds it.
func (f *yamlFile) insertAtTop(setting newDefault, before string) []string {
	inline, block := setting.inline(), setting.block()
	if section, _ := setting.split(); section != "" {
		inline = section + ": {" + inline + "}"
		block = slices.Concat([]string{section + ":"}, prefixed("  ", block))
	}
	if f.root.Style&yaml.FlowStyle != 0 {
		return f.insertInBraces(f.root, inline)
	}
	indent, line := "", f.documentEnd()
	if len(f.root.Content) > 0 {
		indent = strings.Repeat(" ", f.root.Content[0].Column-1)
	}
	if at := f.indexOf(before); at >= 0 {
		line = f.blankAbove(f.root.Content[at].Line - 1)
	}
	added := prefixed(indent, slices.Concat(setting.commentLines(), block))
	if line > 0 && strings.TrimSpace(f.lines[line-1]) != "" {
		added = slices.Insert(added, 0, "")
	}
	return f.insertLines(line, added)
}

// indexOf finds a key of the top level among the root's content, or returns -1.
func (f *yamlFile) indexOf(name string) int {
	for i := 0; name != "" && i < len(f.root.Content); i += 2 {
		if f.root.Content[i].Value == name {
			return i
		}
	}
	return -1
}

// documentEnd counts the lines of the first document.
func (f *yamlFile) documentEnd() int {
	for i := f.root.Line; f.root.Line > 0 && i < len(f.lines); i++ {
		if words := strings.Fields(f.lines[i]); len(words) > 0 && strings.HasPrefix(f.lines[i], words[0]) &&
			(words[0] == "---" || words[0] == "...") {
			return i
		}
	}
	return len(f.lines)
}

// endAbove counts the lines up to the last value above a key of the top level, or above the document's end.
func (f *yamlFile) endAbove(index int) int {
	end := f.documentEnd()
	if index < len(f.root.Content) {
		end = min(f.root.Content[index].Line-1, end)
	}
	for end > 0 && strings.HasPrefix(strings.TrimSpace(f.lines[end-1])+"#", "#") { // blank, or a comment
		end--
	}
	return end
}

// blankAbove counts the lines above the blank one that starts a line's paragraph.
func (f *yamlFile) blankAbove(line int) int {
	for line > 0 && strings.TrimSpace(f.lines[line]) != "" {
		line--
	}
	return line
}

func (f *yamlFile) insertLines(after int, added []string) []string {
	newline := text.Newline([]byte(strings.Join(f.lines, "")))
	inserted := strings.Join(added, newline) + newline
	if after > 0 && !strings.HasSuffix(f.lines[after-1], "\n") {
		inserted = newline + inserted
	}
	return slices.Insert(slices.Clone(f.lines), after, inserted)
}

func (f *yamlFile) insertInBraces(mapping *yaml.Node, entry string) []string {
	lines := slices.Clone(f.lines)
	if mapping.Line > len(lines) {
		return lines
	}
	if len(mapping.Content) > 0 {
		entry += ", "
	}
	line := []rune(lines[mapping.Line-1])
	start := min(mapping.Column-1, len(line))
	lines[mapping.Line-1] = string(line[:start]) + strings.Replace(string(line[start:]), "{", "{"+entry, 1)
	return lines
}

// encode stores text as the file was stored.
func (f *yamlFile) encode(content string) []byte {
	order := unicode.BigEndian
	if bytes.HasPrefix(f.raw, []byte{0xFF, 0xFE}) {
		order = unicode.LittleEndian
	} else if !bytes.HasPrefix(f.raw, []byte{0xFE, 0xFF}) {
		return (&files.File{Raw: f.raw}).Edited([]byte(content))
	}
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(content)) // it was decoded from this
	return encoded
}
