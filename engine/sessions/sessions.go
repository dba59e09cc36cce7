package sessions

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/project"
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
	Seat     string `db:"seat"`
	Platform string `db:"platform"`
	// Name is the task, as the host or the first prompt gave it.
	Name     string `db:"name"`
	Role     string `db:"role"`
	Worktree string `db:"worktree"`
	// WorktreeKey is Git's own name for the worktree, which survives a move.
	WorktreeKey string `db:"worktree_key"`
	Branch      string `db:"branch"`
	StartedAt   string `db:"started_at"`
	SeenAt      string `db:"seen_at"`
	EndedAt     string `db:"ended_at"`
}

// Label names a Session for people. It never shows the ID.
func (s *Session) Label() string {
	host := cmp.Or(map[string]string{"claude": "Claude Code", "codex": "Codex", "cursor": "Cursor"}[s.Platform], "Agent")
	started, _ := time.Parse(time.RFC3339, s.StartedAt)
	name := cmp.Or(s.Name, host+", "+started.Local().Format("Jan 2 15:04"))
	return name + " · " + cmp.Or(s.Branch, filepath.Base(s.Worktree))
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
	if s == nil && err == nil {
		err = unknown(id)
	}
	return s, err
}

func unknown(id string) error {
	return fault.New("UNKNOWN_SESSION", "no Session %q is registered, and no host vouches for that ID", text.Clip(id, 80)).
		Hint("Use the ID that your host gives you. On a host without hooks, set COMET_SESSION_ID.")
}

// Required is the error for a write that has no Session.
func Required() error {
	return fault.New("SESSION_REQUIRED", "this needs a Session").Hint("Run it from an agent's host, or set COMET_SESSION_ID. People edit the map in `comet workbench`.")
}

// Holders returns the Sessions that hold a seat, live ones first and then the newest, so that activity
// moves no row under a person's pointer. A limit keeps the most recently seen; a negative one keeps all.
func Holders(tx *store.Tx, limit int) ([]Session, error) {
	return store.All[Session](tx, `SELECT * FROM (
		SELECT s.* FROM sessions s JOIN seats ON holder = s.id AND seats.id = seat ORDER BY ended_at <> '', seen_at DESC LIMIT ?
	) ORDER BY ended_at <> '', started_at DESC, id`, limit)
}

// Save stores a Session.
func (s *Session) Save(tx *store.Tx) error { return tx.Put("sessions", "id", s) }

func (s *Session) log(tx *store.Tx, actor store.Actor, kind, what string) error {
	return tx.Log(store.Entry{Actor: actor, Kind: kind, Subject: "seat:" + s.Seat, Summary: s.Label() + ": " + what})
}

// place is where a caller stands.
type place struct{ worktree, key, branch string }

func placeOf(ctx context.Context, p *project.Project) place {
	here := place{worktree: p.Dir(), branch: p.Branch(ctx)}
	if p.Repo != nil && p.Repo.Linked() {
		here.key = filepath.Base(p.Repo.Dir)
	}
	return here
}

func (s *Session) moveTo(here place) {
	s.Worktree, s.WorktreeKey, s.Branch = here.worktree, here.key, here.branch
}

// Resolve returns the caller's Session, which must be bound to this worktree. It
// registers one that its host attests, and returns nil if there is no claim.
func Resolve(ctx context.Context, db *store.DB, p *project.Project, claim Claim) (*Session, error) {
	s, err := Meet(ctx, db, p, claim)
	if s == nil || err != nil {
		return nil, err
	}
	if state := s.BindingState(ctx, p); state != "current" {
		return nil, fault.New("SESSION_ALREADY_BOUND", "this Session is bound to %s (%s)", s.Worktree, state).
			Hint("Work there. If the user wants it here, run `comet workbench --rebind`.")
	}
	return s, nil
}

// Meet is Resolve for a hook, which serves a Session wherever its tools reach.
func Meet(ctx context.Context, db *store.DB, p *project.Project, claim Claim) (*Session, error) {
	if claim.ID == "" {
		return nil, nil
	}
	s, err := store.View(ctx, db, func(tx *store.Tx) (*Session, error) { return Load(tx, claim.ID) })
	if err != nil {
		return nil, err
	}
	here, state := placeOf(ctx, p), ""
	if s != nil {
		state = s.BindingState(ctx, p)
		if state != "moved" && (state != "current" || s.Branch == here.branch) && (s.EndedAt == "" || !claim.Attested) {
			return s, nil
		}
	} else if !claim.Attested {
		return nil, unknown(claim.ID)
	}
	return store.Update(ctx, db, func(tx *store.Tx) (*Session, error) {
		s, err := Load(tx, claim.ID)
		if s == nil && err == nil {
			s, err = register(tx, claim, here)
			return s, unlessDamaged(err)
		}
		if err != nil {
			return nil, err
		}
		if state == "moved" || state == "current" {
			s.moveTo(here)
		}
		if claim.Attested && s.EndedAt != "" {
			err = unlessDamaged(s.resume(tx))
		}
		return s, cmp.Or(err, s.Save(tx))
	})
}

// unlessDamaged lets a start go unrecorded in a damaged journal, so that a new Session can still read.
func unlessDamaged(err error) error {
	if fault.Is(err, "RECOVERY_REQUIRED") {
		return nil
	}
	return err
}

// register starts a Session, on the seat of the last one here if that has ended.
func register(tx *store.Tx, claim Claim, here place) (*Session, error) {
	if len(claim.ID) > 200 || strings.TrimSpace(claim.ID) == "" || text.Printable(text.OneLine(claim.ID)) != claim.ID {
		return nil, fault.New("INVALID_ARGUMENT", "a Session ID is at most 200 bytes of plain text").Hint("Correct the variable that sets it.")
	}
	s := &Session{ID: claim.ID, Platform: claim.Platform, Role: Executor, StartedAt: tx.Timestamp(), SeenAt: tx.Timestamp()}
	s.moveTo(here)
	last, err := s.Predecessor(tx)
	switch {
	case err != nil:
		return nil, err
	case last != nil && last.EndedAt != "":
		return s, s.succeed(tx, last)
	}
	if err := s.newSeat(tx); err != nil {
		return nil, err
	}
	return s, s.log(tx, s.Actor(), "session.start", "started")
}

// Predecessor returns the other Session last seen on this worktree and branch that still holds its seat, or nil.
func (s *Session) Predecessor(tx *store.Tx) (*Session, error) {
	return store.One[Session](tx, `SELECT s.* FROM sessions s JOIN seats ON seats.id = seat AND holder = s.id
		WHERE worktree = ? AND branch = ? AND s.id <> ? ORDER BY seen_at DESC LIMIT 1`, s.Worktree, s.Branch, s.ID)
}

func (s *Session) newSeat(tx *store.Tx) error {
	seat := &Seat{ID: text.RandomID(12), Holder: s.ID, Aliases: []string{s.ID}, GrantMode: grantAll, Generation: 1}
	s.Seat = seat.ID
	if err := seat.Save(tx); err != nil {
		return err
	}
	return s.Save(tx)
}

// succeed gives s the seat and the selection of another Session, which ends.
func (s *Session) succeed(tx *store.Tx, other *Session) error {
	seat, err := LoadSeat(tx, other.Seat)
	if err != nil {
		return err
	}
	if s.Seat, seat.Holder = seat.ID, s.ID; !slices.Contains(seat.Aliases, s.ID) {
		seat.Aliases = append(seat.Aliases, s.ID)
	}
	other.EndedAt = cmp.Or(other.EndedAt, tx.Timestamp())
	if err := cmp.Or(seat.Save(tx), other.Save(tx), s.Save(tx)); err != nil {
		return err
	}
	if err := tx.Exec("UPDATE OR REPLACE selections SET session_id = ? WHERE session_id = ?", s.ID, other.ID); err != nil {
		return err
	}
	return s.log(tx, s.Actor(), "session.inherit", fmt.Sprintf("carries on from %q", other.Label()))
}

// resume brings an ended Session back, and to its seat if its successor has ended too.
func (s *Session) resume(tx *store.Tx) error {
	s.EndedAt, s.SeenAt = "", tx.Timestamp()
	holder, err := store.One[Session](tx, "SELECT s.* FROM seats JOIN sessions s ON s.id = holder WHERE seats.id = ?", s.Seat)
	if err != nil || holder == nil || holder.ID == s.ID || holder.EndedAt == "" {
		return err
	}
	return s.succeed(tx, holder)
}

// Seen notes activity, and names a Session that has no name yet.
func (s *Session) Seen(tx *store.Tx, name string) error {
	s.SeenAt, s.Name = tx.Timestamp(), cmp.Or(s.Name, text.Clip(text.Printable(text.OneLine(name)), 60))
	return tx.Exec("UPDATE sessions SET seen_at = ?, name = ? WHERE id = ?", s.SeenAt, s.Name, s.ID)
}

// End records that the conversation is over, so that the next one here carries on from it.
func (s *Session) End(tx *store.Tx) error {
	n, err := tx.Changed("UPDATE sessions SET ended_at = ?1, seen_at = ?1 WHERE id = ?2 AND ended_at = ''", tx.Timestamp(), s.ID)
	if n == 0 || err != nil {
		return err
	}
	return s.log(tx, s.Actor(), "session.end", "ended")
}
