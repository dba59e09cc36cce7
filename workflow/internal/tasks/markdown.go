package tasks

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	markdown "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"comet/engine/fault"
	"comet/engine/text"
)

// maxIndent bounds the nesting, whose parsing takes quadratic time.
const maxIndent = 512

// maxBlocks bounds the lines and list marks, each of which costs the parser far more memory than its bytes.
const maxBlocks = 400_000

// scanner finds the checkboxes in a CommonMark document.
type scanner struct {
	path   string
	source []byte
	starts []int // the offset of each line
	list   List
	// boxEnds gives, for the line of each task, the offset just past its box.
	boxEnds map[int]int
	hidden  map[int]hiding
	// labels are those of the link definitions, once they are needed.
	labels map[string]bool
}

// hiding is the fence or comment that a line lies in.
type hiding struct {
	kind   string
	opened int
	closed bool
}

func scan(path string, source []byte) (*scanner, error) {
	s := &scanner{path: path, source: withoutBareCR(source), boxEnds: map[int]int{}, hidden: map[int]hiding{}}
	if err := s.splitLines(); err != nil {
		return nil, err
	}
	if err := ast.Walk(blockParser().Parse(s.source), s.visit); err != nil {
		return nil, err
	}
	return s, nil
}

// splitLines notes where each line starts, and refuses a document that would take long to parse.
func (s *scanner) splitLines() error {
	s.starts = []int{0}
	marks := 0
	for line := range bytes.Lines(s.source) {
		number := len(s.starts)
		indent := line[:len(line)-len(bytes.TrimLeft(line, " \t>-+*.)0123456789"))]
		for _, b := range indent {
			if strings.IndexByte(">-+*.)", b) >= 0 {
				marks++
			}
		}
		if number+marks > maxBlocks {
			return fault.New("TOO_LARGE", "more than %d lines and list marks", maxBlocks).At(s.path, number).
				Hint("Split the change.")
		}
		if len(indent) > maxIndent {
			return fault.New("TOO_LARGE", "the line is nested more than %d columns deep", maxIndent).At(s.path, number).
				Hint("Flatten the list.")
		}
		s.starts = append(s.starts, s.starts[number-1]+len(line))
	}
	return nil
}

// blockParser reads CommonMark's blocks alone, which decide what a task is.
func blockParser() parser.Parser {
	options := []parser.Option{parser.WithDefaultParsers(false)}
	for priority, block := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(),
		parser.NewListParser(), parser.NewListItemParser(), parser.NewCodeBlockParser(),
		parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(),
		parser.NewHTMLBlockParser(), parser.NewParagraphParser(),
	} {
		options = append(options, parser.WithBlockParsers(util.Prioritized(block, priority)))
	}
	return parser.New(options...)
}

// withoutBareCR keeps every offset: goldmark does not end a line at a lone CR.
func withoutBareCR(source []byte) []byte {
	if bytes.Count(source, []byte("\r")) == bytes.Count(source, []byte("\r\n")) {
		return source
	}
	fixed := slices.Clone(source)
	for i, b := range fixed {
		if b == '\r' && (i+1 == len(fixed) || fixed[i+1] != '\n') {
			fixed[i] = '\n'
		}
	}
	return fixed
}

func (s *scanner) lineOf(offset int) int { return sort.SearchInts(s.starts, offset+1) }

func (s *scanner) line(n int) string {
	if n >= len(s.starts) {
		return ""
	}
	return string(s.source[s.starts[n-1]:s.starts[n]])
}

func (s *scanner) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	switch node := node.(type) {
	case *ast.CodeBlock:
		if lines := node.Value.Segments(); node.CodeBlockKind == ast.CodeBlockKindFenced && len(lines) > 0 {
			first, last := s.span(lines)
			next := strings.TrimLeft(s.line(last+1), " \t>")
			s.hide(first, last, hiding{"code fence", first - 1, isFence(next)})
		}
	case *ast.HTMLBlock:
		if node.HTMLBlockKind == ast.HTMLBlockKind2 {
			first, last := s.span(node.Value.Segments())
			s.hide(first, last, hiding{"comment", first, strings.Contains(s.line(last), "-->")})
		}
	case *ast.Paragraph, *ast.Heading:
		startsItem := node.Parent().Kind() == ast.KindListItem && node.PreviousSibling() == nil
		if lines := node.(ast.BlockNode).Source(); startsItem && len(lines) > 0 {
			return ast.WalkSkipChildren, s.readTask(lines)
		}
	default:
		return ast.WalkContinue, nil
	}
	return ast.WalkSkipChildren, nil
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

func (s *scanner) span(lines []markdown.Segment) (first, last int) {
	return s.lineOf(lines[0].Start), s.lineOf(lines[len(lines)-1].Start)
}

func (s *scanner) hide(first, last int, by hiding) {
	for line := first; line <= last; line++ {
		s.hidden[line] = by
	}
}

// checkbox returns the mark of a leading [ ], [x] or similar. The usual three need no
// space after them, or a tick would turn the task "[ ](optional) …" into a link.
func checkbox(line string) (mark string, ok bool) {
	end := strings.IndexByte(line[:min(len(line), 12)], ']')
	if end < 0 || line[0] != '[' {
		return "", false
	}
	mark = line[1:end]
	next, _ := utf8.DecodeRuneInString(line[end+1:] + " ")
	usual := mark == " " || isTick(mark)
	visible := strings.TrimRight(strings.TrimSpace(mark), "\uFE0F")
	return mark, (usual || unicode.IsSpace(next)) && utf8.RuneCountInString(visible) <= 1
}

func isTick(mark string) bool { return mark == "x" || mark == "X" }

func (s *scanner) readTask(lines []markdown.Segment) error {
	head, number := lines[0], s.lineOf(lines[0].Start)
	raw := string(s.source[head.Start:head.Stop])
	mark, ok := checkbox(raw)
	if !ok {
		return nil
	}
	task := Task{
		Completed: isTick(mark), Line: number, MarkStart: head.Start + 1, MarkEnd: head.Start + 1 + len(mark),
		lineEnd: head.Start + len(strings.TrimRightFunc(raw, unicode.IsSpace)),
	}
	boxEnd := task.MarkEnd + 1
	words := make([]string, len(lines))
	for i, segment := range lines {
		line := string(s.source[max(segment.Start, boxEnd):segment.Stop])
		line, err := s.takeMarkers(&task, strings.TrimSpace(line), number+i)
		if err != nil {
			return err
		}
		if words[i], err = s.takeDependencies(&task, line, number+i); err != nil {
			return err
		}
	}
	// With an ID it is a task whatever follows, so that a tick never makes it a link.
	if task.Completed && task.ID == "" && s.continuesLink(raw[len("[x]"):]) {
		return nil
	}
	task.Text = strings.TrimSpace(strings.Join(words, " "))
	if !task.Completed && mark != " " {
		s.report(fault.Issue{Code: "TASK_MARK_UNKNOWN", Warning: true, Line: number,
			Message: fmt.Sprintf("[%s] counts as open", mark), Remediation: "Write [ ] or [x]."})
	}
	s.boxEnds[number] = boxEnd
	s.list.Tasks = append(s.list.Tasks, task)
	return nil
}

// takeMarkers moves a line's ID marker into task and returns the rest.
func (s *scanner) takeMarkers(task *Task, line string, number int) (string, error) {
	found := comments(line, idMarker)
	if len(found) == 0 {
		return line, nil
	}
	marker := found[0]
	if len(found) > 1 || task.ID != "" || marker.end != len(line) || !validID(marker.value) {
		return "", fault.New("TASK_INVALID", "the ID marker is malformed, repeated or not last on its line").
			At(s.path, number).
			Hint("End the line with one <!-- comet-task:ID -->, whose ID is up to 80 letters, digits, - and _.")
	}
	task.ID = text.Opt(marker.value)
	return strings.TrimSpace(line[:marker.start]), nil
}

// report keeps the first issues, and among them always one that blocks if there is any.
func (s *scanner) report(issue fault.Issue) {
	issues := s.list.Issues
	repeated := len(issues) > 0 && issues[len(issues)-1].Line == issue.Line
	if !repeated && (len(issues) < maxIssues || len(issues) == maxIssues && !issue.Warning) {
		issue.Path = s.path
		s.list.Issues = append(issues, issue)
	}
}
