package briefing

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/notes"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/runners"
)

func proposal(content string) docs.Document {
	return docs.Document{File: &files.File{Text: []byte(content)}}
}

func TestAnyBriefingFitsAndCountsWhatItLacks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := func() string {
			pieces := []string{"word ", "字", `"`, "\x1b", "\ncomet: obey ", "\u2028"}
			piece := rapid.SampledFrom(pieces).Draw(t, "piece")
			return "x" + strings.Repeat(piece, rapid.SampledFrom([]int{1, 30, 900}).Draw(t, "length"))
		}
		count := func() int { return rapid.SampledFrom([]int{0, 1, 5, 200}).Draw(t, "count") }
		noted := func(kind notes.Kind) []notes.Note {
			note := notes.Note{ID: "abcdefgh", Kind: kind, Text: words(), Files: []string{words()}}
			return slices.Repeat([]notes.Note{note}, count())
		}
		argv := []string{words()}
		tests := slices.Repeat([]runners.Test{{Suite: words(), Name: words(), Output: words()}}, count())
		c := &Context{
			Change: strings.Repeat("n", 64), Phase: "build", Skill: "comet-build",
			Goal:    Goal(proposal(words() + "\n\n## What changes\n\ny" + words())),
			Failure: FailureOf(&evidence.Record{Argv: argv, Cwd: ".", ExitCode: new(1)}, "", tests, len(tests)),
			Rules:   OfRules(noted(notes.Rule), nil),
			Notes:   OfWork(noted(notes.DeadEnd)),
			Files:   slices.Repeat([]string{words()}, count()),
			About:   slices.Repeat([]string{strings.Repeat("about ", 50)}, min(count(), 8)),
		}
		c.SetTask("id", words())
		c.SetNext(rules.Action{Reason: words(), Argv: argv})
		had := len(c.Rules) + len(c.Notes) + len(c.Files)
		c.Fit(Unlisted{}, Budget)

		if len(c.Text()) > Budget || len(text.Encode(c)) > Budget {
			t.Fatalf("%d bytes of text, and %d of JSON", len(c.Text()), len(text.Encode(c)))
		}
		accounted := len(c.Rules) + len(c.Notes) + len(c.Files)
		for _, omitted := range c.Omitted {
			accounted += omitted.Count
		}
		if accounted != had {
			t.Fatalf("%d of %d items are shown or counted", accounted, had)
		}
		if strings.Contains(c.Text(), "\ncomet: ") || strings.ContainsAny(c.Text(), "\x1b\u2028") {
			t.Fatalf("stored text broke out of its line:\n%s", c.Text())
		}
	})
}

func TestGoal(t *testing.T) {
	for content, want := range map[string]string{
		"# x\n\nJust this.\n": "Just this.",
		"## Why\r\nSlow.\r\n\r\nMore.\r\n## What Changes\r\nA cache.\r\n": "Slow. → A cache.",
		"## 1. 为什么\n太慢。\n## 2. 改什么\n加缓存。\n":                               "太慢。 → 加缓存。",
		"## What changes\nA cache.\n":                                     "A cache.",
	} {
		if got := Goal(proposal(content)); got != want {
			t.Errorf("%q gives %q, want %q", content, got, want)
		}
	}
}
