package dispatch

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	"comet/engine/host"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
)

const (
	wakeTimeout = 20 * time.Second
	// The message around an assignment's ID. It holds nothing that a user wrote.
	wakeStart = "comet: task "
	wakeEnd   = " has news for you. Run `comet map task list`, and do what its next field says."
)

// IsWakeMessage reports whether a prompt is comet's own. A host presents it as the user's.
func IsWakeMessage(prompt string) bool {
	rest, starts := strings.CutPrefix(strings.TrimSpace(prompt), wakeStart)
	id, ends := strings.CutSuffix(rest, wakeEnd)
	return starts && ends && !strings.ContainsAny(id, " \n")
}

// Wake tries again to tell a Session of its assignment, after a failure that is known to have sent nothing.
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

// wake sends a Session, if its host has a way, the news of its assignments, among them one that has just
// left the queue. It notes on view how that went. Every host also gets the news through the inbox and the hooks.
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

// message is the news of one version of an assignment.
type message struct {
	AssignmentID string `db:"id"`
	Version      int    `db:"version"`
	Delivery     string `db:"delivery"`
	to           *sessions.Session
}

func dueMessages(tx *store.Tx, lineageID string) ([]message, error) {
	const query = `SELECT id, version, delivery FROM dispatches
		WHERE seat = ? AND delivery = ? AND stage IN (SELECT value FROM json_each(?))`
	due, err := store.All[message](tx, query, lineageID, stored, needsExecutor())
	if err != nil || len(due) == 0 {
		return nil, err
	}
	holder, err := holderOf(tx, lineageID)
	for i := range due {
		due[i].to = holder
	}
	return due, err
}

// send marks the delivery uncertain before it sends, so that neither a
// kill nor an unclear result can lead to a second message.
func (m *message) send(ctx context.Context, db *store.DB, system string) (notice string, err error) {
	wakeUp := host.Wake(m.to.Platform, system, m.to.ID, wakeStart+m.AssignmentID+wakeEnd)
	if wakeUp == nil {
		return "", nil
	}
	limited, cancel := context.WithTimeout(ctx, wakeTimeout)
	defer cancel()
	command := func(argv []string) *exec.Cmd { return exec.CommandContext(limited, argv[0], argv[1:]...) }
	retry := " Nothing was sent; try again with `comet map task wake " + m.AssignmentID + "`."
	if sandbox := host.Confining(os.Getenv); sandbox != "" {
		return "No Session can be woken from the sandbox of " + sandbox + "." + retry + " Ask to run that outside it.", nil
	}
	if wakeUp.Open != nil && command(wakeUp.Open).Run() != nil {
		return host.Title(m.to.Platform) + " could not be asked to open the thread." + retry, nil
	}
	if ours, err := m.mark(ctx, db, uncertain); err != nil || !ours {
		return "", err
	}
	sending := command(wakeUp.Send)
	switch {
	case sending.Start() != nil:
		_, err = m.mark(ctx, db, stored)
		return wakeUp.Send[0] + " could not be started." + retry, err
	case sending.Wait() != nil:
		return "`" + strings.Join(wakeUp.Send[:2], " ") + "` failed, and may or may not have stored the message. " +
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
