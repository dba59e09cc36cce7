package clones

import (
	"maps"
	"slices"
	"time"

	"comet/engine/sessions"
	"comet/engine/store"
)

const (
	// quietLimit is how long a Session may be silent, and still be announced and listed.
	quietLimit = 14 * 24 * time.Hour
	maxListed  = 200
)

type row struct {
	LineageID string       `db:"seat"`
	Own       bool         `db:"own"`
	HeardAt   string       `db:"heard_at"`
	Body      Announcement `db:"body"`
}

func (r *row) save(tx *store.Tx) error { return tx.Put("announcements", "seat", r) }

// Changes are announcements that are new or differ, and the IDs of the lineages that have none any more.
type Changes struct {
	Announced []Announcement
	Withdrawn []string
}

// Unsent returns what the remote has yet to hear of this clone's Sessions. A silent one stays while it hasWork.
func Unsent(tx *store.Tx, clone string, hasWork func(*store.Tx, string) (bool, error)) (changes Changes, err error) {
	rows, err := store.All[row](tx, "SELECT * FROM announcements WHERE own")
	if err != nil {
		return changes, err
	}
	sent := map[string]Announcement{}
	for _, r := range rows {
		sent[r.LineageID] = r.Body
	}
	holders, err := sessions.Holders(tx, maxListed)
	if err != nil {
		return changes, err
	}
	for _, holder := range holders {
		if holder.SeenAt < quietSince(tx) {
			working, err := hasWork(tx, holder.LineageID())
			if err != nil {
				return changes, err
			}
			if !working {
				continue
			}
		}
		lineage, err := sessions.LoadLineage(tx, holder.LineageID())
		if err != nil {
			return changes, err
		}
		if a := announcementOf(&holder, lineage, clone, tx.Timestamp()); a.isNewsAfter(sent[lineage.ID]) {
			changes.Announced = append(changes.Announced, a)
		}
		delete(sent, lineage.ID)
	}
	changes.Withdrawn = slices.Sorted(maps.Keys(sent))
	return changes, nil
}

func quietSince(tx *store.Tx) string { return store.Timestamp(tx.Now.Add(-quietLimit)) }

// MarkSent notes that the remote has taken what Unsent returned.
func (c Changes) MarkSent(tx *store.Tx) error {
	for _, a := range c.Announced {
		sent := row{LineageID: a.LineageID, Own: true, Body: a}
		if err := sent.save(tx); err != nil {
			return err
		}
	}
	return c.withdraw(tx)
}

func (c Changes) withdraw(tx *store.Tx) error {
	const remove = "DELETE FROM announcements WHERE seat IN (SELECT value FROM json_each(?))"
	return tx.Exec(remove, store.List[string](c.Withdrawn))
}

// Receive stores what has changed on the remote since the last sync. Nothing in it alters a Session of this clone.
func (c Changes) Receive(tx *store.Tx, lastSync string) error {
	for _, a := range c.Announced {
		if err := a.receive(tx, lastSync); err != nil {
			return err
		}
	}
	return c.withdraw(tx)
}

func (a Announcement) receive(tx *store.Tx, lastSync string) error {
	holder, err := sessions.Holder(tx, a.LineageID)
	if err != nil || holder != nil {
		return err
	}
	known, err := store.One[row](tx, "SELECT * FROM announcements WHERE seat = ?", a.LineageID)
	if err != nil || known != nil && known.Own {
		return err
	}
	heard := row{LineageID: a.LineageID, HeardAt: a.heardAt(lastSync, tx.Timestamp()), Body: a}
	return heard.save(tx)
}

// ForgetRemote drops all that was known of a remote, so that every Session is announced anew.
func ForgetRemote(tx *store.Tx) error { return tx.Exec("DELETE FROM announcements") }
