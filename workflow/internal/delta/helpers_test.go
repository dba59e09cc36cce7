package delta

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	longPurpose = "Lets a member sign in and out, and keeps the session safe meanwhile."
	specHead    = "# auth Specification\n\n## Purpose\n" + longPurpose + "\n\n## Requirements\n\n"

	added    = "## ADDED Requirements\n"
	modified = "## MODIFIED Requirements\n"
	removed  = "## REMOVED Requirements\n"
	renamed  = "## RENAMED Requirements\n"
)

// req writes a valid block of four lines, plus two for each further scenario.
func req(name, verb string, scenarios ...string) string {
	text := header(name) + "It SHALL " + verb + ".\n"
	for _, s := range append([]string{"Basic"}, scenarios...) {
		text += "#### Scenario: " + s + "\n- THEN it does\n"
	}
	return text
}

func header(name string) string { return "### Requirement: " + name + "\n" }

func pair(from, to string) string { return "- FROM: " + header(from) + "- TO: " + header(to) }

// specOf puts the first block on line 8.
func specOf(blocks ...string) string { return specHead + strings.Join(blocks, "\n") }

func existing(text string) Target {
	return Target{Capability: "auth", Change: "add-login", Text: text, Exists: true}
}

func hasError(findings []Finding) bool { return slices.ContainsFunc(findings, isError) }

func mustParse(t *testing.T, text string) *Delta {
	t.Helper()
	d, findings := Parse(text)
	if hasError(findings) {
		t.Fatalf("Parse: %+v", findings)
	}
	return d
}

// expectFindings matches each finding to "CODE file:line part of the message".
func expectFindings(t *testing.T, got []Finding, want ...string) {
	t.Helper()
	var lines []string
	for i, f := range got {
		if f.Remedy == "" || f.Warning != (f.Code == "SPEC_WARNING") {
			t.Errorf("malformed finding %+v", f)
		}
		file := "delta"
		if f.InSpec {
			file = "spec"
		}
		place := fmt.Sprintf("%s %s:%d ", strings.TrimPrefix(f.Code, "SPEC_"), file, f.Line)
		text := place + f.Message
		if i < len(want) {
			if part, ok := strings.CutPrefix(want[i], place); ok && strings.Contains(f.Message, part) {
				text = want[i]
			}
		}
		lines = append(lines, text)
	}
	expectEqual(t, want, lines)
}

func expectEqual[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
