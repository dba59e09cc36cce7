package dispatch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Control fires an event that carries no content but a reason. Repeating it changes nothing.
func Control(ctx context.Context, s *maps.Service, id, event, reason string) (*View, error) {
	return ControlShown(ctx, s, id, event, reason, 0)
}

// ControlShown is Control, provided that the assignment is at the version that was shown. 0 stands for any.
func ControlShown(ctx context.Context, s *maps.Service, id, event, reason string, version int) (*View, error) {
	events := strings.Fields("approve-plan reject-plan rework interrupt resume cancel force-cancel complete close")
	if !slices.Contains(events, event) || len(reason) > maxReport {
		const message = "%q is not an action on a task, or the reason is over %d bytes"
		return nil, invalid(message, text.Clip(event, 40), maxReport)
	}
	return commitAndWake(ctx, s, func(tx *store.Tx) (string, bool, error) {
		r, err := load(tx, id)
		if err != nil {
			return "", false, err
		}
		theirs, err := r.optionsOf(tx, s.Caller, event)
		if err != nil {
			return "", false, err
		}
		if theirs.repeated(r) {
			return id, true, nil
		}
		if version != 0 && version != r.Version {
			return "", false, fault.New("VERSION_CONFLICT", "the task has changed since you looked at it").
				Hint("Look again, then decide.")
		}
		t, err := theirs.choose(r)
		if err != nil {
			return "", false, err
		}
		if err := r.markItem(tx, s.Caller.Actor, t.to); err != nil {
			return "", false, err
		}
		r.Reports.Feedback = cmp.Or(reason, r.Reports.Feedback)
		return id, false, r.fire(tx, s.Caller, t)
	})
}

// markItem keeps a TODO's status true as work on it starts again or is given up.
// Rework needs the item to be the assignment's still.
func (r *Record) markItem(tx *store.Tx, actor store.Actor, stage string) error {
	var status string
	switch stage {
	case rework:
		status = "processing"
	case cancelled:
		status = "pending"
	default:
		return nil
	}
	main, err := maps.OpenMain(tx, actor)
	if err != nil {
		return err
	}
	work, err := r.item(main)
	switch {
	case err != nil:
		return err
	case work == nil && stage == rework:
		return r.lostItem()
	case work == nil || r.Kind != "todo" || !tree.Open(work.Item):
		return nil
	}
	if err := main.Amend(work, tree.Object{"status": status}); err != nil {
		return err
	}
	_, err = main.Commit("", "assign")
	return err
}

// item returns the assignment's item in Main, or nil if that was deleted or assigned anew.
func (r *Record) item(main *maps.Map) (*maps.WorkItem, error) {
	work, err := main.FindWork(r.ItemID)
	if err != nil || work == nil || latestAssignment(work) != r.ID {
		return nil, err
	}
	return work, nil
}

func (r *Record) lostItem() error {
	return fault.New("CONFLICT", "%s was deleted or assigned anew", r.ItemID).Hint("Cancel this task.")
}

// Interrupt reports that a Session's turn was cut short while it was executing an assignment, if it was.
func Interrupt(tx *store.Tx, caller sessions.Caller) error {
	r, err := oldestIn(tx, caller.LineageID(), stages{executing, resuming})
	if err != nil || r == nil {
		return err
	}
	t, err := r.find(tx, caller, "interrupt")
	if err != nil {
		return err
	}
	return r.fire(tx, caller, t)
}
