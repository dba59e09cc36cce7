package httpapi

import (
	"slices"

	"comet/engine/dispatch"
	"comet/engine/maps"
	"comet/engine/mapsync"
	"comet/engine/oversight"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
	"comet/workflow"
)

const (
	defaultJournalLimit = 100
	maxJournalLimit     = 1000
)

type overview struct {
	Project     string               `json:"project"`
	Root        string               `json:"root"`
	Version     string               `json:"version"`
	Approval    string               `json:"approval"`
	Guard       string               `json:"guard"`
	Main        *sessions.MainBranch `json:"main"`
	Language    text.Opt             `json:"language"`
	Recovery    text.Opt             `json:"recovery"`
	MainVersion string               `json:"mainVersion"`
	Sync        *mapsync.Status      `json:"sync"`
}

func (s *site) overview(r *request) (*overview, error) {
	config, err := s.Project.Config()
	if err != nil {
		return nil, err
	}
	return maps.Read(r.ctx, s.Main(), func(main *maps.Map) (*overview, error) {
		mainBranch, err := sessions.LoadMainBranch(main.Tx())
		if err != nil {
			return nil, err
		}
		language, err := signals.Language(main.Tx())
		if err != nil {
			return nil, err
		}
		damage, err := main.Tx().JournalDamage()
		if err != nil {
			return nil, err
		}
		sync, err := mapsync.WholeStatusOf(main.Tx())
		if err != nil {
			return nil, err
		}
		return &overview{
			Project:     s.Project.Name(),
			Root:        s.Project.Dir(),
			Version:     s.version,
			Approval:    config.Approval,
			Guard:       config.Guard,
			Main:        mainBranch,
			Language:    text.Opt(language),
			Recovery:    text.Opt(damage),
			MainVersion: main.Name,
			Sync:        sync,
		}, nil
	})
}

// needs is what waits for a human. Each list is one row of the table in ui/assets/js/cards/index.js.
type needs struct {
	*oversight.Needs
	Archives []workflow.Summary `json:"archives"`
	Reviews  []*dispatch.View   `json:"reviews"`
}

func (s *site) needs(r *request) (*needs, error) {
	ofMaps, err := s.Needs(r.ctx)
	if err != nil {
		return nil, err
	}
	changes, err := s.changes(r, false)
	if err != nil {
		return nil, err
	}
	assignments, err := s.assignments(r)
	if err != nil {
		return nil, err
	}
	return &needs{
		Needs:    ofMaps,
		Archives: keepOnly(changes, awaitsConfirmation),
		Reviews:  keepOnly(assignments, (*dispatch.View).AwaitsHuman),
	}, nil
}

func awaitsConfirmation(change workflow.Summary) bool {
	return change.NextAction.Kind == workflow.KindConfirmArchive
}

func keepOnly[T any](values []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(values, func(value T) bool { return !wanted(value) })
}

func (s *site) journal(r *request) (object, error) {
	before, err := r.number("before", 0)
	if err != nil {
		return nil, err
	}
	limit, err := r.number("limit", defaultJournalLimit)
	if err != nil {
		return nil, err
	}
	records, err := s.Journal(r.ctx, store.Filter{
		Subject: r.QueryParam("change"),
		Kind:    r.QueryParam("kind"),
		Actor:   r.QueryParam("actor"),
		Before:  int64(before),
		Limit:   min(limit, maxJournalLimit),
	})
	return object{"records": records}, err
}

type sqlQuery struct {
	Query string `json:"query"`
}

// runSQL takes the request's own context, so that closing the tab ends a slow query.
func (s *site) runSQL(r *request, in sqlQuery) (*store.Table, error) {
	return s.DB.Query(r.Request().Context(), in.Query, store.QueryTimeout)
}

type recovery struct {
	BaseVersion      string `json:"baseVersion"`
	AcceptJournalGap bool   `json:"acceptJournalGap"`
}

func (s *site) recoverJournal(r *request, in recovery) (object, error) {
	backup, err := s.AcceptGap(r.ctx, in.BaseVersion, in.AcceptJournalGap)
	return object{"backup": text.Opt(backup)}, err
}

func (s *site) syncStatus(r *request) (*mapsync.Status, error) {
	return store.View(r.ctx, s.DB, mapsync.WholeStatusOf)
}

type syncRequest struct {
	Take   string         `json:"take"`
	Except []tree.FieldOf `json:"except"`
	Digest string         `json:"digest"`
}

func (s *site) sync(r *request, in syncRequest) (*mapsync.Status, error) {
	syncer := &mapsync.Syncer{DB: s.DB, Take: in.Take, Except: in.Except, Digest: in.Digest}
	return syncer.Sync(r.ctx)
}
