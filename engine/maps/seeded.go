package maps

import (
	"strconv"

	"comet/engine/store"
)

// SeededRev returns the revision at which Main was last seeded, or 0.
func SeededRev(tx *store.Tx) (int64, error) {
	stored, err := tx.Meta(seededKey)
	if stored == "" {
		return 0, err
	}
	return strconv.ParseInt(stored, 10, 64)
}
