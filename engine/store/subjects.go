package store

import (
	"errors"

	"comet/engine/text"
)

// This file is what other packages ask of the journal. A subject is what a record is about, such as a change's run ID.

// HasJournal reports whether anything has ever been recorded.
func (tx *Tx) HasJournal() (bool, error) { return tx.Exists("SELECT 1 FROM journal") }

// FirstRecord returns a subject's oldest record, or nil.
func (tx *Tx) FirstRecord(subject string) (*Record, error) {
	return One[Record](tx, "SELECT * FROM journal WHERE subject = ? ORDER BY seq LIMIT 1", subject)
}

// HasRecord reports whether a subject has a record of one of the kinds with exactly this Entry.Data.
func (tx *Tx) HasRecord(subject string, data any, kinds ...string) (bool, error) {
	// The plus leaves the search to the subject's index.
	const query = `SELECT 1 FROM journal WHERE subject = ? AND +kind IN (SELECT value FROM json_each(?)) AND data = ?
		ORDER BY seq DESC`
	return tx.Exists(query, subject, List[string](kinds), text.Encode(data))
}

// RecordedSince reports whether a subject's newest record is no older than a timestamp.
func (tx *Tx) RecordedSince(subject, timestamp string) (bool, error) {
	const query = "SELECT 1 FROM journal WHERE seq = (SELECT max(seq) FROM journal WHERE subject = ?) AND at >= ?"
	return tx.Exists(query, subject, timestamp)
}

// Position is a place in the journal. The zero Position is before its first record.
type Position struct {
	Seq  int64  `db:"seq"`
	Hash string `db:"hash"`
}

// PositionAt returns the position of a record, or the zero one if there is no such record.
func (tx *Tx) PositionAt(seq int64) (Position, error) {
	var position Position
	_, err := tx.Get(&position, "SELECT seq, hash FROM journal WHERE seq = ?", seq)
	return position, err
}

// Feed is the records of two subjects, which may be the same, and the journal's gaps, in order.
type Feed struct{ First, Second string }

// End returns the position of the feed's newest record.
func (f Feed) End(tx *Tx) (Position, error) {
	const query = `SELECT seq, hash FROM journal WHERE seq = max(
		coalesce((SELECT max(seq) FROM journal WHERE subject = ?), 0),
		coalesce((SELECT max(seq) FROM journal WHERE subject = ?), 0),
		coalesce((SELECT max(seq) FROM journal WHERE subject = 'journal'), 0))`
	var end Position
	_, err := tx.Get(&end, query, f.First, f.Second)
	return end, err
}

// BeforeLast returns the sequence number just before the last n records of the two subjects.
func (f Feed) BeforeLast(tx *Tx, n int) (int64, error) {
	const query = `SELECT coalesce(min(seq), 1) - 1 FROM (
		SELECT seq FROM (SELECT seq FROM journal WHERE subject = ?1 ORDER BY seq DESC LIMIT ?3) UNION
		SELECT seq FROM (SELECT seq FROM journal WHERE subject = ?2 ORDER BY seq DESC LIMIT ?3)
		ORDER BY seq DESC LIMIT ?3)`
	var seq int64
	_, err := tx.Get(&seq, query, f.First, f.Second, n)
	return seq, err
}

// After calls fn for the feed's records after seq, until it returns false. It reports whether it reached the end.
func (f Feed) After(tx *Tx, seq int64, fn func(*Record) bool) (complete bool, err error) {
	// SQLite merges the three as it goes. With IN it would first sort all that follows seq.
	const query = `SELECT * FROM journal WHERE subject = ?1 AND seq > ?3
		UNION ALL SELECT * FROM journal WHERE subject = ?2 AND seq > ?3 AND ?2 <> ?1
		UNION ALL SELECT * FROM journal WHERE subject = 'journal' AND seq > ?3 ORDER BY seq`
	enough := errors.New("enough")
	err = Each(tx, func(record *Record) error {
		if !fn(record) {
			return enough
		}
		return nil
	}, query, f.First, f.Second, seq)
	if errors.Is(err, enough) {
		return false, nil
	}
	return err == nil, err
}

// GapAfter reports whether a human has accepted a gap in the journal after seq.
func (tx *Tx) GapAfter(seq int64) (bool, error) {
	return tx.Exists("SELECT 1 FROM journal WHERE kind = ? AND seq > ?", KindGap, seq)
}
