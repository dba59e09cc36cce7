package sessions

import (
	"context"
	"strings"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// Resolve is Register for a command, whose Session must be bound to this worktree.
func Resolve(ctx context.Context, db *store.DB, p *project.Project, who Identity) (*Session, error) {
	s, err := Register(ctx, db, p, who)
	if err != nil || s == nil {
		return nil, err
	}
	if state := s.BindingState(ctx, p); state != boundHere {
		return nil, fault.New("SESSION_ALREADY_BOUND", "this Session is bound to %s (%s)", s.Worktree, state).
			Hint("Work there. If the user wants it here, run `comet workbench --rebind`.")
	}
	return s, nil
}

// Register returns the caller's Session, wherever it is bound, or nil if the caller names none. It starts
// or resumes one that its host attests, and keeps up with a worktree that has moved or changed its branch.
func Register(ctx context.Context, db *store.DB, p *project.Project, who Identity) (*Session, error) {
	if who.ID == "" {
		return nil, nil
	}
	known, err := store.View(ctx, db, func(tx *store.Tx) (*Session, error) { return Load(tx, who.ID) })
	if err != nil {
		return nil, err
	}
	if known == nil && !who.Attested {
		return nil, unknown(who.ID)
	}
	here := placeOf(ctx, p)
	worksHere := false
	if known != nil {
		state := known.BindingState(ctx, p)
		worksHere = state == boundHere || state == worktreeMoved
		displaced := state == worktreeMoved || state == boundHere && known.Branch != here.branch
		resumes := who.Attested && !known.Live()
		if !displaced && !resumes {
			return known, nil
		}
	}
	return store.Update(ctx, db, func(tx *store.Tx) (*Session, error) {
		s, err := Load(tx, who.ID)
		if err != nil {
			return nil, err
		}
		if s == nil {
			return start(tx, who, here)
		}
		if worksHere {
			s.moveTo(here)
		}
		if who.Attested && !s.Live() {
			if err := unlessDamaged(s.resume(tx)); err != nil {
				return nil, err
			}
		}
		return s, s.Save(tx)
	})
}

// unlessDamaged lets a start go unrecorded in a damaged journal, so that a new Session can still read.
func unlessDamaged(err error) error {
	if fault.Is(err, "RECOVERY_REQUIRED") {
		return nil
	}
	return err
}

func checkID(id string) error {
	plain := text.Printable(text.OneLine(id)) == id
	if len(id) > 200 || strings.TrimSpace(id) == "" || !plain {
		return fault.New("INVALID_ARGUMENT", "a Session ID is at most 200 bytes of plain text").
			Hint("Correct the variable that sets it.")
	}
	return nil
}

// start stores a new Session, which carries on from the last one here if that has ended.
func start(tx *store.Tx, who Identity, here place) (*Session, error) {
	if err := checkID(who.ID); err != nil {
		return nil, err
	}
	now := tx.Timestamp()
	s := &Session{ID: who.ID, Platform: who.Platform, Role: Executor, StartedAt: now, SeenAt: now}
	s.moveTo(here)
	last, err := s.Predecessor(tx)
	if err != nil {
		return nil, err
	}
	if last != nil && !last.Live() {
		return s, unlessDamaged(s.carryOnFrom(tx, last))
	}
	if _, err := s.startLineage(tx); err != nil {
		return nil, err
	}
	return s, unlessDamaged(s.Log(tx, "session.start", "started"))
}

// resume brings an ended Session back, and gives it its lineage again if its successor has ended too.
func (s *Session) resume(tx *store.Tx) error {
	s.EndedAt, s.SeenAt = "", tx.Timestamp()
	holder, err := Holder(tx, s.LineageID())
	if err != nil {
		return err
	}
	if holder == nil || holder.ID == s.ID || holder.Live() {
		return nil
	}
	return s.carryOnFrom(tx, holder)
}
