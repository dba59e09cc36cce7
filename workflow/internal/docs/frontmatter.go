package docs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// splitFrontMatter returns the lines up to and including the closing ---, and the rest.
func splitFrontMatter(content string) (front []string, body string) {
	opened, length := false, 0
	for line := range strings.Lines(content) {
		front, length = append(front, line), length+len(line)
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "---" && opened:
			return front, content[length:]
		case trimmed == "---":
			opened = true
		case trimmed != "" && !opened:
			return nil, content
		}
	}
	return nil, content
}

// FrontMatter returns the document's YAML header.
func (d Document) FrontMatter() (map[string]yaml.Node, error) {
	fields := map[string]yaml.Node{}
	if d.File == nil {
		return fields, nil
	}
	front, _ := splitFrontMatter(string(d.File.Text))
	if front == nil {
		return fields, nil
	}
	return fields, text.YAML(d.Path, []byte(strings.Join(front[:len(front)-1], "")), &fields)
}

// DesignHeader describes the front matter of a change's Design Doc.
func DesignHeader(change string) string {
	return fmt.Sprintf("`comet_change: %s`, `role: technical-design`, `canonical_spec: openspec`", change)
}

// DesignProblems says why the document is not this change's Design Doc.
func (d Document) DesignProblems(change string) []fault.Issue {
	if !d.Written() {
		return d.Problems()
	}
	fields, err := d.FrontMatter()
	if err != nil {
		return []fault.Issue{fault.AsIssue(err)}
	}
	var wrong []string
	wanted := [][2]string{{"comet_change", change}, {"role", "technical-design"}, {"canonical_spec", "openspec"}}
	for _, want := range wanted {
		if !strings.EqualFold(fields[want[0]].Value, want[1]) {
			wrong = append(wrong, want[0]+": "+want[1])
		}
	}
	if wrong == nil {
		return nil
	}
	return []fault.Issue{{
		Code: "DESIGN_DOC_INVALID", Path: d.Path, Line: 1,
		Message:     "the front matter lacks " + strings.Join(wrong, ", "),
		Remediation: "Start the file with " + DesignHeader(change) + " between two --- lines.",
	}}
}

// WithFrontMatter returns content with each key set in its header, leaving all other bytes.
func WithFrontMatter(content []byte, pairs ...[2]string) []byte {
	newline := text.Newline(content)
	front, body := splitFrontMatter(string(content))
	if front == nil {
		front = []string{"---" + newline, "---" + newline}
	}
	for _, pair := range pairs {
		line := pair[0] + ": " + pair[1] + newline
		key := regexp.MustCompile(fmt.Sprintf(`^(%[1]s|"%[1]s"|'%[1]s')\s*:(\s|$)`, regexp.QuoteMeta(pair[0])))
		if i := slices.IndexFunc(front, key.MatchString); i >= 0 {
			end := i + 1 // the old value may go on below
			for end < len(front)-1 && (front[end][0] == ' ' || strings.HasPrefix(front[end], "- ")) {
				end++
			}
			front = slices.Replace(front, i, end, line)
		} else {
			front = slices.Insert(front, len(front)-1, line)
		}
	}
	edited := []byte(strings.Join(front, "") + body)
	old, oldErr := Document{File: &files.File{Text: content}}.FrontMatter()
	fields, err := Document{File: &files.File{Text: edited}}.FrontMatter()
	unset := func(pair [2]string) bool { return fields[pair[0]].Value != pair[1] }
	spoiled := err != nil || len(fields) < len(old) || slices.ContainsFunc(pairs, unset)
	if spoiled && oldErr == nil {
		return content // a header such as {a: b} takes no line, and is worth more than a mark
	}
	return edited
}

// Body returns the document without its front matter.
func (d Document) Body() []byte {
	_, body := splitFrontMatter(string(d.File.Text))
	return []byte(body)
}
