package state

import (
	"strings"
	"testing"

	"comet/engine/fault"
)

func TestParseNamesTheFault(t *testing.T) {
	for source, want := range map[string]fault.Error{
		"":                                             {Code: "INVALID_YAML", Line: 1},
		"workflow: full":                               {Code: "INVALID_YAML"},
		"phase: open\nphase: build":                    {Code: "INVALID_YAML", Line: 2},
		"workflow: full\nphase: [open]":                {Code: "INVALID_YAML", Line: 2},
		"phase: open\ncheck_epoch: -1":                 {Code: "CLASSIC_FIELD_VALUE_INVALID", Line: 2},
		"phase: open\nbase_ref: --force":               {Code: "CLASSIC_FIELD_VALUE_INVALID", Line: 2},
		"phase: open\nplan: ../p.md":                   {Code: "INVALID_PATH", Line: 2},
		"workflow: full\nphase: build\narchived: true": {Code: "INVALID_YAML"},
	} {
		if _, err := Parse(FileName, "c", []byte(source)); !fault.Is(err, want.Code) || fault.From(err).Line != want.Line {
			t.Errorf("%q: %v, want %s on line %d", source, err, want.Code, want.Line)
		}
	}
}

func TestParseReadsAFileFromAnotherTool(t *testing.T) {
	s, err := Parse(FileName, "c", []byte("\uFEFFworkflow: Full\r\nphase: 'build'\r\nplan: docs\\p.md\r\n"+
		"created_at: 2026-01-02T03:04:05Z\r\ntdd_mode: ~\r\nticket: 12\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{
		"workflow": Full, "phase": Build, "plan": "docs/p.md",
		"created_at": "2026-01-02", "tdd_mode": Null, "ticket": "12",
	} {
		if got, _ := s.Get(key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
}

func TestEachEventStartsFromOnePhase(t *testing.T) {
	const want = "open>build design>build build>verify verify>archive verify>build " +
		"archive>archive archive>verify archive>archive build>design"
	var edges []string
	for _, transition := range transitions() {
		for _, phase := range Phases() {
			s := State{Workflow: "hotfix", Phase: phase, VerifyResult: "pass", ArchiveConfirmation: "confirmed"}
			if transition.Allowed(&s, "c", false) != nil {
				continue
			}
			transition.Apply(&s, "2026-01-02")
			if edges = append(edges, phase+">"+s.Phase); (s.CheckEpoch == 1) != (s.Phase != phase) {
				t.Errorf("%s left the epoch at %d", transition.Event, s.CheckEpoch)
			}
		}
	}
	if got := strings.Join(edges, " "); got != want {
		t.Errorf("got %s", got)
	}
}

// FuzzRoundTrip checks that a state which was read is projected without loss.
func FuzzRoundTrip(f *testing.F) {
	for _, more := range []string{"", "bound_branch: '123'", "plan: \"a: b #c.md\"\nreview_mode: off",
		"plan: 计划.md\ndirect_override: true",
		"team:\n  owners: [a, b]\n# why\nnote: |\n  two\n  lines\n", "plan: ./null", "language: &l en\nspoken: *l"} {
		f.Add("workflow: full\nphase: open\n" + more)
	}
	f.Fuzz(func(t *testing.T, source string) {
		s, err := Parse(FileName, "c", []byte(source))
		if err != nil {
			return
		}
		again, err := Parse(FileName, "c", s.Render())
		if err != nil {
			t.Fatalf("%v in\n%s", err, s.Render())
		}
		again.OtherKeys = s.OtherKeys // their comments and layout may settle
		if keys := s.Differences(again); keys != nil {
			t.Fatalf("%v differ in\n%s", keys, s.Render())
		}
	})
}
