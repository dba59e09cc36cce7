package dispatch

import (
	"context"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
)

// testableIn refuses a Tester that is in the Executor's worktree, or not on its commit.
func (r *Record) testableIn(tx *store.Tx, here checkout) error {
	author, err := holderOf(tx, r.lineageID())
	wanted := r.Reports.Handoff.Commit
	const elsewhere = "this worktree is not at the commit that was handed off"
	switch {
	case err != nil:
		return err
	case author.Worktree == here.dir:
		return fault.New("WRONG_WORKTREE", "a Tester works in a worktree of its own").
			Hint("Run `git worktree add --detach DIR %s`, go there, and run `comet workbench --rebind`.", wanted)
	case here.unclean != nil:
		return here.unclean
	case here.commit != wanted && author.ID == "":
		return fault.New("CONFLICT", elsewhere).Hint("%s", r.Reports.Handoff.fetchAdvice())
	case here.commit != wanted:
		return fault.New("CONFLICT", elsewhere).Hint("Run `git switch --detach %s`.", wanted)
	}
	return nil
}

// Test makes the caller the assignment's Tester.
func Test(ctx context.Context, s *maps.Service, id string) (*View, error) {
	here := checkoutOf(ctx, s.Project)
	apply := func(tx *store.Tx, r *Record) error {
		r.setTesterID(s.Caller.LineageID())
		return r.testableIn(tx, here)
	}
	return report{event: "test", content: s.Caller.LineageID(), apply: apply}.send(ctx, s, id)
}

// Verdict is a Tester's result: passed, failed or incomplete.
type Verdict struct {
	OperationID string  `json:"operationId,omitempty"`
	Verdict     string  `json:"verdict"`
	Summary     string  `json:"summary,omitempty"`
	Checks      []Check `json:"checks"`
}

// Judge records the Tester's verdict. A pass covers every item of the handoff.
func Judge(ctx context.Context, s *maps.Service, id string, verdict Verdict) (*View, error) {
	var event, outcome string
	switch verdict.Verdict {
	case "passed":
		event, outcome = "pass", "success"
	case "failed", "incomplete":
		event, outcome = "fail", "failed"
	default:
		const checks = `[{"id":"1","status":"passed","evidence":"TEXT"}]`
		const form = `{"operationId":"ID","verdict":"passed|failed|incomplete","summary":"TEXT","checks":%s}`
		return nil, invalid("a verdict is "+form, checks)
	}
	here := checkoutOf(ctx, s.Project)
	apply := func(tx *store.Tx, r *Record) error {
		if err := verdict.supportedFor(r.Reports.Handoff); err != nil {
			return err
		}
		r.Reports.Verdict, r.Outcome = &verdict, text.Opt(outcome)
		return r.testableIn(tx, here)
	}
	p := report{event: event, operationID: verdict.OperationID, content: verdict, gist: verdict.findings(), apply: apply}
	return p.send(ctx, s, id)
}

// findings are the summary, and the checks that did not pass. v may be nil.
func (v *Verdict) findings() string {
	if v == nil {
		return ""
	}
	lines := []string{v.Summary}
	for _, c := range v.Checks {
		if c.Status != "passed" {
			lines = append(lines, strings.TrimSpace("Check "+c.ID+" "+c.Status+". "+c.Evidence))
		}
	}
	return text.Clip(strings.TrimSpace(strings.Join(lines, "\n")), maxReport)
}

// supportedFor refuses a pass that leaves out an item of the handoff, or has a check that did not pass.
func (v Verdict) supportedFor(handoff *Handoff) error {
	if v.Verdict != "passed" {
		return nil
	}
	anyFailed := slices.ContainsFunc(v.Checks, func(c Check) bool { return c.Status != "passed" })
	for _, item := range handoff.CITodo.Items {
		covered := slices.ContainsFunc(v.Checks, func(c Check) bool { return c.ID == item.ID })
		if anyFailed || !covered {
			return invalid("a pass needs every check passed, %s among them", item.ID)
		}
	}
	return nil
}
