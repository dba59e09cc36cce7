package guards

import (
	"context"
	"strings"

	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/notes"
	"comet/workflow/internal/state"
)

// SendBack returns a verified change to Build. Each remark becomes a note, and a task that holds the change there.
func (m *Machine) SendBack(ctx context.Context, c *changes.Change, remarks []notes.Note) error {
	var texts []string
	for _, remark := range remarks {
		texts = append(texts, remark.Text)
	}
	return m.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		for _, event := range []string{state.ArchiveReopen, state.VerifyFail} {
			if err := m.Step(tx, r, state.On(event), false); err != nil {
				return err
			}
		}
		if err := evidence.Consume(tx, r.RunID, nil); err != nil {
			return err
		}
		if err := delivery.Withdraw(tx, r.RunID); err != nil {
			return err
		}
		if err := m.closeRound(tx, r); err != nil {
			return err
		}
		book := notes.Book{Changes: m.Changes, Layout: m.Layout}
		if _, err := book.AddAll(tx, r, remarks); err != nil {
			return err
		}
		if err := m.Tasks.AddRemarks(tx, r, texts); err != nil {
			return err
		}
		return m.announce(tx, r, r.Name+" was sent back: "+text.Clip(strings.Join(texts, " · "), 400))
	})
}

// announce puts news in the inbox of each Session that has the change selected.
func (m *Machine) announce(tx *store.Tx, r *changes.Row, news string) error {
	holders, err := sessions.Holders(tx, -1)
	if err != nil {
		return err
	}
	for _, session := range holders {
		selected, err := sessions.SelectedBy(tx, session.ID)
		if err != nil {
			return err
		}
		if selected != r.RunID {
			continue
		}
		if err := maps.Announce(tx, m.Changes.Actor, session.LineageID(), "send-back", news); err != nil {
			return err
		}
	}
	return nil
}
