// Package fault is comet's one error type: a stable code, a message, and a hint
// that says what to do next.
package fault

import (
	"errors"
	"fmt"
)

// Codes that have an exit status of their own. Every other code is a refusal.
const (
	Usage          = "USAGE"
	Internal       = "INTERNAL"
	Timeout        = "TIMEOUT"
	ProgramMissing = "PROGRAM_MISSING"
)

// Error is a failure that its reader can act on.
type Error struct {
	Code    string  `json:"code"`
	Message string  `json:"message"`
	Hint    string  `json:"hint"`
	Path    string  `json:"path,omitempty"`
	Line    int     `json:"line,omitempty"`
	Issues  []Issue `json:"issues,omitempty"`
	Details any     `json:"details,omitempty"`
}

// Issue is one finding among several, such as one failed condition of a guard.
type Issue struct {
	Code        string   `json:"code"`
	Message     string   `json:"message"`
	Warning     bool     `json:"warning,omitempty"`
	Field       string   `json:"field,omitempty"`
	Path        string   `json:"path,omitempty"`
	Line        int      `json:"line,omitempty"`
	Expected    string   `json:"expected,omitempty"`
	Actual      string   `json:"actual,omitempty"`
	Remediation string   `json:"remediation,omitempty"`
	Argv        []string `json:"argv,omitempty"`
}

// Draft is an Error without its hint. It is not an error, so the compiler
// rejects a failure that leaves its reader with no next step.
type Draft struct{ err Error }

// New starts an Error.
func New(code, format string, args ...any) Draft {
	return Draft{Error{Code: code, Message: fmt.Sprintf(format, args...)}}
}

// At names the file, and the line unless it is zero.
func (d Draft) At(path string, line int) Draft {
	d.err.Path, d.err.Line = path, line
	return d
}

// Listing attaches the findings behind the failure.
func (d Draft) Listing(issues []Issue) Draft {
	d.err.Issues = issues
	return d
}

// With attaches data that a program needs in order to recover.
func (d Draft) With(details any) Draft {
	d.err.Details = details
	return d
}

// Hint completes the Error with the next step.
func (d Draft) Hint(format string, args ...any) error {
	d.err.Hint = fmt.Sprintf(format, args...)
	return &d.err
}

func (e *Error) Error() string { return located(e.Path, e.Line, e.Message) }

func (i Issue) String() string { return located(i.Path, i.Line, i.Message) }

func located(path string, line int, message string) string {
	switch {
	case path == "":
		return message
	case line == 0:
		return path + ": " + message
	}
	return fmt.Sprintf("%s:%d: %s", path, line, message)
}

// From returns err as an Error. Anything uncoded is comet's own fault.
func From(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	const hint = "Run `comet doctor`. If it finds nothing, report this message as a bug."
	return &Error{Code: Internal, Message: err.Error(), Hint: hint}
}

// Is reports whether err carries code.
func Is(err error, code string) bool { return err != nil && From(err).Code == code }

// AsIssue turns err into a finding, to be listed beside others.
func AsIssue(err error) Issue {
	e := From(err)
	return Issue{Code: e.Code, Message: e.Message, Path: e.Path, Line: e.Line, Remediation: e.Hint}
}

// Blocking returns the issues that are not warnings.
func Blocking(issues []Issue) []Issue {
	var blocking []Issue
	for _, issue := range issues {
		if !issue.Warning {
			blocking = append(blocking, issue)
		}
	}
	return blocking
}
