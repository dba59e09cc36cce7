package proof

import (
	"maps"
	"path"
	"slices"

	"comet/engine/git"
	"comet/engine/text"
	"comet/workflow/internal/results"
	"comet/workflow/internal/runners"
	"comet/workflow/internal/testcode"
)

// maxProving bounds the tests that are confirmed in one go: one is enough for the level.
const maxProving = 200

// observed returns the tests that a check saw fail on other source, and that pass now with their code unchanged.
func (a *assessment) observed() (tests []results.Test) {
	for _, c := range a.checks {
		for _, test := range withStatus(c.tests, runners.Passed) {
			flaky := slices.ContainsFunc(a.red[test.Key()], func(f failure) bool { return f.on == c.run.Digests })
			mended := slices.ContainsFunc(a.red[test.Key()], func(f failure) bool {
				sameCode := f.definition != "" && f.definition == a.newCode.Find(test.Test).Hash()
				return f.on.Source != c.run.Source && (f.on.Tests == c.run.Tests || sameCode)
			})
			if mended && !flaky {
				tests = append(tests, test)
			}
		}
	}
	return tests
}

func (a *assessment) takeObserved(tests []results.Test) {
	for _, test := range tests {
		a.prove(test, Observed)
	}
}

func (a *assessment) prove(test results.Test, how string) {
	if name := nameOf(test.Key()); !slices.ContainsFunc(a.Proving, func(p Proving) bool { return p.Name == name }) {
		a.Proving = append(a.Proving, Proving{name, how})
	}
}

// replay is the base's source with the new tests.
func (a *assessment) replay(c *check) *version {
	tree := maps.Clone(a.base.Tree)
	for _, name := range slices.Concat(a.tests, a.settings) {
		tree.Take(name, a.present)
	}
	for _, name := range a.inline {
		old, existed := a.base.Tree[name]
		_, exists := a.present[name]
		if !existed || !exists {
			continue
		}
		graft, fits := testcode.Graft(a.readOld(name), a.newCode.Read(name))
		if !fits || path.Ext(name) != ".rs" {
			a.unsure("could not tell the tests in %s from its source", name)
			continue
		}
		tree[name] = git.Blob{Path: name, Mode: old.Mode, ID: text.Hash(graft)}
		a.grafts[tree[name].ID] = graft
	}
	return a.version(results.Replay, c.command, tree)
}

// findProving looks for tests of one check that fail on the base's source. successors are not new tests.
func (a *assessment) findProving(c *check, successors map[results.Key]results.Test) {
	if len(a.source) == 0 {
		return
	}
	passed := withStatus(c.tests, runners.Passed)
	replay, observed := a.replay(c), keysOf(a.observed())
	redOnBase := func(test results.Test) bool {
		onBaseSource := func(f failure) bool { return f.on.Source == replay.digests.Source }
		key := test.Key()
		return observed[key] && replay.passes[key] == 0 && slices.ContainsFunc(a.red[key], onBaseSource)
	}
	before := len(a.Proving)
	if a.takeObserved(filter(passed, redOnBase)); len(a.Proving) > before {
		return
	}
	old := a.onBase(c.command)
	likely := filter(passed, func(test results.Test) bool {
		return observed[test.Key()] || old.failures[test.Key()] > 0 || a.wasRewritten(test)
	})
	replay.cover(likely)
	a.confirm(c, replay, observed, successors)
	if len(a.Proving) == before {
		a.replayTheRest(c, replay)
		a.confirm(c, replay, observed, successors)
	}
	// A test written for this change that went from red to green stands, unless the replay says otherwise.
	a.takeObserved(filter(likely, func(test results.Test) bool {
		return observed[test.Key()] && a.wasRewritten(test) && replay.passes[test.Key()] == 0
	}))
}

// wasRewritten reports whether a test's own code is new or differs from the base's.
func (a *assessment) wasRewritten(test results.Test) bool {
	return a.wasEdited(test) && a.newCode.Find(test.Test).Hash() != a.oldCode.Find(test.Test).Hash()
}

// replayTheRest covers the tests that may have changed through a table, a helper or a snapshot.
func (a *assessment) replayTheRest(c *check, replay *version) {
	edited := slices.DeleteFunc(a.testFiles(c.run.Runner), func(name string) bool {
		_, exists := a.present[name]
		inFile := filter(c.tests, func(test results.Test) bool { return isIn(test, name) })
		untried := func(test results.Test) bool { return replay.passes[test.Key()] == 0 && !replay.breaks(test) }
		return !exists || len(inFile) > 0 && !slices.ContainsFunc(inFile, untried)
	})
	replay.runFiles(edited)
}

// confirm takes the tests that fail or do not build in the replay, and pass in the same copy once the change is there.
func (a *assessment) confirm(
	c *check, replay *version, observed map[results.Key]bool, successors map[results.Key]results.Test,
) {
	here, old := a.version(results.Check, c.command, a.present), a.onBase(c.command)
	renamed := map[results.Key]bool{}
	for _, successor := range successors {
		renamed[function(successor)] = true // any of its cases may stand for it
	}
	passed := withStatus(c.tests, runners.Passed)
	steady := filter(passed, func(test results.Test) bool { return here.failures[test.Key()] == 0 })
	failed := results.Innermost(filter(steady, func(test results.Test) bool { return replay.failures[test.Key()] > 0 }))
	failing := replay.surelyFailing(failed[:min(len(failed), maxProving)])
	unbuilt := filter(steady, replay.breaks)
	unbuildable := filter(unbuilt, func(test results.Test) bool {
		_, existed := old.tests[test.Key()]
		isNew := a.isNew(test) || a.wasEdited(test) && !existed && a.oldCode.Find(test.Test) == nil
		_, functionReported := a.now[function(test)]
		return isNew && !renamed[function(test)] && (test.Group == "" || !functionReported)
	})
	suspects := slices.Concat(failing, unbuildable[:min(len(unbuildable), maxProving)])
	if len(suspects) == 0 && len(unbuilt) > 0 {
		a.unsure("could not tell: the edited tests do not build on the base, and none of them is new")
	}
	confirmed := a.control(c.command).passing(suspects)
	if len(confirmed) == 0 && len(suspects) > 0 && a.mayRun {
		a.unsure("could not tell: the scratch copy does not pass %s even with the change", someNames(suspects))
	}
	for _, test := range confirmed {
		switch {
		case observed[test.Key()]:
			a.prove(test, Observed)
		case replay.breaks(test):
			a.prove(test, Unbuildable)
		default:
			a.prove(test, Replayed)
		}
	}
}

func filter(tests []results.Test, keep func(results.Test) bool) (kept []results.Test) {
	for _, test := range tests {
		if keep(test) {
			kept = append(kept, test)
		}
	}
	return kept
}

func keysOf(tests []results.Test) map[results.Key]bool {
	keys := make(map[results.Key]bool, len(tests))
	for _, test := range tests {
		keys[test.Key()] = true
	}
	return keys
}
