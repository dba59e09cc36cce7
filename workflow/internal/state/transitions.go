package state

import (
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
)

// FreeRepairs is how many failed verifications are repaired without asking the user.
const FreeRepairs = 3

// The events of the phase machine.
const (
	OpenComplete   = "open-complete"
	DesignComplete = "design-complete"
	BuildComplete  = "build-complete"
	VerifyPass     = "verify-pass"
	VerifyFail     = "verify-fail"
	ArchiveConfirm = "archive-confirm"
	ArchiveReopen  = "archive-reopen"
	ArchiveDone    = "archived"
	PresetEscalate = "preset-escalate"
)

// The values of verify_result, archive_confirmation and branch_status.
const (
	Pending   = "pending"
	Pass      = "pass"
	Fail      = "fail"
	Confirmed = "confirmed"
	Handled   = "handled"
)

// Transition is one edge of the phase machine.
type Transition struct {
	Event string
	From  string
	// Guarded means that the exit guard of From must pass first.
	Guarded bool
	effect  func(s *State, today text.Opt)
}

func transitions() []Transition {
	return []Transition{
		{OpenComplete, Open, true, func(s *State, _ text.Opt) {
			s.Phase = Design
			if s.Preset() {
				s.Phase = Build
			}
		}},
		{DesignComplete, Design, true, func(s *State, _ text.Opt) { s.Phase = Build }},
		{BuildComplete, Build, true, func(s *State, _ text.Opt) {
			if s.VerifyResult != Fail {
				s.VerificationReport = ""
			}
			s.Phase, s.VerifyResult, s.BranchStatus = Verify, Pending, Pending
		}},
		{VerifyPass, Verify, true, func(s *State, today text.Opt) {
			s.Phase, s.VerifyResult, s.VerifyFailures, s.VerifiedAt = Archive, Pass, 0, today
			s.ArchiveConfirmation, s.BranchStatus = Pending, Pending
		}},
		{VerifyFail, Verify, false, func(s *State, _ text.Opt) {
			s.Phase, s.VerifyResult, s.BranchStatus = Build, Fail, Pending
			s.VerifyFailures++
		}},
		{ArchiveConfirm, Archive, false, func(s *State, _ text.Opt) { s.ArchiveConfirmation = Confirmed }},
		{ArchiveReopen, Archive, false, func(s *State, _ text.Opt) { s.withdrawPass(Verify) }},
		{ArchiveDone, Archive, false, func(s *State, _ text.Opt) { s.Archived, s.BranchStatus = true, Handled }},
		{PresetEscalate, Build, false, func(s *State, _ text.Opt) {
			s.Workflow, s.ClassicProfile, s.Phase = Full, Full, Design
			s.DesignDoc, s.BuildPause, s.BuildMode, s.SubagentDispatch, s.TDDMode = "", "", "", "", ""
			s.ReviewMode, s.VerifyMode, s.Isolation, s.BoundBranch, s.DirectOverride = "", "", "", "", nil
		}},
	}
}

func (s *State) withdrawPass(phase string) {
	s.Phase, s.VerifyResult, s.VerifyFailures, s.BranchStatus = phase, Pending, 0, Pending
	s.VerifiedAt, s.ArchiveConfirmation = "", ""
}

// Unarchive returns an archived change to Build, since Git has taken its work back.
func (s *State) Unarchive() {
	s.withdrawPass(Build)
	s.Archived = false
	s.CheckEpoch++
}

// Find returns the transition for an event that a user has named.
func Find(event string) (Transition, error) {
	var events []string
	for _, t := range transitions() {
		if t.Event == event {
			return t, nil
		}
		events = append(events, t.Event)
	}
	return Transition{}, fault.New("EVENT_UNKNOWN", "there is no event %q", event).
		Hint("Use one of: %s.", strings.Join(events, ", "))
}

// On returns the transition for one of the constants above.
func On(event string) Transition {
	t, err := Find(event)
	if err != nil {
		panic(err)
	}
	return t
}

// Exit returns the guarded transition that leaves a phase. Archive has none.
func Exit(phase string) (Transition, bool) {
	for _, t := range transitions() {
		if t.From == phase && t.Guarded {
			return t, true
		}
	}
	return Transition{}, false
}

// Allowed checks what the transition needs of the state alone.
func (t Transition) Allowed(s *State, change string, userApproved bool) error {
	switch {
	case s.Phase != t.From:
		return fault.New("PHASE_MISMATCH", "%s starts from %s, and %s is in %s", t.Event, t.From, change, s.Phase).
			Hint("Run `comet state next %s`.", change)
	case t.Event == PresetEscalate && !s.Preset():
		return fault.New("TRANSITION_REFUSED", "%s already uses the full workflow", change).
			Hint("Run `comet state next %s`.", change)
	case t.Event == VerifyFail && s.VerifyFailures >= FreeRepairs && !userApproved:
		return fault.New("USER_APPROVAL_REQUIRED", "verification has already failed %d times", s.VerifyFailures).
			Hint("Ask the user whether to go on. "+
				"After a yes, run `comet state transition %s verify-fail --user-approved`.", change)
	case (t.Event == ArchiveConfirm || t.Event == ArchiveDone) && s.VerifyResult != Pass:
		return fault.New("TRANSITION_REFUSED", "%s has not passed verification", change).
			Hint("Run `comet state transition %s archive-reopen`.", change)
	case t.Event == ArchiveDone && s.ArchiveConfirmation != Confirmed:
		return fault.New("CONFIRMATION_REQUIRED", "the user has not confirmed archiving %s", change).
			Hint("Ask the user. After a yes, run `comet archive %s --confirm`.", change)
	}
	return nil
}

// Apply makes the transition. A new phase starts a new epoch, which ends the
// evidence that was tied to the old one.
func (t Transition) Apply(s *State, today string) {
	t.effect(s, text.Opt(today))
	if s.Phase != t.From {
		s.CheckEpoch++
	}
}
