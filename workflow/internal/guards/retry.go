package guards

import (
	"context"

	"comet/engine/store"
	"comet/workflow/internal/changes"
)

// AnnounceRetry tells a change's Sessions that a person has allowed another attempt.
func (m *Machine) AnnounceRetry(ctx context.Context, c *changes.Change) error {
	return m.Changes.DB.Write(ctx, func(tx *store.Tx) error {
		return m.announce(tx, &c.Row, c.Name+" may try again, and is back in Build")
	})
}
