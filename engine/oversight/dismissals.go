package oversight

import (
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
)

// dismissals maps the key of each dismissed card to the digest that it had.
func dismissals(tx *store.Tx) (map[string]string, error) {
	type row struct {
		Card   string `db:"card"`
		Digest string `db:"digest"`
	}
	digests := map[string]string{}
	return digests, store.Each(tx, func(r *row) error {
		digests[r.Card] = r.Digest
		return nil
	}, "SELECT * FROM dismissals")
}

// Dismiss puts a card away until it shows something other than digest. It decides nothing.
func (s Service) Dismiss(ctx context.Context, key, digest string) error {
	const maxLength = 1000
	if key == "" || digest == "" || len(key)+len(digest) > maxLength {
		return fault.New("INVALID_ARGUMENT", "a card is named by its key and its digest").
			Hint("Take both from GET /api/cards.")
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		return tx.Exec("INSERT OR REPLACE INTO dismissals VALUES (?, ?)", key, digest)
	})
}

// Recall brings dismissed cards back.
func (s Service) Recall(ctx context.Context, keys ...string) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		const statement = "DELETE FROM dismissals WHERE card IN (SELECT value FROM json_each(?))"
		return tx.Exec(statement, store.List[string](keys))
	})
}

// ForgetSettled drops the dismissal of each card that is not among all that wait, so that it shows if it comes again.
func (s Service) ForgetSettled(ctx context.Context, all []Card) error {
	digests, err := store.View(ctx, s.DB, dismissals)
	if err != nil {
		return err
	}
	var settled []string
	for key := range digests {
		if !slices.ContainsFunc(all, func(card Card) bool { return card.Key == key }) {
			settled = append(settled, key)
		}
	}
	if settled == nil {
		return nil
	}
	return s.Recall(ctx, settled...)
}
