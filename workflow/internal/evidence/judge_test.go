package evidence

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/state"
)

// The contents that a run may have seen. Those of a forgotten one can no longer be listed.
const (
	present   = "present"
	earlier   = "earlier"
	forgotten = "forgotten"
	deadGlob  = "dead-pattern"
	unread    = "unreadable"
)

// standIn is a Comparer that goes by a record's InputsBefore.
type standIn struct{}

func (standIn) Changed(_ context.Context, r *Record) ([]string, bool, error) {
	switch r.InputsBefore {
	case present:
		return nil, true, nil
	case earlier:
		return strings.Split("abcdefghijkl", ""), true, nil
	case deadGlob:
		return nil, false, deadPattern(project.Pattern{Glob: "scr/**"}, r.Command())
	case unread:
		return nil, false, errors.New("git failed")
	}
	return nil, false, nil
}

func (standIn) LogIntact(r *Record) bool { return r.LogHash == "" }

const thisEpoch = 2

// parseRun reads "SCOPE PROGRAM TRAITS...". Without traits it is a --local pass on the present content.
func parseRun(t *testing.T, id int, run string) Record {
	words := strings.Fields(run)
	r := Record{
		ID: int64(id), Scope: words[0], Argv: words[1:2], Cwd: ".", Local: true, CheckEpoch: thisEpoch,
		Platform: Platform, ExitCode: new(0), InputsBefore: present, InputsAfter: present,
	}
	for _, trait := range words[2:] {
		switch trait {
		case earlier, forgotten, deadGlob, unread:
			r.InputsBefore, r.InputsAfter = text.Opt(trait), text.Opt(trait)
		case "failed":
			r.ExitCode = new(1)
		case "missing":
			r.ExitCode = new(exitMissing)
		case "interrupted":
			r.ExitCode = new(exitInterrupted)
		case "running":
			r.ExitCode = nil
		case "disturbed":
			r.InputsAfter = earlier
		case "foreign":
			r.Platform = "plan9/mips"
		case "unreusable":
			r.Local = false
		case "last-phase":
			r.CheckEpoch--
		case "voided":
			r.Voided = true
		case "log-altered":
			r.LogHash = "other"
		case "consumed":
			r.Consumed = true
		case "in-web":
			r.Cwd = "web"
		default:
			t.Fatalf("no such trait: %s", trait)
		}
	}
	return r
}

// parseChecks reads "BUILD... / VERIFY...", where web: before a program is its folder.
func parseChecks(both string) project.Checks {
	parse := func(programs string) (commands project.Commands) {
		for program := range strings.FieldsSeq(programs) {
			command := project.Command{Argv: []string{program}, Cwd: "."}
			if bare, inWeb := strings.CutPrefix(program, "web:"); inWeb {
				command = project.Command{Argv: []string{bare}, Cwd: "web"}
			}
			commands = append(commands, command)
		}
		return commands
	}
	build, verify, _ := strings.Cut(both, "/")
	return project.Checks{Build: parse(build), Verify: parse(verify)}
}

// judgeOf takes the runs oldest first, with commas between them.
func judgeOf(t *testing.T, pins, runs string) *Judge {
	j := &Judge{
		Epoch: thisEpoch, Cwd: ".", Pins: parseChecks(pins), Files: standIn{},
		Detected: func() project.Checks { return parseChecks("vet vet2 / web:npm") },
	}
	for i, run := range strings.FieldsFunc(runs, func(r rune) bool { return r == ',' }) {
		j.Records = append(j.Records, parseRun(t, i+1, run))
	}
	slices.Reverse(j.Records)
	return j
}

// brief is "holds" with the records that count, or else "rerun" or "failing" with the scope.
func brief(v *Verdict) string {
	words := []string{"holds"}
	switch {
	case v.Failing:
		words = []string{"failing", v.Scope}
	case !v.Holds():
		words = []string{"rerun", v.Scope}
	}
	for _, id := range v.Records {
		words = append(words, strconv.FormatInt(id, 10))
	}
	for range v.Unanswered {
		words = append(words, "unanswered")
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

type judgeRow struct{ pins, runs, want string }

func requireVerdicts(t *testing.T, phase string, rows []judgeRow) {
	t.Helper()
	for _, row := range rows {
		verdict, err := judgeOf(t, row.pins, row.runs).Phase(t.Context(), phase)
		if err != nil {
			t.Fatal(err)
		}
		if got := brief(verdict); got != row.want || verdict.Reason == "" {
			t.Errorf("pins %q, runs %q: got %q (%s), want %q", row.pins, row.runs, got, verdict.Reason, row.want)
		}
	}
}

func TestWhatEndsAPass(t *testing.T) {
	for traits, want := range map[string]string{
		"":                      "holds 1",
		"last-phase voided":     "holds 1",
		"unreusable":            "holds 1",
		"unreusable last-phase": "rerun build",
		"unreusable voided":     "rerun build",
		earlier:                 "rerun build",
		forgotten:               "rerun build",
		deadGlob:                "rerun build",
		"disturbed":             "rerun build",
		"foreign":               "rerun build",
		"log-altered":           "rerun build",
		"running":               "rerun build",
		"interrupted":           "rerun build",
		"missing":               "rerun build",
		"failed earlier":        "rerun build",
		"failed":                "failing build",
		"failed log-altered":    "failing build",

		"failed unreusable last-phase": "failing build",
	} {
		requireVerdicts(t, state.Build, []judgeRow{{"", "build a " + traits, want}, {"a /", "build a " + traits, want}})
	}
}

func TestWhichRunsCountInBuild(t *testing.T) {
	requireVerdicts(t, state.Build, []judgeRow{
		{"", "", "rerun build"},
		{"", "verify a", "rerun build"},
		{"", "build a, build b failed", "failing build"},
		{"", "build a, verify a failed", "failing build"},
		{"", "build a failed, build b", "holds 2 unanswered"},
		{"", "build a failed earlier, build b", "holds 2"},
		{"", "verify a failed, build a", "holds 2"},
		{"", "build a in-web", "rerun build"},
		{"", "build a in-web failed", "failing build"},
		{"", "build npm in-web", "holds 1"},
		{"/ web:a", "build a in-web", "holds 1"},
		{"/ b", "build npm in-web", "rerun build"},

		{"a /", "build true", "rerun build"},
		{"a /", "build a in-web", "rerun build"},
		{"a /", "build a earlier, build true", "rerun build"},
		{"a /", "build a, build b failed", "rerun build"},
		{"a b /", "build a", "rerun build"},
		{"a b /", "build a failed, build b", "failing build"},
		{"a b /", "build b, build a", "holds 2 1"},
		{"a b /", "verify a, build b", "rerun build"},
		{"a / b", "build a", "holds 1"},
		{"a / a", "build a, verify a", "holds 1"},
	})
}

func TestEveryPinCountsInVerify(t *testing.T) {
	requireVerdicts(t, state.Verify, []judgeRow{
		{"a / b", "build a, verify b", "holds 2"},
		{"a / b", "build a unreusable last-phase, verify b", "holds 2"},
		{"a / b", "verify b", "rerun build"},
		{"a / b", "build a", "rerun verify"},
		{"a / b", "build a earlier, verify b", "rerun build"},
		{"a / b", "build a disturbed, verify b", "rerun build"},
		{"a / b", "build a failed, verify b", "failing build"},
		{"a / b", "build a, verify a failed, verify b", "failing build"},
		{"a /", "build a earlier, verify true", "rerun build"},
		{"a /", "build a earlier, verify a", "holds 2"},
		{"/ web:a", "verify a in-web", "holds 1"},

		// Without pins, a detected command that stood for the build counts like one.
		{"", "build vet earlier, verify b", "rerun build"},
		{"", "build vet, verify b", "holds 2"},
		{"", "build vet2 earlier, build vet, verify b", "rerun build"},
		{"", "build vet earlier, build other earlier, verify b", "holds 3"},
		{"/ b", "build vet earlier, verify b", "holds 2"},
	})
}

func TestTheArchiveTakesWhatVerifyPassedOn(t *testing.T) {
	requireVerdicts(t, state.Archive, []judgeRow{
		{"", "verify b consumed unreusable last-phase", "holds"},
		{"", "verify b", "rerun"},
		{"", "verify b consumed earlier", "rerun"},
		{"", "verify b consumed earlier, verify true", "rerun"},
		{"", "verify a consumed earlier, verify b consumed", "rerun"},
		{"", "verify b consumed, build x failed", "rerun"},
		{"", "verify b consumed, verify b running", "rerun"},
		{"", "build x failed, verify b consumed", "holds"},
		{"a / b", "build a, verify b consumed", "holds"},
		{"a / b", "build a earlier, verify b consumed", "rerun build"},
		{"a / b", "build a failed, verify b consumed", "failing build"},
		{"/ b c", "verify b consumed", "rerun verify"},
		{"/ b", "verify b consumed, verify b earlier", "holds"},
		{"a / b", "verify b consumed, build a earlier", "rerun build"},
	})
}

func TestAVerdictSaysWhatToRunAndWhatChanged(t *testing.T) {
	for _, row := range []struct {
		pins, runs, program string
		pinned              bool
	}{
		{"", "verify b earlier", "b", false},
		{"/ b", "verify b earlier", "b", true},
		{"a /", "verify b earlier", "b", false},
		{"a /", "build a earlier, verify b", "a", true},
		{"", "build vet earlier, verify b", "vet", false},
	} {
		v, err := judgeOf(t, row.pins, row.runs).Phase(t.Context(), state.Verify)
		if err != nil || v.Command.Argv[0] != row.program || v.Pinned != row.pinned || len(v.Changed) != 10 {
			t.Errorf("%+v: %+v, %v", row, v, err)
		}
	}
}

func TestInAFolderItsOwnRunsCountAndThoseOfTheRoot(t *testing.T) {
	for _, runs := range []string{"build a in-web", "build a"} {
		j := judgeOf(t, "", runs)
		j.Cwd = "web"
		if v, err := j.Phase(t.Context(), state.Build); err != nil || v.Status != Revalidated {
			t.Errorf("%s: %+v, %v", runs, v, err)
		}
	}
}

func TestWithoutTheFilesNothingIsRevalidatedOrFailing(t *testing.T) {
	for runs, want := range map[string]string{
		"build a earlier log-altered": NotRevalidated, "build a failed": RerunRequired,
	} {
		j := judgeOf(t, "", runs)
		j.Files = nil
		if v, err := j.Phase(t.Context(), state.Build); err != nil || v.Status != want || v.Failing {
			t.Errorf("%s: %+v, %v", runs, v, err)
		}
	}
}

func TestFilesThatCannotBeReadAreNoPass(t *testing.T) {
	for _, row := range []struct{ phase, pins, runs string }{
		{state.Build, "", "build a unreadable"},
		{state.Build, "", "build x failed unreadable, build a"},
		{state.Verify, "a /", "build a unreadable, verify b"},
		{state.Archive, "", "verify b consumed unreadable"},
	} {
		if v, err := judgeOf(t, row.pins, row.runs).Phase(t.Context(), row.phase); err == nil {
			t.Errorf("%+v: %+v", row, v)
		}
	}
}
