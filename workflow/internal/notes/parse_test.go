package notes

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"comet/engine/text"
)

func describe(content string) string {
	var described []string
	for _, note := range Parse([]byte(content)) {
		words := string(note.Kind) + strings.Join(slices.Insert(note.Files, 0, ""), "@") + "=" + note.Text
		if note.Retired {
			words = "retired " + words
		}
		described = append(described, words)
	}
	return strings.Join(described, "|")
}

func TestFilesAsPeopleAndMergesLeaveThem(t *testing.T) {
	const stamp = " <!-- comet-note: aaaa -->\n"
	for name, c := range map[string]struct{ content, want string }{
		"BOM and CRLF": {"\uFEFF# Notes\r\n\r\n- rule: a\r\n- dead-end: b\r\n", "rule=a|dead-end=b"},
		"UTF-16":       {"\xff\xfe-\x00 \x00a\x00", "decision=a"},
		"a bad byte":   {"- rule: caf\xe9\n- b", "rule=caf\uFFFD|decision=b"},
		"markers":      {"* Rule: a\n1. **Dead end:** b\n+ [review] c\n2) **rule**: d", "rule=a|dead-end=b|review=c|rule=d"},
		"Chinese":      {"- 规则：不要用浮点数", "rule=不要用浮点数"},
		"sections":     {"## Rules\n- a\n## Dead ends\n- b\n## Other\n- c", "rule=a|dead-end=b|decision=c"},
		"prose":        {"We chose x\nfor speed.\n\nSee: y (z)\nrule: w", "decision=We chose x for speed.|decision=See: y (z)|rule=w"},
		"rewrapped":    {"- rule: a\n  b\n " + stamp + "c", "rule=a b|decision=c"},
		"files":        {"- rule (`a b.go`, `c/`): x\n- rule (d.go, e.go): y", "rule@a b.go@c=x|rule@d.go@e.go=y"},
		"a heading":    {"## Rule: a", "rule=a"},
		"conflict":     {"<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> other\n", "decision=a|decision=b"},
		"repeated":     {"- rule: a" + stamp + "- retired rule: a" + stamp, "retired rule=a"},
		"two wordings": {"- rule: a" + stamp + "- rule: b" + stamp, "rule=a|rule=b"},
		"open comment": {"<!-- todo\n- rule: a", "decision=<!-- todo|rule=a"},
	} {
		if got := describe(c.content); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnyTextStaysOneNote(t *testing.T) {
	pieces := []string{
		stampStart, "-->", `\`, "<", "]", "(", "`", "**", "rule:", "retired ", "- ", "# ", "```", "=======", "：", " ", "a", "字",
	}
	rapid.Check(t, func(t *rapid.T) {
		words := text.OneLine(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "words"), ""))
		if words == "" {
			return
		}
		first := Note{ID: "first", Kind: Review, Text: words, Files: []string{"a: (b).go"}, At: "2026-01-02T03:04:05Z"}
		content := withNote(withNote("", first), Note{ID: "second", Kind: Rule, Text: words})
		got := Parse([]byte(withRetired(content, "second")))
		if len(got) != 2 || !got[0].saysTheSameAs(first) || got[0].ID != "first" || got[0].At != first.At {
			t.Fatalf("%q was read as %+v", content, got)
		}
		if got[0].Retired || !got[1].Retired || got[1].Text != words {
			t.Fatalf("retiring the second of %q gave %+v", content, got)
		}
	})
}

func TestRetiringAHandWrittenNoteKeepsItsIDAndTheOtherLines(t *testing.T) {
	const content = "## Rules\r\n*  one\r\n   more\r\n*  two\r\n"
	id := Parse([]byte(content))[0].ID
	want := "## Rules\r\n- retired rule: one more <!-- comet-note: " + id + " -->\r\n*  two\r\n"
	if got := withRetired(content, id); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
