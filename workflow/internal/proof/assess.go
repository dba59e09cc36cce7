package proof

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/results"
	"comet/workflow/internal/runners"
	"comet/workflow/internal/testcode"
)

// assessment is the working out of one proof.
type assessment struct {
	findings
	*lab
	strict bool
	checks []*check
	// now has every test of the checks.
	now map[results.Key]results.Test

	// The changed files, by what they are for. A file with tests inside it is also source.
	source, tests, settings, inline []string
	// oldCode and newCode find a test's code on the base and now.
	oldCode, newCode *testcode.Index
	// red has the tests that failed in this change's earlier checks.
	red map[results.Key][]failure
	// lost has the tests among Lost.
	lost map[results.Key]bool
}

// failure is one time that a check saw a test fail.
type failure struct {
	on         testcode.Digests
	definition string
}

func (p *Prover) assess(
	ctx context.Context, c *changes.Change, now *standing, timeout time.Duration,
) (findings, error) {
	l, err := p.newLab(ctx, c, timeout)
	if err != nil {
		return findings{}, err
	}
	defer l.close()
	a := &assessment{lab: l, checks: now.checks, strict: p.Layout.Config.Proof == project.ProofStrict}
	if err := p.Changes.DB.Read(ctx, a.loadChecks); err != nil {
		return findings{}, err
	}
	a.sortChanges(evidence.Worktree{Reader: p.Checker.Inputs, Change: &c.Row})
	a.findKnown()
	if !now.failing {
		a.compare()
	}
	a.Level = a.level(now.failing)
	if a.Level != Empty && (a.Tests != Counts{} || len(l.trouble) > 0 && len(a.settings) > 0) {
		a.Unsure = append(a.Unsure, l.trouble...)
	}
	return a.findings, l.err
}

func (a *assessment) loadChecks(tx *store.Tx) (err error) {
	a.now, a.red = map[results.Key]results.Test{}, map[results.Key][]failure{}
	a.lost = map[results.Key]bool{}
	for _, c := range a.checks {
		if c.run.Problem != "" {
			a.unsure("`%s` gave no report: %s", c.command, c.run.Problem)
		}
		if c.tests, err = c.run.All(tx); err != nil {
			return err
		}
		for _, test := range c.tests {
			if other, twice := a.now[test.Key()]; !twice || other.Status == runners.Skipped {
				a.now[test.Key()] = test
			}
		}
		if err := a.loadRed(tx, c); err != nil {
			return err
		}
		a.mayRun = a.mayRun && c.record.Local
	}
	for _, test := range a.now {
		switch test.Status {
		case runners.Passed:
			a.Tests.Passed++
		case runners.Failed:
			a.Tests.Failed++
		default:
			a.Tests.Skipped++
		}
	}
	return nil
}

func (a *assessment) loadRed(tx *store.Tx, c *check) error {
	earlier, err := results.Checks(tx, c.run.RunID, c.run.Command)
	if err != nil {
		return err
	}
	for _, run := range earlier {
		failed, err := run.Failed(tx)
		if err != nil {
			return err
		}
		for _, test := range results.Innermost(failed) {
			a.red[test.Key()] = append(a.red[test.Key()], failure{run.Digests, test.Definition})
		}
	}
	return nil
}

func (a *assessment) unsure(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(a.Unsure, reason) {
		a.Unsure = append(a.Unsure, reason)
	}
}

func (a *assessment) sortChanges(worktree evidence.Worktree) {
	readNew := func(name string) []byte {
		content, _ := os.ReadFile(a.root.Abs(name))
		return content
	}
	a.newCode = &testcode.Index{Files: a.roles.TestFiles(a.content.Files), Read: readNew}
	if a.base == nil {
		return
	}
	for _, name := range a.present.Differences(a.base.Tree) {
		switch {
		case worktree.IsDocument(a.ctx, name):
		case a.roles.IsSettings(name):
			a.settings = append(a.settings, name)
		case a.roles.IsTest(name):
			a.tests = append(a.tests, name)
		default:
			a.source = append(a.source, name)
			heldTests := path.Ext(name) == ".rs" && runners.HoldsTests(name, a.readOld(name))
			if heldTests || runners.HoldsTests(name, readNew(name)) {
				a.inline = append(a.inline, name)
			}
		}
	}
	a.newCode.Files = append(a.newCode.Files, a.inline...)
	a.oldCode = &testcode.Index{Files: slices.Concat(a.newCode.Files, a.tests), Read: a.readOld}
}

// testFiles are the changed files that hold tests of a runner, or their helpers and data.
func (a *assessment) testFiles(runner string) []string {
	changed := slices.Concat(a.tests, a.inline)
	return slices.DeleteFunc(changed, func(name string) bool { return isForeign(runner, name) })
}

// isForeign reports whether a file is in a language that the runner does not test.
func isForeign(runner, name string) bool {
	languages := map[string]string{
		"go test": ".go", "pytest": ".py", "cargo test": ".rs", "maven gradle": ".java .kt .groovy .scala",
		"vitest jest node --test": ".js .jsx .mjs .cjs .ts .tsx .mts .cts .snap",
	}
	known, foreign := false, false
	for names, extensions := range languages {
		own := runner != "" && strings.Contains(names, runner)
		known = known || own
		foreign = foreign || !own && slices.Contains(strings.Fields(extensions), path.Ext(name))
	}
	return known && foreign
}

// wasEdited reports whether a test's own file may be among the changed ones.
func (a *assessment) wasEdited(test results.Test) bool {
	holds := func(name string) bool { return testcode.MayHold(name, test.Test) }
	return slices.ContainsFunc(a.tests, holds) || slices.ContainsFunc(a.inline, holds) ||
		slices.Contains(a.source, test.File)
}

// isNew reports whether a test's code is there now, and was not on the base.
func (a *assessment) isNew(test results.Test) bool {
	return a.wasEdited(test) && a.newCode.Find(test.Test) != nil && a.oldCode.Find(test.Test) == nil
}

func withStatus(tests []results.Test, status runners.Status) []results.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(test results.Test) bool { return test.Status != status })
}

// findKnown tells the failures that the base has too.
func (a *assessment) findKnown() {
	for _, c := range a.checks {
		failed := results.Innermost(withStatus(c.tests, runners.Failed))
		if a.base == nil || len(failed) == 0 {
			continue
		}
		old := a.onBase(c.command)
		old.cover(slices.DeleteFunc(slices.Clone(failed), a.isNew))
		for _, test := range failed {
			if old.failures[test.Key()] > 0 {
				a.Known = append(a.Known, Known{Name: nameOf(test.Key())})
			}
		}
	}
}

// compare holds the checks against the base.
func (a *assessment) compare() {
	if a.base == nil {
		a.takeObserved(a.observed())
		return
	}
	if a.base.HasOwnWork {
		a.unsure("could not tell: a merge or a pull has brought commits of this change into its base")
	}
	if a.unchanged() && !a.pinsChanged() {
		return
	}
	for _, name := range a.base.Blended {
		if a.roles.GoesWithTests(name) {
			a.unsure("%s was altered both before this change and by a merge since", name)
		}
	}
	var olds []*version
	for _, command := range a.baseCommands() {
		olds = append(olds, a.runBase(command))
	}
	successors := a.findSuccessors(olds)
	for _, c := range a.checks {
		if c.run.Reported() {
			a.findProving(c, successors)
		}
	}
	for _, old := range olds {
		a.findLost(old, successors)
	}
	a.findSilenced()
}

func (a *assessment) unchanged() bool { return len(a.source)+len(a.tests)+len(a.settings) == 0 }

func (c *check) isOf(command project.Command) bool { return evidence.Same(c.command, command) }

func (a *assessment) checkOf(command project.Command) *check {
	if i := slices.IndexFunc(a.checks, func(c *check) bool { return c.isOf(command) }); i >= 0 {
		return a.checks[i]
	}
	return nil
}

func (a *assessment) pinsChanged() bool {
	return slices.ContainsFunc(a.base.Pins, func(pin project.Command) bool { return a.checkOf(pin) == nil })
}

// baseCommands say which tests there were: the checks, and the pins that the change began with.
func (a *assessment) baseCommands() (commands project.Commands) {
	for _, c := range a.checks {
		commands = append(commands, c.command)
	}
	for _, pin := range a.base.Pins {
		if !evidence.Among(commands, pin) {
			commands = append(commands, pin)
		}
	}
	return commands
}

// runBase runs as much of the base as can tell something.
func (a *assessment) runBase(command project.Command) *version {
	old, c := a.onBase(command), a.checkOf(command)
	if c == nil {
		old.runAll()
		return old
	}
	settings := slices.DeleteFunc(slices.Clone(a.settings), func(name string) bool {
		applies := files.Within(name, command.Cwd) || files.Within(command.Cwd, path.Dir(name))
		return !applies || isForeign(c.run.Runner, name)
	})
	edited := a.testFiles(c.run.Runner)
	switch {
	case c.run.Runner == "":
		// Only a package's script can have been a runner, and be none now.
		if slices.ContainsFunc(settings, func(name string) bool { return path.Base(name) == "package.json" }) {
			old.runAll()
		}
	case len(settings) > 0 || c.run.Reported() && len(c.tests) == 0 || a.strict && len(edited) == 0:
		old.runAll()
	default:
		// A new file takes nothing away, unless it keeps tests from running.
		old.runFiles(slices.DeleteFunc(edited, func(name string) bool {
			_, existed := a.base.Tree[name]
			return !existed && slices.ContainsFunc(c.tests, func(test results.Test) bool { return isIn(test, name) })
		}))
		old.cover(slices.DeleteFunc(withStatus(c.tests, runners.Skipped), a.isNew))
	}
	return old
}

// isIn is MayHold for a test whose runner says where it is.
func isIn(test results.Test, name string) bool {
	return test.File+test.Dir != "" && testcode.MayHold(name, test.Test)
}

func (a *assessment) level(failing bool) Level {
	switch {
	case failing:
		return Unchecked
	case a.base != nil && a.unchanged():
		return Empty
	case len(a.Proving) > 0:
		return Proven
	case a.Tests.Passed > 0:
		return Passing
	}
	return Unchecked
}

// readOld returns a file of the base, or nil.
func (l *lab) readOld(name string) []byte {
	blob, existed := l.base.Tree[name]
	if !existed {
		return nil
	}
	content, _ := l.read(blob)
	return content
}

func someNames(tests []results.Test) string {
	var names []string
	for _, test := range tests {
		names = append(names, text.Clip(text.OneLine(test.Name), 60))
	}
	return text.Some(names, 2)
}
