package archives

import (
	"cmp"

	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// Receipt is the record of one archive.
type Receipt struct {
	Key       string             `db:"key"`
	Seat      string             `db:"seat"` // the ID of its lineage
	SessionID string             `db:"session_id"`
	PlanID    string             `db:"plan_id"`
	Summary   string             `db:"summary"`
	NodeIDs   store.List[string] `db:"node_ids"`
	Published bool               `db:"published"`
	CreatedAt string             `db:"created_at"`
	Report    string             `db:"report"`
	Content
}

func (r *Receipt) setLineageID(id string) { r.Seat = id }

// Load returns a receipt, or nil.
func Load(tx *store.Tx, key string) (*Receipt, error) {
	return store.One[Receipt](tx, "SELECT * FROM archives WHERE key = ?", key)
}

// Record reconciles work into the map and keeps its receipt, in the map's transaction.
func Record(m *maps.Map, work Work, terms Terms, content Content) (*Reconciled, error) {
	result, err := Reconcile(m, work, terms)
	if err != nil {
		return nil, err
	}
	tx, r := m.Tx(), result.Reconciliation
	earlier, err := Load(tx, r.Key)
	if err != nil {
		return nil, err
	}
	result.Duplicate = earlier != nil && text.Encode(earlier.Files) == text.Encode(content.Files)
	if result.Duplicate { // a repeat may bring later reviews
		return result, tx.Exec("UPDATE archives SET report = ? WHERE key = ?", text.Encode(work), r.Key)
	}
	receipt := &Receipt{
		Key:       r.Key,
		SessionID: m.Caller.SessionID,
		PlanID:    terms.PlanID,
		Summary:   cmp.Or(work.Summary, work.Decisions, work.Next, "Changed "+text.Some(r.Files, 5)),
		NodeIDs:   r.NodeIDs(),
		Published: !m.Overlay(),
		CreatedAt: tx.Timestamp(),
		Report:    text.Encode(work),
		Content:   content,
	}
	receipt.setLineageID(m.Lineage().ID)
	if err := tx.Put("archives", "key", receipt); err != nil {
		return nil, err
	}
	return result, tx.Log(store.Entry{
		Actor:   m.Caller.Actor,
		Kind:    "session.archive",
		Subject: sessions.Subject(m.Lineage().ID),
		Summary: receipt.Summary,
	})
}

// RecentNodes returns the nodes of the project's latest archives, newest first.
func RecentNodes(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, `SELECT value
		FROM (SELECT rowid AS n, node_ids FROM archives ORDER BY rowid DESC LIMIT 5), json_each(node_ids)
		ORDER BY n DESC`)
}

// Since returns the files and plan IDs of the latest archives from a timestamp on.
func Since(tx *store.Tx, timestamp string) ([]Receipt, error) {
	const query = `SELECT plan_id, files FROM archives
		WHERE rowid > (SELECT max(rowid) - 50 FROM archives) AND created_at >= ?`
	return store.All[Receipt](tx, query, timestamp)
}

// Waiting lists the lineages that have an unpublished archive, newest first.
func Waiting(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, "SELECT seat FROM archives WHERE NOT published GROUP BY seat ORDER BY max(rowid) DESC")
}

func unpublished(tx *store.Tx, lineageID string) ([]Receipt, error) {
	const query = "SELECT * FROM archives WHERE seat = ? AND NOT published ORDER BY created_at, rowid"
	return store.All[Receipt](tx, query, lineageID)
}

// Forget removes the receipts of some lineages.
func Forget(tx *store.Tx, lineageIDs store.List[string]) error {
	return tx.Exec("DELETE FROM archives WHERE seat IN (SELECT value FROM json_each(?))", lineageIDs)
}
