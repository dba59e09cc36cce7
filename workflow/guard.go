package workflow

import (
	"context"
	"fmt"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// Gate is the result of a guard or a transition.
type Gate struct {
	Position
	From string `json:"from"`
	// Event is the transition that was made, if one was.
	Event  string         `json:"event,omitempty"`
	Checks *rules.Outcome `json:"checks,omitempty"`
	Issues []fault.Issue  `json:"issues"`
}

// Guard checks whether a phase's work is complete, and with apply leaves the
// phase. phase may be "" for the current one. A refusal comes with the result.
func (s *Service) Guard(ctx context.Context, name, phase string, apply bool) (*Gate, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	if phase == "" {
		phase = c.Phase
	}
	return s.guard(ctx, c, phase, apply)
}

func (s *Service) guard(ctx context.Context, c *change, phase string, apply bool) (*Gate, error) {
	if err := s.bind(ctx, c); err != nil {
		return nil, err
	}
	if c.Phase != state.Open && c.writable() == nil {
		if err := s.recordNewBases(ctx, c); err != nil {
			return nil, err
		}
	}
	l, err := s.load(ctx, c, thorough)
	if err != nil {
		return nil, err
	}
	outcome := rules.Guard(l.Facts, phase)
	gate := &Gate{Position: s.position(c, l.Facts), From: c.Phase, Checks: &outcome, Issues: outcome.Issues}
	transition, hasExit := state.Exit(phase)
	switch {
	case l.Blocker != nil:
		return gate, c.writable()
	case outcome.Blocked:
		return gate, refusal("CLASSIC_GUARD_CHECK_FAILED", outcome.Issues, "the %s guard of %s refuses: %d of %d conditions hold", phase, c.Name, outcome.Passed, outcome.Total)
	case !apply || !hasExit:
		return gate, nil
	}
	return gate, s.fire(ctx, c, gate, transition, false, l)
}

// Transition fires an event. One that leaves a phase runs that phase's guard first.
func (s *Service) Transition(ctx context.Context, name, event string, userApproved bool) (*Gate, error) {
	transition, err := state.Find(event)
	if err != nil {
		return nil, err
	}
	c, err := s.findWritable(ctx, name, event)
	if err == nil {
		err = transition.Allowed(&c.State, c.Name, userApproved)
	}
	if err != nil {
		return nil, err
	}
	return s.transition(ctx, c, transition, userApproved)
}

func (s *Service) transition(ctx context.Context, c *change, t state.Transition, userApproved bool) (*Gate, error) {
	gate := &Gate{From: c.Phase, Issues: []fault.Issue{}}
	switch {
	case t.Guarded:
		return s.guard(ctx, c, t.From, true)
	case t.Event == "archived":
		archived, err := s.archive(ctx, c, ArchiveOptions{})
		if err != nil {
			return nil, err
		}
		gate.Position, gate.Event = archived.Position, t.Event
		return gate, nil
	case t.Event == "archive-confirm":
		if err := s.mayConfirm(c); err != nil {
			return nil, err
		}
	}
	return gate, s.fire(ctx, c, gate, t, userApproved, nil)
}

func (s *Service) mayConfirm(c *change) error {
	if s.config.Approval == "workbench" && s.actor.Kind != store.Human && c.ArchiveConfirmation != "confirmed" {
		return fault.New("APPROVAL_REQUIRED", "in this project a human confirms each archive in the workbench").Hint("Ask the user to run `comet workbench` and confirm %s, then run `comet archive %[1]s`.", c.Name)
	}
	return nil
}

// fire makes a transition. judged is what its guard passed on, if it has one.
func (s *Service) fire(ctx context.Context, c *change, gate *Gate, t state.Transition, userApproved bool, judged *loaded) error {
	err := s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
		if err := t.Allowed(&r.State, r.Name, userApproved); err != nil {
			return nil, err
		}
		if judged != nil {
			if err := s.stillHolds(tx, c, r, judged); err != nil {
				return nil, err
			}
		}
		t.Apply(&r.State, today(tx))
		summary := t.Event
		if r.Phase != t.From {
			summary = fmt.Sprintf("%s: %s → %s", t.Event, t.From, r.Phase)
		}
		if userApproved {
			summary += ", with the user's approval"
		}
		return &note{"change.transition", summary, nil}, s.follow(tx, r, t.Event, judged)
	})
	if err != nil {
		return err
	}
	gate.Event = t.Event
	gate.Position, err = s.locate(ctx, c, thorough)
	return err
}

// stillHolds refuses, under the write lock, if what a gate judged has changed since.
func (s *Service) stillHolds(tx *store.Tx, c *change, r *row, judged *loaded) error {
	if err := c.unmoved(r); err != nil {
		return err
	}
	_, hash, err := s.tasksFile(r)
	if err != nil {
		return err
	}
	newest := int64(0)
	if len(judged.records) > 0 {
		newest = judged.records[0].ID
	}
	rerun, err := tx.Exists("SELECT 1 FROM evidence WHERE run_id = ? AND id > ? AND provenance = 'runtime'", r.RunID, newest)
	if err == nil && (hash != judged.list.FileHash || rerun && judged.Evidence != nil) {
		return moved(r.Name)
	}
	return err
}

// follow does what an event brings with it besides the change of state.
func (s *Service) follow(tx *store.Tx, r *row, event string, judged *loaded) error {
	switch event {
	case "open-complete":
		list, err := s.mirror(tx, r)
		if err == nil {
			_, err = s.assignIDs(tx, r, list)
		}
		if err != nil {
			return err
		}
		return s.storeBases(tx, r, s.presentBases(r), false)
	case "verify-pass":
		return evidence.Consume(tx, r.RunID, judged.Evidence.Records)
	case "archive-reopen":
		if err := evidence.Consume(tx, r.RunID, nil); err != nil {
			return err
		}
		return tx.Exec("DELETE FROM deliveries WHERE run_id = ?", r.RunID)
	case "preset-escalate":
		r.FixTask = ""
		return tx.CreateFile(s.project.Root, r.file(docs.Design), []byte(docs.Scaffold(docs.Design, r.Name, r.Language)))
	}
	return nil
}
