package dispatch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"comet/engine/clones"
	"comet/engine/store"
	"comet/engine/text"
)

// Shared is an assignment as it travels between clones. Its JSON is a stored format: see docs/teams.md.
type Shared struct {
	ID       string  `json:"id"`
	NodeID   string  `json:"node"`
	ItemID   string  `json:"item"`
	Kind     string  `json:"kind"`
	Turn     int     `json:"turn"`
	Title    string  `json:"title"`
	Brief    string  `json:"brief"`
	Mode     string  `json:"mode"`
	Executor string  `json:"executor"`
	Assignee string  `json:"assignee"`
	Tester   string  `json:"tester"`
	Stage    string  `json:"stage"`
	Prior    string  `json:"prior"`
	Round    int     `json:"round"`
	Version  int     `json:"version"`
	Outcome  string  `json:"outcome"`
	Summary  string  `json:"summary"`
	Reports  Reports `json:"reports"`
	Updated  string  `json:"updatedAt"`
	History  []step  `json:"history"`
}

// shared signs the events that were made here with this clone's name.
func (r *Record) shared(clone string) Shared {
	history := text.List(r.History.items())
	for i := range history {
		history[i].Clone = cmp.Or(history[i].Clone, clone)
	}
	return Shared{
		ID: r.ID, NodeID: r.NodeID, ItemID: r.ItemID, Kind: r.Kind, Turn: r.Turn,
		Title: r.Title, Brief: r.Brief, Mode: r.Mode,
		Executor: r.lineageID(), Assignee: r.Assignee, Tester: r.testerID(),
		Stage: r.Stage, Prior: r.Prior, Round: r.Round, Version: r.Version,
		Outcome: string(r.Outcome), Summary: string(r.Summary), Reports: r.Reports,
		Updated: r.UpdatedAt, History: history,
	}
}

func (s *Shared) asRecord() *Record {
	r := &Record{
		ID: s.ID, NodeID: s.NodeID, ItemID: s.ItemID, Kind: s.Kind, Turn: s.Turn,
		Title: s.Title, Brief: s.Brief, Mode: s.Mode, Assignee: s.Assignee,
		Stage: s.Stage, Prior: s.Prior, Round: s.Round, Version: s.Version,
		Outcome: text.Opt(s.Outcome), Summary: text.Opt(s.Summary), Reports: s.Reports,
		UpdatedAt: s.Updated, History: columnOf(s.History),
	}
	r.setLineageID(s.Executor)
	r.setTesterID(s.Tester)
	return r
}

// Unsent returns the assignments of which the remote lacks an event.
func Unsent(tx *store.Tx, clone string) ([]Shared, error) {
	records, err := store.All[Record](tx, "SELECT * FROM dispatches WHERE travel <> ?", sent)
	unsent := make([]Shared, len(records))
	for i := range records {
		unsent[i] = records[i].shared(clone)
	}
	return unsent, err
}

// MarkSent notes that the remote has taken what Unsent returned. Some may have moved on since.
func MarkSent(tx *store.Tx, taken []Shared) error {
	const update = "UPDATE dispatches SET travel = iif(version = ?, ?, ?) WHERE id = ?"
	return tx.ExecEach(update, len(taken), func(i int) []any {
		return []any{taken[i].Version, sent, sentInPart, taken[i].ID}
	})
}

// ForgetRemote drops all that was known of a remote, so that every assignment is sent anew.
func ForgetRemote(tx *store.Tx) error { return tx.Exec("UPDATE dispatches SET travel = ?", neverSent) }

const (
	// maxCount keeps a number that has arrived far from overflowing, here and in a browser.
	maxCount = 1 << 30
	// maxText allows for each byte that was not UTF-8 having become a replacement character.
	maxText = 3 * maxReport
)

// Check says what is wrong with an assignment that has arrived.
func (s *Shared) Check() error {
	switch {
	case !clones.IsID(s.ID) || !clones.IsID(s.Executor) || s.Tester != "" && !clones.IsID(s.Tester):
		return errors.New("an ID is malformed")
	case s.NodeID == "" || s.ItemID == "" || !clones.IsLine(s.Assignee) || !clones.IsTime(s.Updated):
		return errors.New("its node, item, assignee or time is malformed")
	case s.Kind != "bug" && s.Kind != "todo" || s.Mode != modeSession && s.Mode != modeReviewed:
		return errors.New("its kind or mode is unknown")
	case s.Outcome != "" && !slices.Contains(outcomes(), s.Outcome):
		return errors.New("its outcome is unknown")
	case min(s.Turn, s.Round, s.Version) < 0 || max(s.Turn, s.Round, s.Version) > maxCount:
		return errors.New("a number is out of range")
	case max(len(s.Title), len(s.Brief), len(s.Summary), len(s.Reports.Feedback)) > maxText:
		return fmt.Errorf("a text is over the limit of %d bytes", maxText)
	case len(text.Encode(s.Reports)) > 4*maxContent:
		return fmt.Errorf("its reports are over the limit of %d bytes", 4*maxContent)
	}
	if err := s.checkHistory(); err != nil {
		return err
	}
	return s.checkStage()
}

// checkHistory holds each event to the stage table.
func (s *Shared) checkHistory() error {
	replay := &Record{Mode: s.Mode}
	if s.Turn == 0 { // it is older than histories, so its own begins midway
		if len(s.History) == 0 {
			return nil
		}
		replay.Stage = s.History[0].From
	}
	for i, e := range s.History {
		if !e.sound() {
			return fmt.Errorf("event %d is malformed", i+1)
		}
		t, allowed := replay.transitionFor(e.Event, e.By)
		if !allowed || e.From != replay.Stage {
			return fmt.Errorf("event %d is not one that can be made at that stage", i+1)
		}
		if t.to == back && replay.Prior == "" && slices.Contains(inHand(), e.To) {
			replay.Prior = e.To
		}
		replay.advance(t)
		if replay.Stage != e.To {
			return fmt.Errorf("event %d does not lead to the stage that it names", i+1)
		}
	}
	if replay.Stage != s.Stage || replay.Prior != "" && replay.Prior != s.Prior {
		return errors.New("its stage does not follow from its history")
	}
	return nil
}

func (s step) sound() bool {
	for field := range s.Replaced {
		if !slices.Contains(itemFields(), field) {
			return false
		}
	}
	signed := s.Clone != "" && clones.IsLine(s.Clone) && clones.IsLine(s.SessionID)
	return signed && clones.IsID(s.ID) && clones.IsTime(s.At) && len(s.Reason) <= maxText
}

// checkStage refuses a stage that lacks what its next event reads.
func (s *Shared) checkStage() error {
	working := s.Stage
	if slices.Contains(stages{queued, interrupted, resuming}, s.Stage) {
		working = s.Prior
	}
	handoff := s.Reports.Handoff
	switch {
	case !slices.Contains(everyStage(), s.Stage) || working != s.Stage && !slices.Contains(inHand(), working):
		return errors.New("its stage is unknown")
	case handoff == nil && (working == awaitingCI || working == underTest):
		return errors.New("it is to be tested, and has no handoff")
	case handoff != nil && (!isCommit(handoff.Commit) || handoff.Branch != "" && !isPlainBranch(handoff.Branch)):
		return errors.New("the commit or branch of its handoff is malformed")
	case handoff != nil && len(handoff.CITodo.Items) == 0:
		return errors.New("its handoff has nothing to check")
	case s.Reports.Plan != nil && !s.Reports.Plan.complete():
		return errors.New("its plan lacks paths or steps")
	}
	return nil
}

// isCommit takes a hash of any length.
func isCommit(s string) bool {
	return len(s) >= 40 && len(s) <= 128 && strings.Trim(s, "0123456789abcdef") == ""
}
