package dispatch

import (
	"comet/engine/sessions"
	"comet/engine/store"
)

// busy reports whether an assignment other than the named one occupies a lineage.
func busy(tx *store.Tx, lineageID, exceptID string) (bool, error) {
	const query = "SELECT 1 FROM dispatches WHERE seat = ? AND id <> ? AND stage IN (SELECT value FROM json_each(?))"
	return tx.Exists(query, lineageID, exceptID, occupying())
}

// queueIfBusy puts work that has not begun behind the Session's other assignment, and reports whether it did.
func (r *Record) queueIfBusy(tx *store.Tx) (bool, error) {
	t, possible := r.transitionFor("queue", automatic)
	if !possible {
		return false, nil
	}
	if occupied, err := busy(tx, r.lineageID(), r.ID); err != nil || !occupied {
		return false, err
	}
	r.record(tx, system(), t, remarks{})
	return true, nil
}

// promote starts a free Session's oldest queued assignment. Only its own clone does, or all would race to.
func promote(tx *store.Tx, lineageID string) error {
	if holder, err := sessions.Holder(tx, lineageID); err != nil || holder == nil {
		return err
	}
	if occupied, err := busy(tx, lineageID, ""); err != nil || occupied {
		return err
	}
	r, err := oldestIn(tx, lineageID, stages{queued})
	if err != nil || r == nil {
		return err
	}
	t, _ := r.transitionFor("dequeue", automatic)
	r.record(tx, system(), t, remarks{})
	return r.saveAndAnnounce(tx, system())
}

func system() store.Actor { return store.Actor{Kind: store.System} }
