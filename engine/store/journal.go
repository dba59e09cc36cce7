package store

import (
	"context"
	"errors"
	"fmt"

	"comet/engine/fault"
	"comet/engine/text"
)

// Actor is who did something.
type Actor struct {
	Kind      string `json:"kind"`
	SessionID string `json:"sessionId,omitempty"`
}

// The kinds of Actor. Only the workbench acts as Human.
const (
	Agent  = "agent"
	Human  = "human"
	System = "system"
)

// Entry is something to record.
type Entry struct {
	Actor   Actor
	Kind    string // such as "change.transition"
	Subject string // a change's run ID, or a map
	Summary string
	Data    any
}

// Record is a stored Entry. Its hash covers its fields and the previous hash.
type Record struct {
	Seq       int64  `db:"seq"`
	At        string `db:"at"`
	Kind      string `db:"kind"`
	Actor     string `db:"actor"`
	SessionID string `db:"session_id"`
	Subject   string `db:"subject"`
	Summary   string `db:"summary"`
	Data      string `db:"data"`
	Hash      string `db:"hash"`
}

// KindGap starts a new chain, after a human has accepted that the old one is damaged.
const KindGap = "journal.gap"

const damageKey = "journal_damage"

func (r *Record) chained(previous string) string {
	if r.Kind == KindGap {
		previous = ""
	}
	encoded := fmt.Appendf(nil, "%s:%d", previous, r.Seq)
	for _, field := range []string{r.At, r.Kind, r.Actor, r.SessionID, r.Subject, r.Summary, r.Data} {
		encoded = fmt.Appendf(encoded, ":%d:%s", len(field), field)
	}
	return text.Hash(encoded)
}

// Append records entry in this transaction. It refuses to extend a damaged chain.
func (tx *Tx) Append(entry Entry) (*Record, error) {
	if tx.tail == nil {
		tail, damage, err := tx.verifyTail()
		if err != nil {
			return nil, err
		}
		if damage != "" {
			return nil, fault.New("RECOVERY_REQUIRED", "the journal is damaged: %s", damage).
				Hint("Run `comet doctor`. Reads still work; " +
					"writes wait for a restored backup or for a human to accept the gap.")
		}
		tx.tail = tail
	}
	return tx.extend(entry)
}

// Log is Append for callers that do not need the record.
func (tx *Tx) Log(entry Entry) error {
	_, err := tx.Append(entry)
	return err
}

func (tx *Tx) extend(entry Entry) (*Record, error) {
	r := &Record{
		Seq: tx.tail.Seq + 1, At: tx.Timestamp(), Kind: entry.Kind,
		Actor: entry.Actor.Kind, SessionID: entry.Actor.SessionID,
		Subject: entry.Subject, Summary: text.Clip(text.OneLine(entry.Summary), 300),
	}
	if entry.Data != nil {
		r.Data = text.Encode(entry.Data)
	}
	r.Hash = r.chained(tx.tail.Hash)
	err := tx.Exec("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		r.Seq, r.At, r.Kind, r.Actor, r.SessionID, r.Subject, r.Summary, r.Data, r.Hash)
	if err != nil {
		return nil, err
	}
	tx.tail = r
	return r, nil
}

// JournalDamage says why writes are blocked, or "" if they are not.
func (tx *Tx) JournalDamage() (string, error) {
	_, damage, err := tx.verifyTail()
	return damage, err
}

// verifyTail checks the last record against the one before it. The tail's Seq
// is the highest ever used, even if that record is gone.
func (tx *Tx) verifyTail() (tail *Record, damage string, err error) {
	var known struct {
		Highest int64  `db:"highest"`
		Damage  string `db:"damage"`
	}
	const query = `SELECT coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'journal'), 0) AS highest,
		coalesce((SELECT value FROM meta WHERE key = ?), '') AS damage`
	if _, err := tx.Get(&known, query, damageKey); err != nil {
		return nil, "", err
	}
	last, err := All[Record](tx, "SELECT * FROM journal ORDER BY seq DESC LIMIT 2")
	if err != nil {
		return nil, "", err
	}
	last = append(last, Record{}, Record{})
	tail, damage = &last[0], known.Damage
	if tail.Seq < known.Highest {
		damage = fmt.Sprintf("the records after %d are gone", tail.Seq)
		tail.Seq = known.Highest
	} else if tail.Seq > 0 && tail.Hash != tail.chained(last[1].Hash) {
		damage = fmt.Sprintf("record %d does not match its hash", tail.Seq)
	}
	return tail, damage, nil
}

// VerifyJournal checks the whole chain since the last accepted gap, and returns
// its length. Damage that it finds blocks writes from then on.
func (db *DB) VerifyJournal(ctx context.Context) (records int, damage string, err error) {
	const sinceLastGap = `SELECT * FROM journal
		WHERE seq >= coalesce((SELECT max(seq) FROM journal WHERE subject = 'journal' AND kind = ?), 0) ORDER BY seq`
	stop := errors.New("damaged")
	err = db.Read(ctx, func(tx *Tx) (err error) {
		previous := ""
		err = Each(tx, func(r *Record) error {
			if r.Hash != r.chained(previous) {
				damage = fmt.Sprintf("record %d does not follow from the one before it", r.Seq)
				return stop
			}
			previous = r.Hash
			records++
			return nil
		}, sinceLastGap, KindGap)
		if err != nil {
			return err
		}
		damage, err = tx.JournalDamage()
		return err
	})
	if errors.Is(err, stop) {
		err = db.Write(ctx, func(tx *Tx) error { return tx.SetMeta(damageKey, damage) })
	}
	return records, damage, err
}

// AcceptGap starts a new chain after the damage. The old records stay as they are.
func (tx *Tx) AcceptGap(actor Actor) error {
	if actor.Kind != Human {
		return fault.New("FORBIDDEN", "only a human can accept a gap in the journal").
			Hint("Ask the user to open Settings in `comet workbench`.")
	}
	tail, damage, err := tx.verifyTail()
	if damage == "" || err != nil {
		return err
	}
	tx.tail = tail
	gap := Entry{Actor: actor, Kind: KindGap, Subject: "journal", Summary: "accepted a gap: " + damage}
	if _, err := tx.extend(gap); err != nil {
		return err
	}
	return tx.SetMeta(damageKey, "")
}
