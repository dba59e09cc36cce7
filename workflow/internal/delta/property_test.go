package delta

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// example is a spec, a valid delta for it and the blocks it must leave alone.
type example struct {
	spec, delta string
	untouched   []string
}

func randomExample(rng *rand.Rand) example {
	pick := func(options ...string) string { return options[rng.IntN(len(options))] }
	block := func(name, verb string) string {
		return req(name, verb) + pick("", "结果  \n", "\n\n* more\n", "```md\n"+added+header("X")+"\n\n```\n")
	}
	gap := func() string { return pick("", "\n", "\n\n\n", " \t\n") }

	e := example{spec: specHead, delta: added + block("New", "start")}
	for i := range rng.IntN(8) {
		name := fmt.Sprint(pick("Rule ", "需求"), i)
		text := block(name, "work")
		e.spec += text + gap()
		switch rng.IntN(6) {
		case 0:
			e.delta += removed + pick("", "- ", "* ") + header(name)
		case 1:
			e.delta += modified + gap() + block(name, "fly")
		case 2:
			e.delta += renamed + pair(name, name+" v2")
		case 3:
			e.delta += modified + block(name+" v2", "fly") + renamed + pair(name, name+" v2")
		default:
			e.untouched = append(e.untouched, text)
		}
	}
	e.spec += pick("", "## Notes\n\n\nKeep.\n")
	return e
}

func TestMergeProperties(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for seed := range uint64(300) {
		e := randomExample(rand.New(rand.NewPCG(seed, 0)))
		d := mustParse(t, e.delta)
		once, findings := d.Merge(existing(e.spec))
		expectFindings(t, findings)

		twice, findings := d.Merge(existing(once.Text))
		expectEqual(t, false, hasError(findings))
		expectEqual(t, Result{Text: once.Text}, twice)

		rest := once.Text
		for _, text := range e.untouched {
			var found bool
			if _, rest, found = strings.Cut(rest, text); !found {
				t.Errorf("lost or moved %q", text)
			}
		}

		before, _ := ParseSpec(e.spec)
		after, _ := ParseSpec(once.Text)
		for _, name := range d.Touched() {
			if d.Applied(before, name) || !d.Applied(after, name) {
				t.Errorf("Applied is wrong for %q", name)
			}
		}

		fromCRLF, _ := mustParse(t, crlf(e.delta)).Merge(existing(e.spec))
		expectEqual(t, once, fromCRLF)
		intoCRLF, _ := d.Merge(existing(crlf(e.spec)))
		expectEqual(t, crlf(once.Text), intoCRLF.Text)

		if t.Failed() {
			t.Fatalf("seed %d\n%s\n%s", seed, e.spec, e.delta)
		}
	}
}
