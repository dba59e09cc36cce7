package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

const maxGist = 1000

// report is an event that carries content.
type report struct {
	event string
	// operationID may be "": then an assignment has one such report in each round.
	operationID string
	content     any
	// gist is what the history keeps of the content, which a later round replaces.
	gist string
	// apply, unless nil, puts the content on the assignment, or refuses it.
	apply func(*store.Tx, *Record) error
}

// send fires the report's event once: a retry returns the assignment, and changed content is refused.
func (p report) send(ctx context.Context, s *maps.Service, id string) (*View, error) {
	if len(text.Encode(p.content)) > maxContent {
		return nil, fault.New("TOO_LARGE", "a report is at most %d bytes", maxContent).
			Hint("Name logs by their path instead of quoting them.")
	}
	if p.operationID != "" {
		if err := store.CheckOperationID(p.operationID); err != nil {
			return nil, err
		}
	}
	return commitAndWake(ctx, s, func(tx *store.Tx) (string, bool, error) {
		r, err := load(tx, id)
		if err != nil {
			return "", false, err
		}
		theirs, err := r.optionsOf(tx, s.Caller, p.event)
		if err != nil {
			return "", false, err
		}
		key := cmp.Or(p.operationID, fmt.Sprint(p.event, ":", r.Round))
		_, duplicate, err := store.Once(tx, r.receiptScope(), key, []any{p.event, p.content}, func() (*bool, error) {
			return new(true), p.fire(tx, s.Caller, r, theirs)
		})
		return id, duplicate, err
	})
}

// receiptScope changes with each retest and each lost race, so that a report which is due again
// does not pass for a retry. A lost race may take a retest back, so their sum would not do.
func (r *Record) receiptScope() string {
	retests, losses := r.retests(), len(r.Losses.items())
	if retests+losses == 0 {
		return "task:" + r.ID
	}
	return fmt.Sprintf("task:%s:%d:%d", r.ID, retests, losses)
}

func (p report) fire(tx *store.Tx, caller sessions.Caller, r *Record, theirs options) error {
	t, err := theirs.choose(r)
	if err != nil {
		return err
	}
	if p.apply != nil {
		if err := p.apply(tx, r); err != nil {
			return err
		}
	}
	return r.fire(tx, caller.Actor, t, remarks{Reason: text.Clip(p.gist, maxGist)})
}

// Start reports that the Session has begun an assignment.
func Start(ctx context.Context, s *maps.Service, id string) (*View, error) {
	return report{event: "start"}.send(ctx, s, id)
}

func outcomes() []string { return []string{"success", "failed", "cancelled"} }

// Finish reports an assignment's result: success, failed or cancelled. Success means only that it awaits review.
func Finish(ctx context.Context, s *maps.Service, id, outcome, summary string) (*View, error) {
	if strings.TrimSpace(summary) == "" || len(summary) > maxReport {
		return nil, invalid("the summary says what was done and how it was checked, in at most %d bytes", maxReport)
	}
	if !slices.Contains(outcomes(), outcome) {
		return nil, invalid("the outcome is success, failed or cancelled")
	}
	apply := func(_ *store.Tx, r *Record) error {
		r.Outcome, r.Summary = text.Opt(outcome), text.Opt(summary)
		return nil
	}
	return report{event: "finish", content: []string{outcome, summary}, gist: summary, apply: apply}.send(ctx, s, id)
}

// PlanRequest is the input of SubmitPlan.
type PlanRequest struct {
	OperationID string      `json:"operationId"`
	Content     PlanContent `json:"content"`
}

// PlanContent is what an Executor means to do.
type PlanContent struct {
	Paths []string `json:"paths"`
	Steps []any    `json:"steps"`
}

func (p *PlanContent) complete() bool { return len(p.Paths) > 0 && len(p.Steps) > 0 }

// SubmitPlan asks for the approval of what the Executor of a reviewed assignment means to do.
func SubmitPlan(ctx context.Context, s *maps.Service, id string, request PlanRequest) (*View, error) {
	if !request.Content.complete() {
		return nil, invalid(`a plan is {"operationId":"ID","content":{"paths":["src/"],"steps":["STEP"]}}`)
	}
	apply := func(_ *store.Tx, r *Record) error {
		r.Reports.Plan = &request.Content
		return nil
	}
	plan := report{event: "plan", operationID: request.OperationID, content: request.Content, apply: apply}
	return plan.send(ctx, s, id)
}
