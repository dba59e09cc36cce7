package dispatch

import (
	"slices"

	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// rivals returns the assignments of r's item that the remote lacks and that cannot stand beside r, the latest first.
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
	// Later ones can follow a settled assignment, unless the race for its end has changed the item under them.
	itemDisputed := overrules && slices.ContainsFunc(slices.Concat(a.overruled, a.news()), step.editsItem)
	if r.in(settled()) && !sameTurn && !itemDisputed {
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
