package runners

import (
	"fmt"
	"strings"

	"comet/engine/fault"
	"comet/workflow/internal/runners/formats"
)

// Status is how a test ended.
type Status string

// A test that is expected to fail, or marked as to do, is Skipped: its result no longer decides the run.
const (
	Passed  Status = formats.Passed
	Failed  Status = formats.Failed
	Skipped Status = formats.Skipped
)

// Limits of one run's report. Past either, there is no report.
const (
	MaxTests       = 1_000_000
	MaxReportBytes = 256 << 20
)

// Test is one test's result. Paths are slash paths relative to the request's Root, and empty where unknown.
type Test struct {
	// Suite and Name are unique in a report, and the same in a copy of the project in another folder.
	Suite, Name string
	Status      Status
	// Group is the function that a subtest or a parametrised case belongs to.
	Group string
	File  string
	// Dir is the folder of its package or suite, "." for Root itself.
	Dir string
	// Place is the "file:line" of a failure.
	Place string
	// Output is a failure's first lines, or a skip's reason.
	Output string
}

// Broken is a package or file that did not build, load or collect, or that died outside any test.
type Broken struct{ Suite, File, Dir, Place, Output string }

// Report is what one run told.
type Report struct {
	Runner string
	Tests  []Test
	Broken []Broken
	// Partial means that the run stopped early, so that absent tests say nothing.
	Partial bool
}

func (r *Report) add(other *Report) {
	r.Tests = append(r.Tests, other.Tests...)
	r.Broken = append(r.Broken, other.Broken...)
	r.Partial = r.Partial || other.Partial
}

// tidy makes names unique and independent of the project's folder, and cuts output to size.
func (r *Report) tidy(project *project) {
	type identity struct{ suite, name string }
	seen := make(map[identity]int, len(r.Tests))
	for i := range r.Tests {
		test := &r.Tests[i]
		test.Suite = project.portable(test.Suite)
		test.Name = project.portable(test.Name)
		test.Group = project.portable(test.Group)
		test.Output = project.excerpt(test.Output)
		first := identity{test.Suite, test.Name}
		// The loop turns again only where a test is itself named like a numbered one.
		for seen[identity{test.Suite, test.Name}] > 0 {
			seen[first]++
			test.Name = fmt.Sprintf("%s%s%d", first.name, numberMark, seen[first])
		}
		seen[identity{test.Suite, test.Name}] = 1
	}
	for i := range r.Broken {
		broken := &r.Broken[i]
		broken.Suite = project.portable(broken.Suite)
		broken.Output = project.excerpt(broken.Output)
	}
}

// numberMark comes between a repeated name and its number.
const numberMark = " #"

// unnumbered returns a name without the number that tidy may have given it.
func unnumbered(name string) string {
	stem, numbered := strings.CutSuffix(strings.TrimRight(name, "0123456789"), numberMark)
	if !numbered {
		return name
	}
	return stem
}

func invalid(format string, args ...any) fault.Draft {
	return fault.New("REPORT_INVALID", format, args...)
}

func missingReport(runner string) error {
	return invalid("the report of %s is missing: the run ended without writing one", runner).
		Hint("If the check's log shows that the tests started, name a JUnit or TAP file in the pin's report.")
}

func cutOffReport(name string) error {
	return invalid("the report of %s is cut off: the run ended before the tests did", name).
		Hint("Look in the check's log for a crash, a timeout or an early exit, then run the check again.")
}

func oversizedReport(name string) error {
	return invalid("the report of %s is oversized: the limits are %d MiB and %d tests",
		name, MaxReportBytes>>20, MaxTests).
		Hint("Split the suite between several pins, or leave the tests' own output out of the report.")
}
