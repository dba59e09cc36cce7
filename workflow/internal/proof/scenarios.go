package proof

import (
	"context"
	"slices"
	"strings"

	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/delta"
	"comet/workflow/internal/results"
	"comet/workflow/internal/runners"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
)

// The statuses of a scenario, the worst first.
const (
	ScenarioFailed  = "failed"
	ScenarioMissing = "missing"
	ScenarioSkipped = "skipped"
	// ScenarioUnknown is for a test that may have run in a check that gives no results.
	ScenarioUnknown  = "unknown"
	ScenarioPassed   = "passed"
	ScenarioUnlinked = "unlinked"
)

// Scenario is one scenario of a spec, with the tests that are linked to it and their result.
type Scenario struct {
	Capability  string   `json:"capability"`
	Requirement string   `json:"requirement"`
	Scenario    string   `json:"scenario"`
	Tests       []string `json:"tests"`
	Status      string   `json:"status"`
}

// Broken reports whether a linked test is known not to pass.
func (s Scenario) Broken() bool {
	return s.Status == ScenarioFailed || s.Status == ScenarioMissing || s.Status == ScenarioSkipped
}

func (s Scenario) clipped() Scenario {
	tests := []string{}
	for _, test := range s.Tests[:min(len(s.Tests), 3)] {
		tests = append(tests, text.Clip(test, 80))
	}
	return Scenario{
		text.Clip(s.Capability, 40), text.Clip(s.Requirement, 60), text.Clip(s.Scenario, 60), tests, s.Status,
	}
}

func scenariosOf(capability string, links []delta.Link) (scenarios []Scenario) {
	for _, link := range links {
		tests := text.List(link.Tests)
		scenarios = append(scenarios, Scenario{capability, link.Requirement, link.Scenario, tests, ScenarioUnlinked})
	}
	return scenarios
}

// scenarios returns those that the change adds or modifies, judged by the checks.
func (p *Prover) scenarios(tx *store.Tx, c *changes.Change, checks []*check) (scenarios []Scenario, err error) {
	deltas, unreadable := specs.Load(p.Layout.Root, p.Layout.SpecsRoot(), c.Dir, c.Name)
	if unreadable != nil {
		return nil, nil //nolint:nilerr // the guards report it
	}
	for capability, links := range deltas.Links() {
		scenarios = append(scenarios, scenariosOf(capability, links)...)
	}
	if len(scenarios) == 0 {
		return nil, nil
	}
	var runs []results.Run
	exhaustive := true
	for _, c := range checks {
		runs = append(runs, *c.run)
		verifies := slices.ContainsFunc(p.Checker.Known().Verify, c.isOf) || c.record.Scope == state.Verify
		if c.run.Reported() && !c.run.Complete() || !c.run.Reported() && verifies {
			exhaustive = false
		}
	}
	exhaustive = exhaustive && slices.ContainsFunc(runs, func(r results.Run) bool { return r.Reported() })
	return scenarios, judgeScenarios(tx, scenarios, runs, exhaustive)
}

// Coverage returns each scenario of the main specs, with its tests' last result in any change.
func (p *Prover) Coverage(ctx context.Context) (scenarios []Scenario, err error) {
	all, err := specs.ReadAll(p.Layout.Root, p.Layout.SpecsRoot())
	if err != nil {
		return nil, err
	}
	for _, spec := range all {
		for _, requirement := range spec.Requirements {
			links := delta.Links(requirement.Name, requirement.Text)
			scenarios = append(scenarios, scenariosOf(spec.Capability, links)...)
		}
	}
	return text.List(scenarios), p.Changes.DB.Read(ctx, func(tx *store.Tx) error {
		runs, err := results.Latest(tx)
		if err != nil {
			return err
		}
		runs = p.preferPinned(runs)
		complete := slices.ContainsFunc(runs, func(r results.Run) bool { return r.Complete() })
		return judgeScenarios(tx, scenarios, runs, complete)
	})
}

// preferPinned leaves out the runs of commands that were given by hand, if a pin has results.
func (p *Prover) preferPinned(runs []results.Run) []results.Run {
	var pinned []results.Run
	for _, run := range runs {
		for _, pin := range p.Checker.Inputs.Pins() {
			if pin.String() == run.Command {
				pinned = append(pinned, run)
				break
			}
		}
	}
	if len(pinned) == 0 {
		return runs
	}
	return pinned
}

// judgeScenarios sets the status of those with a link. exhaustive means that a test which no run has does not exist.
func judgeScenarios(tx *store.Tx, scenarios []Scenario, runs []results.Run, exhaustive bool) error {
	statuses := map[string][]runners.Status{}
	for _, s := range scenarios {
		for _, link := range s.Tests {
			for _, name := range append(splitList(link), link) {
				statuses[name] = nil
			}
		}
	}
	if len(statuses) == 0 {
		return nil
	}
	judged := map[results.Key]bool{}
	for _, run := range runs {
		tests, err := run.All(tx)
		if err != nil {
			return err
		}
		for _, test := range tests {
			for _, name := range callNames(test.Key()) {
				if known, linked := statuses[name]; linked && !judged[test.Key()] {
					statuses[name] = append(known, test.Status)
				}
			}
			judged[test.Key()] = true
		}
	}
	for i := range scenarios {
		scenarios[i].judge(statuses, exhaustive)
	}
	return nil
}

func splitList(link string) (names []string) {
	for name := range strings.FieldsFuncSeq(link, func(r rune) bool { return r == ',' || r == '，' || r == '、' }) {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

func (s *Scenario) judge(statuses map[string][]runners.Status, exhaustive bool) {
	names := []string{}
	for _, link := range s.Tests {
		if len(statuses[link]) > 0 { // a title may hold a comma
			names = append(names, link)
		} else {
			names = append(names, splitList(link)...)
		}
	}
	s.Tests = names
	order := []string{
		ScenarioFailed, ScenarioMissing, ScenarioSkipped, ScenarioUnknown, ScenarioPassed, ScenarioUnlinked,
	}
	for _, name := range names {
		if status := statusOf(statuses[name], exhaustive); slices.Index(order, status) < slices.Index(order, s.Status) {
			s.Status = status
		}
	}
}

func statusOf(statuses []runners.Status, exhaustive bool) string {
	switch {
	case slices.Contains(statuses, runners.Failed):
		return ScenarioFailed
	case slices.Contains(statuses, runners.Passed):
		return ScenarioPassed
	case len(statuses) > 0:
		return ScenarioSkipped
	case exhaustive:
		return ScenarioMissing
	}
	return ScenarioUnknown
}
