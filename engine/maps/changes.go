package maps

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"comet/engine/store"
)

// Event is one commit, as a caller sees it.
type Event struct {
	OperationID string      `json:"operationId,omitempty"`
	FromVersion string      `json:"fromVersion,omitempty"`
	Version     string      `json:"version,omitempty"`
	Actor       store.Actor `json:"actor"`
	Actions     []string    `json:"actions"`
	NodeIDs     []string    `json:"nodeIds"`
	Fields      []string    `json:"fields"`
	Truncated   bool        `json:"truncated,omitempty"`
	// Source is main or session.
	Source string `json:"source"`
	// Summary is given for an event that changes no node, such as an assignment.
	Summary string `json:"summary,omitempty"`
	Cursor  string `json:"cursor"`
	At      string `json:"at"`

	// Own means that the caller's lineage made it.
	Own bool `json:"-"`
}

func cursorOf(seq int64, hash string) string { return fmt.Sprintf("%d-%.16s", seq, hash) }

// feed is the part of the journal that concerns the caller.
func (m *Map) feed() store.Feed {
	return store.Feed{First: subject(MainID), Second: subject(cmp.Or(m.Caller.LineageID(), MainID))}
}

// Cursor returns the position of the newest event that concerns the caller.
func (m *Map) Cursor() (cursor string, seq int64, err error) {
	end, err := m.feed().End(m.tx)
	return cursorOf(end.Seq, end.Hash), end.Seq, err
}

// CursorAt returns the cursor of a journal position.
func (m *Map) CursorAt(seq int64) (string, error) {
	position, err := m.tx.PositionAt(seq)
	return cursorOf(position.Seq, position.Hash), err
}

// EachEvent calls fn for the events after seq that the caller may see. It reports whether the journal has a gap there.
func (m *Map) EachEvent(seq int64, fn func(Event)) (gap bool, err error) {
	return m.eventsWhile(seq, func(event Event) bool {
		fn(event)
		return true
	})
}

// eventsWhile is EachEvent until fn returns false.
func (m *Map) eventsWhile(seq int64, fn func(Event) bool) (gap bool, err error) {
	complete, err := m.feed().After(m.tx, seq, func(record *store.Record) bool {
		var data eventData
		if record.Kind == store.KindGap || store.ScanJSON(record.Data, &data) != nil {
			gap = true
			return true
		}
		if !m.concerns(&data) {
			return true
		}
		return fn(m.event(record, &data))
	})
	if err != nil || complete || gap {
		return gap, err
	}
	return m.tx.GapAfter(seq)
}

// concerns reports whether the caller is to hear of a commit.
func (m *Map) concerns(data *eventData) bool {
	if m.seesAll() {
		return true
	}
	if data.From == m.Lineage().ID && data.Actions[0] != "publish" {
		return false // Main's copy of an edit that the overlay has journalled
	}
	return data.Audience == nil || m.Lineage().Includes(data.Audience...)
}

func (m *Map) event(record *store.Record, data *eventData) Event {
	event := Event{
		OperationID: data.OperationID,
		FromVersion: data.FromVersion,
		Version:     data.Version,
		Actor:       store.Actor{Kind: record.Actor, SessionID: record.SessionID},
		Actions:     data.Actions,
		NodeIDs:     data.NodeIDs,
		Fields:      data.Fields,
		Truncated:   data.Truncated,
		Source:      "session",
		Cursor:      cursorOf(record.Seq, record.Hash),
		At:          record.At,
	}
	if record.Subject == subject(MainID) {
		event.Source = MainID
	}
	if data.Version == "" {
		event.Summary = record.Summary
	}
	if lineage := m.Lineage(); !m.seesAll() {
		event.Own = data.From == lineage.ID || record.Actor == store.Agent && lineage.Includes(record.SessionID)
	}
	return event
}

// Changes is the result of Service.Changes.
type Changes struct {
	Version string `json:"version"`
	Cursor  string `json:"cursor"`
	// Reset means that the cursor is unknown: read the map, and do not take the list for all that happened.
	Reset       bool    `json:"reset"`
	ReadCurrent bool    `json:"readCurrent,omitempty"`
	JournalGap  bool    `json:"journalGap,omitempty"`
	Changes     []Event `json:"changes"`
	// More means that the list was cut, and Cursor leads on.
	More bool `json:"more,omitempty"`
}

const (
	resetEvents = 100
	pageEvents  = 1000
)

func (m *Map) changes(cursor string) (*Changes, error) {
	seq, reset, err := m.startOf(cursor)
	if err != nil {
		return nil, err
	}
	c := &Changes{Version: m.Name, Reset: reset, ReadCurrent: reset, Changes: []Event{}}
	if c.Cursor, _, err = m.Cursor(); err != nil {
		return nil, err
	}
	damage, err := m.tx.JournalDamage()
	if err != nil {
		return nil, err
	}
	gap, err := m.eventsWhile(seq, func(event Event) bool {
		if len(c.Changes) == pageEvents {
			c.More, c.Cursor = true, c.Changes[pageEvents-1].Cursor
			return false
		}
		c.Changes = append(c.Changes, event)
		return true
	})
	c.JournalGap = gap || damage != ""
	return c, err
}

// startOf returns a cursor's place in the journal, or for an unknown one a place shortly before the end.
func (m *Map) startOf(cursor string) (seq int64, reset bool, err error) {
	number, _, _ := strings.Cut(cursor, "-")
	seq, _ = strconv.ParseInt(number, 10, 64) // a malformed cursor fails the comparison below
	known, err := m.CursorAt(seq)
	if err != nil || known == cursor {
		return seq, false, err
	}
	seq, err = m.feed().BeforeLast(m.tx, resetEvents)
	return seq, true, err
}
