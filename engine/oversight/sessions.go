// Package oversight is what a human sees of, and does to, all Sessions at once.
package oversight

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"comet/engine/archives"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Service is the human's place at one project. Only the workbench makes one, after a sign-in.
type Service struct {
	DB      *store.DB
	Project *project.Project
}

const sessionView = "session:"

// Main returns the human's service for Main.
func (d Service) Main() *maps.Service {
	return &maps.Service{DB: d.DB, Project: d.Project, Caller: sessions.Caller{Actor: store.Actor{Kind: store.Human}, Shared: d.Project.Repo == nil}}
}

func (d Service) at(session *sessions.Session) *maps.Service {
	service := d.Main()
	service.Caller.Seat, service.Project = session.Seat, cmp.Or(d.Project.Worktree(session.Worktree), d.Project)
	return service
}

// View returns the human's service for main, or for session:ID.
func (d Service) View(ctx context.Context, view string) (*maps.Service, error) {
	if view == "" || view == maps.MainID {
		return d.Main(), nil
	}
	id, named := strings.CutPrefix(view, sessionView)
	session, err := store.View(ctx, d.DB, func(tx *store.Tx) (*sessions.Session, error) { return sessions.Load(tx, id) })
	if session == nil || !named {
		return nil, cmp.Or(err, fault.New("UNKNOWN_VIEW", "there is no such map").Hint("Choose Main or a Session from the list."))
	}
	return d.at(session), nil
}

// Of returns the human's service for one Session's map.
func (d Service) Of(ctx context.Context, sessionID string) (*maps.Service, error) {
	return d.View(ctx, sessionView+sessionID)
}

// Session is one line of the list of Sessions.
type Session struct {
	ID             string         `json:"id"`
	View           string         `json:"view"`
	Label          string         `json:"label"`
	Platform       string         `json:"platform"`
	Role           string         `json:"role"`
	Branch         text.Opt       `json:"branch"`
	Worktree       string         `json:"worktree"`
	Live           bool           `json:"live"`
	SeenAt         string         `json:"seenAt"`
	Grant          sessions.Grant `json:"grant"`
	Plan           *plans.Plan    `json:"plan"`
	PendingSignals int            `json:"pendingSignals"`
	InboxPending   bool           `json:"inboxPending"`
	Aliases        []string       `json:"aliases"`
}

func describe(tx *store.Tx, s *sessions.Session) (*Session, error) {
	seat, err := sessions.LoadLineage(tx, s.Seat)
	if err != nil {
		return nil, err
	}
	out := &Session{ID: s.ID, View: sessionView + s.ID, Label: s.Label(), Platform: s.Platform, Role: s.Role, Branch: text.Opt(s.Branch),
		Worktree: s.Worktree, Live: s.EndedAt == "", SeenAt: s.SeenAt, Aliases: seat.Aliases}
	var errs [4]error
	out.Grant, errs[0] = seat.Grant(tx)
	out.Plan, errs[1] = plans.Active(tx, s.Seat)
	_, errs[2] = tx.Get(&out.PendingSignals, "SELECT count(*) FROM signals WHERE seat = ? AND status = 'pending'", s.Seat)
	out.InboxPending, errs[3] = tx.Exists("SELECT 1 FROM inboxes WHERE seat = ? AND batch <> ''", s.Seat)
	return out, cmp.Or(errs[:]...)
}

const maxListed = 200

// Sessions lists the Sessions that hold a seat, live ones first and then the newest.
func (d Service) Sessions(ctx context.Context) ([]*Session, error) {
	return store.View(ctx, d.DB, func(tx *store.Tx) ([]*Session, error) {
		holders, err := sessions.Holders(tx, maxListed)
		listed := make([]*Session, len(holders))
		for i := range listed {
			if listed[i], err = describe(tx, &holders[i]); err != nil {
				break
			}
		}
		return listed, err
	})
}

// Detail is everything about one Session.
type Detail struct {
	*Session
	Signals     []signals.Signal    `json:"signals"`
	Diff        []tree.Change       `json:"diff"`
	Conflicts   []maps.Conflict     `json:"conflicts"`
	Publication *archives.Readiness `json:"publication"`
}

// Inspect describes the Session whose map s is.
func Inspect(ctx context.Context, s *maps.Service) (*Detail, error) {
	detail, err := maps.Read(ctx, s, func(m *maps.Map) (*Detail, error) {
		if m.Seat == nil {
			return nil, fault.New("UNKNOWN_VIEW", "Main is not a Session").Hint("Pass view=session:ID.")
		}
		holder, err := sessions.Require(m.Tx(), m.Seat.Holder)
		if err != nil {
			return nil, err
		}
		detail := &Detail{}
		var errs [4]error
		detail.Session, errs[0] = describe(m.Tx(), holder)
		detail.Signals, errs[1] = store.All[signals.Signal](m.Tx(), "SELECT * FROM signals WHERE seat = ? ORDER BY rowid DESC LIMIT 50", m.Seat.ID)
		detail.Diff, errs[2] = m.Unpublished()
		detail.Conflicts, errs[3] = m.Conflicts()
		return detail, cmp.Or(errs[:]...)
	})
	if err == nil {
		detail.Publication, err = archives.Ready(ctx, s)
	}
	return detail, err
}

// SetRole makes a Session an executor, a tester or the coordinator.
func (d Service) SetRole(ctx context.Context, sessionID, role string) error {
	if !slices.Contains([]string{sessions.Executor, sessions.Tester, sessions.Coordinator}, role) {
		return fault.New("INVALID_ARGUMENT", "there is no role %q", text.Clip(role, 40)).Hint("Use executor, tester or coordinator.")
	}
	return d.DB.Write(ctx, func(tx *store.Tx) error {
		session, err := sessions.Require(tx, sessionID)
		if err != nil || session.Role == role {
			return err
		}
		session.Role = role
		return cmp.Or(session.Save(tx), maps.Announce(tx, d.Main().Caller.Actor, session.Seat, "role", session.Label()+" is now "+role+"; the skill comet-"+role+" describes it"))
	})
}

// GrantFor returns what a Session still lacks in order to work on a node: it, its flow partners, and their ancestors.
func GrantFor(ctx context.Context, s *maps.Service, nodeID string) ([]string, error) {
	return maps.Read(ctx, s, func(m *maps.Map) ([]string, error) {
		document, err := m.Document()
		if _, missing := m.Require(nodeID); missing != nil || err != nil {
			return nil, cmp.Or(err, missing)
		}
		related, lacking := []string{nodeID}, []string{}
		for _, flow := range document.Fields.Objects("flows") {
			if ends := []string{flow.Text("from"), flow.Text("to")}; slices.Contains(ends, nodeID) {
				related = append(related, ends...)
			}
		}
		for _, id := range related {
			chain, _, err := tree.Getter(m.Node).Chain(id)
			for _, link := range chain {
				granted, grantErr := m.Seat.Granted(m.Tx(), link, true)
				if err = cmp.Or(err, grantErr); !granted && !slices.Contains(lacking, link) {
					lacking = append(lacking, link)
				}
			}
			if err != nil {
				return nil, err
			}
		}
		return lacking, nil
	})
}

// Record is a journal record, with its Session's label.
type Record struct {
	store.Event
	Session text.Opt `json:"session"`
}

// Journal returns records, newest first.
func (d Service) Journal(ctx context.Context, filter store.Filter) ([]Record, error) {
	events, err := d.DB.History(ctx, filter)
	if err != nil {
		return nil, err
	}
	return store.View(ctx, d.DB, func(tx *store.Tx) ([]Record, error) {
		records, labels := []Record{}, map[text.Opt]text.Opt{"": ""}
		for _, event := range slices.Backward(events) {
			if _, known := labels[event.SessionID]; !known {
				session, err := sessions.Load(tx, string(event.SessionID))
				if labels[event.SessionID] = ""; err != nil {
					return nil, err
				} else if session != nil {
					labels[event.SessionID] = text.Opt(session.Label())
				}
			}
			records = append(records, Record{event, labels[event.SessionID]})
		}
		return records, nil
	})
}

// AcceptGap lets writes go on after damage to the journal. The database is copied first, as it is.
func (d Service) AcceptGap(ctx context.Context, mainVersion string, accepted bool) (backup string, err error) {
	backup, err = maps.Peek(ctx, d.Main(), func(m *maps.Map) (string, error) {
		damage, err := m.Tx().JournalDamage()
		if damage == "" || !accepted || m.Name != mainVersion { // nothing will change, so there is nothing to keep
			return "", err
		}
		return d.Project.DBPath + ".before-gap-" + d.DB.Now().UTC().Format("20060102T150405.000"), nil
	})
	if backup != "" {
		err = d.DB.Backup(ctx, backup)
	}
	if err == nil {
		_, err = d.Main().AcceptGap(ctx, mainVersion, accepted)
	}
	return backup, err
}
