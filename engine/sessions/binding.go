package sessions

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// AsAgent returns the Caller for a Session, which may be nil.
func AsAgent(p *project.Project, s *Session) Caller {
	if s == nil {
		return Caller{Actor: store.Actor{Kind: store.Agent}, Shared: p.Repo == nil}
	}
	return Caller{Actor: s.Actor(), Seat: s.Seat, Shared: p.Repo == nil}
}

// BindingState compares the Session's worktree with the caller's: current,
// other-worktree, moved, stale (it is gone) or project-mismatch (it is another project's).
func (s *Session) BindingState(ctx context.Context, p *project.Project) string {
	if s.Worktree == p.Dir() {
		return "current"
	}
	_, gone := os.Stat(s.Worktree)
	switch {
	case p.Worktree(s.Worktree) != nil:
		return "other-worktree"
	case gone == nil:
		return "project-mismatch"
	case s.WorktreeKey == placeOf(ctx, p).key:
		return "moved"
	}
	return "stale"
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
		return Binding{State: "unbound", SessionID: text.Opt(id)}, err
	}
	state := s.BindingState(ctx, p)
	return Binding{true, state == "current", state, text.Opt(id), text.Opt(s.Label()), text.Opt(s.Role), text.Opt(s.Worktree), text.Opt(s.Branch)}, nil
}

// Rebind moves a Session, with all that it has, to this worktree.
func Rebind(ctx context.Context, db *store.DB, p *project.Project, claim Claim) error {
	s, err := Meet(ctx, db, p, claim)
	if s == nil {
		return cmp.Or(err, Required())
	}
	here := placeOf(ctx, p)
	if s.Worktree == here.worktree {
		return nil
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		if s, err = Require(tx, s.ID); err != nil {
			return err
		}
		s.moveTo(here)
		return cmp.Or(s.Save(tx), s.log(tx, s.Actor(), "session.rebind", "moved to "+here.worktree))
	})
}

// TakeOver gives a Session the seat of the one before it here, or of the one
// named by from, although no end was recorded. It returns that one's label.
func (s *Session) TakeOver(tx *store.Tx, from string) (string, error) {
	own, err := LoadSeat(tx, s.Seat)
	if err != nil {
		return "", err
	}
	if from == "" && own.Holder != s.ID {
		from = own.Holder
	}
	other, err := s.Predecessor(tx)
	if from != "" {
		other, err = store.One[Session](tx, "SELECT s.* FROM sessions s JOIN seats ON seats.id = seat AND holder = s.id WHERE s.id = ? AND s.id <> ? AND worktree = ?", from, s.ID, s.Worktree)
	}
	if other == nil {
		return "", cmp.Or(err, fault.New("NOT_FOUND", "no other Session has work on this worktree and branch").Hint("Go on with your own; `comet status` shows the changes."))
	}
	if own.Holder == s.ID && own.GrantMode != grantAll {
		return "", fault.New("FORBIDDEN", "the user has narrowed this Session's grant, and a takeover would replace it").Hint("Ask the user to restore it in `comet workbench`.")
	}
	if own.Holder == s.ID {
		if err := vacate(tx, own, other.Seat); err != nil {
			return "", err
		}
	}
	return other.Label(), s.succeed(tx, other)
}

// vacate gives up a seat that has no work on it. Its prompts and work items go along to the new one.
func vacate(tx *store.Tx, seat *Seat, to string) error {
	busy, err := tx.Exists(`SELECT 1 FROM v_nodes WHERE map = ?1 UNION ALL SELECT 1 FROM plans WHERE seat = ?1 AND status = 'working'
		UNION ALL SELECT 1 FROM dispatches WHERE seat = ?1 AND stage NOT IN ('accepted', 'cancelled', 'closed')`, seat.ID)
	if busy || err != nil {
		return cmp.Or(err, fault.New("CONFLICT", "this Session already has unfinished work of its own").Hint("Finish and publish that first, or take over from a new Session."))
	}
	next, err := LoadSeat(tx, to)
	if err != nil {
		return err
	}
	next.Aliases = slices.Compact(slices.Sorted(slices.Values(append(next.Aliases, seat.Aliases...))))
	if err := cmp.Or(next.Save(tx), tx.Exec("UPDATE signals SET seat = ? WHERE seat = ?", to, seat.ID)); err != nil {
		return err
	}
	seat.Holder = ""
	return seat.Save(tx)
}

// StartAfresh gives a Session that was taken over a new, empty seat. It keeps the grant, which only a human widens.
func (s *Session) StartAfresh(tx *store.Tx) error {
	old, err := LoadSeat(tx, s.Seat)
	if err != nil || old.Holder == s.ID {
		return err
	}
	grant, err := old.Grant(tx)
	if err = cmp.Or(err, s.newSeat(tx)); err != nil {
		return err
	}
	seat, err := LoadSeat(tx, s.Seat)
	if err != nil {
		return err
	}
	return cmp.Or(seat.SetGrant(tx, grant), s.log(tx, s.Actor(), "session.start", "started afresh"))
}

// MainBranch is the branch whose history decides what may be published.
type MainBranch struct {
	Branch string `json:"branch"`
	// Remote is "" for a branch that is only local.
	Remote text.Opt `json:"remote"`
}

const mainBranchKey = "main_branch"

// LoadMainBranch returns the bound main branch, or nil. There is no fallback to main or master.
func LoadMainBranch(tx *store.Tx) (*MainBranch, error) {
	stored, err := tx.Meta(mainBranchKey)
	if stored == "" {
		return nil, err
	}
	bound := &MainBranch{}
	return bound, store.ScanJSON(stored, bound)
}

// Refs returns the refs that count as the main branch.
func (m *MainBranch) Refs() []string {
	if m.Remote == "" {
		return []string{"refs/heads/" + m.Branch}
	}
	return []string{"refs/heads/" + m.Branch, "refs/remotes/" + string(m.Remote) + "/" + m.Branch}
}

func (m *MainBranch) String() string { return strings.TrimPrefix(string(m.Remote)+"/"+m.Branch, "/") }

// GuessMainBranch returns the branch that origin/HEAD names, else the current one, or nil.
func GuessMainBranch(ctx context.Context, p *project.Project) *MainBranch {
	if p.Repo == nil {
		return nil
	}
	ref, _ := git.Run(ctx, p.Dir(), "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
	if branch, ok := strings.CutPrefix(ref, "refs/remotes/origin/"); ok {
		return &MainBranch{branch, "origin"}
	}
	if branch := p.Branch(ctx); branch != "" {
		return &MainBranch{Branch: branch}
	}
	return nil
}

// BindMainBranch records the main branch, which must exist or be the current, unborn one.
func BindMainBranch(ctx context.Context, db *store.DB, p *project.Project, actor store.Actor, main *MainBranch) error {
	if p.Repo == nil {
		return fault.New("NOT_A_REPOSITORY", "outside Git there is one map, and no main branch").Hint("Run `git init` first.")
	}
	refs := main.Refs()
	if ref := refs[len(refs)-1]; !git.Succeeds(ctx, p.Dir(), "show-ref", "--verify", "--quiet", ref) && (main.Remote != "" || main.Branch != p.Branch(ctx)) {
		return fault.New("NOT_FOUND", "there is no branch %s", main).Hint("List the branches with `git branch --all`; fetch first for a remote one.")
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		return cmp.Or(tx.SetMeta(mainBranchKey, text.Encode(main)), tx.Log(store.Entry{Actor: actor, Kind: "project.main", Summary: "the main branch is " + main.String()}))
	})
}
