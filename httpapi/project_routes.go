package httpapi

import (
	"comet/engine/maps"
	"comet/engine/mapsync"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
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

type recovery struct {
	BaseVersion      string `json:"baseVersion"`
	AcceptJournalGap bool   `json:"acceptJournalGap"`
}

func (s *site) recoverJournal(r *request, in recovery) (object, error) {
	backup, err := s.AcceptGap(r.ctx, in.BaseVersion, in.AcceptJournalGap)
	return object{"backup": text.Opt(backup)}, err
}
