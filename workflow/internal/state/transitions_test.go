package state

import (
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/project"
)

// stateWith returns a new hotfix with some fields, given as key=value, even those that Set refuses.
func stateWith(t *testing.T, fields string) *State {
	t.Helper()
	s := New("hotfix", project.Classic{})
	for pair := range strings.FieldsSeq(fields) {
		key, value, _ := strings.Cut(pair, "=")
		f, known := s.field(key)
		if !known || f.set(value) != nil {
			t.Fatalf("cannot set %s", pair)
		}
	}
	return &s
}

func codeOf(err error) string {
	if err == nil {
		return ""
	}
	return fault.From(err).Code
}

func TestWhatATransitionNeeds(t *testing.T) {
	for _, row := range []struct {
		event, fields string
		approved      bool
		want          string
	}{
		{VerifyPass, "phase=build", true, "PHASE_MISMATCH"},
		{VerifyPass, "phase=verify verify_failures=9", false, ""},
		{VerifyFail, "phase=verify verify_failures=2", false, ""},
		{VerifyFail, "phase=verify verify_failures=3", false, "USER_APPROVAL_REQUIRED"},
		{VerifyFail, "phase=verify verify_failures=3", true, ""},
		{PresetEscalate, "phase=build", false, ""},
		{PresetEscalate, "phase=build workflow=full", true, "TRANSITION_REFUSED"},
		{BuildComplete, "phase=build workflow=full", false, ""},
		{ArchiveConfirm, "phase=archive", true, "TRANSITION_REFUSED"},
		{ArchiveConfirm, "phase=archive verify_result=pass", false, ""},
		{ArchiveReopen, "phase=archive", false, ""},
		{ArchiveDone, "phase=archive verify_result=fail archive_confirmation=confirmed", true, "TRANSITION_REFUSED"},
		{ArchiveDone, "phase=archive verify_result=pass archive_confirmation=pending", true, "CONFIRMATION_REQUIRED"},
		{ArchiveDone, "phase=archive verify_result=pass archive_confirmation=confirmed", false, ""},
	} {
		if err := On(row.event).Allowed(stateWith(t, row.fields), "c", row.approved); codeOf(err) != row.want {
			t.Errorf("%+v: %v", row, err)
		}
	}
}

func TestWhatATransitionAlters(t *testing.T) {
	const verified = "phase=archive verify_result=pass verified_at=2026-01-01 archive_confirmation=confirmed "
	const withdrawn = "verify_result=pending verified_at=null archive_confirmation=null branch_status=pending "
	for _, row := range []struct{ event, before, altered string }{
		{OpenComplete, "", "phase=build check_epoch=1"},
		{OpenComplete, "workflow=full", "phase=design check_epoch=1"},
		{DesignComplete, "workflow=full phase=design check_epoch=1", "phase=build check_epoch=2"},
		{BuildComplete, "phase=build verification_report=r.md", "phase=verify check_epoch=1 verification_report=null"},
		{
			BuildComplete, "phase=build verify_result=fail verify_failures=1 verification_report=r.md",
			"phase=verify check_epoch=1 verify_result=pending",
		},
		{VerifyFail, "phase=verify verify_failures=1", "phase=build check_epoch=1 verify_result=fail verify_failures=2"},
		{
			VerifyPass, "phase=verify verify_failures=2 archive_confirmation=confirmed",
			"phase=archive check_epoch=1 verify_result=pass verify_failures=0 verified_at=2026-01-02 " +
				"archive_confirmation=pending",
		},
		{ArchiveConfirm, "phase=archive", "archive_confirmation=confirmed"},
		{ArchiveReopen, verified + "branch_status=handled", withdrawn + "phase=verify check_epoch=1"},
		{ArchiveDone, verified, "archived=true branch_status=handled"},
		{
			PresetEscalate, "phase=build design_doc=d.md isolation=current bound_branch=main direct_override=true",
			"workflow=full classic_profile=full phase=design check_epoch=1 design_doc=null build_mode=null tdd_mode=null " +
				"review_mode=null verify_mode=null isolation=null bound_branch=null direct_override=null",
		},
	} {
		s := stateWith(t, row.before)
		On(row.event).Apply(s, "2026-01-02")
		if wrong := s.Differences(stateWith(t, row.before+" "+row.altered)); wrong != nil {
			t.Errorf("%s from %q: %v are wrong", row.event, row.before, wrong)
		}
	}

	s := stateWith(t, verified+"archived=true branch_status=handled")
	s.Unarchive()
	if wrong := s.Differences(stateWith(t, withdrawn+"phase=build check_epoch=1")); wrong != nil {
		t.Errorf("Unarchive: %v are wrong", wrong)
	}
}

func TestEachWayForwardIsGuarded(t *testing.T) {
	for phase, want := range map[string]string{
		Open: OpenComplete, Design: DesignComplete, Build: BuildComplete, Verify: VerifyPass, Archive: "",
	} {
		if exit, found := Exit(phase); exit.Event != want || found != (want != "") {
			t.Errorf("%s is left by %q", phase, exit.Event)
		}
	}
	if _, err := Find("finish"); codeOf(err) != "EVENT_UNKNOWN" {
		t.Errorf("an unknown event: %v", err)
	}
}

func TestLater(t *testing.T) {
	for _, row := range []struct{ earlier, later string }{
		{"state_version=9", "state_version=1 abandoned=true"},
		{"state_version=1 phase=verify check_epoch=5", "state_version=2 phase=build"},
		{"state_version=1 phase=verify check_epoch=1", "state_version=1 phase=build check_epoch=2"},
		{"state_version=1 phase=verify", "state_version=1 phase=build verify_failures=1"},
		{"state_version=1 phase=verify verify_failures=2", "state_version=1 phase=archive verify_result=pass"},
		{"state_version=1 phase=design", "state_version=1 phase=build"},
	} {
		earlier, later := stateWith(t, row.earlier), stateWith(t, row.later)
		if !later.Later(earlier) || earlier.Later(later) {
			t.Errorf("%q should come after %q", row.later, row.earlier)
		}
	}
	ours, theirs := stateWith(t, "state_version=4"), stateWith(t, "")
	if ours.Later(ours) || theirs.Later(ours) || !theirs.Later(theirs) || !stateWith(t, "phase=build").Later(ours) {
		t.Error("a file without a version wins only by its progress, or over another like it")
	}
}
