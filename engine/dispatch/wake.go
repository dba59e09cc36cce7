package dispatch

import (
	"context"
	"os/exec"
	"runtime"
	"time"

	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
)

const wakeTimeout = 20 * time.Second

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

// wake sends the news of a task, or of the one that it let out of the queue, to a
// Codex thread. Every host also gets it through the inbox and the hooks.
func wake(ctx context.Context, s *maps.Service, id string) (notice string, err error) {
	type due struct {
		ID      string `db:"id"`
		Version int    `db:"version"`
		Thread  string `db:"thread"`
	}
	task, err := store.View(ctx, s.DB, func(tx *store.Tx) (*due, error) {
		return store.One[due](tx, `SELECT d.id, version, holder AS thread FROM dispatches d JOIN seats ON seats.id = d.seat JOIN sessions s ON s.id = holder
			WHERE d.seat = (SELECT seat FROM dispatches WHERE id = ?) AND delivery = 'stored' AND stage <> 'queued' AND platform = 'codex'`, id)
	})
	if task == nil || !text.IsUUID(task.Thread) {
		return "", err
	}
	mark := func(from, to string) (bool, error) {
		return store.Update(ctx, s.DB, func(tx *store.Tx) (bool, error) {
			n, err := tx.Changed("UPDATE dispatches SET delivery = ? WHERE id = ? AND version = ? AND delivery = ?", to, task.ID, task.Version, from)
			return n > 0, err
		})
	}
	return queueToCodex(ctx, runtime.GOOS, task.Thread, task.ID, mark)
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
	queue := exec.CommandContext(ctx, "codex", "queue", "--thread", thread, "--message", "comet: task "+taskID+" has news for you. Run `comet map task list`, and do what its next field says.")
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
