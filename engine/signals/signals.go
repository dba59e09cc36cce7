// Package signals keeps each prompt until the agent has said what it was: the current work, a
// TODO, a bug, or nothing to keep.
package signals

import (
	"cmp"
	"strings"

	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// The kinds that a signal is resolved as.
const (
	// CurrentWork is what the Session is doing now.
	CurrentWork = "task"
	Ignore      = "ignore"
	todo        = "todo"
	badCase     = "bad-case"
	split       = "split"
)

// Signal is one prompt, or one part of it.
type Signal struct {
	ID         string `db:"id" json:"id"`
	Seat       string `db:"seat" json:"-"` // see lineageID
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
	// RunID is the change that was selected when it arrived.
	RunID string `db:"run_id" json:"-"`
}

func (s *Signal) lineageID() string { return s.Seat }

func (s *Signal) setLineageID(id string) { s.Seat = id }

func newSignal(tx *store.Tx, caller sessions.Caller, turn, prompt string) *Signal {
	preview := []rune(text.Clip(strings.TrimSpace(prompt), 2000))
	signal := &Signal{
		ID:         "SIG-" + text.Hash(text.Encode([]string{caller.SessionID, turn, prompt}))[:20],
		SessionID:  caller.SessionID,
		TurnID:     turn,
		PromptHash: text.Hash(prompt),
		Preview:    string(preview[:min(len(preview), 400)]),
		Status:     "pending",
		CreatedAt:  tx.Timestamp(),
	}
	signal.setLineageID(caller.LineageID())
	return signal
}

func (s *Signal) save(tx *store.Tx) error { return tx.Put("signals", "id", s) }

// Store keeps a prompt. The same turn delivered twice is one signal; without a turn ID, each prompt is a new one.
func Store(tx *store.Tx, caller sessions.Caller, turn, prompt string) (*Signal, error) {
	signal := newSignal(tx, caller, cmp.Or(turn, text.RandomID(12)), prompt)
	stored, err := store.One[Signal](tx, "SELECT * FROM signals WHERE id = ?", signal.ID)
	if err != nil || stored != nil {
		return stored, err
	}
	if signal.RunID, err = sessions.SelectedBy(tx, caller.SessionID); err != nil {
		return nil, err
	}
	return signal, signal.save(tx)
}

// Pending returns a lineage's unresolved signals, oldest first.
func Pending(tx *store.Tx, lineageID string) ([]Signal, error) {
	const query = "SELECT * FROM signals WHERE seat = ? AND status = 'pending' ORDER BY rowid"
	return store.All[Signal](tx, query, lineageID)
}

// CountPending counts a lineage's unresolved signals.
func CountPending(tx *store.Tx, lineageID string) (count int, err error) {
	_, err = tx.Get(&count, "SELECT count(*) FROM signals WHERE seat = ? AND status = 'pending'", lineageID)
	return count, err
}

// Latest returns a lineage's last signals, newest first.
func Latest(tx *store.Tx, lineageID string, limit int) ([]Signal, error) {
	return store.All[Signal](tx, "SELECT * FROM signals WHERE seat = ? ORDER BY rowid DESC LIMIT ?", lineageID, limit)
}

// RequireNonePending refuses to start or finish a plan while a prompt is unaccounted for.
func RequireNonePending(tx *store.Tx, lineageID string) error {
	pending, err := Pending(tx, lineageID)
	if err != nil || len(pending) == 0 {
		return err
	}
	var issues []fault.Issue
	var ids []string
	for _, signal := range pending[:min(len(pending), 20)] {
		preview := text.Clip(text.OneLine(signal.Preview), 100)
		issues = append(issues, fault.Issue{Code: "SIGNAL_PENDING", Message: signal.ID + ": " + preview})
		ids = append(ids, signal.ID)
	}
	which := "--signal " + strings.Join(ids, ",")
	if len(pending) > len(ids) {
		which = "--all"
	}
	return fault.New("SIGNALS_PENDING", "%s of the user's still to be classified", text.Count(len(pending), "prompt")).
		Listing(issues).
		Hint("Use `comet record-todo` or `comet record-bad-case` for what must be kept, "+
			"and for the rest `comet resolve-signal --kind task|ignore %s`.", which)
}

// find returns a signal of the caller's lineage.
func find(tx *store.Tx, caller sessions.Caller, id string) (*Signal, error) {
	lineage, err := caller.OwnLineage(tx)
	if err != nil {
		return nil, err
	}
	signal, err := store.One[Signal](tx, "SELECT * FROM signals WHERE id = ? AND seat = ?", id, lineage.ID)
	if err != nil {
		return nil, err
	}
	if signal == nil {
		return nil, fault.New("SIGNAL_NOT_FOUND", "this Session has no signal %q", text.Clip(id, 60)).
			Hint("List the pending ones with `comet plan-status`.")
	}
	return signal, nil
}

// Move gives one lineage's signals to another.
func Move(tx *store.Tx, fromLineageID, toLineageID string) error {
	return tx.Exec("UPDATE signals SET seat = ? WHERE seat = ?", toLineageID, fromLineageID)
}

// Forget removes the signals of some lineages, and all resolved ones from before the cutoff. It counts them.
func Forget(tx *store.Tx, lineageIDs store.List[string], cutoff string) (int, error) {
	const remove = `DELETE FROM signals
		WHERE seat IN (SELECT value FROM json_each(?)) OR status = 'resolved' AND created_at < ?`
	return tx.Changed(remove, lineageIDs, cutoff)
}
