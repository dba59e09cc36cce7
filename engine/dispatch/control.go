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
	const events = "approve-plan reject-plan retest rework interrupt resume cancel force-cancel complete close"
	if !slices.Contains(strings.Fields(events), event) {
		return nil, invalid("%q is not an action on a task", text.Clip(event, 40))
	}
	if err := checkReason(reason); err != nil {
		return nil, err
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
		replaced, err := r.markItem(tx, s.Caller.Actor, t.to)
		if err != nil {
			return "", false, err
		}
		if r.Stage == ciFailed && t.to == rework { // the verdict goes with its round
			reason = cmp.Or(reason, r.Reports.Verdict.findings())
		}
		r.Reports.Feedback = cmp.Or(reason, r.Reports.Feedback)
		return id, false, r.fire(tx, s.Caller.Actor, t, remarks{Reason: reason, Replaced: replaced})
	})
}

// checkReason lets a reason be left out, but not be blank.
func checkReason(reason string) error {
	if len(reason) > maxReport || reason != "" && strings.TrimSpace(reason) == "" {
		return invalid("a reason says something, in at most %d bytes", maxReport)
	}
	return nil
}

// markItem keeps a TODO's status true as work on it starts again or is given up.
// Rework needs the item to be the assignment's still.
func (r *Record) markItem(tx *store.Tx, actor store.Actor, stage string) (replaced tree.Object, err error) {
	var status string
	switch stage {
	case rework:
		status = "processing"
	case cancelled:
		status = "pending"
	default:
		return nil, nil
	}
	main, err := maps.OpenMain(tx, actor)
	if err != nil {
		return nil, err
	}
	work, err := r.item(main)
	switch {
	case err != nil:
		return nil, err
	case work == nil && stage == rework:
		return nil, r.lostItem()
	case work == nil || r.Kind != "todo" || !tree.Open(work.Item):
		return nil, nil
	}
	if replaced, err = amend(main, work, tree.Object{"status": status}); err != nil {
		return nil, err
	}
	_, err = main.Commit("", "assign")
	return replaced, err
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
	return r.fire(tx, caller.Actor, t, remarks{})
}
