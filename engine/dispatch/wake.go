package dispatch

import (
	"cmp"
	"context"
	"os/exec"
	"strings"
	"time"

	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
)

const (
	wakeTimeout = 20 * time.Second
	// The message around an assignment's ID. It holds nothing that a user wrote.
	wakeStart = "comet: task "
	wakeEnd   = " has news for you. Run `comet map task list`, and do what its next field says."
)

// IsWakeMessage reports whether a prompt is comet's own. Codex presents it as the user's.
func IsWakeMessage(prompt string) bool {
	rest, starts := strings.CutPrefix(strings.TrimSpace(prompt), wakeStart)
	id, ends := strings.CutSuffix(rest, wakeEnd)
	return starts && ends && !strings.ContainsAny(id, " \n")
}

// Wake tries again to tell a Codex Session of its assignment, after a failure that is known to have sent nothing.
func Wake(ctx context.Context, s *maps.Service, id string) (*View, error) {
	return commitAndWake(ctx, s, func(tx *store.Tx) (string, bool, error) {
		r, err := load(tx, id)
		if err != nil {
			return "", false, err
		}
		_, err = r.parts(tx, s.Caller)
		return id, false, err
	})
}

// wake sends a Codex thread the news of its assignments, among them one that has just left the
// queue, and notes on view how that went. Every host also gets it through the inbox and the hooks.
func wake(ctx context.Context, db *store.DB, system string, view *View) error {
	due, err := store.View(ctx, db, func(tx *store.Tx) ([]message, error) { return dueMessages(tx, view.lineageID()) })
	if err != nil {
		return err
	}
	for _, m := range due {
		notice, err := m.send(ctx, db, system)
		view.Notice = cmp.Or(view.Notice, notice)
		if m.AssignmentID == view.ID && m.Version == view.Version {
			view.Delivery = m.Delivery
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// message is the news of one version of an assignment, for a Codex thread.
type message struct {
	AssignmentID string `db:"id"`
	Version      int    `db:"version"`
	Delivery     string `db:"delivery"`
	Thread       string `db:"thread"`
}

func dueMessages(tx *store.Tx, lineageID string) ([]message, error) {
	holder, err := holderOf(tx, lineageID)
	if err != nil || holder.Platform != "codex" || !text.IsUUID(holder.ID) {
		return nil, err
	}
	const query = `SELECT id, version, delivery, ? AS thread FROM dispatches
		WHERE seat = ? AND delivery = ? AND stage IN (SELECT value FROM json_each(?))`
	return store.All[message](tx, query, holder.ID, lineageID, stored, needsExecutor())
}

// send marks the delivery uncertain before it sends, so that neither a
// kill nor an unclear result can lead to a second message.
func (m *message) send(ctx context.Context, db *store.DB, system string) (notice string, err error) {
	limited, cancel := context.WithTimeout(ctx, wakeTimeout)
	defer cancel()
	retry := " Nothing was sent; try again with `comet map task wake " + m.AssignmentID + "`."
	// The desktop application runs only threads that it has loaded. -g leaves it in the background.
	if system == "darwin" && exec.CommandContext(limited, "open", "-g", "codex://threads/"+m.Thread).Run() != nil {
		return "Codex could not be asked to open the thread." + retry, nil
	}
	if ours, err := m.mark(ctx, db, uncertain); err != nil || !ours {
		return "", err
	}
	news := wakeStart + m.AssignmentID + wakeEnd
	queue := exec.CommandContext(limited, "codex", "queue", "--thread", m.Thread, "--message", news)
	switch {
	case queue.Start() != nil:
		_, err = m.mark(ctx, db, stored)
		return "codex could not be started." + retry, err
	case queue.Wait() != nil:
		return "`codex queue` failed, and may or may not have stored the message. " +
			"It is not sent again; the inbox has the task too.", nil
	}
	_, err = m.mark(ctx, db, received)
	return "", err
}

// mark changes the delivery, unless another process has moved it or the assignment.
func (m *message) mark(ctx context.Context, db *store.DB, delivery string) (bool, error) {
	const update = "UPDATE dispatches SET delivery = ? WHERE id = ? AND version = ? AND delivery = ?"
	changed, err := store.Update(ctx, db, func(tx *store.Tx) (int, error) {
		return tx.Changed(update, delivery, m.AssignmentID, m.Version, m.Delivery)
	})
	if changed > 0 {
		m.Delivery = delivery
	}
	return changed > 0, err
}
