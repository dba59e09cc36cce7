package state

import (
	"strings"
	"testing"

	"comet/engine/project"
)

func TestSetRefusesWhatAGateDependsOn(t *testing.T) {
	for key, value := range map[string]string{
		"workflow": "tweak", "classic_profile": "tweak", "phase": "archive", "bound_branch": "other",
		"verify_result": "pass", "verify_failures": "0", "check_epoch": "7", "archive_confirmation": "confirmed",
		"archived": "true", "abandoned": "true", "run_id": "x", "state_version": "9", "classic_migration": "1",
	} {
		s := stateWith(t, "verify_failures=3")
		before := *s
		if err := s.Set("c", key, value); codeOf(err) != "FIELD_PROTECTED" || *s != before {
			t.Errorf("%s: %v", key, err)
		}
	}
}

func TestSet(t *testing.T) {
	const invalid = "CLASSIC_FIELD_VALUE_INVALID"
	longest := strings.Repeat("a", 255)
	for _, row := range []struct{ key, value, want string }{
		{"tdd_mode", "TDD", "tdd"},
		{"tdd_mode", Null, Null},
		{"tdd_mode", "sometimes", invalid},
		{"language", Null, invalid},
		{"isolation", "branch", "branch"},
		{"isolation", Null, invalid},
		{"auto_transition", "True", "true"},
		{"direct_override", "false", "false"},
		{"direct_override", "yes", invalid},
		{"base_ref", longest, longest},
		{"base_ref", longest + "a", invalid},
		{"base_ref", "a b", invalid},
		{"base_ref", "", invalid},
		{"base_ref", "a\x1bb", invalid},
		{"created_at", "2026-01-02", "2026-01-02"},
		{"created_at", "2026-01-023", invalid},
		{"plan", "../p.md", "INVALID_PATH"},
		{"colour", "red", "CLASSIC_FIELD_UNKNOWN"},
	} {
		s := stateWith(t, "")
		got := codeOf(s.Set("c", row.key, row.value))
		if got == "" {
			got, _ = s.Get(row.key)
		}
		if got != row.want {
			t.Errorf("%+v: got %s", row, got)
		}
	}
}

func TestReadiness(t *testing.T) {
	for fields, want := range map[string]string{
		"build_mode=null tdd_mode=null":                                       "",
		"workflow=full build_mode=null tdd_mode=null review_mode=null":        "build_mode tdd_mode review_mode",
		"workflow=full build_mode=executing-plans":                            "",
		"workflow=full build_mode=subagent-driven-development":                "subagent_dispatch",
		"workflow=full build_mode=autonomous review_mode=off":                 "review_mode",
		"workflow=full build_mode=autonomous review_mode=standard":            "",
		"workflow=full build_mode=direct":                                     "direct_override",
		"workflow=full build_mode=direct direct_override=false":               "direct_override",
		"workflow=full build_mode=direct direct_override=true tdd_mode=null ": "tdd_mode",
	} {
		readiness := stateWith(t, fields).Readiness()
		named := readiness.MissingFields
		for _, invalid := range readiness.InvalidFields {
			named = append(named, invalid.Field)
		}
		if got := strings.Join(named, " "); got != want {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}

func TestANameIsSafeAsAFolder(t *testing.T) {
	for name, want := range map[string]bool{
		"a": true, "z9-b": true, "2fa-login": true, "2026-07-04-voice": true, strings.Repeat("a", 100): true,
		"": false, "archive": false, "-a": false, "a-": false, "a--b": false, "aB": false, "a/b": false, "a/../b": false,
		strings.Repeat("a", 101): false,
	} {
		if err := CheckName(name); (err == nil) != want {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestAFullChangeStartsWithItsModesUndecided(t *testing.T) {
	if s := New(Full, project.Classic{ReviewMode: "standard"}); s.BuildMode != "" || s.ReviewMode != "standard" {
		t.Errorf("%+v", s)
	}
}

func TestStatus(t *testing.T) {
	for fields, want := range map[string]string{"": "active", "archived=true": "archived", "abandoned=true": "abandoned"} {
		if s := stateWith(t, fields); s.Status() != want || s.Active() != (want == "active") {
			t.Errorf("%q is %s", fields, s.Status())
		}
	}
}

func TestOnlyTheVersionIsNoDifference(t *testing.T) {
	s, other := stateWith(t, ""), stateWith(t, "state_version=3")
	if keys := s.Differences(other); keys != nil {
		t.Errorf("%v differ", keys)
	}
	if other.OtherKeys = "ticket: 12\n"; s.Differences(other) == nil {
		t.Error("another tool's key is no difference")
	}
}

// Other tools read the file with their own YAML readers, some of which take off for false.
func TestTheFileQuotesWhatYAMLWouldMisread(t *testing.T) {
	for _, branch := range []string{"off", "123", "a:", "#1"} {
		file := string(stateWith(t, "abandoned=true bound_branch="+branch).Render())
		for _, line := range []string{`bound_branch: "` + branch + `"`, "abandoned: true", "plan: null", "phase: open"} {
			if !strings.Contains(file, line) {
				t.Errorf("%s is not in\n%s", line, file)
			}
		}
	}
}

func TestAFileCannotBeBothArchivedAndAbandoned(t *testing.T) {
	const archived = "workflow: full\nphase: archive\narchived: true\n"
	for source, want := range map[string]string{
		archived: "", archived + "abandoned: true\n": "INVALID_YAML", "phase: open\n": "INVALID_YAML",
	} {
		if _, err := Parse(FileName, "c", []byte(source)); codeOf(err) != want {
			t.Errorf("%q: %v", source, err)
		}
	}
}
