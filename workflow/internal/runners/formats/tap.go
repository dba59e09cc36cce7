package formats

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const (
	maxTAPLine    = 16 << 20
	subtestIndent = 4
)

// tap is the state of reading one file, which may hold several streams one after another.
type tap struct {
	add func(Case) error
	// levels holds, for each depth, the tests that wait for the line of the test that they are in.
	levels [][]*tapTest
	// last is the test that diagnostics belong to.
	last *tapTest
	// yamlIndent is the indentation of the open block of diagnostics, or 0.
	yamlIndent int
	// planned and counted are the outermost tests, by the plans and in fact.
	planned, counted int
	sawPlan          bool
	// unplanned means that the current stream has tests and no plan yet.
	unplanned bool
}

type tapTest struct {
	name, status string
	output       []byte
	subtests     []*tapTest
	// isSuite is node's mark on a describe block.
	isSuite bool
}

func readTAP(input io.Reader, add func(Case) error) (stopped bool, err error) {
	t := tap{add: add, levels: make([][]*tapTest, 1)}
	lines := bufio.NewScanner(input)
	lines.Buffer(nil, maxTAPLine)
	for lines.Scan() {
		line := lines.Text()
		if t.diagnostic(line) {
			continue
		}
		if strings.HasPrefix(strings.ToLower(strings.TrimSpace(line)), "bail out!") {
			return true, t.flush()
		}
		if err := t.line(line); err != nil {
			return false, err
		}
	}
	if err := lines.Err(); err != nil {
		return false, err
	}
	switch {
	case !t.sawPlan && t.counted == 0 && !t.unplanned:
		return false, errors.New("it is neither JUnit XML nor TAP")
	case !t.sawPlan || t.unplanned && t.counted > t.planned:
		return false, fmt.Errorf("%w: it has no plan, such as 1..%d", ErrCutOff, t.counted)
	case t.counted < t.planned:
		return false, fmt.Errorf("%w: it has %d of the %d tests in its plan", ErrCutOff, t.counted, t.planned)
	case t.counted > t.planned:
		return false, fmt.Errorf("it has %d tests, and a plan of %d", t.counted, t.planned)
	}
	return false, t.flush()
}

// diagnostic takes a line that tells about the last test: a YAML block, or a comment after a failure.
func (t *tap) diagnostic(line string) bool {
	if t.last == nil {
		return false
	}
	content := strings.TrimLeft(line, " ")
	indent := len(line) - len(content)
	if content != "" && indent < t.yamlIndent {
		t.yamlIndent = 0
	}
	comment, isComment := strings.CutPrefix(content, "#")
	switch {
	case t.yamlIndent == 0 && content == "---" && indent > 0:
		t.yamlIndent = indent
	case t.yamlIndent > 0 && content == "..." && indent == t.yamlIndent:
		t.yamlIndent, t.last = 0, nil
	case t.yamlIndent > 0 && content == "type: 'suite'":
		t.last.isSuite = true
	case t.yamlIndent > 0:
		if t.last.status == Failed && !strings.HasPrefix(content, "duration_ms:") {
			t.last.output = appendOutput(t.last.output, line[min(indent, t.yamlIndent):]+"\n")
		}
	case isComment && t.last.status == Failed && !strings.HasPrefix(comment, " Subtest"):
		t.last.output = appendOutput(t.last.output, strings.TrimSpace(comment)+"\n")
	default:
		return false
	}
	return true
}

func (t *tap) line(line string) error {
	content := strings.TrimLeft(line, " ")
	indent := len(line) - len(content)
	depth := indent / subtestIndent
	if content == "" || indent%subtestIndent != 0 || depth > maxDepth {
		return nil
	}
	t.last = nil
	if strings.HasPrefix(line, "TAP version ") {
		t.unplanned = true
	}
	if plan, isPlan := strings.CutPrefix(line, "1.."); isPlan {
		number, _, _ := strings.Cut(plan, "#")
		if count, err := strconv.ParseUint(strings.TrimSpace(number), 10, 31); err == nil {
			t.planned += int(count)
			t.sawPlan, t.unplanned = true, false
		}
	}
	test := parseTAPTest(content)
	if test == nil {
		return nil
	}
	if depth == 0 {
		t.counted++
		if err := t.flush(); err != nil {
			return err
		}
	}
	for len(t.levels) < depth+2 {
		t.levels = append(t.levels, nil)
	}
	test.subtests = t.levels[depth+1]
	t.levels = t.levels[:depth+1]
	t.levels[depth] = append(t.levels[depth], test)
	t.last = test
	return nil
}

// parseTAPTest reads "ok 1 - name # SKIP reason", and gives nil for any other line.
func parseTAPTest(line string) *tapTest {
	test := &tapTest{status: Passed}
	if rest, failed := strings.CutPrefix(line, "not "); failed {
		line, test.status = rest, Failed
	}
	rest, isTest := strings.CutPrefix(line+" ", "ok ")
	if !isTest {
		return nil
	}
	number, description, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
	if strings.Trim(number, "0123456789") != "" {
		number, description = "", rest
	}
	description, directive := cutDirective(strings.TrimPrefix(description, "- "))
	test.name = cmp.Or(description, number, "unnamed")
	word, reason, _ := strings.Cut(directive, " ")
	if word = strings.ToLower(word); strings.HasPrefix(word, "skip") || strings.HasPrefix(word, "todo") {
		test.status, test.output = Skipped, appendOutput(nil, reason)
	}
	return test
}

// cutDirective unescapes a description, up to a SKIP, a TODO or node-tap's time. Any other # is part of the name.
func cutDirective(line string) (description, directive string) {
	var name strings.Builder
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' && i+1 < len(line) && (line[i+1] == '#' || line[i+1] == '\\') {
			i++
		} else if line[i] == '#' && (i == 0 || line[i-1] == ' ') {
			rest := strings.TrimLeft(line[i+1:], " ")
			word := strings.ToLower(rest[:min(len(rest), len("time="))])
			if strings.HasPrefix(word, "skip") || strings.HasPrefix(word, "todo") || word == "time=" {
				directive = strings.TrimSpace(rest)
				break
			}
		}
		name.WriteByte(line[i])
	}
	return strings.TrimSpace(name.String()), directive
}

// flush gives out the outermost tests so far, which have all their diagnostics by now.
func (t *tap) flush() error {
	for _, test := range t.levels[0] {
		if err := t.emit(test, "", ""); err != nil {
			return err
		}
	}
	t.levels[0] = nil
	return nil
}

func (t *tap) emit(test *tapTest, prefix, parent string) error {
	name := prefix + test.name
	if !test.isSuite || test.status == Failed && !anyFailed(test.subtests) {
		c := Case{Name: name, Status: test.status, Parent: parent, Output: string(test.output), Broken: test.isSuite}
		if err := t.add(c); err != nil {
			return err
		}
		parent = cmp.Or(parent, name)
	}
	for _, subtest := range test.subtests {
		if err := t.emit(subtest, name+" > ", parent); err != nil {
			return err
		}
	}
	return nil
}

func anyFailed(tests []*tapTest) bool {
	for _, test := range tests {
		if test.status == Failed {
			return true
		}
	}
	return false
}
