package adoption

import "comet/workflow/internal/state"

// shown is what a change's files show.
type shown struct {
	Progress
	proposal, design bool
	// asksDesign means that its schema has a design.
	asksDesign bool
	// lacksDeltas means that OpenSpec manages it, and that it has no delta spec and does not say so.
	lacksDeltas bool
	// faultyTasks and faultyDeltas are faults that a guard refuses.
	faultyTasks, faultyDeltas bool
}

// placement is where a change is taken over, and why.
type placement struct{ workflow, phase, reason string }

// place never goes past Verify, since only a check that comet ran can pass that.
//
// Work that is planned goes on with the documents that it has. It is a full change only where its
// design.md can stand for the Design Doc, which takes compact documents.
func place(s shown, compact bool) placement {
	planning, planned := state.Tweak, state.Tweak
	if s.asksDesign {
		planning = state.Full
	}
	if s.design && compact && !s.lacksDeltas {
		planned = state.Full
	}
	switch {
	case s.Total == 0:
		return placement{planning, state.Open, "it has no task yet"}
	case s.Completed == 0 && !s.proposal:
		return placement{planned, state.Open, "it has no proposal yet"}
	case s.Completed == 0 && (s.faultyTasks || s.faultyDeltas):
		return placement{planned, state.Open, "its documents need mending first"}
	case s.Completed == 0:
		return placement{planned, state.Build, "it is planned"}
	case s.Completed < s.Total:
		return placement{planned, state.Build, "it is under way"}
	case !s.proposal || s.faultyTasks: // Verify allows no edit of either
		return placement{planned, state.Build, "its tasks are ticked, and its documents need mending"}
	}
	return placement{planned, state.Verify, "its tasks are ticked, and comet has yet to check it"}
}
