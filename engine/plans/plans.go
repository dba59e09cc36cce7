// Package plans keeps a Session's approved plan: the nodes and paths that it
// may work on outside a change, from plan-start to plan-finish.
package plans

import (
	"path"
	"slices"

	"comet/engine/archives"
	"comet/engine/files"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
)

// The statuses of a Plan.
const (
	working   = "working"
	completed = "completed"
	cancelled = "cancelled"
)

// Plan is an approved piece of work.
type Plan struct {
	ID      string             `db:"id" json:"id"`
	Seat    string             `db:"seat" json:"-"` // see lineageID
	Summary string             `db:"summary" json:"summary"`
	Status  string             `db:"status" json:"status"`
	NodeIDs store.List[string] `db:"node_ids" json:"node_ids"`
	Paths   store.List[string] `db:"paths" json:"paths"`
	// ActualPaths are the files seen written; after an archive, exactly those that changed.
	ActualPaths store.List[string]    `db:"actual_paths" json:"actual_paths"`
	Amendments  store.List[Amendment] `db:"amendments" json:"amendments"`
	Unreviewed  store.List[Concern]   `db:"unreviewed" json:"unreviewed"`
	Revision    int                   `db:"revision" json:"revision"`
	MapVersion  string                `db:"map_version" json:"map_version"`
	// ArchiveKey is the archive that stands for the work, or "".
	ArchiveKey  string `db:"archive_key" json:"archive_key,omitempty"`
	StartedAt   string `db:"started_at" json:"started_at"`
	CompletedAt string `db:"completed_at" json:"completed_at,omitempty"`
	// Baseline is printed only while it is short.
	Baseline      archives.Blobs `db:"-" json:"baseline,omitzero"`
	BaselineFiles int            `db:"-" json:"baseline_files,omitempty"`
	Notice        string         `db:"-" json:"notice,omitempty"`
}

func (p *Plan) lineageID() string { return p.Seat }

func (p *Plan) setLineageID(id string) { p.Seat = id }

// Amendment records one extension.
type Amendment struct {
	Summary string   `json:"summary"`
	NodeIDs []string `json:"node_ids"`
	Paths   []string `json:"paths"`
	At      string   `json:"at"`
}

// Active returns a lineage's working plan, or nil.
func Active(tx *store.Tx, lineageID string) (*Plan, error) {
	return store.One[Plan](tx, "SELECT * FROM plans WHERE seat = ? AND status = ?", lineageID, working)
}

// Covers reports whether a path is in the plan's scope.
func (p *Plan) Covers(file string) bool {
	return slices.ContainsFunc(p.Paths, func(scope string) bool { return files.Within(file, path.Clean(scope)) })
}

func (p *Plan) save(tx *store.Tx) error { return tx.Put("plans", "id", p) }

func (p *Plan) saveAndLog(tx *store.Tx, actor store.Actor, kind string) error {
	if err := p.save(tx); err != nil {
		return err
	}
	return tx.Log(store.Entry{Actor: actor, Kind: kind, Subject: sessions.Subject(p.lineageID()), Summary: p.Summary})
}

// Status is the result of plan-status.
type Status struct {
	ActivePlan     *Plan            `json:"active_plan"`
	LastPlan       *Plan            `json:"last_plan"`
	PendingSignals []signals.Signal `json:"pending_signals"`
}

// StatusOf returns a caller's plans and pending signals.
func StatusOf(tx *store.Tx, caller sessions.Caller) (*Status, error) {
	lineageID := caller.LineageID()
	if lineageID == "" {
		return nil, sessions.Required()
	}
	active, err := Active(tx, lineageID)
	if err != nil {
		return nil, err
	}
	last, err := lastCompleted(tx, lineageID)
	if err != nil {
		return nil, err
	}
	pending, err := signals.Pending(tx, lineageID)
	if err != nil {
		return nil, err
	}
	return &Status{ActivePlan: active, LastPlan: last, PendingSignals: pending}, nil
}

// WorkingLineages lists the lineages that have a working plan.
func WorkingLineages(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, "SELECT seat FROM plans WHERE status = ?", working)
}

// Forget removes the plans of some lineages, none of which has a working one.
func Forget(tx *store.Tx, lineageIDs store.List[string]) error {
	return tx.Exec("DELETE FROM plans WHERE seat IN (SELECT value FROM json_each(?))", lineageIDs)
}

func lastCompleted(tx *store.Tx, lineageID string) (*Plan, error) {
	const query = "SELECT * FROM plans WHERE seat = ? AND status = ? ORDER BY rowid DESC LIMIT 1"
	return store.One[Plan](tx, query, lineageID, completed)
}

// cleaned returns a plan's paths without their final slashes.
func cleaned(paths []string) []string {
	scope := make([]string, len(paths))
	for i, given := range paths {
		scope[i] = path.Clean(given)
	}
	return scope
}
