// Package oversight is what a human sees of, and does to, all Sessions at once.
package oversight

import (
	"cmp"
	"context"
	"strings"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// Service is the human's operations on one project. Only the workbench, after a sign-in, calls those that decide.
type Service struct {
	DB      *store.DB
	Project *project.Project
}

// The name of Main's view, and what a Session's starts with.
const (
	mainView    = maps.MainID
	sessionView = "session:"
)

func human() store.Actor { return store.Actor{Kind: store.Human} }

// Main returns the human's service for Main.
func (s Service) Main() *maps.Service {
	return &maps.Service{DB: s.DB, Project: s.Project, Caller: sessions.As(s.Project, human())}
}

func (s Service) at(session *sessions.Session) *maps.Service {
	return &maps.Service{
		DB:      s.DB,
		Project: cmp.Or(s.Project.Worktree(session.Worktree), s.Project),
		Caller:  sessions.As(s.Project, human()).WithLineage(session.LineageID()),
	}
}

// View returns the human's service for main, or for session:ID.
func (s Service) View(ctx context.Context, view string) (*maps.Service, error) {
	if view == "" || view == mainView {
		return s.Main(), nil
	}
	if id, named := strings.CutPrefix(view, sessionView); named {
		return s.Of(ctx, id)
	}
	return nil, unknownView()
}

// Of returns the human's service for one Session's map.
func (s Service) Of(ctx context.Context, sessionID string) (*maps.Service, error) {
	session, err := store.View(ctx, s.DB, func(tx *store.Tx) (*sessions.Session, error) {
		return sessions.Load(tx, sessionID)
	})
	if err != nil {
		return nil, err
	}
	if session == nil {
		return nil, unknownView()
	}
	return s.at(session), nil
}

func unknownView() error {
	return fault.New("UNKNOWN_VIEW", "there is no such map").Hint("Choose Main or a Session from the list.")
}

// quoted is a title as a refusal names it.
func quoted(title string) string { return "“" + text.Clip(title, 80) + "”" }

// apply commits operations on the map as it is in this transaction, once their digest has been checked there.
func apply(m *maps.Map, operations []maps.Operation) (*maps.Result, error) {
	return m.Apply(maps.Request{OperationID: text.RandomID(16), BaseVersion: m.Name, Operations: operations})
}
