package delta

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const minPurposeLength = 50

// checkBlock reports a missing body or scenario under the given code: a delta
// must have both, while an existing spec is only warned.
func checkBlock(r *report, b *block, code string) {
	name := quoted(b.name)
	switch body := b.body(); {
	case !body.present:
		r.add(code, b.line, fmt.Sprintf("requirement %s has no body", name),
			"State the requirement in a sentence between its header and its first scenario.")
	case !body.normative:
		r.warn(b.line, fmt.Sprintf("the body of requirement %s has no SHALL or MUST", name),
			"Use SHALL or MUST, in capitals, in the text under the header.")
	}
	if len(b.scenarios) == 0 {
		r.add(code, b.line, fmt.Sprintf("requirement %s has no scenario", name),
			`Add a "#### Scenario: <name>" heading, with four hashes and no indent, and its steps.`)
	}
}

func checkPurpose(r *report, text string, line int) {
	if length := utf8.RuneCountInString(withoutComments(text)); length < minPurposeLength {
		r.warn(line, fmt.Sprintf("the Purpose has %d characters, fewer than %d", length, minPurposeLength),
			`Say under "## Purpose" what the capability is for.`)
	}
}

// checkFences reports fences that swallow more than their author meant. An
// unclosed one that hides nothing is an error only if mustClose is set.
func checkFences(r *report, o *outline, mustClose bool) {
	for _, f := range o.overruns {
		r.warn(f.line, fmt.Sprintf("the code fence on line %d runs into a later one and hides %s on line %d",
			f.line, quoted(f.hidden.text), f.hidden.number),
			"Close the fence, or lengthen its delimiters if it is meant to contain another.")
	}
	switch f := o.unclosed; {
	case f == nil:
	case f.hidden.number != 0:
		r.invalid(f.line,
			fmt.Sprintf("%s and hides %s on line %d", f.neverClosed(), quoted(f.hidden.text), f.hidden.number),
			closeFenceRemedy)
	case mustClose:
		r.invalid(f.line, f.neverClosed(), closeFenceRemedy)
	default:
		r.warn(f.line, f.neverClosed(), closeFenceRemedy)
	}
}

const closeFenceRemedy = "End the sample with a line that holds only the backticks or tildes that opened it."

func (f *fenceSpan) neverClosed() string {
	return fmt.Sprintf("the code fence on line %d is never closed", f.line)
}

// lookalikeTitle returns the title of a heading whatever its indent and level.
func lookalikeTitle(text string) (title string, ok bool) {
	title, ok = strings.CutPrefix(strings.TrimSpace(text), "#")
	return trimTitle(strings.TrimLeft(title, "#")), ok
}

// isLookalike reports whether a line that is no requirement header was probably
// meant as one, or as a scenario or a delta section.
func isLookalike(text string) bool {
	title, ok := lookalikeTitle(text)
	if !ok {
		return false
	}
	level, _ := heading(text)
	if operationOf(title) != "" {
		return level != 2
	}
	if _, ok := cutLabel(title, "Scenario"); ok {
		return level != 4
	}
	if _, ok := cutLabel(title, "Requirement"); ok {
		return true
	}
	_, ok = cutKeyword(title, "Requirement ") // the colon is missing
	return (ok || isNumbered(title)) && level == 3
}

func checkLookalikes(r *report, o *outline) {
	for _, l := range o.lookalikes {
		title, _ := lookalikeTitle(l.text)
		_, isScenario := cutLabel(title, "Scenario")
		switch op := operationOf(title); {
		case op != "" && r.inSpec:
		case op != "":
			// An error, or its entries would join the section above.
			r.invalid(l.number, fmt.Sprintf("%s is not read as a section heading", quoted(l.text)),
				fmt.Sprintf(`Write "## %s Requirements" at the start of the line.`, op))
		case isScenario:
			r.warn(l.number, fmt.Sprintf("%s is not read as a scenario", quoted(l.text)),
				`Write "#### Scenario: <name>" at the start of the line.`)
		case isNumbered(title) && r.inSpec: // it is outside the requirements, and so just a heading
		case isNumbered(title):
			r.warn(l.number, fmt.Sprintf("%s is not read as a requirement", quoted(l.text)),
				fmt.Sprintf("Write %s.", quoted(formatHeader(title))))
		default:
			r.warn(l.number, fmt.Sprintf("%s is not read as a requirement", quoted(l.text)),
				`Write "### Requirement: <name>" at the start of the line.`)
		}
	}
}

func checkNamed(r *report, name string, line int) bool {
	if name == "" {
		r.invalid(line, "a requirement has no name", `Write its name after "### Requirement:".`)
	}
	return name != ""
}
