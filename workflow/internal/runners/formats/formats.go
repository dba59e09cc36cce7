// Package formats reads JUnit XML and TAP as streams.
package formats

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The statuses of a Case.
const (
	Passed  = "passed"
	Failed  = "failed"
	Skipped = "skipped"
)

// maxOutput is how much of a failure's text is kept.
const maxOutput = 8 << 10

// ErrCutOff is wrapped by the error for a report that ends before it should.
var ErrCutOff = errors.New("cut off")

// Case is one test, as its report has it.
type Case struct {
	Suite, Name, Status string
	// Parent is the outermost test that a TAP subtest is in.
	Parent       string
	File, Output string
	// Broken means that it is no test, but stands for a suite that could not be loaded or set up.
	Broken bool
}

// Read calls add for each test of a report in either format, and tells whether the report says that the run stopped
// early. After an error, the tests that it gave count for nothing.
func Read(report io.Reader, add func(Case) error) (stopped bool, err error) {
	// A byte order mark is dropped, and UTF-16, which PowerShell writes, is decoded.
	input := bufio.NewReader(transform.NewReader(report, unicode.BOMOverride(transform.Nop)))
	start, err := input.Peek(input.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	start = bytes.TrimSpace(start)
	if len(start) == 0 {
		return false, fmt.Errorf("%w: it is empty", ErrCutOff)
	}
	if start[0] == '<' {
		return false, readJUnit(input, add)
	}
	return readTAP(input, add)
}

// appendOutput adds to a failure's text, up to the limit.
func appendOutput(output []byte, more string) []byte {
	room := max(maxOutput-len(output), 0)
	return append(output, more[:min(len(more), room)]...)
}
