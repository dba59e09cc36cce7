package delta

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
)

const (
	codeDeltaInvalid    = "SPEC_DELTA_INVALID"
	codeSpecInvalid     = "SPEC_INVALID"
	codeScenarioDropped = "SPEC_SCENARIO_DROPPED"
	codeMissing         = "SPEC_REQUIREMENT_MISSING"
	codeExists          = "SPEC_REQUIREMENT_EXISTS"
	codeEmptied         = "SPEC_EMPTIED"
	codeWarning         = "SPEC_WARNING"
)

// Finding is one error or warning about a delta or a main spec.
type Finding struct {
	Warning bool
	// Code is SPEC_WARNING for a warning. For an error it is SPEC_DELTA_INVALID,
	// SPEC_INVALID, SPEC_SCENARIO_DROPPED, SPEC_REQUIREMENT_MISSING,
	// SPEC_REQUIREMENT_EXISTS, SPEC_EMPTIED or CONFLICT_MARKERS.
	Code string
	// InSpec is set when Line is in the main spec rather than the delta.
	InSpec bool
	// Line counts from 1.
	Line int
	// Message says what is wrong and Remedy what to edit.
	Message, Remedy string
}

// report collects the findings about one file.
type report struct {
	inSpec   bool
	findings []Finding
}

// maxFindings bounds the answer. Warnings may fill only half of it, so that they never hide every error.
const maxFindings = 200

func (r *report) add(code string, line int, message, remedy string) {
	if len(r.findings) >= maxFindings || code == codeWarning && len(r.findings) >= maxFindings/2 {
		return
	}
	r.findings = append(r.findings, Finding{
		Warning: code == codeWarning,
		Code:    code,
		InSpec:  r.inSpec,
		Line:    line,
		Message: message,
		Remedy:  remedy,
	})
}

func (r *report) warn(line int, message, remedy string) {
	r.add(codeWarning, line, message, remedy)
}

// invalid records an error in the structure of the file itself.
func (r *report) invalid(line int, message, remedy string) {
	code := codeDeltaInvalid
	if r.inSpec {
		code = codeSpecInvalid
	}
	r.add(code, line, message, remedy)
}

// keepOnlyConflict replaces the findings if content has conflict markers: with both sides in it, they mislead.
func (r *report) keepOnlyConflict(content string) {
	if err := text.RefuseConflict("", []byte(content)); err != nil {
		conflict := fault.From(err)
		r.findings = nil
		r.add(conflict.Code, conflict.Line, conflict.Message, conflict.Hint)
	}
}

func (r *report) byLine() []Finding {
	slices.SortStableFunc(r.findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return r.findings
}

func isError(f Finding) bool { return !f.Warning }

// quoted formats a name for a message. It clips the name because many findings
// can repeat one, which would make the output quadratic in the input.
type quoted string

func (q quoted) String() string {
	const maxBytes = 240
	if len(q) > maxBytes {
		return strconv.Quote(strings.ToValidUTF8(string(q[:maxBytes]), "") + "…")
	}
	return strconv.Quote(string(q))
}
