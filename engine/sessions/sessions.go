package sessions

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"comet/engine/fault"
	"comet/engine/host"
	"comet/engine/store"
	"comet/engine/text"
)

// The roles of a Session.
const (
	Executor    = "executor"
	Tester      = "tester"
	Coordinator = "coordinator"
)

// Session is one agent conversation.
type Session struct {
	ID       string `db:"id"`
	Seat     string `db:"seat"` // see LineageID
	Platform string `db:"platform"`
	// Name is what the conversation is about, as the host or the first prompt gave it.
	Name string `db:"name"`
	// Renamed means that a person has set the name.
	Renamed  bool   `db:"renamed"`
	Role     string `db:"role"`
	Worktree string `db:"worktree"`
	// WorktreeKey is Git's own name for the worktree, which survives a move.
	WorktreeKey string `db:"worktree_key"`
	Branch      string `db:"branch"`
	StartedAt   string `db:"started_at"`
	SeenAt      string `db:"seen_at"`
	EndedAt     string `db:"ended_at"`
}

// LineageID names the Session's lineage.
func (s *Session) LineageID() string { return s.Seat }

func (s *Session) setLineageID(id string) { s.Seat = id }

// Live reports whether the conversation has no recorded end.
func (s *Session) Live() bool { return s.EndedAt == "" }

// Title is the Session's name, or else its host and its start.
func (s *Session) Title() string {
	if s.Name != "" {
		return s.Name
	}
	started, _ := time.Parse(time.RFC3339, s.StartedAt)
	return cmp.Or(host.Title(s.Platform), "Agent") + ", " + started.Local().Format("Jan 2 15:04")
}

// Label names a Session and its place for people. It never shows the ID.
func (s *Session) Label() string {
	return s.Title() + " · " + cmp.Or(s.Branch, filepath.Base(s.Worktree))
}

// Actor returns the Session as the journal names it.
func (s *Session) Actor() store.Actor { return store.Actor{Kind: store.Agent, SessionID: s.ID} }

// Load returns a Session, or nil.
func Load(tx *store.Tx, id string) (*Session, error) {
	return store.One[Session](tx, "SELECT * FROM sessions WHERE id = ?", id)
}

// Require returns a Session that must exist.
func Require(tx *store.Tx, id string) (*Session, error) {
	s, err := Load(tx, id)
	if err != nil {
		return nil, err
	}
	if s == nil {
		return nil, unknown(id)
	}
	return s, nil
}

func unknown(id string) error {
	const message = "no Session %q is registered, and no host vouches for that ID"
	return fault.New("UNKNOWN_SESSION", message, text.Clip(id, 80)).
		Hint("Use the ID that your host gives you. On a host without hooks, set COMET_SESSION_ID.")
}

// Save stores a Session.
func (s *Session) Save(tx *store.Tx) error { return tx.Put("sessions", "id", s) }

// Log journals something that the Session did, or that happened to it.
func (s *Session) Log(tx *store.Tx, kind, what string) error {
	return s.logBy(tx, s.Actor(), kind, what)
}

func (s *Session) logBy(tx *store.Tx, by store.Actor, kind, what string) error {
	return tx.Log(store.Entry{
		Actor:   by,
		Kind:    kind,
		Subject: Subject(s.LineageID()),
		Summary: s.Label() + ": " + what,
	})
}

// Seen notes activity, and names a Session that has no name yet.
func (s *Session) Seen(tx *store.Tx, name string) error {
	s.SeenAt = tx.Timestamp()
	if s.Name == "" {
		s.Name = AsName(name)
	}
	return tx.Exec("UPDATE sessions SET seen_at = ?, name = ? WHERE id = ?", s.SeenAt, s.Name, s.ID)
}

// The bytes of a name. One that a person gives has room for as many Chinese characters as the other has letters.
const (
	maxName      = 60
	maxGivenName = 3 * maxName
)

// AsName cuts words down to a name.
func AsName(words string) string { return plainLine(words, maxName) }

func plainLine(words string, limit int) string {
	return text.Clip(text.Printable(text.OneLine(words)), limit)
}

// Rename gives the Session a person's name for it, or with a blank one takes that back.
func (s *Session) Rename(tx *store.Tx, by store.Actor, name string) error {
	before := s.Label()
	s.Name = plainLine(name, maxGivenName)
	s.Renamed = s.Name != ""
	if err := s.Save(tx); err != nil || s.Label() == before {
		return err
	}
	return s.logBy(tx, by, "session.rename", fmt.Sprintf("renamed from %q", before))
}

// End records that the conversation is over, so that the next one here carries on from it.
func (s *Session) End(tx *store.Tx) error {
	const update = "UPDATE sessions SET ended_at = ?1, seen_at = ?1 WHERE id = ?2 AND ended_at = ''"
	return s.end(tx, s.Actor(), update)
}

// EndFor is End on a person's word, which is no sign of life.
func (s *Session) EndFor(tx *store.Tx, person store.Actor) error {
	return s.end(tx, person, "UPDATE sessions SET ended_at = ?1 WHERE id = ?2 AND ended_at = ''")
}

func (s *Session) end(tx *store.Tx, by store.Actor, update string) error {
	ended, err := tx.Changed(update, tx.Timestamp(), s.ID)
	if err != nil || ended == 0 {
		return err
	}
	return s.logBy(tx, by, "session.end", "ended")
}
