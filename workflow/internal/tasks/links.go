package tasks

import (
	"bytes"
	"strings"
	"unicode"

	"comet/engine/text"
)

// continuesLink reports whether what follows a [x] makes it a link, a reference or a definition.
// A remark, as in "[x](optional)" or "[x][P1]", does not.
func (s *scanner) continuesLink(after string) bool {
	if after == "" {
		return false
	}
	switch rest := after[1:]; after[0] {
	case '(':
		target, _, closed := strings.Cut(rest, ")")
		return closed && isLinkTarget(target)
	case ':':
		return isLinkTarget(rest)
	case '[':
		label, _, closed := strings.Cut(rest, "]")
		if label == "" {
			label = "x"
		}
		return closed && s.defines(label)
	}
	return false
}

// isLinkTarget recognises an address or a path, with or without a title.
func isLinkTarget(target string) bool {
	target = strings.TrimSpace(target)
	if target == "" || target[0] == '<' {
		return true
	}
	address, title, _ := strings.Cut(target, " ")
	if title = strings.TrimSpace(title); title != "" && !strings.ContainsAny(title[:1], `"'(`) {
		return false
	}
	dot := strings.LastIndexByte(address, '.')
	hasExtension := dot >= 0 && strings.IndexFunc(address[dot+1:], unicode.IsLetter) == 0
	return hasExtension || strings.ContainsAny(address, "/#:")
}

// defines reports whether a line of the document starts with "[label]:".
func (s *scanner) defines(label string) bool {
	if s.labels == nil {
		s.labels = map[string]bool{}
		for line := range bytes.Lines(s.source) {
			rest, opens := bytes.CutPrefix(bytes.TrimLeft(line, " \t>-*+"), []byte("["))
			defined, target, _ := bytes.Cut(rest, []byte("]"))
			if opens && bytes.HasPrefix(target, []byte(":")) {
				s.labels[foldLabel(string(defined))] = true
			}
		}
	}
	return s.labels[foldLabel(label)]
}

func foldLabel(label string) string { return strings.ToLower(text.OneLine(label)) }
