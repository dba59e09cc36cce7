package delta

import (
	"strings"
	"testing"
)

func TestParseFindings(t *testing.T) {
	a, b := req("A", "work"), req("B", "work")
	const scenario = "#### Scenario: S\n- THEN ok\n"
	tests := []struct{ name, text, want string }{
		{"clean", added + a + modified + b + removed + header("C") + renamed + pair("D", "E"), ""},
		{"empty file", "", "DELTA_INVALID delta:1 no ADDED"},
		{"no entry", "# Title\n" + added, "DELTA_INVALID delta:2 no entry"},
		{"one empty section", added + a + removed + "<!-- none -->\n", ""},
		{"section of prose", added + a + removed + "- Old thing\n", "WARNING delta:6 REMOVED section has text"},
		{"no body", added + header("A") + scenario, `DELTA_INVALID delta:2 "A" has no body`},
		{"fenced body", added + header("A") + "```\nIt SHALL\n```\n" + scenario, "DELTA_INVALID delta:2 no body"},
		{"no scenario", modified + header("A") + "It MUST.\n", `DELTA_INVALID delta:2 "A" has no scenario`},
		{"fenced scenario", added + header("A") + "It MUST.\n~~~\n" + scenario + "~~~\n",
			"DELTA_INVALID delta:2 no scenario"},
		{"scenario at level 3", added + header("A") + "It MUST.\n### Scenario: S\n",
			"DELTA_INVALID delta:2 no scenario|WARNING delta:4 not read as a scenario"},
		{"any level 4 heading", added + header("A") + "It MUST.\n#### Edge case\n", ""},
		{"no name", added + req("", "work"), "DELTA_INVALID delta:2 no name"},
		{"not normative", added + header("A") + "MARSHALL shall.\n" + scenario, "WARNING delta:2 no SHALL"},
		{"normative in Chinese", added + header("登录") + "系统MUST记录。\n" + scenario, ""},
		{"metadata alone", added + header("A") + "**Rule**: it MUST\n" + scenario, ""},
		{"metadata beside prose", added + header("A") + "**Rule**: MUST\nIt works.\n" + scenario,
			"WARNING delta:2 no SHALL"},
		{"short purpose", "## Purpose\n" + strings.Repeat("短", 49) + "\n" + added + a, "WARNING delta:1 49 characters"},
		{"twice in a section", added + a + a, "DELTA_INVALID delta:6 ADDED twice"},
		{"twice in repeated sections", removed + header("A") + removed + "- " + header("A"),
			"DELTA_INVALID delta:4 REMOVED twice"},
		{"repeated FROM", renamed + pair("A", "B") + pair("A", "C"), "DELTA_INVALID delta:4 FROM twice"},
		{"repeated TO", renamed + pair("A", "C") + pair("B", "C"), "DELTA_INVALID delta:5 TO twice"},
		{"added and modified", added + a + modified + a, "DELTA_INVALID delta:7 MODIFIED here and ADDED"},
		{"added and removed", added + a + removed + header("A"), "DELTA_INVALID delta:7 REMOVED here and ADDED"},
		{"modified and removed", modified + a + removed + header("A"),
			"DELTA_INVALID delta:7 REMOVED here and MODIFIED"},
		{"FROM modified", renamed + pair("A", "B") + modified + a, "DELTA_INVALID delta:5 name it loses"},
		{"FROM nearly removed", renamed + pair("Log in", "B") + removed + header("log  IN"),
			"DELTA_INVALID delta:5 RENAMED on line 2"},
		{"TO added", renamed + pair("A", "B") + added + b, "DELTA_INVALID delta:5 is the TO"},
		{"FROM alone", renamed + "FROM: " + header("A") + pair("B", "C") + "FROM: " + header("D"),
			`DELTA_INVALID delta:2 "A" has no TO|DELTA_INVALID delta:5 "D" has no TO`},
		{"TO alone", renamed + "TO: " + header("A"), "DELTA_INVALID delta:2 no FROM"},
		{"FROM without header", renamed + "FROM: A\nTO: " + header("B"),
			"DELTA_INVALID delta:2 not a requirement header"},
		{"block under RENAMED", renamed + a, "DELTA_INVALID delta:2 without FROM or TO"},
		{"rename to itself", renamed + pair("A", "B") + pair("B", "A"), "DELTA_INVALID delta:5 to itself"},
		{"mistyped section", added + a + "## CHANGED Requirements\n" + b, "DELTA_INVALID delta:7 not a delta section"},
		{"section at level 3", added + a + "### REMOVED Requirements\n" + b,
			"DELTA_INVALID delta:6 not read as a section"},
		{"indented header", added + a + " " + b, "WARNING delta:6 not read as a requirement"},
		{"header without colon", added + a + "### Requirement B\n", "WARNING delta:6 not read as a requirement"},
		{"loose removal", removed + "- " + header("A") + "- Requirement: B\n", "WARNING delta:3 not read as a removal"},
		{"unclosed fence hides a block", added + a + "```\n" + b, "DELTA_INVALID delta:6 on line 7"},
		{"unclosed fence at the end", added + a + "```\ncode\n", "DELTA_INVALID delta:6 never closed"},
		{"fence runs into the next", added + a + "```go\n" + b + "```go\n```\n",
			"WARNING delta:6 runs into a later one"},
		{"nested fences", added + a + "  ````md\n```\n" + a + "~~~~\n`````  \n", ""},
		{"inline code", added + a + "```x``` is code\n" + b, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			for _, eol := range []string{"\n", "\r\n", "\r"} {
				_, got := Parse(strings.ReplaceAll(tt.text, "\n", eol))
				expectFindings(t, got, split(tt.want)...)
			}
		})
	}
}

func split(want string) []string {
	if want == "" {
		return nil
	}
	return strings.Split(want, "|")
}

func TestTouched(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"added only", added + req("A", "work"), ""},
		{"renamed and modified", modified + req("B", "work") + req("C", "work") + renamed + pair("A", "B"), "A|C"},
		{"chain", renamed + pair("A", "B") + pair("B", "C") + removed + header("C"), "A"},
		{"list markers", removed + "* `### Requirement: A`\n+ ### requirement:B ##\n  1. ###Requirement：丙\n", "A|B|丙"},
		{"code in names", removed + "- ### Requirement: Use `x`\n- `### Requirement: Use `y``\n" + header("C#"),
			"Use `x`|Use `y`|C#"},
		{"remark after code", removed + "- `### Requirement: A` (unused)\n", "A"},
		{"fenced entry", removed + header("A") + "```\n- " + header("B") + "```\n", "A"},
		{"rename spellings", renamed + "* from：`### Requirement: A`  \n\n+ **To:** ### Requirement: B", "A"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			expectEqual(t, split(tt.want), mustParse(t, tt.text).Touched())
		})
	}
}

func TestApplied(t *testing.T) {
	renameAndModify := renamed + pair("A", "B") + modified + req("B", "fly")
	tests := []struct {
		name, delta, spec string
		want              bool
	}{
		{"removed", removed + header("A"), req("B", "work"), true},
		{"not removed", removed + header("A"), req("A", "work"), false},
		{"modified", modified + req("A", "fly"), req("A", "fly"), true},
		{"not modified", modified + req("A", "fly"), req("A", "work"), false},
		{"modified but gone", modified + req("A", "fly"), req("B", "fly"), false},
		{"renamed", renamed + pair("A", "B"), req("B", "work"), true},
		{"both names", renamed + pair("A", "B"), req("A", "work") + req("B", "work"), false},
		{"neither name", renamed + pair("A", "B"), req("C", "work"), false},
		{"renamed and modified", renameAndModify, req("B", "fly"), true},
		{"renamed but not modified", renameAndModify, req("B", "work"), false},
		{"untouched", added + req("A", "work"), req("A", "work"), false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s, _ := ParseSpec(specOf(tt.spec))
			expectEqual(t, tt.want, mustParse(t, tt.delta).Applied(s, "A"))
		})
	}
}
