package dispatch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"comet/engine/clones"
	"comet/engine/text"
)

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
