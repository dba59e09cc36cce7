package oversight

import (
	"context"
	"slices"

	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// Record is a journal record, with its Session's label.
type Record struct {
	store.Event
	Session text.Opt `json:"session"`
}

// Journal returns records, newest first.
func (s Service) Journal(ctx context.Context, filter store.Filter) ([]Record, error) {
	events, err := s.DB.History(ctx, filter)
	if err != nil {
		return nil, err
	}
	return store.View(ctx, s.DB, func(tx *store.Tx) ([]Record, error) {
		records := []Record{}
		labels := map[text.Opt]text.Opt{"": ""}
		for _, event := range slices.Backward(events) {
			if _, known := labels[event.SessionID]; !known {
				if labels[event.SessionID], err = labelOf(tx, string(event.SessionID)); err != nil {
					return nil, err
				}
			}
			records = append(records, Record{Event: event, Session: labels[event.SessionID]})
		}
		return records, nil
	})
}

// labelOf returns "" for a Session that is forgotten.
func labelOf(tx *store.Tx, sessionID string) (text.Opt, error) {
	session, err := sessions.Load(tx, sessionID)
	if err != nil || session == nil {
		return "", err
	}
	return text.Opt(session.Label()), nil
}

// AcceptGap lets writes go on after damage to the journal. The database is copied first, as it is.
func (s Service) AcceptGap(ctx context.Context, mainVersion string, accepted bool) (backup string, err error) {
	willChange, err := maps.Peek(ctx, s.Main(), func(m *maps.Map) (bool, error) {
		damage, err := m.Tx().JournalDamage()
		return damage != "" && accepted && m.Name == mainVersion, err
	})
	if err != nil {
		return "", err
	}
	if willChange {
		backup = s.Project.DBPath + ".before-gap-" + s.DB.Now().UTC().Format("20060102T150405.000")
		if err := s.DB.Backup(ctx, backup); err != nil {
			return backup, err
		}
	}
	_, err = s.Main().AcceptGap(ctx, mainVersion, accepted)
	return backup, err
}
