package signals

import (
	"strings"

	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// admits refuses a second, different classification. The current work may still turn out to be something to keep.
func (s *Signal) admits(kind string) error {
	if s.Kind == "" || s.Kind == kind || s.Kind == CurrentWork && kind != Ignore {
		return nil
	}
	return fault.New("SIGNAL_CONFLICT", "%s is already resolved as %s", s.ID, s.Kind).
		Hint("For a prompt with several intentions, record the others without --signal; " +
			"next time use `comet split-signal` first.")
}

func (s *Signal) resolve(tx *store.Tx, caller sessions.Caller, kind, itemID string) error {
	if err := s.admits(kind); err != nil || s.Kind == kind {
		return err
	}
	s.Status, s.Kind, s.ItemID = "resolved", kind, itemID
	if err := s.save(tx); err != nil {
		return err
	}
	// The journal is shared, so it names the signal and never quotes the prompt.
	return tx.Log(store.Entry{
		Actor:   caller.Actor,
		Kind:    "signal.resolve",
		Subject: sessions.Subject(s.lineageID()),
		Summary: s.ID + " is resolved as " + kind,
	})
}

// Resolve classifies signals as CurrentWork or Ignore: all of them, or none.
func Resolve(tx *store.Tx, caller sessions.Caller, kind string, ids []string) ([]*Signal, error) {
	resolved := make([]*Signal, len(ids))
	for i, id := range ids {
		signal, err := find(tx, caller, id)
		if err != nil {
			return nil, err
		}
		if err := signal.resolve(tx, caller, kind, ""); err != nil {
			return nil, err
		}
		resolved[i] = signal
	}
	return resolved, nil
}

// ResolveAll classifies every pending signal of the caller's.
func ResolveAll(tx *store.Tx, caller sessions.Caller, kind string) ([]*Signal, error) {
	lineage, err := caller.OwnLineage(tx)
	if err != nil {
		return nil, err
	}
	pending, err := Pending(tx, lineage.ID)
	if err != nil {
		return nil, err
	}
	resolved := make([]*Signal, len(pending))
	for i := range pending {
		resolved[i] = &pending[i]
		if err := resolved[i].resolve(tx, caller, kind, ""); err != nil {
			return nil, err
		}
	}
	return resolved, nil
}

// ResolveNewest takes the latest prompt for the work that is just being started, if it is still pending and whole.
func ResolveNewest(tx *store.Tx, caller sessions.Caller) error {
	const query = `SELECT * FROM signals
		WHERE rowid = (SELECT max(rowid) FROM signals WHERE seat = ?) AND kind = '' AND parent_id = ''`
	newest, err := store.One[Signal](tx, query, caller.LineageID())
	if err != nil || newest == nil {
		return err
	}
	return newest.resolve(tx, caller, CurrentWork, "")
}

// ResolveUnder takes the prompts that arrived while a change was selected for part of it, now that it has ended.
// One that the agent has split off is an intention of its own, and stays.
func ResolveUnder(tx *store.Tx, actor store.Actor, runID string) error {
	const update = "UPDATE signals SET status = 'resolved', kind = ? WHERE run_id = ? AND status = 'pending'"
	resolved, err := tx.Changed(update, CurrentWork, runID)
	if err != nil || resolved == 0 {
		return err
	}
	summary := "resolved " + text.Count(resolved, "signal") + " as this change"
	return tx.Log(store.Entry{Actor: actor, Kind: "signal.resolve", Subject: runID, Summary: summary})
}

// Parts is the input of Split.
type Parts struct {
	Items []string `json:"items"`
}

func (p Parts) valid() bool {
	seen := map[string]bool{}
	for _, item := range p.Items {
		if strings.TrimSpace(item) == "" || seen[item] {
			return false
		}
		seen[item] = true
	}
	return len(p.Items) >= 2 && len(p.Items) <= 20
}

// Split replaces a prompt that has several intentions with one pending signal for each.
func Split(tx *store.Tx, caller sessions.Caller, id string, parts Parts) ([]Signal, error) {
	if !parts.valid() {
		return nil, fault.New("INVALID_ARGUMENT", "a signal splits into 2 to 20 different, non-blank items").
			Hint(`Give {"items":["fix the crash now","add shortcuts later"]}.`)
	}
	parent, err := find(tx, caller, id)
	if err != nil {
		return nil, err
	}
	_, _, err = store.Once(tx, "split", parent.ID, parts.Items, func() (*bool, error) {
		for _, item := range parts.Items {
			child := newSignal(tx, caller, parent.ID, item)
			child.ParentID = parent.ID
			if err := child.save(tx); err != nil {
				return nil, err
			}
		}
		return new(true), parent.resolve(tx, caller, split, "")
	})
	if fault.Is(err, "ID_REUSED") {
		return nil, fault.New("SIGNAL_CONFLICT", "%s is already split, into other items", parent.ID).
			Hint("List its pending parts with `comet plan-status`.")
	}
	if err != nil {
		return nil, err
	}
	const children = "SELECT * FROM signals WHERE seat = ? AND parent_id = ? ORDER BY rowid"
	return store.All[Signal](tx, children, caller.LineageID(), parent.ID)
}
