package proof

import (
	"slices"

	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/results"
	"comet/workflow/internal/runners"
	"comet/workflow/internal/testcode"
)

// narrowing limits a run to some files or tests. With neither, it is the whole run.
type narrowing struct {
	files []string
	tests []runners.Test
	// repeat tells apart a run that is made to confirm another.
	repeat int
}

func toTests(tests []results.Test, repeat int) narrowing {
	only := narrowing{repeat: repeat}
	for _, test := range tests {
		test.Status, test.Place, test.Output = "", "", ""
		only.tests = append(only.tests, test.Test)
	}
	return only
}

func (n narrowing) key() string {
	if len(n.files)+len(n.tests) == 0 {
		return ""
	}
	return text.Hash(text.Encode([]any{n.files, n.tests, n.repeat}))
}

type versionKey struct {
	command string
	digests testcode.Digests
	control bool
}

// version is all that is known of one command's tests on one version of the source. Runs are kept by
// content, so it starts with those of earlier checks and changes.
type version struct {
	lab     *lab
	kind    results.Kind
	command project.Command
	tree    testcode.Tree
	digests testcode.Digests

	// tests has each test's newest result.
	tests map[results.Key]results.Test
	// failures and passes count the runs in which a test did so. A failure in a worktree counts twice.
	failures, passes map[results.Key]int
	// ranInCopy has the tests that passed or failed in a scratch copy.
	ranInCopy map[results.Key]bool
	broken    []runners.Broken
	// made has the narrowings that were run.
	made map[string]bool
}

// sure is how often a failure must be seen before anything is made of it.
const sure = 2

func (l *lab) onBase(command project.Command) *version {
	return l.version(results.Base, command, l.base.Tree)
}

func (l *lab) control(command project.Command) *version {
	return l.version(results.Control, command, l.present)
}

func (l *lab) version(kind results.Kind, command project.Command, tree testcode.Tree) *version {
	key := versionKey{command.String(), l.roles.Digests(tree), kind == results.Control}
	if known := l.versions[key]; known != nil {
		return known
	}
	v := &version{
		lab: l, kind: kind, command: command, tree: tree, digests: key.digests, made: map[string]bool{},
		tests: map[results.Key]results.Test{}, failures: map[results.Key]int{}, passes: map[results.Key]int{},
		ranInCopy: map[results.Key]bool{},
	}
	l.versions[key] = v
	if l.err == nil {
		l.err = l.db.Read(l.ctx, v.load)
	}
	return v
}

func (v *version) load(tx *store.Tx) error {
	runs, err := results.On(tx, v.command.String(), v.digests)
	// Only a run in the copy shows that the copy works.
	runs = slices.DeleteFunc(runs, func(r results.Run) bool { return v.kind == results.Control && r.EvidenceID != nil })
	const enough = 12
	for _, run := range slices.Backward(runs[:min(len(runs), enough)]) {
		tests, err := run.All(tx)
		if err != nil {
			return err
		}
		v.add(&run, tests)
	}
	return err
}

func (v *version) add(run *results.Run, tests []results.Test) {
	inWorktree := run.EvidenceID != nil
	if !inWorktree || run.Complete() {
		v.made[run.Narrowing] = true
	}
	if !inWorktree { // there it may have lacked a dependency that is installed by now
		v.broken = append(v.broken, run.Broken...)
	}
	for _, test := range tests {
		key := test.Key()
		// A runner may call a test skipped that was only left out of a narrowed run.
		if _, known := v.tests[key]; known && test.Status == runners.Skipped && run.Narrowing != "" {
			continue
		}
		v.tests[key] = test
		v.ranInCopy[key] = v.ranInCopy[key] || !inWorktree && test.Status != runners.Skipped
		switch {
		case test.Status == runners.Passed:
			v.passes[key]++
		case test.Status == runners.Failed && inWorktree:
			v.failures[key] += sure
		case test.Status == runners.Failed:
			v.failures[key]++
		}
	}
}

// run makes a run, unless it or a whole one was made.
func (v *version) run(only narrowing) {
	if v.made[only.key()] || v.made[""] && only.repeat == 0 {
		return
	}
	if run, tests := v.lab.execute(v, only); run != nil {
		v.add(run, tests)
	}
}

func (v *version) runAll() { v.run(narrowing{}) }

func (v *version) runFiles(names []string) {
	if len(names) > 0 {
		v.run(narrowing{files: names})
	}
}

// cover runs those of tests that have no result yet.
func (v *version) cover(tests []results.Test) {
	untried := slices.DeleteFunc(slices.Clone(tests), func(test results.Test) bool {
		_, known := v.tests[test.Key()]
		return known
	})
	if len(untried) > 0 {
		v.run(toTests(untried, 0))
	}
}

// surelyFailing returns those of tests that fail here every time: a flaky one tells nothing.
func (v *version) surelyFailing(tests []results.Test) []results.Test {
	var doubtful, failing []results.Test
	for _, test := range tests {
		if v.failures[test.Key()] == 1 && v.passes[test.Key()] == 0 {
			doubtful = append(doubtful, test)
		}
	}
	if len(doubtful) > 0 {
		v.run(toTests(doubtful, 1))
	}
	for _, test := range tests {
		if v.failures[test.Key()] >= sure && v.passes[test.Key()] == 0 {
			failing = append(failing, test)
		}
	}
	return failing
}

// passing runs tests, and returns those that pass here every time.
func (v *version) passing(tests []results.Test) []results.Test {
	v.cover(tests)
	return slices.DeleteFunc(slices.Clone(tests), func(test results.Test) bool {
		return v.passes[test.Key()] == 0 || v.failures[test.Key()] > 0
	})
}

// breaks reports whether a test's package or file does not build or load here.
func (v *version) breaks(test results.Test) bool {
	_, ran := v.tests[test.Key()]
	return !ran && slices.ContainsFunc(v.broken, func(b runners.Broken) bool {
		anywhere := b.Suite+b.File == "" || test.File == "" && test.Dir == b.Dir
		return anywhere || b.Suite == test.Suite || b.File != "" && b.File == test.File
	})
}
