package cli

import (
	"fmt"
	"slices"
	"strings"

	"comet/engine/text"
	"comet/workflow"
)

func proofCommands() []command {
	return []command{
		define[proofShowCmd]("proof show",
			"Say which tests need a change, and which were lost. It runs nothing.",
			"comet proof show add-login"),
		define[proofAcceptCmd]("proof accept",
			"Give the reason for lost tests. With --user-approved, also accept failures that the base has too.",
			`comet proof accept add-login TestOldForm --reason "The old form is gone"`),
		define[coverageCmd]("spec coverage",
			"List each scenario of the main specs with its tests' last result.",
			"comet spec coverage"),
	}
}

type proofShowCmd struct {
	orLastArchived
	All bool `help:"List every test, however many."`
}

func (cmd *proofShowCmd) run(c *call) (*reply, error) {
	show := func(s *workflow.Service) (*workflow.ProofState, error) { return s.ShowProof(c.ctx, cmd.Name, cmd.All) }
	return onChange(c, show, describeProofState)
}

type proofAcceptCmd struct {
	named
	Tests        []string `arg:"" optional:"" name:"test" sep:"none" help:"A lost or known test, or a suite of them."`
	Reason       string   `required:"" placeholder:"TEXT" help:"Why. Whoever approves the change reads it."`
	All          bool     `help:"Answer for every lost test."`
	UserApproved bool     `help:"Attest that the user agreed. With no test, it waives what proof: strict asks."`
}

func (cmd *proofAcceptCmd) run(c *call) (*reply, error) {
	answer := workflow.ProofAnswer{Tests: cmd.Tests, All: cmd.All, Reason: cmd.Reason, UserApproved: cmd.UserApproved}
	accept := func(s *workflow.Service) (*workflow.ProofState, error) { return s.AcceptProof(c.ctx, cmd.Name, answer) }
	return onChange(c, accept, describeProofState)
}

func describeProofState(state *workflow.ProofState) string {
	p := state.Proof
	if p == nil {
		return state.Change + " has no proof: that comes with its checks, unless `proof: off` is set."
	}
	var rows [][]string
	add := func(what, test, where, note string) {
		rows = append(rows, []string{"  " + what, text.OneLine(test), text.OneLine(where), text.OneLine(note)})
	}
	for _, test := range p.Lost {
		add("lost, "+test.How, test.Test, test.Suite, string(test.Reason))
	}
	for _, test := range p.Known {
		add("fails on the base too", test.Test, test.Suite, string(test.Reason))
	}
	for _, test := range p.Proving {
		add("proving, "+test.How, test.Test, test.Suite, "")
	}
	for _, scenario := range p.Scenarios {
		add("scenario, "+scenario.Status, scenario.Scenario, strings.Join(scenario.Tests, ", "), "")
	}
	out := []string{p.Summary + ".", columns(rows), describeUnsure(p)}
	if state.LastArchived {
		which := "No change is active here. This is the proof of " + state.Change + ", which was archived last."
		out = slices.Insert(out, 0, which)
	}
	if p.Waiver != "" {
		out = append(out, "  The user has waived a strict proof: "+p.Waiver)
	}
	if p.Omitted > 0 {
		out = append(out, fmt.Sprintf("  %d more: comet proof show %s --all", p.Omitted, state.Change))
	}
	return lines(out...)
}

func describeUnsure(p *workflow.Proof) string {
	var out []string
	for _, reason := range p.Unsure {
		if !strings.HasSuffix(p.Summary, reason) {
			out = append(out, "  ? "+text.OneLine(reason))
		}
	}
	return lines(out...)
}

// describeProof is the proof within another answer. p may be nil.
func describeProof(p *workflow.Proof) string {
	if p == nil {
		return ""
	}
	out := []string{p.Summary + "."}
	for _, test := range p.Lost {
		if test.Reason != "" {
			out = append(out, fmt.Sprintf("  lost, %s: %s (%s)", test.How, text.OneLine(test.Test), test.Reason))
		}
	}
	return lines(append(out, describeUnsure(p))...)
}

type coverageCmd struct{}

type coverage struct {
	Scenarios []workflow.Scenario `json:"scenarios"`
}

func (*coverageCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*coverage, error) {
		scenarios, err := s.Coverage(c.ctx)
		if err != nil {
			return nil, err
		}
		return &coverage{scenarios}, nil
	}, describeCoverage)
}

func describeCoverage(all *coverage) string {
	var rows [][]string
	linked := 0
	for _, s := range all.Scenarios {
		tests := strings.Join(s.Tests, ", ")
		rows = append(rows, []string{"  " + s.Status, s.Capability, s.Requirement, s.Scenario, tests})
		if len(s.Tests) > 0 {
			linked++
		}
	}
	out := lines(fmt.Sprintf("%d of %s linked to a test.", linked, text.Count(len(rows), "scenario")), columns(rows))
	if linked < len(rows) {
		out += "\nNext: link one by writing <!-- comet-test: NAME --> under it, in a change's delta spec."
	}
	return out
}
