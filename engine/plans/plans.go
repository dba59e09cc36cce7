// Package plans keeps a Session's approved plan: the nodes and paths that it
// may work on outside a change, from plan-start to plan-finish.
package plans

import (
	"cmp"
	"path"
	"slices"

	"comet/engine/archives"
	"comet/engine/files"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
)

const working = "working"

// Plan is an approved piece of work.
type Plan struct {
	ID      string             `db:"id" json:"id"`
	Seat    string             `db:"seat" json:"-"`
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

// Amendment records one extension.
type Amendment struct {
	Summary string   `json:"summary"`
	NodeIDs []string `json:"node_ids"`
	Paths   []string `json:"paths"`
	At      string   `json:"at"`
}

// The kinds of Concern, each named after the review that answers it.
const (
	Scope    = "scope_review"
	Failure  = "failure_review"
	Subagent = "subagent_review"
)

// Concern is something that comet could not check, and that the next archive must review.
type Concern struct {
	Review string `json:"review"`
	// What is a command, a tool, a path or an agent's ID.
	What string `json:"what"`
}

// Active returns a seat's working plan, or nil.
func Active(tx *store.Tx, seat string) (*Plan, error) {
	return store.One[Plan](tx, "SELECT * FROM plans WHERE seat = ? AND status = ?", seat, working)
}

// Covers reports whether a path is in the plan's scope.
func (p *Plan) Covers(file string) bool {
	return slices.ContainsFunc(p.Paths, func(scope string) bool { return files.Within(file, path.Clean(scope)) })
}

func (p *Plan) scope() []string {
	cleaned := make([]string, len(p.Paths))
	for i, scope := range p.Paths {
		cleaned[i] = path.Clean(scope)
	}
	return cleaned
}

func (p *Plan) save(tx *store.Tx) error { return tx.Put("plans", "id", p) }

func (p *Plan) log(tx *store.Tx, actor store.Actor, verb string) error {
	return tx.Log(store.Entry{Actor: actor, Kind: "plan." + verb, Subject: "seat:" + p.Seat, Summary: p.Summary})
}

// Bounds that keep a plan's row, which every hook reads, small.
const (
	maxConcerns = 10
	maxActual   = 500
)

// Knows reports whether noting a concern would add nothing. Beyond a few of a
// kind, one review answers them all; only subagents are reviewed one by one.
func (p *Plan) Knows(concern Concern) bool {
	alike := 0
	for _, known := range p.Unreviewed {
		if known.Review == concern.Review && concern.Review != Subagent {
			alike++
		}
	}
	return alike >= maxConcerns || slices.Contains(p.Unreviewed, concern)
}

// Note adds what a hook saw to a seat's working plan, if it has one.
func Note(tx *store.Tx, seat string, written []string, concerns ...Concern) error {
	p, err := Active(tx, seat)
	if p == nil {
		return err
	}
	for _, file := range written {
		if p.Covers(file) && !slices.Contains(p.ActualPaths, file) && len(p.ActualPaths) < maxActual {
			p.ActualPaths = append(p.ActualPaths, file)
		}
	}
	for _, concern := range concerns {
		if !p.Knows(concern) {
			p.Unreviewed = append(p.Unreviewed, concern)
		}
	}
	// Not save: assigning the key makes SQLite visit each file of the baseline, and a hook must not pay for those.
	return tx.Exec("UPDATE plans SET actual_paths = ?, unreviewed = ?, revision = revision + 1 WHERE id = ?", p.ActualPaths, p.Unreviewed, p.ID)
}

// Status is the result of plan-status.
type Status struct {
	ActivePlan     *Plan            `json:"active_plan"`
	LastPlan       *Plan            `json:"last_plan"`
	PendingSignals []signals.Signal `json:"pending_signals"`
}

// StatusOf returns a caller's plans and pending signals.
func StatusOf(tx *store.Tx, caller sessions.Caller) (*Status, error) {
	if caller.Seat == "" {
		return nil, sessions.Required()
	}
	active, err1 := Active(tx, caller.Seat)
	last, err2 := lastCompleted(tx, caller.Seat)
	pending, err3 := signals.Pending(tx, caller.Seat)
	return &Status{active, last, pending}, cmp.Or(err1, err2, err3)
}

func lastCompleted(tx *store.Tx, seat string) (*Plan, error) {
	return store.One[Plan](tx, "SELECT * FROM plans WHERE seat = ? AND status = 'completed' ORDER BY rowid DESC LIMIT 1", seat)
}
