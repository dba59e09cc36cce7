package dispatch

import (
	"cmp"
	"fmt"
	"slices"

	"comet/engine/sessions"
	"comet/engine/store"
)

// Arrivals are the assignments that have changed on the remote, each checked, and the IDs of those that it has dropped.
type Arrivals struct {
	Changed []Shared
	Dropped []string
}

// Received is what came of some Arrivals.
type Received struct {
	// Moved counts the assignments that are new here, or have new events.
	Moved int
	// Lost says which events of this clone were undone, since another's reached the remote first.
	Lost []string
}

// Receive takes up what other clones have done, before their edits of Main are merged. Where histories have parted
// the remote's stands. It starts no program, and does nothing in the name of this clone's human.
func (a Arrivals) Receive(tx *store.Tx) (Received, error) {
	const drop = "UPDATE dispatches SET travel = ? WHERE id IN (SELECT value FROM json_each(?))"
	if err := tx.Exec(drop, neverSent, store.List[string](a.Dropped)); err != nil {
		return Received{}, err
	}
	// The withdrawn go last: until then, this clone's copy of one that has lost a race is known for a rival.
	var standing, withdrawn []*Shared
	for i := range a.Changed {
		if theirs := &a.Changed[i]; wasWithdrawn(theirs.History) {
			withdrawn = append(withdrawn, theirs)
		} else {
			standing = append(standing, theirs)
		}
	}
	var result Received
	var moved []arrival
	for _, batch := range [][]*Shared{standing, withdrawn} {
		arrivals, err := compare(tx, batch)
		if err != nil {
			return Received{}, err
		}
		for _, arrival := range arrivals {
			lost, err := arrival.take(tx)
			if err != nil {
				return Received{}, err
			}
			result.Lost = append(result.Lost, lost...)
		}
		moved = append(moved, arrivals...)
	}
	for _, arrival := range slices.Backward(moved) {
		if err := arrival.fitIntoQueue(tx); err != nil {
			return Received{}, err
		}
	}
	result.Moved = len(moved)
	return result, nil
}

// arrival is an assignment of which the remote has events that this clone lacks.
type arrival struct {
	theirs *Shared
	// ours is nil if it is new here.
	ours *Record
	// kept are the events that both have, and overruled those that only this clone has.
	kept, overruled []step
}

// news are the events that only the remote has. There is at least one, unless the assignment is new here.
func (a arrival) news() []step { return a.theirs.History[len(a.kept):] }

// compare notes how much the remote has of each assignment, and returns those that bring news, oldest first.
func compare(tx *store.Tx, changed []*Shared) (moved []arrival, err error) {
	for _, theirs := range changed {
		ours, err := lookUp(tx, theirs.ID)
		if err != nil {
			return nil, err
		}
		if ours == nil {
			moved = append(moved, arrival{theirs: theirs})
			continue
		}
		history := ours.History.items()
		shared := sharedSteps(history, theirs.History)
		if shared < len(theirs.History) {
			overruled := history[shared:]
			if wasWithdrawn(theirs.History) { // both have come to the same end, so that event is no loss
				overruled = slices.DeleteFunc(slices.Clone(overruled), step.withdraws)
			}
			moved = append(moved, arrival{theirs, ours, history[:shared:shared], overruled})
		}
		travel := sent
		if shared < len(history) {
			travel = sentInPart
		}
		if err := tx.Exec("UPDATE dispatches SET travel = ? WHERE id = ?", travel, ours.ID); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(moved, func(a, b arrival) int { return cmp.Compare(a.theirs.madeAt(), b.theirs.madeAt()) })
	return moved, nil
}

func (s *Shared) madeAt() string {
	if len(s.History) == 0 {
		return s.Updated
	}
	return s.History[0].At
}

// take replaces this clone's assignment by the remote's, and returns what is lost by that.
func (a arrival) take(tx *store.Tx) (lost []string, err error) {
	r := a.merged(tx)
	rivals, err := a.rivals(tx, r)
	if err != nil {
		return nil, err
	}
	for _, rival := range rivals {
		told, err := rival.giveWayTo(tx, r)
		if err != nil {
			return nil, err
		}
		lost = append(lost, told)
	}
	if len(a.overruled) > 0 {
		winner := a.news()[0]
		why := fmt.Sprintf("%s in %s came first, and the task is %s", winner.Event, winner.Clone, r.Stage)
		told, err := r.undo(tx, a.ours, a.overruled, why)
		if err != nil {
			return nil, err
		}
		lost = append(lost, told)
	}
	if err := tx.Put("dispatches", "id", r); err != nil {
		return nil, err
	}
	if a.ours == nil && r.in(over()) { // a clone's first sync brings all that ever was
		return lost, nil
	}
	return lost, r.announce(tx, system())
}

// merged is the remote's assignment, with what only this clone knows of it.
func (a arrival) merged(tx *store.Tx) *Record {
	r := a.theirs.asRecord()
	r.Travel, r.Delivery, r.Losses = sent, stored, columnOf[string](nil)
	r.UpdatedAt = min(r.UpdatedAt, tx.Timestamp()) // the other clock may be ahead
	if a.ours != nil {
		r.History = columnOf(append(a.kept, a.news()...))
		r.Delivery, r.Losses = a.ours.Delivery, a.ours.Losses
		// No version is used twice here, so a decision on what was shown before is refused.
		r.Version = max(r.Version, a.ours.Version+1)
	}
	for _, s := range a.news() {
		r.noteDelivery(s.By, s.To)
	}
	return r
}

// fitIntoQueue keeps a Session of this clone to one assignment at a time, which other clones cannot know to do.
func (a arrival) fitIntoQueue(tx *store.Tx) error {
	if holder, err := sessions.Holder(tx, a.theirs.Executor); err != nil || holder == nil {
		return err
	}
	r, err := load(tx, a.theirs.ID)
	if err != nil {
		return err
	}
	waits, err := r.queueIfBusy(tx)
	if err != nil {
		return err
	}
	if waits {
		return r.saveAndAnnounce(tx, system())
	}
	return promote(tx, r.lineageID())
}
