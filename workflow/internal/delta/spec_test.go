package delta

import (
	"strings"
	"testing"
)

func TestParseSpec(t *testing.T) {
	const block = "### requirement：登录 ###\n系统 MUST 记录。\n#### scenario： 成功 ##\n### Notes\n#### Other"
	s, findings := ParseSpec(strings.ReplaceAll(specOf(block+"  \n\n## Appendix\n"), "\n", "\r\n"))
	expectFindings(t, findings)
	want := Requirement{Name: "登录", Text: block, Line: 8, Scenarios: []string{"成功", "Other"}}
	expectEqual(t, longPurpose, s.Purpose)
	expectEqual(t, []Requirement{want}, s.Requirements)
	got, _ := s.Find("登录")
	expectEqual(t, want, got)
	if _, ok := s.Find("other"); ok {
		t.Error("found a requirement that is not there")
	}
}

func TestParseSpecFindings(t *testing.T) {
	a, b := req("A", "work"), req("B", "work")
	tests := []struct{ name, text, want string }{
		{"empty", "", "WARNING spec:1 no Purpose|WARNING spec:1 no requirement"},
		{"short purpose", "## Purpose\nShort.\n## Requirements\n" + a, "WARNING spec:1 6 characters"},
		{"bare header", specOf(header("A")), "WARNING spec:8 no body|WARNING spec:8 no scenario"},
		{"delta heading", specOf(a, added), "INVALID spec:13 delta heading"},
		{"fenced delta heading", specOf(a, "```\n"+added+a+"```\n"), ""},
		{"duplicate", specOf(a, a), "INVALID spec:13 already on line 8"},
		{"outside", specOf(a, "## Notes\n"+b), `INVALID spec:14 "B" is outside`},
		{"second list", specOf(a, "## Requirements\n"+b), `INVALID spec:14 "B" is outside`},
		{"fence hides a block", specOf(a+"~~~\n", b), "INVALID spec:12 on line 14"},
		{"fence hides nothing", specOf(a + "~~~\ncode\n"), "WARNING spec:12 never closed"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, got := ParseSpec(tt.text)
			expectFindings(t, got, split(tt.want)...)
		})
	}
}
