package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// report fires an event that carries content, once: a retry returns the task, and
// changed content is refused. Without an operation ID, a task has one such report in each round.
func report(ctx context.Context, s *maps.Service, id, event, operationID string, content any, apply func(*store.Tx, *Record) error) (*View, error) {
	if len(text.Encode(content)) > 10*maxReport {
		return nil, fault.New("TOO_LARGE", "a report is at most %d bytes", 10*maxReport).Hint("Name logs by their path instead of quoting them.")
	}
	if operationID != "" {
		if err := store.CheckOperationID(operationID); err != nil {
			return nil, err
		}
	}
	return run(ctx, s, func(tx *store.Tx) (string, bool, error) {
		task, err := load(tx, id)
		if err != nil {
			return "", false, err
		}
		t, _, refused := task.find(tx, s.Caller, event)
		if refused != nil && !fault.Is(refused, "CONFLICT") {
			return "", false, refused
		}
		_, duplicate, err := store.Once(tx, "task:"+id, cmp.Or(operationID, fmt.Sprint(event, ":", task.Round)), []any{event, content}, func() (*bool, error) {
			if refused != nil {
				return nil, refused
			}
			if err := apply(tx, task); err != nil {
				return nil, err
			}
			return new(true), task.fire(tx, s.Caller, t)
		})
		return id, duplicate, err
	})
}

// Start reports that the Session has begun a task.
func Start(ctx context.Context, s *maps.Service, id string) (*View, error) {
	return report(ctx, s, id, "start", "", nil, func(*store.Tx, *Record) error { return nil })
}

// Finish reports a task's result: success, failed or cancelled. Success means only that it awaits review.
func Finish(ctx context.Context, s *maps.Service, id, outcome, summary string) (*View, error) {
	if strings.TrimSpace(summary) == "" || len(summary) > maxReport {
		return nil, invalid("the summary says what was done and how it was checked, in at most %d bytes", maxReport)
	}
	if !in(outcome, "success failed cancelled") {
		return nil, invalid("the outcome is success, failed or cancelled")
	}
	return report(ctx, s, id, "finish", "", []string{outcome, summary}, func(_ *store.Tx, task *Record) error {
		task.Outcome, task.Summary = text.Opt(outcome), text.Opt(summary)
		return nil
	})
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

// SubmitPlan asks for the approval of a reviewed task's plan.
func SubmitPlan(ctx context.Context, s *maps.Service, id string, request PlanRequest) (*View, error) {
	if len(request.Content.Paths) == 0 || len(request.Content.Steps) == 0 {
		return nil, invalid(`a plan is {"operationId":"ID","content":{"paths":["src/"],"steps":["STEP"]}}`)
	}
	return report(ctx, s, id, "plan", request.OperationID, request.Content, func(_ *store.Tx, task *Record) error {
		task.Reports.Plan = &request.Content
		return nil
	})
}

// Handoff is an Executor's finished commit, and what the Tester is to check.
type Handoff struct {
	OperationID string `json:"operationId,omitempty"`
	// Summary becomes the memory; without one, the experiences do.
	Summary string `json:"summary,omitempty"`
	CITodo  struct {
		Items []Check `json:"items"`
	} `json:"ciTodo"`
	UnitTests   any `json:"unitTests,omitempty"`
	Experiences any `json:"experiences,omitempty"`
	// Commit is filled in by comet.
	Commit string `json:"commit,omitempty"`
}

// Check is one thing to verify, and in a verdict how it went.
type Check struct {
	ID          string `json:"id"`
	Description string `json:"description,omitempty"`
	Status      string `json:"status,omitempty"`
	Evidence    string `json:"evidence,omitempty"`
}

func (h *Handoff) memory() string {
	parts := []string{h.Summary}
	if experiences, isList := h.Experiences.([]any); h.Summary == "" && isList {
		for _, experience := range experiences {
			plain, _ := experience.(string)
			parts = append(parts, cmp.Or(plain, text.Encode(experience)))
		}
	} else if plain, _ := h.Experiences.(string); h.Summary == "" {
		parts = append(parts, plain)
	}
	return text.Clip(strings.TrimSpace(strings.Join(parts, "\n")), maxReport)
}

// cleanCommit returns the caller's commit, with an error unless the worktree holds exactly that.
func cleanCommit(ctx context.Context, s *maps.Service) (string, error) {
	p := s.Project
	if p.Repo == nil {
		return "", fault.New("NOT_A_REPOSITORY", "a reviewed task is tested by its commit").Hint("Use the mode session outside Git.")
	}
	dirty, err := git.Dirty(ctx, p.Repo, p.Dir())
	commit := git.Head(ctx, p.Dir())
	if len(dirty) > 0 || commit == "" {
		return commit, fault.New("WORKTREE_DIRTY", "not committed: %s", text.Some(dirty, 5)).Hint("Commit the work, keep the report's JSON outside the worktree or pass it on standard input, then run this again.")
	}
	return commit, err
}

// HandOff gives a clean commit to the Testers.
func HandOff(ctx context.Context, s *maps.Service, id string, handoff Handoff) (*View, error) {
	ids := map[string]bool{}
	for _, item := range handoff.CITodo.Items {
		if item.ID != "" && item.Description != "" {
			ids[item.ID] = true
		}
	}
	if len(ids) == 0 || len(ids) != len(handoff.CITodo.Items) || handoff.memory() == "" || handoff.Commit != "" {
		return nil, invalid(`a handoff is {"operationId":"ID","summary":"RESULT","ciTodo":{"items":[{"id":"1","description":"WHAT TO CHECK"}]}}, each item with its own id`)
	}
	var dirty error
	handoff.Commit, dirty = cleanCommit(ctx, s) // part of the content: after another commit it is no longer a retry
	return report(ctx, s, id, "handoff", handoff.OperationID, handoff, func(_ *store.Tx, task *Record) error {
		task.Reports.Handoff, task.Reports.Verdict, task.Summary = &handoff, nil, text.Opt(handoff.memory())
		return dirty
	})
}

// testable refuses a Tester that is in the Executor's worktree, or not on its commit.
func (task *Record) testable(tx *store.Tx, s *maps.Service, commit string, dirty error) error {
	author, err := holderOf(tx, task.Seat)
	wanted := task.Reports.Handoff.Commit
	switch {
	case err != nil:
		return err
	case author.Worktree == s.Project.Dir():
		return fault.New("WRONG_WORKTREE", "a Tester works in a worktree of its own").Hint("Run `git worktree add --detach DIR %s`, go there, and run `comet workbench --rebind`.", wanted)
	case dirty == nil && commit != wanted:
		return fault.New("CONFLICT", "this worktree is not at the commit that was handed off").Hint("Run `git switch --detach %s`.", wanted)
	}
	return dirty
}

// Test makes the caller the task's Tester.
func Test(ctx context.Context, s *maps.Service, id string) (*View, error) {
	commit, dirty := cleanCommit(ctx, s)
	return report(ctx, s, id, "test", "", s.Caller.Seat, func(tx *store.Tx, task *Record) error {
		task.TesterSeat = s.Caller.Seat
		return task.testable(tx, s, commit, dirty)
	})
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
	event := map[string]string{"passed": "pass", "failed": "fail", "incomplete": "fail"}[verdict.Verdict]
	if event == "" {
		return nil, invalid(`a verdict is {"operationId":"ID","verdict":"passed|failed|incomplete","summary":"TEXT","checks":[{"id":"1","status":"passed","evidence":"TEXT"}]}`)
	}
	commit, dirty := cleanCommit(ctx, s)
	return report(ctx, s, id, event, verdict.OperationID, verdict, func(tx *store.Tx, task *Record) error {
		for _, item := range task.Reports.Handoff.CITodo.Items {
			covered := slices.ContainsFunc(verdict.Checks, func(c Check) bool { return c.ID == item.ID })
			if event == "pass" && (!covered || slices.ContainsFunc(verdict.Checks, func(c Check) bool { return c.Status != "passed" })) {
				return invalid("a pass needs every check passed, %s among them", item.ID)
			}
		}
		if task.Reports.Verdict, task.Outcome = &verdict, "failed"; event == "pass" {
			task.Outcome = "success"
		}
		return task.testable(tx, s, commit, dirty)
	})
}

// Control fires an event that carries no content but a reason. Repeating it changes nothing.
func Control(ctx context.Context, s *maps.Service, id, event, reason string) (*View, error) {
	if !in(event, "approve-plan reject-plan rework interrupt resume cancel force-cancel complete close") || len(reason) > maxReport {
		return nil, invalid("%q is not an action on a task, or the reason is over %d bytes", text.Clip(event, 40), maxReport)
	}
	return run(ctx, s, func(tx *store.Tx) (string, bool, error) {
		task, err := load(tx, id)
		if err != nil {
			return "", false, err
		}
		t, repeated, err := task.find(tx, s.Caller, event)
		if repeated {
			return id, true, nil
		}
		if err == nil {
			err = task.markItem(tx, s.Caller.Actor, t.to)
		}
		if err != nil {
			return "", false, err
		}
		task.Reports.Feedback = cmp.Or(reason, task.Reports.Feedback)
		return id, false, task.fire(tx, s.Caller, t)
	})
}

// Interrupt reports that a Session's turn was cut short while it was executing a task, if it was.
func Interrupt(tx *store.Tx, caller sessions.Caller) error {
	task, err := store.One[Record](tx, "SELECT * FROM dispatches WHERE seat = ? AND stage IN ('executing', 'resuming')", caller.Seat)
	if task == nil {
		return err
	}
	t, _, err := task.find(tx, caller, "interrupt")
	if err != nil {
		return err
	}
	return task.fire(tx, caller, t)
}
