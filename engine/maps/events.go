package maps

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// maxNamed bounds the node IDs in one event.
const maxNamed = 2000

// eventData is what the journal keeps of a commit. It holds no content, which stays in the versions.
type eventData struct {
	OperationID string   `json:"operationId,omitempty"`
	FromVersion string   `json:"fromVersion"`
	Version     string   `json:"version"`
	Actions     []string `json:"actions"`
	NodeIDs     []string `json:"nodeIds"`
	Fields      []string `json:"fields"`
	Truncated   bool     `json:"truncated,omitempty"`
	// From is the overlay that a commit to Main came out of.
	From string `json:"from,omitempty"`
	// Audience, for a commit of nothing but work items, is the Sessions that can see them.
	Audience []string `json:"audience,omitzero"`
}

func (e *eventData) describe(edits []edit) {
	onlyWork, audience := true, []string{}
	for _, edit := range edits {
		if len(e.NodeIDs) < maxNamed {
			e.NodeIDs = append(e.NodeIDs, edit.id)
		} else {
			e.Truncated = true
		}
		fields := tree.ChangedFields(edit.before, edit.after)
		onlyWork = onlyWork && fields != nil
		for _, field := range fields {
			if !slices.Contains(e.Fields, field) {
				e.Fields = append(e.Fields, field)
			}
			if onlyWork = onlyWork && slices.Contains(tree.WorkLists(), field); onlyWork {
				audience = append(audience, assigneesOfChanged(edit.before, edit.after, field)...)
			}
		}
	}
	if slices.Sort(audience); onlyWork {
		e.Audience = slices.Compact(audience)
	}
}

func assigneesOfChanged(before, after *tree.Node, list string) (ids []string) {
	for _, pair := range [][2]*tree.Node{{before, after}, {after, before}} {
		other := itemsByID(pair[1], list)
		for _, item := range pair[0].Fields.Objects(list) {
			if !reflect.DeepEqual(item, other[tree.ItemID(item)]) {
				ids = append(ids, tree.Assignees(item)...)
			}
		}
	}
	return ids
}

func (m *Map) log(event eventData, summary string) error {
	event.NodeIDs, event.Fields = text.List(event.NodeIDs), text.List(event.Fields)
	return m.tx.Log(store.Entry{Actor: m.Caller.Actor, Kind: "map." + event.Actions[0], Subject: "map:" + m.Map, Summary: summary, Data: event})
}

// Announce journals something that concerns a seat without changing its map,
// such as a new grant, so that it reaches that Session's inbox.
func Announce(tx *store.Tx, actor store.Actor, seat, action, summary string, nodeIDs ...string) error {
	event := eventData{Actions: []string{action}, NodeIDs: text.List(nodeIDs[:min(len(nodeIDs), maxNamed)]), Fields: []string{}}
	return tx.Log(store.Entry{Actor: actor, Kind: "map." + action, Subject: "map:" + seat, Summary: summary, Data: event})
}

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

	// Own means that the caller's seat made it.
	Own bool `json:"-"`
}

func cursorOf(r *store.Record) string { return fmt.Sprintf("%d-%.16s", r.Seq, r.Hash) }

// subjects are the journal subjects that concern the caller.
func (m *Map) subjects() []any {
	return []any{"map:" + MainID, "map:" + cmp.Or(m.Caller.Seat, MainID), "journal"}
}

// Cursor returns the position of the newest event that concerns the caller.
func (m *Map) Cursor() (cursor string, seq int64, err error) {
	const newest = "coalesce((SELECT max(seq) FROM journal WHERE subject = ?), 0)"
	var r store.Record
	_, err = m.tx.Get(&r, "SELECT seq, hash FROM journal WHERE seq = max("+newest+", "+newest+", "+newest+")", m.subjects()...)
	return cursorOf(&r), r.Seq, err
}

// CursorAt returns the cursor of a journal position.
func (m *Map) CursorAt(seq int64) (string, error) {
	var r store.Record
	_, err := m.tx.Get(&r, "SELECT seq, hash FROM journal WHERE seq = ?", seq)
	return cursorOf(&r), err
}

// EachEvent calls fn for the events after seq that the caller may see, and reports whether the journal has a gap there.
func (m *Map) EachEvent(seq int64, fn func(Event)) (gap bool, err error) {
	return m.eventsWhile(seq, func(event Event) bool { fn(event); return true })
}

// eventsWhile is EachEvent until fn returns false.
func (m *Map) eventsWhile(seq int64, fn func(Event) bool) (gap bool, err error) {
	// SQLite merges the three as it goes. With IN it would first sort all that follows seq.
	const after = `SELECT * FROM journal WHERE subject = ?1 AND seq > ?4 UNION ALL
		SELECT * FROM journal WHERE subject = ?2 AND seq > ?4 AND ?2 <> ?1 UNION ALL
		SELECT * FROM journal WHERE subject = ?3 AND seq > ?4 ORDER BY seq`
	enough := errors.New("enough")
	err = store.Each(m.tx, func(r *store.Record) error {
		var data eventData
		if r.Kind == store.KindGap || store.ScanJSON(r.Data, &data) != nil {
			gap = true
		} else if event, visible := m.event(r, &data); visible && !fn(event) {
			return enough
		}
		return nil
	}, after, append(m.subjects(), seq)...)
	if errors.Is(err, enough) {
		later, err := m.tx.Exists("SELECT 1 FROM journal WHERE kind = ? AND seq > ?", store.KindGap, seq)
		return gap || later, err
	}
	return gap, err
}

func (m *Map) event(r *store.Record, data *eventData) (event Event, visible bool) {
	event = Event{OperationID: data.OperationID, FromVersion: data.FromVersion, Version: data.Version, Actor: store.Actor{Kind: r.Actor, SessionID: r.SessionID},
		Actions: data.Actions, NodeIDs: data.NodeIDs, Fields: data.Fields, Truncated: data.Truncated, Source: "session", Cursor: cursorOf(r), At: r.At}
	if r.Subject == "map:"+MainID {
		event.Source = MainID
	}
	if data.Version == "" {
		event.Summary = r.Summary
	}
	if m.Seat == nil || m.Caller.Human() {
		return event, true
	}
	event.Own = data.From == m.Seat.ID || r.Actor == store.Agent && m.Seat.Includes(r.SessionID)
	echo := data.From == m.Seat.ID && data.Actions[0] != "publish" // Main's copy of an edit that the overlay has journalled
	return event, !echo && (data.Audience == nil || m.Seat.Includes(data.Audience...))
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
	number, _, _ := strings.Cut(cursor, "-")
	seq, _ := strconv.ParseInt(number, 10, 64)
	known, err := m.CursorAt(seq)
	if err != nil {
		return nil, err
	}
	c := &Changes{Version: m.Name, Reset: known != cursor, ReadCurrent: known != cursor, Changes: []Event{}}
	if c.Reset {
		const recent = "SELECT seq FROM (SELECT seq FROM journal WHERE subject = ? ORDER BY seq DESC LIMIT ?3)"
		subjects := m.subjects()
		_, err = m.tx.Get(&seq, "SELECT coalesce(min(seq), 1) - 1 FROM ("+strings.Replace(recent, "?", "?1", 1)+" UNION "+strings.Replace(recent, "?", "?2", 1)+" ORDER BY seq DESC LIMIT ?3)",
			subjects[0], subjects[1], resetEvents)
	}
	if err == nil {
		c.Cursor, _, err = m.Cursor()
	}
	if err != nil {
		return nil, err
	}
	damage, err := m.tx.JournalDamage()
	if err != nil {
		return nil, err
	}
	c.JournalGap, err = m.eventsWhile(seq, func(event Event) bool {
		if c.More = len(c.Changes) == pageEvents; c.More {
			c.Cursor = c.Changes[pageEvents-1].Cursor
		} else {
			c.Changes = append(c.Changes, event)
		}
		return !c.More
	})
	c.JournalGap = c.JournalGap || damage != ""
	return c, err
}
