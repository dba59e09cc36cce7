package dispatch

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// event changes an assignment, unless it is a duplicate.
type event func(*store.Tx) (id string, duplicate bool, err error)

// commit runs an event in a transaction, and returns the assignment as it is then.
func commit(ctx context.Context, s *maps.Service, do event) (*View, error) {
	return store.Update(ctx, s.DB, func(tx *store.Tx) (*View, error) {
		id, duplicate, err := do(tx)
		if err != nil {
			return nil, err
		}
		r, err := load(tx, id)
		if err != nil {
			return nil, err
		}
		view, err := r.view(tx)
		if err != nil {
			return nil, err
		}
		view.Duplicate = duplicate
		return view, LocateAttachments(tx, s.Project, view)
	})
}

// commitAndWake is commit, and then wakes the Session if it has news.
func commitAndWake(ctx context.Context, s *maps.Service, do event) (*View, error) {
	view, err := commit(ctx, s, do)
	if err != nil {
		return nil, err
	}
	err = wake(ctx, s.DB, runtime.GOOS, view)
	if view.awaitsSync() && !s.Caller.Human() { // a person's workbench syncs by itself
		view.addNotice("Other clones hear of this at the next sync: run `comet sync`.")
	}
	return view, err
}

// roleOf returns "" for the human.
func roleOf(tx *store.Tx, caller sessions.Caller) (string, error) {
	if caller.Human() {
		return "", nil
	}
	return caller.Role(tx)
}

// parts returns what the caller is to an assignment. Nobody controls or tests its own work.
func (r *Record) parts(tx *store.Tx, caller sessions.Caller) ([]string, error) {
	role, err := roleOf(tx, caller)
	switch {
	case err != nil:
		return nil, err
	case caller.Human():
		return []string{human, controller}, nil
	case caller.LineageID() == r.lineageID():
		return []string{executor}, nil
	case role == sessions.Coordinator:
		return []string{controller}, nil
	case role == sessions.Tester && (r.testerID() == "" || r.testerID() == caller.LineageID()):
		return []string{tester}, nil
	}
	return nil, fault.New("FORBIDDEN", "%s is another Session's task", r.ID).
		Hint("List your own with `comet map task list`.")
}

// options are the transitions that one caller has for one event, whatever the stage. There is at least one.
type options []transition

// optionsOf refuses a caller for whom the event is not.
func (r *Record) optionsOf(tx *store.Tx, caller sessions.Caller, event string) (options, error) {
	parts, err := r.parts(tx, caller)
	if err != nil {
		return nil, err
	}
	theirs := slices.DeleteFunc(transitions(), func(t transition) bool {
		return t.event != event || !slices.Contains(parts, t.by)
	})
	if len(theirs) == 0 {
		return nil, r.refusal("FORBIDDEN", "%s is not for this task's %s", event, parts[0])
	}
	return theirs, nil
}

// choose returns the transition that starts from the assignment's stage.
func (o options) choose(r *Record) (transition, error) {
	for _, t := range o {
		if t.fits(r) {
			return t, nil
		}
	}
	return transition{}, r.refusal("CONFLICT", "a %s task that is %s cannot take %s", r.Mode, r.Stage, o[0].event)
}

// repeated reports whether the event has had its effect already.
func (o options) repeated(r *Record) bool {
	fits := slices.ContainsFunc(o, func(t transition) bool { return t.fits(r) })
	reached := slices.ContainsFunc(o, func(t transition) bool { return t.reached(r) })
	return reached && !fits
}

// find returns the caller's transition for an event.
func (r *Record) find(tx *store.Tx, caller sessions.Caller, event string) (transition, error) {
	theirs, err := r.optionsOf(tx, caller, event)
	if err != nil {
		return transition{}, err
	}
	return theirs.choose(r)
}

func (r *Record) refusal(code, format string, args ...any) error {
	return fault.New(code, format, args...).Hint("%s", cmp.Or(r.next(), "The task is over."))
}

// fire makes a transition, tells those who must act next, and lets the Session's next assignment out of the queue.
func (r *Record) fire(tx *store.Tx, actor store.Actor, t transition, said remarks) error {
	r.record(tx, actor, t, said)
	if t.to == assigned || t.to == rework {
		if _, err := r.queueIfBusy(tx); err != nil {
			return err
		}
	}
	if err := r.saveAndAnnounce(tx, actor); err != nil {
		return err
	}
	if r.in(occupying()) {
		return nil
	}
	return promote(tx, r.lineageID())
}

// record makes a transition, and adds it to the history.
func (r *Record) record(tx *store.Tx, actor store.Actor, t transition, said remarks) {
	from := r.Stage
	r.advance(t)
	r.noteDelivery(t.by, r.Stage)
	r.History = r.History.with(step{
		ID:        text.RandomID(12),
		Event:     t.event,
		By:        t.by,
		From:      from,
		To:        r.Stage,
		Version:   r.Version,
		At:        tx.Timestamp(),
		SessionID: actor.SessionID,
		remarks:   said,
	})
}

func (r *Record) advance(t transition) {
	from := r.Stage
	r.Stage = t.to
	switch t.to {
	case back:
		r.Stage = r.Prior
	case queued, interrupted:
		if from != resuming {
			r.Prior = from
		}
	case planRejected:
		r.Round++
	case planReady:
		if from == planRejected {
			r.Reports.Feedback = ""
		}
		r.Reports.Handoff, r.Reports.Verdict = nil, nil // those of the round that was sent back
	case finished, awaitingCI: // the feedback was on an earlier result
		r.Reports.Feedback = ""
		r.setTesterID("")
	case rework:
		r.Round++
		r.Outcome, r.Summary = "", ""
		r.setTesterID("")
	}
}

// noteDelivery keeps track of whether the Executor knows of an event that has led to a stage.
func (r *Record) noteDelivery(by, stage string) {
	if by == executor {
		r.Delivery = received
	} else if slices.Contains(needsExecutor(), stage) {
		r.Delivery = stored
	}
}

func (r *Record) saveAndAnnounce(tx *store.Tx, actor store.Actor) error {
	if err := r.save(tx); err != nil {
		return err
	}
	return r.announce(tx, actor)
}

// announce puts the new stage in the inbox of all whom it concerns.
func (r *Record) announce(tx *store.Tx, actor store.Actor) error {
	audience, err := r.audience(tx)
	if err != nil {
		return err
	}
	stage := r.Stage
	if clone := r.movedIn(); clone != "" {
		stage += ", says " + clone
	}
	news := "task " + r.ID + " is " + stage + " (see `comet map task list`): " + text.Clip(r.Title, 120)
	for _, lineageID := range audience {
		if err := maps.Announce(tx, actor, lineageID, "task", news, r.NodeID); err != nil {
			return err
		}
	}
	return nil
}

// audience is the lineages of the Executor, the Tester and the Coordinators, and of all Testers if it awaits one.
func (r *Record) audience(tx *store.Tx) ([]string, error) {
	roles := []string{sessions.Coordinator}
	if r.Stage == awaitingCI {
		roles = append(roles, sessions.Tester)
	}
	ids, err := sessions.LineagesWithRole(tx, roles...)
	if err != nil {
		return nil, err
	}
	ids = append(ids, r.lineageID())
	if r.testerID() != "" {
		ids = append(ids, r.testerID())
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
