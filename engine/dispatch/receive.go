package dispatch

import (
	"cmp"
	"fmt"
	"slices"

	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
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
	moved, err := a.compare(tx)
	if err != nil {
		return Received{}, err
	}
	result := Received{Moved: len(moved)}
	for _, arrival := range moved {
		lost, err := arrival.take(tx)
		if err != nil {
			return Received{}, err
		}
		result.Lost = append(result.Lost, lost...)
	}
	for _, arrival := range slices.Backward(moved) {
		if err := arrival.fitIntoQueue(tx); err != nil {
			return Received{}, err
		}
	}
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

// compare notes how much the remote has of each assignment, and returns those that bring news, oldest first.
func (a Arrivals) compare(tx *store.Tx) (moved []arrival, err error) {
	for i := range a.Changed {
		theirs := &a.Changed[i]
		ours, err := store.One[Record](tx, "SELECT * FROM dispatches WHERE id = ?", theirs.ID)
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
			moved = append(moved, arrival{theirs, ours, history[:shared:shared], history[shared:]})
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
		winner := a.theirs.History[len(a.kept)]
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
		r.History = columnOf(append(a.kept, a.theirs.History[len(a.kept):]...))
		r.Delivery, r.Losses = a.ours.Delivery, a.ours.Losses
		// No version is used twice here, so a decision on what was shown before is refused.
		r.Version = max(r.Version, a.ours.Version+1)
	}
	for _, s := range a.theirs.History[len(a.kept):] {
		r.noteDelivery(s.By, s.To)
	}
	return r
}

// rivals returns the assignments of r's item that were made here in ignorance of r, the latest first:
// those from its turn on, if one has the same turn, or r is not settled, or the event that settled it is overruled.
func (a arrival) rivals(tx *store.Tx, r *Record) ([]*Record, error) {
	isNew, overrules := a.ours == nil, len(a.overruled) > 0
	if !isNew && !overrules || r.withdrawn() {
		return nil, nil
	}
	const query = `SELECT * FROM dispatches WHERE travel = ? AND item_id = ? AND turn >= max(?, 1)
		ORDER BY turn DESC`
	rivals, err := store.All[*Record](tx, query, neverSent, r.ItemID, r.Turn)
	if err != nil {
		return nil, err
	}
	rivals = slices.DeleteFunc(rivals, (*Record).withdrawn)
	sameTurn := slices.ContainsFunc(rivals, func(rival *Record) bool { return rival.Turn == r.Turn })
	if isNew && !sameTurn && r.in(settled()) { // they came after it
		return nil, nil
	}
	return rivals, nil
}

func (r *Record) giveWayTo(tx *store.Tx, winner *Record) (told string, err error) {
	why := "another clone was first with the task " + winner.ID + " for the same item"
	if told, err = r.undo(tx, r, r.History.items(), why); err != nil {
		return "", err
	}
	return told, r.withdraw(tx, why)
}

// undo takes back what some events of former did to Main, and tells all who made them. The journal keeps former.
func (r *Record) undo(tx *store.Tx, former *Record, steps []step, why string) (told string, err error) {
	if err := former.restoreItem(tx, steps); err != nil {
		return "", err
	}
	const forget = "DELETE FROM reviews WHERE task_id = ? AND result_version >= ?"
	if err := tx.Exec(forget, r.ID, steps[0].Version); err != nil {
		return "", err
	}
	events := make([]string, len(steps))
	for i, s := range steps {
		events[i] = s.Event
	}
	loss := text.Some(events, 5) + " did not count, since " + why
	told = "task " + r.ID + ": " + loss
	entry := store.Entry{Actor: system(), Kind: "sync.lost", Summary: told, Data: former.shared("")}
	if err := tx.Log(entry); err != nil {
		return "", err
	}
	r.Losses = r.Losses.with(loss)
	return told, r.tellAuthors(tx, steps, told)
}

func (r *Record) tellAuthors(tx *store.Tx, steps []step, news string) error {
	var told []string
	for _, s := range steps {
		author, err := sessions.Load(tx, s.SessionID)
		if err != nil {
			return err
		}
		if author == nil || s.Clone != "" || slices.Contains(told, author.LineageID()) {
			continue
		}
		told = append(told, author.LineageID())
		if err := maps.Announce(tx, system(), author.LineageID(), "task", news, r.NodeID); err != nil {
			return err
		}
	}
	return nil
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
