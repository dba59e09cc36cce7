package sessions

import (
	"context"
	"os"
	"path/filepath"

	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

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

// The states of a binding.
const (
	unbound       = "unbound"
	boundHere     = "current"
	otherWorktree = "other-worktree"
	otherProject  = "project-mismatch"
	worktreeMoved = "moved"
	worktreeGone  = "stale"
)

// BindingState compares the Session's worktree with the caller's: current,
// other-worktree, moved, stale (it is gone) or project-mismatch (it is another project's).
func (s *Session) BindingState(ctx context.Context, p *project.Project) string {
	if s.Worktree == p.Dir() {
		return boundHere
	}
	if p.Worktree(s.Worktree) != nil {
		return otherWorktree
	}
	if _, err := os.Stat(s.Worktree); err == nil {
		return otherProject
	}
	if s.WorktreeKey == placeOf(ctx, p).key {
		return worktreeMoved
	}
	return worktreeGone
}

// Binding is a Session's record, as `workbench --binding-status` shows it.
type Binding struct {
	Bound        bool     `json:"bound"`
	Verified     bool     `json:"verified"`
	State        string   `json:"state"`
	SessionID    text.Opt `json:"sessionId"`
	Label        text.Opt `json:"label"`
	Role         text.Opt `json:"role"`
	WorktreeRoot text.Opt `json:"worktreeRoot"`
	Branch       text.Opt `json:"branch"`
}

// Inspect reports a Session's binding, and changes nothing.
func Inspect(ctx context.Context, db *store.DB, p *project.Project, id string) (Binding, error) {
	s, err := store.View(ctx, db, func(tx *store.Tx) (*Session, error) { return Load(tx, id) })
	if s == nil {
		return Binding{State: unbound, SessionID: text.Opt(id)}, err
	}
	state := s.BindingState(ctx, p)
	return Binding{
		Bound:        true,
		Verified:     state == boundHere,
		State:        state,
		SessionID:    text.Opt(id),
		Label:        text.Opt(s.Label()),
		Role:         text.Opt(s.Role),
		WorktreeRoot: text.Opt(s.Worktree),
		Branch:       text.Opt(s.Branch),
	}, nil
}

// Rebind moves a Session, with all that it has, to this worktree.
func Rebind(ctx context.Context, db *store.DB, p *project.Project, who Identity) error {
	known, err := Register(ctx, db, p, who)
	if err != nil {
		return err
	}
	if known == nil {
		return Required()
	}
	here := placeOf(ctx, p)
	if known.Worktree == here.worktree {
		return nil
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		s, err := Require(tx, known.ID)
		if err != nil {
			return err
		}
		s.moveTo(here)
		if err := s.Save(tx); err != nil {
			return err
		}
		return s.Log(tx, "session.rebind", "moved to "+here.worktree)
	})
}
