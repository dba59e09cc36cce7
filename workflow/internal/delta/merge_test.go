package delta

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestMerge(t *testing.T) {
	a, b, c := req("A", "work"), req("B", "work"), req("C", "work")
	sample := a + "```\none  \n\n\ntwo\n```\n"
	const notes = "\n\n## Notes\nKeep.\n"
	tests := []struct {
		name, spec, delta string
		want              Result
	}{
		{"adding keeps what is there", specOf(a), added + b, Result{Text: specOf(a, b), Added: 1}},
		{"repeated sections all apply", specOf(a), added + b + added + c, Result{Text: specOf(a, b, c), Added: 2}},
		{"blank lines in a sample stay", specOf(sample, b), modified + req("B", "fly"),
			Result{Text: specOf(sample, req("B", "fly")), Modified: 1}},
		{"blank lines in a sample count", specOf(sample), modified + strings.Replace(sample, "\n\n", "\n", 1),
			Result{Text: specOf(strings.Replace(sample, "\n\n", "\n", 1)), Modified: 1}},
		{"gaps and later sections stay", specOf(a+"\n \n", b) + notes, added + c,
			Result{Text: specOf(a+"\n \n", b, c) + notes, Added: 1}},
		{"remove first", specOf(a, b, c), removed + header("A"), Result{Text: specOf(b, c), Removed: 1}},
		{"remove last", specOf(a, b) + notes, removed + header("B"), Result{Text: specOf(a) + notes, Removed: 1}},
		{"replace all", specOf(a), removed + header("A") + added + req("a", "fly"),
			Result{Text: specOf(req("a", "fly")), Removed: 1, Added: 1}},
		{"rename in place", specOf(a, b), renamed + pair("A", "C"), Result{Text: specOf(c, b), Renamed: 1}},
		{"rename case only", specOf(a), renamed + pair("A", "a"), Result{Text: specOf(req("a", "work")), Renamed: 1}},
		{"rename chain", specOf(a), renamed + pair("A", "B") + pair("B", "C"), Result{Text: specOf(c), Renamed: 1}},
		{"rename and modify", specOf(a), modified + req("B", "fly", "More") + renamed + pair("A", "B"),
			Result{Text: specOf(req("B", "fly", "More")), Renamed: 1, Modified: 1}},
		{"rename and reuse the name", specOf(a), renamed + pair("A", "B") + added + req("A", "fly"),
			Result{Text: specOf(b, req("A", "fly")), Renamed: 1, Added: 1}},
		{"no final newline", strings.TrimSpace(specOf(a)), added + strings.TrimSpace(b),
			Result{Text: specOf(a, b), Added: 1}},
		{"loose spelling", specOf(a),
			"\n\n##  added  requirements  \n\n\n###requirement： B  " + b[len(header("B"))-1:] + "\n \n",
			Result{Text: specOf(a, b), Added: 1}},
		{"empty list", specHead + "Intro.\n" + notes, added + a,
			Result{Text: specHead + "Intro.\n\n" + a + notes, Added: 1}},
		{"no list", "# auth\n", added + a, Result{Text: "# auth\n\n## Requirements\n\n" + a, Added: 1}},
		{"purpose is kept", specOf(a), "## Purpose\nOther.\n" + added + b, Result{Text: specOf(a, b), Added: 1}},
	}
	for _, tt := range tests {
		for _, eol := range []string{"\n", "\r\n", "\r"} {
			t.Run(fmt.Sprintf("%s %q", tt.name, eol), func(t *testing.T) {
				d := mustParse(t, tt.delta)
				got, findings := d.Merge(existing(strings.ReplaceAll(tt.spec, "\n", eol)))
				expectFindings(t, findings)
				want := tt.want
				want.Changed, want.Text = true, strings.ReplaceAll(want.Text, "\n", eol)
				expectEqual(t, want, got)

				again, findings := d.Merge(existing(got.Text))
				expectEqual(t, Result{Text: got.Text}, again)
				expectEqual(t, false, hasError(findings))
			})
		}
	}
}

func TestMergeFindings(t *testing.T) {
	a, b := req("A", "work"), req("B", "work")
	tests := []struct{ name, spec, delta, want string }{
		{"dropped scenarios", specOf(req("A", "work", "X", "Y")), modified + a,
			`SCENARIO_DROPPED delta:2 scenario "X"|SCENARIO_DROPPED delta:2 scenario "Y"`},
		{"dropped duplicate", specOf(req("A", "work", "Basic")), modified + a, `SCENARIO_DROPPED delta:2 "Basic"`},
		{"dropped after rename", specOf(req("A", "work", "X")), renamed + pair("A", "B") + modified + b,
			`SCENARIO_DROPPED delta:5 "X"`},
		{"modify absent", specOf(a), modified + b, `REQUIREMENT_MISSING delta:2 "B"`},
		{"modify near miss", specOf(a), modified + req("a", "fly"), `REQUIREMENT_MISSING delta:2 which has "A"`},
		{"add other text", specOf(a), added + req("A", "fly"), "REQUIREMENT_EXISTS delta:2 other text"},
		{"add same but for spacing", specOf(a), added + strings.ReplaceAll(a, "\n", "  \n\n"), ""},
		{"add near miss", specOf(a), added + req("a", "work"), "REQUIREMENT_EXISTS delta:2 case or spacing"},
		{"add two near misses", specOf(a), added + b + req("b", "work"), "REQUIREMENT_EXISTS delta:6 case or spacing"},
		{"remove absent", specOf(a), removed + header("B"), `WARNING delta:2 "B" is not in the spec`},
		{"remove near miss", specOf(a), removed + header("a"), `REQUIREMENT_MISSING delta:2 which has "A"`},
		{"rename absent", specOf(a), renamed + pair("C", "B") + modified + b, `REQUIREMENT_MISSING delta:2 "C"`},
		{"rename onto another", specOf(a, b), renamed + pair("A", "B"), `REQUIREMENT_EXISTS delta:3 already has "B"`},
		{"rename near FROM", specOf(a, b), renamed + pair("a", "B"), `REQUIREMENT_MISSING delta:2 which has "A"`},
		{"rename near TO", specOf(a, b), renamed + pair("A", "b"), `REQUIREMENT_EXISTS delta:3 already has "B"`},
		{"rename absent into a freed name", specOf(b), renamed + pair("B", "C") + pair("A", "B"),
			`REQUIREMENT_MISSING delta:4 "A"`},
		{"all at once", specOf(a, a), modified + b + added + req("A", "fly"),
			`INVALID spec:13 "A"|REQUIREMENT_MISSING delta:2 "B"|REQUIREMENT_EXISTS delta:7 "A"`},
		{"style is not repeated", "## Requirements\n" + header("A"), added + b, ""},
		{"add into an open fence", specOf(a + "```\n"), added + b, "INVALID spec:12 would hide"},
		{"add above an open fence", specOf(a, "## Notes\n```\n"), added + b, ""},
		{"notes inside a block", specOf(a + "### Notes\n"), modified + a, `WARNING delta:2 "### Notes"`},
		{"notes carried over", specOf(a + "### Notes\n"), modified + req("A", "fly") + "### Notes\n", ""},
		{"emptied", specOf(a), removed + header("A"), "EMPTIED delta:2 every requirement"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, got := mustParse(t, tt.delta).Merge(existing(tt.spec))
			expectFindings(t, got, split(tt.want)...)
		})
	}
}

func TestMergeIntoNewSpec(t *testing.T) {
	a := req("A", "work")
	placeholder := strings.Replace(specOf(a), longPurpose,
		"TBD: say what this capability is for. The change add-login introduced it.", 1)
	tests := []struct{ name, delta, text, want string }{
		{"own purpose", "## Purpose\n\n" + longPurpose + "\n" + added + a, specOf(a), ""},
		{"no purpose", added + a, placeholder, ""},
		{"template purpose", "## Purpose\n<!-- fill\nin -->\n" + added + a, placeholder, ""},
		{"modified", modified + a, "", "REQUIREMENT_MISSING delta:2 no spec yet"},
		{"renamed", renamed + pair("A", "B"), "", "REQUIREMENT_MISSING delta:2 no spec yet"},
		{"removed", removed + header("A"), "", "WARNING delta:2 not in the spec"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, findings := mustParse(t, tt.delta).Merge(Target{Capability: "auth", Change: "add-login"})
			expectFindings(t, findings, split(tt.want)...)
			expectEqual(t, tt.text, got.Text)
			expectEqual(t, tt.text != "", got.Changed)
		})
	}
}

func TestRetirement(t *testing.T) {
	a := req("A", "work")
	tests := []struct{ name, spec, want string }{
		{"nothing else", specOf(a), ""},
		{"another section", specOf(a, "## Notes\n"), `EMPTIED spec:13 "Notes"`},
		{"text in the list", specOf("Intro.\n", a), "EMPTIED spec:6 above the first requirement"},
		{"text at the top", "Owner: me\n" + specOf(a), "EMPTIED spec:1 above the first section"},
		{"notes in a block", specOf(a + "### Notes\n"), `EMPTIED spec:8 "### Notes"|WARNING delta:2 "### Notes"`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			target := existing(tt.spec)
			target.MayRetire = true
			got, findings := mustParse(t, removed+header("A")).Merge(target)
			expectFindings(t, findings, split(tt.want)...)
			if tt.want == "" {
				expectEqual(t, Result{Changed: true, Retired: true, Removed: 1}, got)
			}
		})
	}
}

// The limit is far above linear time and far below quadratic time.
func TestLargeInputs(t *testing.T) {
	const size = 1 << 20
	numbered := func(format string) string {
		var text strings.Builder
		for i := 0; text.Len() < size; i++ {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return text.String()
	}
	many, long := numbered(req("R%[1]d", "work")), strings.Repeat("n", size)
	tests := []struct{ name, spec, delta string }{
		{"many blocks", many, modified + strings.ReplaceAll(many, "work", "fly")},
		{"long chain", many, renamed + numbered(pair("R%d", "R%d"))},
		{"long name drops many scenarios", header(long) + numbered("#### %d %d\n"), modified + req(long, "work")},
		{"closing hashes", "", added + header("A"+strings.Repeat(" #", size))},
		{"open comments", "", "## Purpose\n" + strings.Repeat("<!--", size)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			start := time.Now()
			d, _ := Parse(tt.delta)
			d.Merge(existing(specOf(tt.spec)))
			if took := time.Since(start); took > 20*time.Second {
				t.Errorf("took %v", took)
			}
		})
	}
}
