// Package proof says what a pass means: whether a test needed the change, and whether any was lost.
// It claims nothing that it has not seen, and where it cannot tell it says so.
package proof

import (
	"fmt"
	"strings"

	"comet/engine/text"
	"comet/workflow/internal/results"
)

// Level is how much the checks have shown.
type Level string

// The levels.
const (
	// Proven means that a test fails without the change and passes with it.
	Proven Level = "proven"
	// Passing means that tests passed, and none was seen to tell the change from its base.
	Passing Level = "passing"
	// Unchecked means an exit status alone, no test that ran, or a check that has not passed.
	Unchecked Level = "unchecked"
	// Empty means that no source has changed.
	Empty Level = "empty"
)

// How a test proves a change.
const (
	Observed    = "observed"
	Replayed    = "replayed"
	Unbuildable = "unbuildable"
)

// How a test was lost.
const (
	Skipped   = "skipped"
	Missing   = "missing"
	Rewritten = "rewritten"
)

// Counts are the tests of the checks, by result.
type Counts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// Brief is what any answer may say of the proof.
type Brief struct {
	Level Level  `json:"level"`
	Tests Counts `json:"tests"`
}

// Name names a test.
type Name struct {
	Suite string `json:"suite"`
	Test  string `json:"test"`
}

func nameOf(key results.Key) Name { return Name{key.Suite, key.Name} }

func (n Name) key() results.Key { return results.Key{Suite: n.Suite, Name: n.Test} }

func (n Name) clipped() Name { return Name{text.Clip(n.Suite, 80), text.Clip(n.Test, 100)} }

// Proving is a test that needs the change.
type Proving struct {
	Name
	How string `json:"how"`
}

// Lost is a test that no longer checks what it did. Reason is null until someone answers for it.
type Lost struct {
	Name
	How    string   `json:"how"`
	Reason text.Opt `json:"reason"`
}

// Known is a test that fails now and failed on the base. Reason is null until the user accepts that.
type Known struct {
	Name
	Reason text.Opt `json:"reason"`
}

// findings is what the runs have shown. It is stored, and holds as long as the same checks count.
type findings struct {
	Brief
	Proving []Proving `json:"proving"`
	Lost    []Lost    `json:"lost"`
	Known   []Known   `json:"known"`
	// Unsure says what comet could not tell, and why.
	Unsure []string `json:"unsure"`
	// Base is the last commit that the base takes in.
	Base string `json:"base,omitempty"`
}

// Proof is what is known of a change's tests.
type Proof struct {
	findings
	Scenarios []Scenario `json:"scenarios"`
	// Waiver is the user's reason for doing without what `proof: strict` asks.
	Waiver string `json:"waiver,omitempty"`
	// Summary is the proof in one line.
	Summary string `json:"summary"`
	// Omitted counts the entries that were cut from the lists.
	Omitted int `json:"omitted,omitempty"`

	// Pending means that the checks have passed, and the runs on the base have yet to be made.
	Pending bool `json:"-"`
	// checks identifies the runs behind it.
	checks string
}

// Unanswered returns the lost tests that have no reason.
func (p *Proof) Unanswered() (lost []Lost) {
	for _, test := range p.Lost {
		if test.Reason == "" {
			lost = append(lost, test)
		}
	}
	return lost
}

// InBrief returns the level and the counts, or nil while the checks have told nothing. p may be nil.
func (p *Proof) InBrief() *Brief {
	if p == nil || p.checks == "" {
		return nil
	}
	return &p.Brief
}

// Digest changes whenever the findings or their reasons do. It is "" if there are none; p may be nil.
func (p *Proof) Digest() string {
	if p == nil || len(p.Proving)+len(p.Lost)+len(p.Known)+len(p.Waiver) == 0 {
		return ""
	}
	return text.Hash(text.Encode([]any{p.Level, p.Proving, p.Lost, p.Known, p.Waiver}))
}

// Short returns the proof with its lists cut to fit about 2 KB.
func (p *Proof) Short() *Proof {
	if p == nil {
		return nil
	}
	short := *p
	room := 1500
	short.Lost = fit(p.Lost, &room, &short.Omitted, func(l Lost) Lost {
		return Lost{l.clipped(), l.How, text.Opt(text.Clip(string(l.Reason), 120))}
	})
	short.Known = fit(p.Known, &room, &short.Omitted, func(k Known) Known {
		return Known{k.clipped(), text.Opt(text.Clip(string(k.Reason), 120))}
	})
	short.Proving = fit(p.Proving, &room, &short.Omitted, func(t Proving) Proving {
		return Proving{t.clipped(), t.How}
	})
	short.Unsure = fit(p.Unsure, &room, &short.Omitted, func(reason string) string { return text.Clip(reason, 200) })
	short.Scenarios = fit(p.Scenarios, &room, &short.Omitted, Scenario.clipped)
	short.Waiver = text.Clip(p.Waiver, 120)
	return &short
}

// fit keeps a list's first entry, and more while half of the room lasts.
func fit[T any](list []T, room, omitted *int, clip func(T) T) []T {
	kept, share := []T{}, *room/2
	for _, entry := range list {
		entry = clip(entry)
		size := len(text.Encode(entry))
		if len(kept) > 0 && size > share {
			break
		}
		kept, share, *room = append(kept, entry), share-size, *room-size
	}
	*omitted += len(list) - len(kept)
	return kept
}

func (p *Proof) summarize() string {
	parts := []string{fmt.Sprintf("%d passed", p.Tests.Passed)}
	if p.Tests.Failed > 0 {
		parts = append(parts, fmt.Sprintf("%d failed", p.Tests.Failed))
	}
	if len(p.Known) > 0 {
		parts = append(parts, fmt.Sprintf("%d known from the base", len(p.Known)))
	}
	if p.Tests.Skipped > 0 {
		parts = append(parts, fmt.Sprintf("%d skipped", p.Tests.Skipped))
	}
	switch {
	case len(p.Lost) > 0:
		parts = append(parts, fmt.Sprintf("%d lost", len(p.Lost)))
	case p.Tests == Counts{}:
		return p.verdict()
	case len(p.Unsure) == 0 && p.Level != Unchecked:
		parts = append(parts, "none lost")
	}
	return p.verdict() + "; " + strings.Join(parts, ", ")
}

func (p *Proof) verdict() string {
	switch {
	case p.Level == Proven:
		return "Proven: " + p.provingClause()
	case p.Level == Empty:
		return "Empty: this change has altered no source"
	case p.Level == Passing && len(p.Unsure) > 0:
		return "Passing: comet could not tell whether a test needs this change"
	case p.Level == Passing:
		return "Passing: no test was seen to need this change"
	case p.Pending:
		return "Unchecked: the tests have yet to run on the base"
	case p.Tests.Failed > 0:
		return "Unchecked: a check has failed"
	case p.checks == "" && len(p.Unsure) > 0:
		return "Unchecked: " + p.Unsure[0]
	}
	return "Unchecked: no test was seen to run, so there is only an exit status"
}

func (p *Proof) provingClause() string {
	first := p.Proving[0]
	name := text.Clip(text.OneLine(first.Test), 100)
	one, many := "fails without this change and passes", "fail without this change and pass"
	if first.How == Unbuildable {
		one, many = "does not build without this change and passes", "do not build without this change and pass"
	}
	if len(p.Proving) == 1 {
		return name + " " + one + " with it"
	}
	return fmt.Sprintf("%s and %d more %s with it", name, len(p.Proving)-1, many)
}
