package oversight

import (
	"context"
	"slices"

	"comet/engine/dispatch"
	"comet/engine/shown"
	"comet/engine/store"
)

// Assignment is an assignment as a person is shown it.
type Assignment struct {
	*dispatch.View
	Digest string `json:"digest"`
}

func shownAssignment(v *dispatch.View) shown.Parts {
	return shown.Parts{
		{Name: "the stage", Content: []any{v.Stage, v.Version}},
		{Name: "the plan", Content: v.Plan},
		{Name: "the result", Content: []any{v.Outcome, v.Summary, v.Handoff}},
		{Name: "the Tester's verdict", Content: v.Verdict},
	}
}

// Assignments lists the open assignments, and then the newest of the others.
func (s Service) Assignments(ctx context.Context) ([]Assignment, error) {
	return store.View(ctx, s.DB, s.assignments)
}

func (s Service) assignments(tx *store.Tx) ([]Assignment, error) {
	views, err := dispatch.List(tx, s.Main().Caller)
	assignments := make([]Assignment, len(views))
	for i, view := range views {
		assignments[i] = Assignment{View: view, Digest: shownAssignment(view).Digest()}
	}
	return assignments, err
}

// RequireAssignmentShown refuses a decision on an assignment that is not as it was under digest.
// The decision also names a version, which its own transaction holds it to.
func (s Service) RequireAssignmentShown(ctx context.Context, id, digest string) error {
	assignments, err := s.Assignments(ctx)
	if err != nil {
		return err
	}
	for _, a := range assignments {
		if a.ID == id {
			return shownAssignment(a.View).Require(digest, quoted(a.Title))
		}
	}
	return nil
}

func assignmentsWhere(waits func(Assignment) bool) func(*survey) []Card {
	return func(found *survey) (cards []Card) {
		for _, a := range found.assignments {
			if waits(a) {
				cards = append(cards, Card{Key: a.ID, View: sessionView + a.SessionID, Digest: a.Digest, Subject: a})
			}
		}
		return cards
	}
}

// hasStalled is true of an assignment that was rejected, failed its tests or was interrupted.
func hasStalled(a Assignment) bool {
	return slices.Contains(a.Controls, "rework") || slices.Contains(a.Controls, "resume")
}

func hasPlanToApprove(a Assignment) bool { return slices.Contains(a.Controls, "approve-plan") }

func hasResultToReview(a Assignment) bool { return a.AwaitsHuman() && !hasPlanToApprove(a) }
