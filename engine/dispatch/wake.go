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
	// The message around a task's ID. It holds nothing that a user wrote.
	wakeStart = "comet: task "
	wakeEnd   = " has news for you. Run `comet map task list`, and do what its next field says."
)

// IsWakeMessage reports whether a prompt is comet's own. Codex presents it as the user's.
func IsWakeMessage(prompt string) bool {
	rest, starts := strings.CutPrefix(strings.TrimSpace(prompt), wakeStart)
	id, ends := strings.CutSuffix(rest, wakeEnd)
	return starts && ends && !strings.ContainsAny(id, " \n")
}

// Wake tries again to tell a Codex Session of its task, after a failure that is known to have sent nothing.
func Wake(ctx context.Context, s *maps.Service, id string) (*View, error) {
	return run(ctx, s, func(tx *store.Tx) (string, bool, error) {
		task, err := load(tx, id)
		if err == nil {
			_, err = task.parts(tx, s.Caller)
		}
		return id, false, err
	})
}

// wake sends a Codex thread the news of its tasks, among them one that has just left the
// queue, and notes on view how that went. Every host also gets it through the inbox and the hooks.
func wake(ctx context.Context, db *store.DB, system string, view *View) error {
	type due struct {
		ID      string `db:"id"`
		Version int    `db:"version"`
		Thread  string `db:"thread"`
	}
	tasks, err := store.View(ctx, db, func(tx *store.Tx) ([]due, error) {
		return store.All[due](tx, `SELECT d.id, version, holder AS thread FROM dispatches d JOIN seats ON seats.id = d.seat JOIN sessions s ON s.id = holder
			WHERE d.seat = ? AND delivery = 'stored' AND platform = 'codex' AND stage IN (SELECT value FROM json_each(?))`, view.Seat, store.List[string](strings.Fields(needsExecutor)))
	})
	for _, task := range tasks {
		if !text.IsUUID(task.Thread) {
			continue
		}
		notice, err := queueToCodex(ctx, system, task.Thread, task.ID, func(from, to string) (bool, error) {
			n, err := store.Update(ctx, db, func(tx *store.Tx) (int, error) {
				return tx.Changed("UPDATE dispatches SET delivery = ? WHERE id = ? AND version = ? AND delivery = ?", to, task.ID, task.Version, from)
			})
			if n > 0 && task.ID == view.ID {
				view.Delivery = to
			}
			return n > 0, err
		})
		if view.Notice = cmp.Or(view.Notice, notice); err != nil {
			return err
		}
	}
	return err
}

// queueToCodex marks the delivery uncertain before it sends, so that neither a
// kill nor an unclear result can lead to a second message.
func queueToCodex(ctx context.Context, system, thread, taskID string, mark func(from, to string) (bool, error)) (notice string, err error) {
	ctx, cancel := context.WithTimeout(ctx, wakeTimeout)
	defer cancel()
	retry := " Nothing was sent; try again with `comet map task wake " + taskID + "`."
	// The desktop application runs only threads that it has loaded. -g leaves it in the background.
	if system == "darwin" && exec.CommandContext(ctx, "open", "-g", "codex://threads/"+thread).Run() != nil {
		return "Codex could not be asked to open the thread." + retry, nil
	}
	if ours, err := mark("stored", "uncertain"); !ours {
		return "", err
	}
	queue := exec.CommandContext(ctx, "codex", "queue", "--thread", thread, "--message", wakeStart+taskID+wakeEnd)
	switch {
	case queue.Start() != nil:
		_, err = mark("uncertain", "stored")
		return "codex could not be started." + retry, err
	case queue.Wait() != nil:
		return "`codex queue` failed, and may or may not have stored the message. It is not sent again; the inbox has the task too.", nil
	}
	_, err = mark("uncertain", "received")
	return "", err
}
