package runners_test

import (
	"encoding/xml"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"comet/workflow/internal/runners"
)

// pinned gives the results of a command that writes the files, which are pairs of a name and a content.
func (s *sample) pinned(pattern string, files ...string) outcome {
	o := outcome{t: s.t, run: s.prepare(runners.Request{Argv: words("make test"), Report: pattern})}
	for i := 0; i < len(files); i += 2 {
		s.write(files[i], files[i+1])
	}
	o.Report, o.err = o.run.Results(0)
	return o
}

func TestPinnedReports(t *testing.T) {
	t.Parallel()
	s := unpack(t, "")
	s.write("spec/cart.rb", "")
	junit := `<testsuite name="cart"><testcase name="adds[1]" file="spec/cart.rb"><failure>at ` + s.root +
		`/spec/cart.rb:7:in x</failure></testcase></testsuite>`
	o := s.pinned("out/**/*", "out/a/b.xml", junit, "out/c.tap", "1..2\nok 1 twice\nok 2 twice\n").
		has("failed cart: adds[1]", "passed out/c.tap: twice", "passed out/c.tap: twice #2")
	equal(t, "a failure", runners.Test{
		Suite: "cart", Name: "adds[1]", Status: runners.Failed, Group: "adds", File: "spec/cart.rb", Dir: "spec",
		Place: "spec/cart.rb:7", Output: "at spec/cart.rb:7:in x",
	}, o.test("adds[1]"))

	s.pinned("out/**/*").isInvalid("out/a/b.xml is stale")
	s.pinned("out/**/*", "out/c.tap", "1..1\nok 1 once\n").has("passed out/c.tap: once", "partial")
	s.pinned("absent.xml").isInvalid("absent.xml is missing")
	s.pinned("[").isInvalid("missing")
	s.pinned("[1].xml", "[1].xml", junit[:60]).isInvalid("[1].xml is cut off")
	s.pinned("r.xml", "r.xml", "<coverage/>").isInvalid("r.xml is malformed")

	run := s.prepare(runners.Request{Argv: words("make test"), Report: "huge.xml"})
	s.write("huge.xml", junit)
	if err := os.Truncate(filepath.Join(s.root, "huge.xml"), runners.MaxReportBytes+1); err != nil {
		t.Fatal(err)
	}
	report, err := run.Results(0)
	outcome{t: t, Report: report, err: err}.isInvalid("huge.xml is oversized")
}

func TestManyTestsOfOneName(t *testing.T) {
	t.Parallel()
	report := "<testsuite>" + strings.Repeat(`<testcase name="a"/>`, 100_000) + "</testsuite>"
	o := unpack(t, "").pinned("r.xml", "r.xml", report)
	if o.err != nil || len(o.Tests) != 100_000 || o.Tests[99_999].Name != "a #100000" {
		t.Fatalf("the tests were not all read and numbered: %v", o.err)
	}
}

func TestAnyNamesStayTextAndBecomeUnique(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	s := unpack(t, "")
	name := rapid.OneOf(rapid.SampledFrom([]string{"a", "a #2", "a #2 #2", "a #3"}),
		rapid.StringMatching(`[a<>&"'\n\t半\\#.* ]{1,6}`))
	round := 0
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOf(name).Draw(t, "names")
		var report strings.Builder
		for _, name := range names {
			report.WriteString(`<testcase name="`)
			if err := xml.EscapeText(&report, []byte(name)); err != nil {
				t.Fatal(err)
			}
			report.WriteString(`"/>`)
		}
		round++
		file := fmt.Sprint(round, ".xml")
		o := s.pinned(file, file, "<testsuite>"+report.String()+"</testsuite>")
		if o.err != nil || len(o.Tests) != len(names) {
			t.Fatalf("got %+v, %v", o.Report, o.err)
		}
		seen := map[string]bool{}
		for i, test := range o.Tests {
			if seen[test.Name] || !strings.HasPrefix(test.Name, names[i]) || !seen[names[i]] && test.Name != names[i] {
				t.Fatalf("%q became %q", names[i], test.Name)
			}
			seen[test.Name] = true
		}
	})
}
