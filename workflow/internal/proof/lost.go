package proof

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"comet/engine/text"
	"comet/workflow/internal/results"
	"comet/workflow/internal/runners"
	"comet/workflow/internal/testcode"
)

func sorted(tests map[results.Key]results.Test) []results.Test {
	return slices.SortedFunc(maps.Values(tests), func(a, b results.Test) int {
		return cmp.Or(strings.Compare(a.Suite, b.Suite), strings.Compare(a.Name, b.Name))
	})
}

// function returns the test that a case of a table belongs to, or the test itself.
func function(test results.Test) results.Key {
	return results.Key{Suite: test.Suite, Name: cmp.Or(test.Group, test.Name)}
}

// byFunction gathers each function's cases.
func byFunction(tests []results.Test) map[results.Key][]results.Test {
	cases := map[results.Key][]results.Test{}
	for _, test := range tests {
		cases[function(test)] = append(cases[function(test)], test)
	}
	return cases
}

// findSuccessors maps each test function that is gone to the new one in which it lives on: the same
// name elsewhere, or the same code under another name.
func (a *assessment) findSuccessors(olds []*version) map[results.Key]results.Test {
	before, present := map[results.Key]results.Test{}, map[results.Key]results.Test{}
	for _, old := range olds {
		for _, test := range old.tests {
			before[function(test)] = test
		}
	}
	for _, test := range a.now {
		// A case that ran stands for its function.
		if known, has := present[function(test)]; !has || known.Status == runners.Skipped {
			present[function(test)] = test
		}
	}
	gone := filter(sorted(before), func(test results.Test) bool { _, has := present[function(test)]; return !has })
	successors := map[results.Key]results.Test{}
	if len(gone) == 0 {
		return successors
	}
	arrived := filter(sorted(present), func(test results.Test) bool {
		_, had := before[function(test)]
		// Where only part of the base has run, a test that it lacks need not be new.
		return !had && (a.wasEdited(test) || len(a.settings) > 0 || a.pinsChanged())
	})
	byLeaf := map[string][]results.Test{}
	for _, test := range arrived {
		leaf := testcode.Leaf(function(test).Name)
		byLeaf[leaf] = append(byLeaf[leaf], test)
	}
	taken := map[results.Key]bool{}
	succeed := func(test results.Test, candidates []results.Test, fits func(results.Test) bool) {
		if i := slices.IndexFunc(candidates, func(c results.Test) bool { return !taken[c.Key()] && fits(c) }); i >= 0 {
			successors[function(test)], taken[candidates[i].Key()] = candidates[i], true
		}
	}
	for _, test := range gone {
		succeed(test, byLeaf[testcode.Leaf(function(test).Name)], func(results.Test) bool { return true })
	}
	const maxPairs = 1_000_000
	for _, test := range gone {
		if _, moved := successors[function(test)]; moved || len(gone)*len(arrived) > maxPairs {
			continue
		}
		if code := a.oldCode.Find(test.Test); code != nil && a.newCode.Find(test.Test) == nil {
			succeed(test, arrived, func(c results.Test) bool { return code.LivesOnAs(a.newCode.Find(c.Test)) })
		}
	}
	return successors
}

// findLost goes through the tests that ran on the base.
func (a *assessment) findLost(old *version, successors map[results.Key]results.Test) {
	before := byFunction(sorted(old.tests))
	present := byFunction(slices.Collect(maps.Values(a.now)))
	var skipped, missing, mended []results.Test
	for _, test := range sorted(old.tests) {
		if old.passes[test.Key()]+old.failures[test.Key()] == 0 {
			continue
		}
		now, exists := a.now[test.Key()]
		successor, succeeded := successors[function(test)]
		switch {
		case exists && now.Status == runners.Skipped:
			skipped = append(skipped, test)
		case exists && now.Status == runners.Passed && old.failures[test.Key()] > 0:
			mended = append(mended, test)
		case exists:
		case succeeded && successor.Status == runners.Skipped:
			a.lose(function(test), Skipped)
		case succeeded:
		case len(present[function(test)]) == 0:
			missing = append(missing, test)
		case test.Group != "" && a.droppedCase(test, old, before[function(test)], present[function(test)]):
			a.lose(test.Key(), Missing)
		}
	}
	for _, test := range a.blame(old, skipped) {
		a.lose(test.Key(), Skipped)
	}
	for _, test := range a.blame(old, a.reallyMissing(old, missing)) {
		a.lose(function(test), Missing)
	}
	a.findRewritten(old, mended)
	a.noteBroken(old)
}

// noteBroken owns up to the tests that did not get to run on the base: the copy may lack something that they need.
func (a *assessment) noteBroken(old *version) {
	var names []string
	for _, broken := range old.broken {
		place := runners.Test{File: broken.File, Dir: broken.Dir}
		holds := func(name string) bool { return a.base.Tree[name].ID != "" && testcode.MayHold(name, place) }
		name := text.Clip(cmp.Or(broken.Suite, "the suite"), 80)
		if !slices.Contains(names, name) && (slices.ContainsFunc(a.tests, holds) || len(a.settings) > 0) {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		a.unsure("could not tell what is lost: %s did not build or load on the base", text.Some(names, 2))
	}
}

func (a *assessment) lose(key results.Key, how string) {
	if !a.lost[key] {
		a.lost[key] = true
		a.Lost = append(a.Lost, Lost{Name: nameOf(key), How: how})
	}
}

// droppedCase reports whether a table has lost a case that was failing or is now filtered out, and gained
// none in its place. Otherwise cases come and go freely.
func (a *assessment) droppedCase(test results.Test, old *version, before, present []results.Test) bool {
	wasFailing := old.failures[test.Key()] > 0 || len(a.red[test.Key()]) > 0
	if !wasFailing && !a.onlySelectionChanged(old) || a.now[function(test)].Status == runners.Skipped {
		return false
	}
	had := keysOf(before)
	return !slices.ContainsFunc(present, func(now results.Test) bool { return !had[now.Key()] })
}

// onlySelectionChanged reports whether the tests' code is as it was, and a pin or pytest's options are not.
func (a *assessment) onlySelectionChanged(old *version) bool {
	isCode := func(name string) bool { return path.Ext(name) == ".py" }
	if len(a.tests)+len(a.inline) > 0 || slices.ContainsFunc(a.settings, isCode) {
		return false
	}
	c := a.checkOf(old.command)
	return c == nil || c.run.Runner == "pytest" && len(a.settings) > 0
}

// reallyMissing leaves out the tests whose absence says nothing.
func (a *assessment) reallyMissing(old *version, absent []results.Test) []results.Test {
	c := a.checkOf(old.command)
	switch {
	case len(absent) == 0 || c == nil:
		return absent
	case c.run.Reported() && !c.run.Complete():
		a.unsure("could not tell what is missing: `%s` did not run to its end", c.command)
		return nil
	case c.run.Problem != "" && (c.run.Runner == "gradle" || c.command.Report != "" && len(a.settings) == 0):
		return nil // the tests may well have run, and the report's fault is named
	case !slices.Contains([]string{"vitest", "jest", "node --test", "cargo test"}, c.run.Runner):
		return absent
	}
	return a.withoutCases(c, old, absent)
}

// withoutCases leaves out the cases that a table has dropped, for runners that do not tell those from tests.
// A case counts as lost only if it was failing, or went with its whole describe block.
func (a *assessment) withoutCases(c *check, old *version, absent []results.Test) []results.Test {
	remains, gained := map[string]bool{}, map[string]bool{}
	running := map[*testcode.Definition]bool{}
	for _, test := range c.tests {
		remains[test.Suite] = true
		if a.wasEdited(test) {
			_, had := old.tests[test.Key()]
			gained[test.Suite] = gained[test.Suite] || !had
			running[a.newCode.Find(test.Test)] = true
		}
	}
	return filter(absent, func(test results.Test) bool {
		before, now := a.oldCode.Find(test.Test), a.newCode.Find(test.Test)
		wasFailing := old.failures[test.Key()] > 0 || len(a.red[test.Key()]) > 0 && !gained[test.Suite]
		switch {
		case !remains[test.Suite] || wasFailing && len(a.Proving) == 0:
			return true
		case len(a.settings) > 0 && !a.wasEdited(test): // the settings leave it out
			return true
		case before == nil: // its name was made up as it ran
			return !gained[test.Suite] && a.newCode.Scopes(test.Test) < a.oldCode.Scopes(test.Test)
		}
		runsForOtherCases := now != nil && now.Count == before.Count && running[now]
		return !runsForOtherCases
	})
}

// blame returns the tests that the change has silenced, and not the surroundings. Where a test's file and the
// settings are as they were, it must run on the base once more, and not run in the same copy with the change.
func (a *assessment) blame(old *version, tests []results.Test) []results.Test {
	if len(a.settings) > 0 || a.checkOf(old.command) == nil {
		return tests
	}
	blamed := filter(tests, a.wasEdited)
	doubtful := filter(tests, func(test results.Test) bool { return !a.wasEdited(test) })
	if len(doubtful) == 0 {
		return blamed
	}
	old.run(toTests(doubtful, 1))
	control := a.control(old.command)
	control.run(toTests(doubtful, 0))
	if !a.mayRun {
		return blamed
	}
	return append(blamed, filter(doubtful, func(test results.Test) bool {
		ranWithChange := control.passes[test.Key()]+control.failures[test.Key()] > 0
		return old.ranInCopy[test.Key()] && !ranWithChange
	})...)
}

// findRewritten finds tests that failed on the base, and were edited until they pass even there.
func (a *assessment) findRewritten(old *version, mended []results.Test) {
	c := a.checkOf(old.command)
	if c == nil || len(mended) == 0 {
		return
	}
	replay := a.replay(c)
	if replay == old {
		return
	}
	// A function that failed only through its cases is judged by those.
	innermost := keysOf(results.Innermost(withStatus(sorted(old.tests), runners.Failed)))
	suspects := replay.passing(filter(mended, func(test results.Test) bool { return innermost[test.Key()] }))
	for _, test := range a.control(c.command).passing(old.surelyFailing(suspects)) {
		if a.wasEdited(test) && (a.wasRewritten(test) || test.Group != "" || a.newCode.Find(test.Test) == nil) {
			a.lose(test.Key(), Rewritten)
		} else {
			name := someNames([]results.Test{test})
			a.unsure("%s failed on the base, and passes there with the new helpers or settings", name)
		}
	}
}

// findSilenced finds tests that this change wrote, saw fail, and then skipped.
func (a *assessment) findSilenced() {
	for _, c := range a.checks {
		for _, test := range withStatus(c.tests, runners.Skipped) {
			if len(a.red[test.Key()]) > 0 && a.wasEdited(test) {
				a.lose(test.Key(), Skipped)
			}
		}
	}
}
