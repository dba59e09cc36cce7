package report

import "testing"

func TestUsersTextStaysText(t *testing.T) {
	for given, want := range map[string]string{
		"plain words, 中文 too.":                "plain words, 中文 too.",
		"one\n# Heading\r\n\n---":             "one `#` Heading ---",
		"ask @octocat, fixes #12 and GH-3":    "ask `@octocat,` fixes `#12` and `GH-3`",
		"<img src=x> &commat;me <!-- gone":    `&lt;img src=x\> \&commat;me &lt;\!-- gone`,
		"![a](https://example.invalid) :+1:":  "`![a](https://example.invalid)` `:+1:`",
		"*a* _b_ ~~c~~ | [ ] \\":              `\*a\* \_b\_ \~\~c\~\~ \| \[ \] \\`,
		"keeps `a <b> @c` as code":            "keeps `a <b> @c` as code",
		"@a`b`@c":                             "`@a` `b` `@c`",
		"an open ` then @me":                  "an open `` ` `` then `@me`",
		"\\`@me`":                             "\\\\`@me`",
		"- item":                              `\- item`,
		"12. item":                            `12\. item`,
		"1.2 task":                            "1.2 task",
		"/merge":                              `\/merge`,
		"\x1b[31mred \u202eand turned around": "\uFFFD\\[31mred \uFFFDand turned around",
	} {
		if got := Prose(given); got != want {
			t.Errorf("%q is shown as %q, want %q", given, got, want)
		}
	}
	if got := Code("Test``x`\n# @all"); got != "``` Test``x` # @all ```" {
		t.Errorf("a name with backticks is shown as %q", got)
	}
}
