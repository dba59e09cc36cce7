// Package signals keeps each prompt until the agent has said what it was: a
// task, a TODO, a bug, or nothing to keep.
package signals

import (
	"cmp"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// The kinds that a signal is resolved as.
const (
	CurrentWork = "task"
	Ignore      = "ignore"
	todo        = "todo"
	badCase     = "bad-case"
	split       = "split"
)

// Signal is one prompt, or one part of it.
type Signal struct {
	ID         string `db:"id" json:"id"`
	Seat       string `db:"seat" json:"-"`
	SessionID  string `db:"session_id" json:"-"`
	TurnID     string `db:"turn_id" json:"turn_id"`
	ParentID   string `db:"parent_id" json:"parent_id,omitempty"`
	PromptHash string `db:"prompt_hash" json:"prompt_hash"`
	Preview    string `db:"preview" json:"preview"`
	Status     string `db:"status" json:"status"`
	Kind       string `db:"kind" json:"kind,omitempty"`
	// ItemID is the TODO or bug that it became.
	ItemID    string `db:"item_id" json:"item_id,omitempty"`
	CreatedAt string `db:"created_at" json:"created_at"`
}

func newSignal(tx *store.Tx, caller sessions.Caller, turn, prompt string) *Signal {
	preview := []rune(text.Clip(strings.TrimSpace(prompt), 2000))
	return &Signal{ID: "SIG-" + text.Hash(text.Encode([]string{caller.SessionID, turn, prompt}))[:20], Seat: caller.Seat, SessionID: caller.SessionID,
		TurnID: turn, PromptHash: text.Hash(prompt), Preview: string(preview[:min(len(preview), 400)]), Status: "pending", CreatedAt: tx.Timestamp()}
}

// Store keeps a prompt. The same turn delivered twice is one signal; without a turn ID, each prompt is a new one.
func Store(tx *store.Tx, caller sessions.Caller, turn, prompt string) (*Signal, error) {
	signal := newSignal(tx, caller, cmp.Or(turn, text.RandomID(12)), prompt)
	if stored, err := store.One[Signal](tx, "SELECT * FROM signals WHERE id = ?", signal.ID); stored != nil || err != nil {
		return stored, err
	}
	return signal, tx.Put("signals", "id", signal)
}

// Pending returns a seat's unresolved signals, oldest first.
func Pending(tx *store.Tx, seat string) ([]Signal, error) {
	return store.All[Signal](tx, "SELECT * FROM signals WHERE seat = ? AND status = 'pending' ORDER BY rowid", seat)
}

// RequireNonePending refuses to start or finish a plan while a prompt is unaccounted for.
func RequireNonePending(tx *store.Tx, seat string) error {
	pending, err := Pending(tx, seat)
	if len(pending) == 0 {
		return err
	}
	var issues []fault.Issue
	var ids []string
	for _, signal := range pending[:min(len(pending), 20)] {
		issues, ids = append(issues, fault.Issue{Code: "SIGNAL_PENDING", Message: signal.ID + ": " + text.Clip(text.OneLine(signal.Preview), 100)}), append(ids, signal.ID)
	}
	rest := "--signal " + strings.Join(ids, ",")
	if len(pending) > len(ids) {
		rest = "--all"
	}
	return fault.New("SIGNALS_PENDING", "%s of the user's still to be classified", text.Count(len(pending), "prompt")).Listing(issues).
		Hint("Use `comet record-todo` or `comet record-bad-case` for what must be kept, and for the rest `comet resolve-signal --kind task|ignore %s`.", rest)
}

// find returns a signal of the caller's seat.
func find(tx *store.Tx, caller sessions.Caller, id string) (*Signal, error) {
	if _, err := caller.OwnLineage(tx); err != nil {
		return nil, err
	}
	signal, err := store.One[Signal](tx, "SELECT * FROM signals WHERE id = ? AND seat = ?", id, caller.Seat)
	if signal == nil && err == nil {
		err = fault.New("SIGNAL_NOT_FOUND", "this Session has no signal %q", text.Clip(id, 60)).Hint("List the pending ones with `comet plan-status`.")
	}
	return signal, err
}

// admits refuses a second, different classification. A task may still turn out to be something to keep.
func (s *Signal) admits(kind string) error {
	if s.Kind == "" || s.Kind == kind || s.Kind == CurrentWork && kind != Ignore {
		return nil
	}
	return fault.New("SIGNAL_CONFLICT", "%s is already resolved as %s", s.ID, s.Kind).Hint("For a prompt with several intentions, record the others without --signal; next time use `comet split-signal` first.")
}

func (s *Signal) resolve(tx *store.Tx, caller sessions.Caller, kind, itemID string) error {
	if err := s.admits(kind); err != nil || s.Kind == kind {
		return err
	}
	s.Status, s.Kind, s.ItemID = "resolved", kind, itemID
	// The journal is shared, so it names the signal and never quotes the prompt.
	return cmp.Or(tx.Put("signals", "id", s), tx.Log(store.Entry{Actor: caller.Actor, Kind: "signal.resolve", Subject: "seat:" + s.Seat, Summary: s.ID + " is resolved as " + kind}))
}

// Resolve classifies signals as CurrentWork or Ignore: all of them, or none.
func Resolve(tx *store.Tx, caller sessions.Caller, kind string, ids []string) ([]*Signal, error) {
	resolved := make([]*Signal, len(ids))
	for i, id := range ids {
		signal, err := find(tx, caller, id)
		if err == nil {
			err = signal.resolve(tx, caller, kind, "")
		}
		if resolved[i] = signal; err != nil {
			return nil, err
		}
	}
	return resolved, nil
}

// ResolveAll classifies every pending signal of the caller's.
func ResolveAll(tx *store.Tx, caller sessions.Caller, kind string) ([]*Signal, error) {
	if _, err := caller.OwnLineage(tx); err != nil {
		return nil, err
	}
	ids, err := store.All[string](tx, "SELECT id FROM signals WHERE seat = ? AND status = 'pending' ORDER BY rowid", caller.Seat)
	if err != nil {
		return nil, err
	}
	return Resolve(tx, caller, kind, ids)
}

// ResolveNewest takes the latest prompt for the task that is just being started, if it is still pending and whole.
func ResolveNewest(tx *store.Tx, caller sessions.Caller) error {
	newest, err := store.One[Signal](tx, "SELECT * FROM signals WHERE rowid = (SELECT max(rowid) FROM signals WHERE seat = ?) AND kind = '' AND parent_id = ''", caller.Seat)
	if newest == nil {
		return err
	}
	return newest.resolve(tx, caller, CurrentWork, "")
}

// Parts is the input of Split.
type Parts struct {
	Items []string `json:"items"`
}

// Split replaces a prompt that has several intentions with one pending signal for each.
func Split(tx *store.Tx, caller sessions.Caller, id string, parts Parts) ([]Signal, error) {
	items := parts.Items
	if len(items) < 2 || len(items) > 20 || slices.ContainsFunc(items, func(item string) bool { return strings.TrimSpace(item) == "" }) ||
		len(slices.Compact(slices.Sorted(slices.Values(items)))) < len(items) {
		return nil, fault.New("INVALID_ARGUMENT", "a signal splits into 2 to 20 different, non-blank items").Hint(`Give {"items":["fix the crash now","add shortcuts later"]}.`)
	}
	parent, err := find(tx, caller, id)
	if err != nil {
		return nil, err
	}
	_, _, err = store.Once(tx, "split", parent.ID, items, func() (*bool, error) {
		for _, item := range items {
			child := newSignal(tx, caller, parent.ID, item)
			child.ParentID = parent.ID
			if err := tx.Put("signals", "id", child); err != nil {
				return nil, err
			}
		}
		return new(true), parent.resolve(tx, caller, split, "")
	})
	if fault.Is(err, "ID_REUSED") {
		return nil, fault.New("SIGNAL_CONFLICT", "%s is already split, into other items", parent.ID).Hint("List its pending parts with `comet plan-status`.")
	}
	if err != nil {
		return nil, err
	}
	return store.All[Signal](tx, "SELECT * FROM signals WHERE seat = ? AND parent_id = ? ORDER BY rowid", caller.Seat, parent.ID)
}

const languageKey = "record_language"

// Language returns the language that memories are written in: zh, en, or "" if nobody has chosen.
func Language(tx *store.Tx) (string, error) { return tx.Meta(languageKey) }

// SetLanguage chooses it for the whole project.
func SetLanguage(tx *store.Tx, actor store.Actor, language string) error {
	if current, err := Language(tx); current == language || err != nil {
		return err
	}
	return cmp.Or(tx.SetMeta(languageKey, language), tx.Log(store.Entry{Actor: actor, Kind: "project.language", Summary: "records are written in " + language}))
}

// Move gives one lineage's signals to another.
func Move(tx *store.Tx, fromLineageID, toLineageID string) error {
	return tx.Exec("UPDATE signals SET seat = ? WHERE seat = ?", toLineageID, fromLineageID)
}
