package state

import (
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
)

// FreeRepairs is how many failed verifications are repaired without asking the user.
const FreeRepairs = 3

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
		{"open-complete", Open, true, func(s *State, _ text.Opt) {
			s.Phase = Design
			if s.Preset() {
				s.Phase = Build
			}
		}},
		{"design-complete", Design, true, func(s *State, _ text.Opt) { s.Phase = Build }},
		{"build-complete", Build, true, func(s *State, _ text.Opt) {
			if s.VerifyResult != "fail" {
				s.VerificationReport = ""
			}
			s.Phase, s.VerifyResult, s.BranchStatus = Verify, "pending", "pending"
		}},
		{"verify-pass", Verify, true, func(s *State, today text.Opt) {
			s.Phase, s.VerifyResult, s.VerifyFailures, s.VerifiedAt = Archive, "pass", 0, today
			s.ArchiveConfirmation, s.BranchStatus = "pending", "pending"
		}},
		{"verify-fail", Verify, false, func(s *State, _ text.Opt) {
			s.Phase, s.VerifyResult, s.BranchStatus = Build, "fail", "pending"
			s.VerifyFailures++
		}},
		{"archive-confirm", Archive, false, func(s *State, _ text.Opt) { s.ArchiveConfirmation = "confirmed" }},
		{"archive-reopen", Archive, false, func(s *State, _ text.Opt) {
			s.Phase, s.VerifyResult, s.VerifyFailures, s.BranchStatus = Verify, "pending", 0, "pending"
			s.VerifiedAt, s.ArchiveConfirmation = "", ""
		}},
		{"archived", Archive, false, func(s *State, _ text.Opt) { s.Archived, s.BranchStatus = true, "handled" }},
		{"preset-escalate", Build, false, func(s *State, _ text.Opt) {
			s.Workflow, s.ClassicProfile, s.Phase = Full, Full, Design
			s.DesignDoc, s.BuildPause, s.BuildMode, s.SubagentDispatch, s.TDDMode = "", "", "", "", ""
			s.ReviewMode, s.VerifyMode, s.Isolation, s.BoundBranch, s.DirectOverride = "", "", "", "", nil
		}},
	}
}

// Find returns the transition for an event.
func Find(event string) (Transition, error) {
	var events []string
	for _, t := range transitions() {
		if t.Event == event {
			return t, nil
		}
		events = append(events, t.Event)
	}
	return Transition{}, fault.New("EVENT_UNKNOWN", "there is no event %q", event).Hint("Use one of: %s.", strings.Join(events, ", "))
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
		return fault.New("PHASE_MISMATCH", "%s starts from %s, and %s is in %s", t.Event, t.From, change, s.Phase).Hint("Run `comet state next %s`.", change)
	case t.Event == "preset-escalate" && !s.Preset():
		return fault.New("TRANSITION_REFUSED", "%s already uses the full workflow", change).Hint("Run `comet state next %s`.", change)
	case t.Event == "verify-fail" && s.VerifyFailures >= FreeRepairs && !userApproved:
		return fault.New("USER_APPROVAL_REQUIRED", "verification has already failed %d times", s.VerifyFailures).
			Hint("Ask the user whether to go on. After a yes, run `comet state transition %s verify-fail --user-approved`.", change)
	case (t.Event == "archive-confirm" || t.Event == "archived") && s.VerifyResult != "pass":
		return fault.New("TRANSITION_REFUSED", "%s has not passed verification", change).Hint("Run `comet state transition %s archive-reopen`.", change)
	case t.Event == "archived" && s.ArchiveConfirmation != "confirmed":
		return fault.New("CONFIRMATION_REQUIRED", "the user has not confirmed archiving %s", change).Hint("Ask the user. After a yes, run `comet archive %s --confirm`.", change)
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
