package dispatch

import "comet/engine/store"

// Task is the old name of Record. It also names the field that View embeds.
//
// Deprecated: use Record.
type Task = Record

// InHand returns the assignment that occupies a lineage, or nil.
//
// Deprecated: use Current.
func InHand(tx *store.Tx, lineageID string) (*View, error) { return Current(tx, lineageID) }
