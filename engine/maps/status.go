package maps

import (
	"cmp"
	"context"
	"encoding/json"

	"comet/engine/files"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// Status is the state of a caller's map.
type Status struct {
	Version     string   `json:"version"`
	Cursor      string   `json:"cursor"`
	MainVersion string   `json:"mainVersion"`
	Generation  int      `json:"generation,omitempty"`
	Error       text.Opt `json:"error"`
	// Recovery is why the journal blocks writes.
	Recovery   text.Opt       `json:"recovery"`
	ReadOnly   bool           `json:"readOnly"`
	Projection Projection     `json:"projection"`
	ViewID     string         `json:"viewId"`
	Source     string         `json:"source"`
	Actor      store.Actor    `json:"actor"`
	Grants     sessions.Grant `json:"grants"`
	Peers      []Draft        `json:"peers"`
	Conflicts  []Conflict     `json:"conflicts"`
	// MainUnconfirmed is why the last sync failed. Main is then only the last good one.
	MainUnconfirmed string `json:"mainUnconfirmed,omitempty"`
}

const unconfirmedKey = "main_unconfirmed"

// MarkUnconfirmed tells every reader of the map why Main may be behind its remote; "" ends that.
func MarkUnconfirmed(tx *store.Tx, reason string) error { return tx.SetMeta(unconfirmedKey, reason) }

// Projection says whether the cards show this version.
type Projection struct {
	Status        string   `json:"status"`
	SourceVersion text.Opt `json:"sourceVersion"`
}

// CardsDir returns the folder, beside the database, of this caller's cards.
// Each lineage has its own, since they hold its work items.
func (s *Service) CardsDir() string { return "context/" + cmp.Or(s.Caller.LineageID(), MainID) }

// ProjectionFile is a Projection, in CardsDir.
const ProjectionFile = "projection-status.json"

// Status describes the caller's map.
func (s *Service) Status(ctx context.Context) (*Status, error) { return Read(ctx, s, s.status) }

func (s *Service) status(m *Map) (*Status, error) {
	main, err := head(m.tx, MainID)
	if err != nil {
		return nil, err
	}
	damage, err := m.tx.JournalDamage()
	if err != nil {
		return nil, err
	}
	status := &Status{
		Version:     m.Name,
		MainVersion: main.Name,
		Recovery:    text.Opt(damage),
		ReadOnly:    damage != "" || m.Editable() != nil,
		Projection:  s.projection(m.Name),
		ViewID:      MainID,
		Source:      MainID,
		Actor:       m.Caller.Actor,
	}
	lineage := m.Lineage()
	if m.Overlay() {
		status.ViewID, status.Source, status.Generation = "session:"+lineage.Holder, "session", lineage.Generation
	}
	if lineage != nil {
		if status.Grants, err = lineage.Grant(m.tx); err != nil {
			return nil, err
		}
	}
	if status.MainUnconfirmed, err = m.tx.Meta(unconfirmedKey); err != nil {
		return nil, err
	}
	if status.Cursor, _, err = m.Cursor(); err != nil {
		return nil, err
	}
	if status.Peers, err = m.drafts(); err != nil {
		return nil, err
	}
	status.Conflicts, err = m.Conflicts()
	return status, err
}

// projection says whether the cards that were last written show a version. Unreadable ones are pending too.
func (s *Service) projection(version string) (projection Projection) {
	written, _ := s.DB.Dir().Read(s.CardsDir()+"/"+ProjectionFile, files.MaxSettings)
	if json.Unmarshal(written, &projection) != nil || string(projection.SourceVersion) != version {
		projection.Status = "pending"
	}
	return projection
}
