// Package docs reads and writes the Markdown documents around a change.
package docs

import (
	"fmt"
	"strings"
	"unicode"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// The artifacts in a change's folder.
const (
	Proposal = "proposal.md"
	Design   = "design.md"
	Tasks    = "tasks.md"
	// Verification is the report of a change with compact documents.
	Verification = "verification.md"
)

// Folders of the documents that live outside a change's own, in either layout.
const (
	Root       = "docs/superpowers"
	DesignsDir = Root + "/specs"
	PlansDir   = Root + "/plans"
	ReportsDir = Root + "/reports"
)

// The codes of a document that is not written.
const (
	CodeMissing = "ARTIFACT_MISSING"
	CodeEmpty   = "ARTIFACT_EMPTY"
)

// Suggested is where a change's document goes in one of those folders, unless another path is recorded.
func Suggested(folder, change string) string { return folder + "/" + change + ".md" }

// Scaffold returns the starting text of an artifact.
func Scaffold(artifact, change, language string) string {
	var english, chinese string
	switch artifact {
	case Proposal:
		english = "# %s\n\n## Why\n\n<!-- The problem, in a few sentences. -->\n\n" +
			"## What changes\n\n<!-- What will be different afterwards. -->\n"
		chinese = "# %s\n\n## 为什么\n\n<!-- 用几句话说明问题。 -->\n\n## 改什么\n\n<!-- 完成后有哪些不同。 -->\n"
	case Design:
		english = "# %s: design\n\n<!-- The approach, the choices behind it, and its risks. -->\n"
		chinese = "# %s：设计\n\n<!-- 方案、取舍与风险。 -->\n"
	case Tasks:
		english = "# %s: tasks\n\n<!-- One line for each task, such as: - [ ] Add the parser -->\n"
		chinese = "# %s：任务\n\n<!-- 每行一个任务，例如：- [ ] 添加解析器 -->\n"
	default:
		return ""
	}
	if language == "zh-CN" {
		return fmt.Sprintf(chinese, change)
	}
	return fmt.Sprintf(english, change)
}

// Document is a Markdown file that a gate asks for.
type Document struct {
	Path string
	// File is nil if the document is not recorded, missing or unreadable.
	File *files.File
	// Err is why it is unreadable.
	Err error
	// Blank means empty, or a scaffold that nobody has touched.
	Blank bool
}

// Read loads a document. path may be "", for one that is not recorded.
func Read(root files.Dir, path, change string) Document {
	d := Document{Path: path}
	if path == "" {
		return d
	}
	if d.File, d.Err = root.ReadText(path, files.MaxDocument); d.File == nil || len(d.File.Text) > 1000 {
		return d
	}
	content := text.OneLine(string(d.File.Text))
	d.Blank = content == "" || isScaffold(content, change)
	return d
}

// isScaffold does not go by the file's name, which an OpenSpec schema may choose.
func isScaffold(content, change string) bool {
	for _, artifact := range []string{Proposal, Design, Tasks} {
		for _, language := range []string{"en", "zh-CN"} {
			if content == text.OneLine(Scaffold(artifact, change, language)) {
				return true
			}
		}
	}
	return false
}

// Written reports whether the document exists and says something.
func (d Document) Written() bool { return d.File != nil && !d.Blank }

// Problems says why the document is not written, if it is not.
func (d Document) Problems() []fault.Issue {
	switch {
	case d.Err != nil:
		return []fault.Issue{fault.AsIssue(d.Err)}
	case d.File == nil:
		return []fault.Issue{{
			Code: CodeMissing, Path: d.Path, Message: "the file is missing",
			Remediation: "Write it, or restore it from Git.",
		}}
	case d.Blank:
		return []fault.Issue{{
			Code: CodeEmpty, Path: d.Path, Message: "nothing is written in it yet", Remediation: "Fill it in.",
		}}
	}
	return nil
}

// prose returns the lines outside code fences.
func prose(content []byte) (lines []string) {
	fenced := false
	for line := range strings.Lines(text.LF(string(content))) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		} else if !fenced {
			lines = append(lines, line)
		}
	}
	return lines
}

// LanguageWarnings warns of a document that is plainly not in the change's language.
func (d Document) LanguageWarnings(language string) []fault.Issue {
	if d.Replaceable() || d.Err != nil {
		return nil
	}
	const enough = 20
	han, words := 0, 0
	endsWord := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }
	for _, line := range prose(d.File.Text) {
		line, _, _ = strings.Cut(line, "<!--")
		words += len(strings.FieldsFunc(line, endsWord))
		for _, r := range line {
			if unicode.Is(unicode.Han, r) {
				han++
			}
		}
	}
	if language == "zh-CN" && han < enough && words >= enough || language == "en" && han > enough && han > words {
		return []fault.Issue{{
			Code: "DOCUMENT_LANGUAGE", Warning: true, Path: d.Path,
			Message:     "the text does not seem to be in " + language,
			Remediation: "Translate it, or change the language with `comet state set`.",
		}}
	}
	return nil
}

// Summary returns the first paragraph of prose, on one line.
func (d Document) Summary() string {
	if d.File == nil {
		return ""
	}
	_, body := splitFrontMatter(string(d.File.Text))
	var paragraph []string
	for _, line := range prose([]byte(body)) {
		if line != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "<!--") {
			paragraph = append(paragraph, line)
		} else if len(paragraph) > 0 {
			break
		}
	}
	return text.Clip(strings.Join(paragraph, " "), 600)
}
