package formats

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

const maxDepth = 100

// junit is the state of reading one file.
type junit struct {
	decoder *xml.Decoder
	add     func(Case) error
	// suites are the open testsuite elements.
	suites []Case
	depth  int
}

func readJUnit(input io.Reader, add func(Case) error) error {
	ending := &endWatcher{input: input}
	j := junit{decoder: xml.NewDecoder(ending), add: add}
	j.decoder.CharsetReader = charsetReader
	err := j.read()
	var syntax *xml.SyntaxError
	if errors.As(err, &syntax) && ending.reached {
		return fmt.Errorf("%w: it ends inside an element, on line %d", ErrCutOff, syntax.Line)
	}
	return err
}

// endWatcher notes the end of its input. It also blanks the control characters that XML forbids and runners copy from
// tests' output all the same.
type endWatcher struct {
	input   io.Reader
	reached bool
}

func (w *endWatcher) Read(data []byte) (int, error) {
	n, err := w.input.Read(data)
	w.reached = n == 0 && errors.Is(err, io.EOF)
	for i, b := range data[:n] {
		if b < ' ' && b != '\t' && b != '\n' && b != '\r' {
			data[i] = ' '
		}
	}
	return n, err
}

func charsetReader(charset string, input io.Reader) (io.Reader, error) {
	switch strings.ToLower(charset) {
	case "utf8", "utf-16", "us-ascii", "ascii":
		return input, nil
	case "iso-8859-1", "latin1", "windows-1252":
		return charmap.Windows1252.NewDecoder().Reader(input), nil
	}
	return nil, errors.New("only UTF-8, UTF-16 and Latin-1 are read")
}

func (j *junit) read() error {
	sawRoot := false
	for {
		token, err := j.decoder.Token()
		if errors.Is(err, io.EOF) && sawRoot {
			return nil
		}
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("%w: it has no testsuite element", ErrCutOff)
		}
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			sawRoot = true
			if err := j.open(token); err != nil {
				return err
			}
		case xml.EndElement:
			j.depth--
			if token.Name.Local == "testsuite" {
				j.suites = j.suites[:len(j.suites)-1]
			}
		}
	}
}

func (j *junit) open(element xml.StartElement) error {
	name := element.Name.Local
	if j.depth == 0 && name != "testsuites" && name != "testsuite" {
		return fmt.Errorf("its root is <%s>, not <testsuites> or <testsuite>", name)
	}
	if j.depth > maxDepth {
		return fmt.Errorf("its elements are nested more than %d deep", maxDepth)
	}
	var suite Case
	if len(j.suites) > 0 {
		suite = j.suites[len(j.suites)-1]
	}
	switch name {
	case "testcase":
		return j.testcase(element, suite)
	case "error", "failure":
		output, err := j.text(element)
		if err != nil {
			return err
		}
		return j.add(Case{Suite: suite.Suite, File: suite.File, Status: Failed, Output: output, Broken: true})
	case "testsuite":
		title := attribute(element, "name")
		if suite.Suite != "" {
			title = suite.Suite + " > " + title
		}
		j.suites = append(j.suites, Case{Suite: title, File: cmp.Or(attribute(element, "file"), suite.File)})
	case "testsuites":
	default:
		return j.decoder.Skip()
	}
	j.depth++
	return nil
}

func (j *junit) testcase(element xml.StartElement, suite Case) error {
	test := Case{
		Suite:  cmp.Or(attribute(element, "classname"), suite.Suite),
		Name:   attribute(element, "name"),
		File:   cmp.Or(attribute(element, "file"), suite.File),
		Status: Passed,
	}
	// Node gives every test the class "test", and tells them apart by their suites.
	if test.Suite == "test" {
		test.Suite = cmp.Or(suite.Suite, test.Suite)
	}
	// GoogleTest and CTest mark a test that did not run in an attribute.
	if status := attribute(element, "status"); status == "notrun" || status == "disabled" || status == Skipped {
		test.Status = Skipped
	}
	for {
		token, err := j.decoder.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := j.outcome(token, &test); err != nil {
				return err
			}
		case xml.EndElement:
			// These are how Surefire and JUnit tell of a class that could not be set up.
			standsForSuite := test.Name == "" || test.Name == test.Suite || test.Name == "initializationError"
			test.Broken = test.Broken || test.Status == Failed && standsForSuite
			return j.add(test)
		}
	}
}

// outcome reads a child of a testcase. Those for attempts that were rerun, such as flakyFailure, decide nothing.
func (j *junit) outcome(element xml.StartElement, test *Case) error {
	name := element.Name.Local
	if test.Status == Failed || name != "failure" && name != "error" && name != "skipped" {
		return j.decoder.Skip()
	}
	output, err := j.text(element)
	if err != nil {
		return err
	}
	test.Status, test.Output = Failed, output
	if name == "skipped" {
		test.Status = Skipped
	}
	if name == "error" && attribute(element, "message") == "collection failure" {
		// That is pytest's file that did not import.
		test.Suite, test.Broken = test.Name, true
	}
	return nil
}

// text reads an element to its end, and returns its message and content.
func (j *junit) text(element xml.StartElement) (string, error) {
	var content []byte
	for {
		token, err := j.decoder.Token()
		if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.CharData:
			content = appendOutput(content, string(token))
		case xml.StartElement:
			if err := j.decoder.Skip(); err != nil {
				return "", err
			}
		case xml.EndElement:
			message := string(appendOutput(nil, attribute(element, "message")))
			body := strings.TrimSpace(string(content))
			firstLine, _, _ := strings.Cut(body, "\n")
			if strings.Contains(firstLine, message) || strings.HasPrefix(body, message) {
				return body, nil
			}
			return strings.TrimSpace(message + "\n" + body), nil
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
