// Package clones keeps what clones tell each other of their Sessions.
package clones

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// Announcement is all that leaves a clone of one lineage. Its JSON is a stored format: see docs/teams.md.
type Announcement struct {
	LineageID string `json:"lineage"`
	// ID is that of the Session which holds the lineage, and Aliases are those of all that have.
	ID      string   `json:"id"`
	Aliases []string `json:"aliases"`
	Clone   string   `json:"clone"`
	// Name is "" unless a person has given it: any other comes from a prompt.
	Name      string `json:"name"`
	Platform  string `json:"platform"`
	Role      string `json:"role"`
	Branch    string `json:"branch"`
	Live      bool   `json:"live"`
	StartedAt string `json:"startedAt"`
	SeenAt    string `json:"seenAt"`
	// SentAt is by the same clock as SeenAt, so the two say how long the Session had been silent.
	SentAt string `json:"sentAt"`
}

// Value implements driver.Valuer.
func (a Announcement) Value() (driver.Value, error) { return text.Encode(a), nil }

// Scan implements sql.Scanner.
func (a *Announcement) Scan(src any) error { return store.ScanJSON(src, a) }

const (
	maxAliases = 50
	maxLine    = 200
)

// Check says what is wrong with an announcement that has arrived.
func (a *Announcement) Check() error {
	lines := append([]string{a.ID, a.Clone, a.Name, a.Platform, a.Branch}, a.Aliases...)
	switch {
	case !IsID(a.LineageID) || a.ID == "" || a.Clone == "":
		return errors.New("it lacks a lineage, an id or a clone")
	case !slices.Contains([]string{sessions.Executor, sessions.Tester, sessions.Coordinator}, a.Role):
		return fmt.Errorf("there is no role %q", text.Clip(a.Role, 40))
	case !IsTime(a.StartedAt) || !IsTime(a.SeenAt) || !IsTime(a.SentAt):
		return errors.New("a time is malformed")
	case len(a.Aliases) > maxAliases || slices.ContainsFunc(lines, func(line string) bool { return !IsLine(line) }):
		return fmt.Errorf("it has over %d aliases, or a name that is not %d bytes of plain text", maxAliases, maxLine)
	}
	return nil
}

// IsID reports whether s has the form of the IDs that comet makes, which are safe in a path and in a command.
func IsID(s string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzD0123456789"
	return len(s) >= 8 && len(s) <= 40 && strings.Trim(s, allowed) == ""
}

// IsLine reports whether s is one short line of plain text.
func IsLine(s string) bool { return line(s) == s }

func line(s string) string { return text.Clip(text.Printable(text.OneLine(s)), maxLine) }

// IsTime reports whether s is a time as comet stores it.
func IsTime(s string) bool {
	t, err := time.Parse(time.RFC3339, s)
	return err == nil && store.Timestamp(t) == s
}

func announcementOf(s *sessions.Session, lineage *sessions.Lineage, clone, now string) Announcement {
	name := ""
	if s.Renamed {
		name = line(s.Name)
	}
	return Announcement{
		LineageID: lineage.ID,
		ID:        s.ID,
		Aliases:   lineage.Aliases[max(len(lineage.Aliases)-maxAliases, 0):],
		Clone:     clone,
		Name:      name,
		Platform:  line(s.Platform),
		Role:      s.Role,
		Branch:    line(s.Branch),
		Live:      s.Live(),
		StartedAt: s.StartedAt,
		SeenAt:    s.SeenAt,
		SentAt:    now,
	}
}

// seenStep is how much later a Session must have been seen, for that alone to be worth a commit.
const seenStep = 15 * time.Minute

// isNewsAfter reports whether a says more than what was last sent.
func (a Announcement) isNewsAfter(sent Announcement) bool {
	if timeOf(a.SeenAt).Sub(timeOf(sent.SeenAt)) >= seenStep {
		return true
	}
	a.SeenAt, a.SentAt = sent.SeenAt, sent.SentAt
	return text.Encode(a) != text.Encode(sent)
}

// heardAt is when the Session was last seen, by this clock. The other may be hours off,
// but by this one the announcement was sent between the last sync and now.
func (a Announcement) heardAt(lastSync, now string) string {
	sent := timeOf(min(max(a.SentAt, lastSync), now))
	silence := max(timeOf(a.SentAt).Sub(timeOf(a.SeenAt)), 0)
	return store.Timestamp(sent.Add(-silence))
}

// timeOf gives the zero time for "".
func timeOf(timestamp string) time.Time {
	t, _ := time.Parse(time.RFC3339, timestamp)
	return t
}
